"""The manual's figures, and the script that keeps them true."""
import pathlib
import re
import subprocess
import sys

import pytest

from conftest import PROGRAM, ROOT

GAME = '''```lua file=die.lua
local most = parameter("most", 3, { low = 0, high = 8 })
game { seats = 2 }
function play() return roll(8) <= most and 1 or 2 end
```

```sh
playout run die.lua --exact
```

'''
TABLE = '''<!-- playout run die.lua --exact --set most=$1 -->
| Most | `win.1`<!--= $head--> | `win.2` |
|---|---|---|
| 2 | {} | {} |
| 4<!-- slow --> | {} | {} |
'''


def figures(*arguments):
    return subprocess.run([sys.executable, "-B", ROOT / "tools/figures.py", PROGRAM, *arguments],
                          capture_output=True, text=True)


@pytest.fixture
def page(playout):
    return pathlib.Path("page.md")


def test_the_quick_figures_follow_from_their_commands():
    done = figures("--check", "--quick")
    assert done.returncode == 0, f"{done.stdout}{done.stderr}Run tools/figures.py build/playout"


def test_each_game_has_a_page_with_its_agents(playout):
    for game in playout.json("games")["games"]:
        text = (ROOT / "docs/games" / f"{game['name']}.md").read_text("utf-8")
        default = playout.json(f"describe {game['name']}")["agents"][0]["name"]
        assert re.search(rf"<!-- describe: agents -->\n.*\n.*\n\| `{default}` ", text)


@pytest.mark.parametrize("form, wrong, right", [
    ("It wins {}<!--= win.1-->.", ["57.5%"], ["37.5%"]),
    ("It trails by {}<!--% {{win.2}} - {{win.1}}--> points.", ["3.0"], ["25.0"]),
    ("That is {}<!--= {{win.1}} * 8000--> of 8,000.", ["1,000"], ["3,000"]),
    ('```json\n{{"seconds": 9.9, "values": {{"win.2": {{"low": {}}}}}}}\n```', ["0.111"],
     ["0.625"]),
    ("```text\n  Seat       Share of wins\n  2: random          {}\n```", ["61.5%"], ["62.5%"]),
    (TABLE, ["1%", "0.01", "1%", "1%"], ["25%", "0.75", "50%", "50%"]),
])
def test_a_wrong_figure_fails_the_check_and_is_rewritten(page, form, wrong, right):
    page.write_text(GAME + form.format(*wrong))
    assert figures("--check", page).returncode == 1
    assert page.read_text() == GAME + form.format(*wrong)
    assert figures(page).returncode == 0
    assert page.read_text().split() == (GAME + form.format(*right)).split()
    assert figures("--check", page).returncode == 0


def test_quick_leaves_out_only_what_is_slow(page):
    page.write_text(GAME + TABLE.format("1%", "1%", "1%", "1%"))
    assert figures("--quick", page).returncode == 0
    assert page.read_text() == GAME + TABLE.format("25%", "75%", "1%", "1%")


def test_a_changed_picture_fails_the_check_and_is_redrawn(page):
    page.write_text(GAME + "![Who wins](wins.svg)<!-- plot wins -->")
    picture = pathlib.Path("wins.svg")
    picture.write_text("<svg/>")
    done = figures("--check", page)
    if "The pictures are left out" in done.stdout:
        pytest.skip("the manual's pictures are drawn by another version of gnuplot")
    assert done.returncode == 1
    assert figures(page).returncode == 0
    assert "Who wins" in picture.read_text("utf-8")
    assert figures("--check", page).returncode == 0


@pytest.mark.parametrize("line, cause", [
    ("It wins 40% or 50%. <!-- constants: 50% -->", "40% is tied to no command"),
    ("It gains 1.5 points.", "1.5 is tied to no command"),
    ("It leads.<!--? {win.1} > {win.2}-->", "no longer holds"),
    ("It wins 40%<!--= win.3-->.", "no 'win.3'"),
    ("It wins 40%<!--= game-->.", "no number"),
    ("It wins often<!--= win.1-->.", "follows no number"),
    ("<!-- playout run die.lua -->40%<!--= win.1-->", "no command with a seed"),
    ("<!-- playout run dice.lua --seed 1 -->40%<!--= win.1-->", "status 2"),
])
def test_what_cannot_be_rewritten_is_named_with_its_line(page, line, cause):
    page.write_text(GAME + line)
    done = figures(page)
    assert done.returncode == 1
    [mistake] = [told for told in done.stdout.splitlines() if told.startswith("page.md:")]
    assert mistake.startswith("page.md:11: ") and cause in mistake
