"""The man page and the shells' completion, against what the program's help says."""
import pathlib
import re
import shutil
import subprocess

import pytest

from conftest import PROGRAM

MANUAL = pathlib.Path(PROGRAM).parent / "cli" / "manual"

BASH = """source "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _playout; echo "${COMPREPLY[@]}" """

# Types the line and a tab into a real zsh, and prints the line as it then stands.
ZSH = r"""
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell "fpath=($0 \$fpath); autoload -Uz compinit; compinit -u -D"
zpty -w shell 'show() { print -r -- "<""<$BUFFER>"">"; exit }; zle -N show; bindkey "^T" show'
zpty -w shell 'print READ""Y'
zpty -r shell seen '*READY*'
zpty -wn shell "$1"$'\t\x14'
zpty -r shell seen '*<<*>>*'
print -r -- ${${seen##*<<}%%>>*}
"""


def bash_offers(line):
    return subprocess.run(["bash", "-c", BASH, MANUAL / "playout", line], check=True,
                          capture_output=True, text=True).stdout.split()


def test_every_command_and_flag_is_in_the_man_page_and_completed(playout):
    page = (MANUAL / "playout.1").read_text("ascii").replace("\\-", "-").replace("\\&", "")
    commands = re.findall(r"^  ([a-z]+)  ", playout("--help").stdout, re.MULTILINE)
    assert "run" in commands
    assert bash_offers("playout ")[:len(commands)] == commands
    for command in commands:
        flags = re.findall(r"^  (--[a-z-]+)", playout(f"{command} --help").stdout, re.MULTILINE)
        assert bash_offers(f"playout {command} --") == [*flags, "--help"]
        [section] = re.findall(rf"^\.SS playout {command} .*?^\.S", page, re.MULTILINE | re.DOTALL)
        assert all(flag in section for flag in flags)


@pytest.mark.parametrize("line, offers", [
    ("playout ru", ["run"]),
    ("playout run --quiet --games 5 dragons", ["dragonslayer"]),
    ("playout run dragonslayer dragons", []),
    ("playout run dragonslayer --set head_", ["head_start="]),
    ("playout run dragonslayer --set mode=fight --agent 2=cov", ["cover"]),
    ("playout run robots --isa=avx", ["avx512", "avx2"]),
    ("playout new ", ["game", "agent"]),
])
def test_bash_completes_values(line, offers):
    assert bash_offers(line) == offers


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
@pytest.mark.parametrize("line, rest", [
    ("playout ru", "n"),
    ("playout run dragons", "layer"),
    ("playout run dragonslayer --set head_", "start="),
    ("playout run dragonslayer --quiet --agent 2=cov", "er"),
])
def test_zsh_completes(line, rest):
    done = subprocess.run(["zsh", "-fc", ZSH, MANUAL, line], capture_output=True, text=True,
                          timeout=60)
    assert done.stdout.strip() == line + rest
