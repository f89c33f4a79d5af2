# Bash completion for eeparity. Commands and options come from the program's own help.
_eeparity() {
    local program=${COMP_WORDS[0]} current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [[ $current == -* ]]; then
        words=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\) .*/\2/p')
    else
        case $previous in
        --fpu) words="manual console ieee" ;;
        --side) words="ref port" ;;
        --format) words="text json junit html" ;;
        --server) words=$("$program" help check | sed -n 's/^  Values of --server: //p') ;;
        --target) words=$("$program" --help | sed -n 's/^built-in targets.*: //p') ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _eeparity eeparity
