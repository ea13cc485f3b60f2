function __crewroom_complete
    set -l program (string replace -r '^~' $HOME -- (commandline -opc)[1])
    set -l line (commandline -pc | string collect)
    set -l lines (printf '%s\n' $line | $program completion fish --line 2>/dev/null)
    switch "$lines[1]"
        case files
            __fish_complete_path (commandline -ct)
        case folders
            __fish_complete_directories (commandline -ct) ''
        case '*'
            string join \n -- $lines[2..]
    end
end
complete -c crewroom -f -a '(__crewroom_complete)'
