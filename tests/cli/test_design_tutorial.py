"""The designers' tutorial: its commands run as written, and print the lines that it quotes."""
import pathlib
import re

BLOCK = re.compile(r"^```(sh|text)\n(.*?)^```", re.M | re.S)


def test_the_tutorial_prints_what_it_quotes(playout):
    text = (playout.root / "docs" / "tutorial.md").read_text(encoding="utf-8")
    printed, quoted = "", 0
    for kind, block in BLOCK.findall(text):
        lines = block.replace("\\\n", "").splitlines()
        if kind == "sh":
            outputs = [playout(line.removeprefix("playout ")).stdout for line in lines]
            printed = " ".join("".join(outputs).split())
            continue
        for line in lines:
            assert " ".join(line.split()) in printed
            quoted += 1
    assert quoted > 15
    assert pathlib.Path("plots/wins.svg").exists()
    assert "head_start from 0 to 2" in pathlib.Path("fix.html").read_text(encoding="utf-8")
