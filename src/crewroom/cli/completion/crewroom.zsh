#compdef crewroom
_crewroom() {
    local -a lines
    local program=${(Q)words[1]}
    lines=("${(@f)$(${program/#\~/$HOME} completion zsh --line <<<"${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)}")
    case $lines[1] in
        files) compset -P '--*='; _files ;;
        folders) compset -P '--*='; _files -/ ;;
        *)
            shift lines
            lines=("${(@)${(@)lines//:/\\:}/$'\t'/:}")
            lines=("${(@)lines%:}")
            _describe crewroom lines
            ;;
    esac
}
if [[ $funcstack[1] == _crewroom ]]; then
    _crewroom "$@"
else
    (( $+functions[compdef] )) || { autoload -U compinit && compinit }
    compdef _crewroom crewroom
fi
