"""The built-in studies, run small, and the page that tells what they found."""
import re

import pytest

from conftest import ROOT

STUDIES = sorted(ROOT.glob("games/*/studies/*.yaml"))
PAGE = (ROOT / "docs/findings.md").read_text()


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_every_study_runs_and_is_on_the_page(playout, path):
    study = path.read_text()
    small = "--games 32"
    if "command: prices" in study:
        small = "--games 32 --seat 1 --max-price 2"
    if "exact: true" in study:
        small = "--set dice=4/6/8"
    if "expect:" in study:
        small = "--games 20k"
    text = playout(f"study {path.stem} {small}").stdout
    assert text.splitlines()[0] == re.findall(r"^title: (.*)", study, re.MULTILINE)[0]
    assert "\nFindings\n" in text
    assert re.search(rf"^playout (study|check) {path.stem}$", PAGE, re.MULTILINE)


def test_the_page_shows_exactly_its_pictures():
    shown = set(re.findall(r"\]\((findings/.*?)\)", PAGE))
    assert shown == {f"findings/{path.name}" for path in (ROOT / "docs/findings").iterdir()}


def values(playout, study, quantity, games):
    return {tuple(point["set"].values()): point["values"][quantity]["mean"]
            for point in playout.json(f"study {study} --games {games}")["points"]}


@pytest.mark.plain_build
def test_the_page_still_holds(playout):
    dragon = values(playout, "dragonslayer-knave", "win.1", "50k")
    assert dragon["fight", "false"] == pytest.approx(0.647, abs=0.01)
    assert dragon["fight", "true"] == pytest.approx(0.490, abs=0.01)
    survivors = values(playout, "power-auction-turtle", "survivors", 500)
    assert survivors["0", "turtle"] > 5 and survivors["0/50/50/100", "turtle"] < 2
    bank = values(playout, "fantos-armies", "bank.1", "2k")
    for (attackers, defenders), mean in bank.items():
        outnumbers = defenders == "none" or attackers.count("/") > defenders.count("/")
        assert (mean > 15) == outnumbers
