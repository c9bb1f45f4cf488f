# fish completion for git-session. It is read at start-up, since not every fish
# passes "git session" on to a file of its own.
function __git_session_complete
    set -l words (commandline -opc)
    while set -q words[1]; and not string match -q -- '*session' $words[1]
        set -e words[1]
    end
    set -l current (commandline -ct)
    set -l choices (git-session complete -- $words[2..] "$current" 2>/dev/null)
    if set -q choices[1]
        printf '%s\n' $choices
    else
        __fish_complete_path "$current"
    end
end
complete -c git-session -f -a '(__git_session_complete)'
complete -c git -f -n '__fish_seen_subcommand_from session' -a '(__git_session_complete)'
