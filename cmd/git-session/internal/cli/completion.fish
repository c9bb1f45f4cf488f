# fish completion for git-session. Fish's completion for git passes "git session" on to it.
function __git_session_complete
    set -l current (commandline -ct)
    set -l choices (git-session complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
    if set -q choices[1]
        printf '%s\n' $choices
    else
        __fish_complete_path "$current"
    end
end
complete -c git-session -f -a '(__git_session_complete)'
