# bash completion for playout
# shellcheck shell=bash

# `verbs` holds pairs of command and summary, and `flags` triples of flag, kind of value and help.
# @COMMANDS@

# Sets `kind` to what the flag takes.
_playout_flag_takes() {
    local i
    kind=none
    for ((i = 0; i < ${#flags[@]}; i += 3)); do
        if [[ ${flags[i]} == "$1" ]]; then kind=${flags[i + 1]}; fi
    done
}

# _playout_offer STRIDE ITEM...: offers the first of every STRIDE items, where it fits.
_playout_offer() {
    local i
    for ((i = 2; i <= $#; i += $1)); do
        if [[ ${!i} == "$current"* ]]; then COMPREPLY+=("${!i}"); fi
    done
}

_playout() {
    local games=() verbs=() flags=() arguments=() rest=text keys=() agents=()
    local typed=() choices=() word kind=none given=0 line=${COMP_LINE:0:COMP_POINT}
    COMPREPLY=()
    # COMP_WORDS would also part at = and :. The dot stands for the word under the cursor.
    read -ra typed <<<"$line."
    local current=${typed[-1]%.}
    _playout_program
    if ((${#typed[@]} == 2)) || [[ ${typed[1]} == help ]]; then
        _playout_offer 2 "${verbs[@]}" help "" --help "" --version ""
        return
    fi

    _playout_command "${typed[1]}"
    for word in "${typed[@]:2:${#typed[@]}-3}"; do
        if [[ $kind != none ]]; then
            kind=none
        elif [[ $word == -* ]]; then
            _playout_flag_takes "$word"
        else
            _playout_game "$word"
            given=$((given + 1))
        fi
    done
    if [[ $kind == none && $current == --*=* ]]; then
        _playout_flag_takes "${current%%=*}"
        current=${current#*=}
    elif [[ $kind == none && $current == -* ]]; then
        kind=flag
    elif [[ $kind == none ]]; then
        kind=${arguments[given]:-$rest}
    fi

    case $kind in
    flag) _playout_offer 3 "${flags[@]}" ;;
    game) _playout_offer 1 "${games[@]}" ;;
    agent)
        current=${current#[0-9]*=}
        _playout_offer 1 "${agents[@]}" ;;
    parameter)
        _playout_offer 1 "${keys[@]/%/=}"
        compopt -o nospace 2>/dev/null ;;
    *'|'*)
        IFS='|' read -ra choices <<<"$kind"
        _playout_offer 1 "${choices[@]}" ;;
    esac
    # Where nothing else fits, bash itself completes the names of files.
    case $kind in
    file | game | agent | parameter) ;;
    *) compopt +o default 2>/dev/null ;;
    esac
    return 0
}

complete -o default -F _playout playout
