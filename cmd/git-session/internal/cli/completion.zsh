#compdef git-session
#description keep your place between days, context resets and machines

_git-session() {
	local -a choices
	local line
	for line in ${(f)"$(git-session complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)words[CURRENT]}" 2>/dev/null)"}; do
		choices+=("${${line%%$'\t'*}//:/\\:}:${line#*$'\t'}")
	done
	if (($#choices)); then
		_describe -t values 'git session' choices
	else
		_files
	fi
}

if [[ $funcstack[1] == _git-session ]]; then
	_git-session "$@"
else
	compdef _git-session git-session
fi
