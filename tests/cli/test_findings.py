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
    shown = set(re.findall(r"\]\((findings/.*?)\)<!-- plot ", PAGE))
    assert shown == {f"findings/{path.name}" for path in (ROOT / "docs/findings").iterdir()}
