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


def figures(sentence):
    """The numbers that the page has where the sentence has #, each with its rounding error."""
    pattern = re.escape(sentence).replace(r"\#", r"(\d+(?:\.\d+)?%?)")
    found = re.search(pattern, " ".join(PAGE.split()))
    assert found, f"the page no longer says: {sentence}"
    for text in found.groups():
        digits, unit = text.rstrip("%"), 0.01 if text.endswith("%") else 1
        yield float(digits) * unit, 0.5 * 10 ** -len(digits.partition(".")[2]) * unit


def points(playout, study, games):
    answer = playout.json(f"study {study} --games {games} --confidence 0.9999")
    return {tuple(point["set"].values()): point["values"] for point in answer["points"]}


def assert_says(sentence, *estimates):
    for (figure, rounding), estimate in zip(figures(sentence), estimates, strict=True):
        assert estimate["low"] - rounding <= figure <= estimate["high"] + rounding, sentence


@pytest.mark.plain_build
def test_the_page_still_holds(playout):
    """The studies play fewer games here, so the page's figures must lie in their intervals."""
    knave = points(playout, "dragonslayer-knave", "200k")
    assert_says("Without the knave the dragon wins # of fights, and with it #. In a match for two, "
                "the first dragon goes from # to #.",
                *(knave[mode, used]["win.1"] for mode in ("fight", "match")
                  for used in ("false", "true")))

    seats = playout.json("study dragonslayer-check --games 200k --confidence 0.9999")["values"]
    assert_says("With three players the seats win #, # and #.",
                *(seats[f"win.{seat}"] for seat in (1, 2, 3)))

    turtle, taxes = points(playout, "power-auction-turtle", "2k"), ("0", "0/50/50/100")
    assert_says("Without the tax # of 7 players are alive at the end, and with it #.",
                *(turtle[tax, "turtle"]["survivors"] for tax in taxes))
    assert_says("a `berserker` goes from # to #, and a `turtle` from # to #.",
                *(turtle[tax, agent]["win.1"] for agent in ("berserker", "turtle")
                  for tax in taxes))
    assert_says("already ends the stalemate, with # survivors", turtle["25", "turtle"]["survivors"])

    assert "pay?\n\nWhen the attacker sends more legacies than the defender has." in PAGE
    [(bank, _)] = figures("The attacker's bank after a war, from #]")
    for (attackers, defenders), values in points(playout, "fantos-armies", "2k").items():
        outnumbers = defenders == "none" or attackers.count("/") > defenders.count("/")
        assert (values["bank.1"]["mean"] > bank) == outnumbers
