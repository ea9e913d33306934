"""The scripts and commands of the tutorials, run small. test_figures.py checks their figures."""
import pathlib
import re

import pytest

BLOCK = re.compile(r"^```(\w+) ?(?:(file|append|edit)=(\S+))?\n(.*?)^```", re.M | re.S)


def follow(playout, page):
    """Saves the page's scripts and runs its commands, in order. Gives each command's output."""
    outputs = {}
    text = (playout.root / "docs" / page).read_text()
    for language, mode, name, code in BLOCK.findall(text):
        if language == "lua":
            with open(name, "a" if mode == "append" else "w", encoding="utf-8") as script:
                script.write(code)
        if mode == "edit":
            old, new = (line[1:] for line in code.splitlines())
            path = pathlib.Path(name)
            path.write_text(path.read_text().replace(old, new))
        for line in code.replace("\\\n", "").splitlines() if language == "sh" else []:
            command = line.removeprefix("playout ")
            is_sampled = not re.match(r"play|replay|describe|solve|plot|.*--exact", command)
            small = " --games 500" + " --adapt-games 2000" * ("--adapt" in command)
            outputs[command] = playout(command + (small if is_sampled else ""),
                                       input="swing\n" * 100).stdout
    return text, outputs


@pytest.mark.plain_build
def test_the_designers_tutorial(playout):
    follow(playout, "tutorial.md")
    assert pathlib.Path("plots/wins.svg").exists()
    assert "head_start" in pathlib.Path("fix.html").read_text(encoding="utf-8")


@pytest.mark.plain_build
def test_your_game(playout):
    text, outputs = follow(playout, "your-game.md")
    assert "which leaves" in outputs["play duel.lua --seat 1"]
    quoted = re.search(r'an alarm, "(.*?)"', text)
    first = re.search(r"<li.*?</li>", pathlib.Path("duel.html").read_text(encoding="utf-8"))
    assert quoted and first and quoted[1] in first[0] and "warning" in first[0]
    assert "bonus" in outputs["diff before.h5"]
    changes = playout.json("diff before.h5 --games 2000")["changes"]
    [win] = [change for change in changes if change["quantity"] == "win.1"]
    assert win["difference"]["high"] < 0


def test_your_strategy(playout):
    text, outputs = follow(playout, "your-strategy.md")
    quoted = re.search(r"lines such as `(.*?)`", text)
    assert quoted and any(quoted[1] in output for output in outputs.values())
    duel = "compare dragonslayer --set mode=fight --seat 2 careful.lua random --games 2000 --seed 1"
    assert playout.json(duel)["verdict"] == "first"
