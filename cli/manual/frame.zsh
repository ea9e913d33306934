#compdef playout

# `verbs` holds pairs of command and summary, and `flags` triples of flag, kind of value and help.
# @COMMANDS@

_playout_value() {
    case $1 in
    file) _files ;;
    game) _alternative 'games:game:compadd -a games' 'files:file:_files -g "*.(lua|so|h5)"' ;;
    agent)
        compset -P '<->='
        _alternative 'agents:agent:compadd -a agents' 'files:file:_files -g "*.(lua|so|policy)"' ;;
    parameter)
        if compset -P '*='; then _files; else compadd -S = -a keys; fi ;;
    text) _message value ;;
    *) compadd -- ${(s:|:)1} ;;
    esac
}

_playout_main() {
    local -a games verbs flags arguments keys agents specs
    local rest=text name kind help
    _playout_program
    if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
        for name help in $verbs --version 'the version' --help 'all commands'; do
            specs+=("$name:$help")
        done
        _describe command specs
        return
    fi

    shift words
    ((CURRENT--))
    _playout_command $words[1]
    for name in $words; do _playout_game $name; done
    for name kind help in $flags; do
        help=${help//(#m)[\[\]:]/\\$MATCH}
        if [[ $kind == none ]]; then
            specs+=("${name}[$help]")
        else
            specs+=("*${name}=[$help]:value:{_playout_value ${(q)kind}}")
        fi
    done
    for kind in $arguments; do specs+=(":argument:{_playout_value ${(q)kind}}"); done
    [[ $rest == text ]] || specs+=("*:argument:{_playout_value ${(q)rest}}")
    _arguments -S $specs
}

_playout_main "$@"
