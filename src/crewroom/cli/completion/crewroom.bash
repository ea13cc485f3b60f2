_crewroom() {
    local line=${COMP_LINE:0:COMP_POINT} kind word about
    COMPREPLY=()
    {
        read -r kind
        # Bash takes what follows an = for a word of its own.
        while IFS=$'\t' read -r word about; do COMPREPLY+=("${word#*=}"); done
    } < <("${1/#\~/$HOME}" completion bash --line <<<"$line" 2>/dev/null)
    if [[ $kind == files || $kind == folders ]]; then
        local what=file
        [[ $kind == folders ]] && what=directory
        # The bash of macOS has no compopt.
        compopt -o filenames 2>/dev/null
        while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -A "$what" -- "$2")
    fi
    return 0
}
complete -F _crewroom crewroom
