# bash completion for git-session. Git's own completion calls _git_session for
# "git session".
_git_session() {
	local first=1 word description ids=()
	while ((first < COMP_CWORD)) && [[ ${COMP_WORDS[first - 1]} != *session ]]; do
		((first++))
	done
	COMPREPLY=()
	while IFS=$'\t' read -r word description; do
		printf -v word %q "$word"
		COMPREPLY+=("$word ")
		if [[ $word =~ ^[0-9a-f]{7}$ ]]; then
			ids+=("$word  $description")
		fi
	done < <(git-session complete -- "${COMP_WORDS[@]:first:COMP_CWORD-first}" "${COMP_WORDS[COMP_CWORD]}" 2>/dev/null)
	# An id alone says nothing. Where bash lists the matches (types ? and !), it inserts none of them.
	if ((${#ids[@]} > 1)) && [[ ${COMP_TYPE-} == 63 || ${COMP_TYPE-} == 33 ]]; then
		COMPREPLY=("${ids[@]}")
	fi
}
complete -o bashdefault -o default -o nospace -F _git_session git-session
