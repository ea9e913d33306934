"""The scripts and commands of the tutorials, and the figures that they quote."""
import pathlib
import re

BLOCK = re.compile(r"^```(\w+) ?(?:(file|append)=(\S+))?\n(.*?)^```", re.M | re.S)


def follow(playout, page):
    """Saves the page's scripts and runs its commands, in order. Gives each command's output."""
    outputs = {}
    text = (playout.root / "docs" / page).read_text()
    for language, mode, name, code in BLOCK.findall(text):
        if language == "lua":
            with open(name, "a" if mode == "append" else "w", encoding="utf-8") as script:
                script.write(code)
        for line in code.splitlines() if language == "sh" else []:
            command = line.removeprefix("playout ")
            is_sampled = not re.match(r"replay|describe|solve|.*--exact", command)
            outputs[command] = playout(command + (" --games 500" if is_sampled else "")).stdout
    return text, outputs


def test_your_game(playout):
    text, outputs = follow(playout, "your-game.md")
    assert "which leaves" in outputs["replay duel.lua --game 0 --seed 1"]
    best = playout.json("solve duel.lua")["values"]["win.1"]["mean"]
    assert f"the first seat wins {best:.1%}" in text
    fairest = playout.json("balance duel.lua --vary bonus=0..5 --target win.1=0.5 --exact")
    assert f"the fairest bonus: {fairest['set']['bonus']}." in text
    assert "finisher" in pathlib.Path("duel.html").read_text(encoding="utf-8")


def test_your_strategy(playout):
    text, outputs = follow(playout, "your-strategy.md")
    quoted = re.search(r"lines such as `(.*?)`", text)
    assert quoted and any(quoted[1] in output for output in outputs.values())
    duel = "compare dragonslayer --set mode=fight --seat 2 careful.lua random --games 2000 --seed 1"
    assert playout.json(duel)["verdict"] == "first"
