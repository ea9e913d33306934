"""What a newcomer reads: the answers to the usual slips, and results at their smallest."""
import pathlib
import re

import pytest

BARE = """local goal = parameter("goal", 4, { assumed = true })
game { seats = 2, hidden = false }
decision("step", { moves = { "safe", "bold" } })
observation("mine")
counter("turns")
thing("boots")
function play()
  local at, seat = { 0, 0 }, 1
  while true do
    add("turns", 1)
    local move = ask(seat, "step", { mine = at[seat], theirs = at[3 - seat] })
    at[seat] = at[seat] + (move == "safe" and 2 or roll(4))
    if at[seat] >= goal then return seat end
    seat = 3 - seat
  end
end
"""

FAULTS = re.compile(r"(?<![\d,.])1 (games|positions|points|changes|candidates|designs|rounds)\b"
                    r"|\bnan\b|-∞ to ∞|(?<![\d,.])0 a second|\d: *$|^bare: *$|\(\)|\(null\)", re.M)


@pytest.fixture(autouse=True)
def bare(playout):
    pathlib.Path("bare.lua").write_text(BARE)


@pytest.mark.parametrize("line", [
    "run bare.lua --all",
    "compare bare.lua random optimal",
    "tournament bare.lua random optimal",
    "sweep bare.lua --vary goal=3",
    "sensitivity bare.lua --vary goal=3",
    "balance bare.lua --vary goal=3 --target win.1=0.5",
    "prices bare.lua",
    "optimize dragonslayer cover:factor=1 --self-play --rounds 1",
])
def test_one_game_of_a_script_without_help_reads_well(playout, line):
    assert not FAULTS.search(playout(f"{line} --games 1 --seed 1").stdout)


def test_describe_leaves_out_what_a_script_does_not_say(playout):
    text = playout("describe bare.lua").stdout
    assert text.startswith("bare\n") and "Cost" not in text and "mcts:effort" not in text
    assert "mcts:effort" in playout("describe bare.lua --all").stdout
    listed = playout.json("describe dragonslayer")["agent_parameters"]
    assert {"cover:factor", "mcts:effort"} <= {parameter["name"] for parameter in listed}
    assert "cover:factor" in playout("describe dragonslayer").stdout


@pytest.mark.parametrize("line, advice", [
    ("simulate bare.lua", "'playout --help' lists them"),
    ("bare.lua run", "comes first, as in 'playout run bare.lua'"),
    ("--games 5 run bare.lua", "a command comes first"),
    ("version", "did you mean --version?"),
    ("run bare", "did you mean 'bare.lua'?"),
    ("run bare.lua --goal 2", "no option --goal; 'playout run --help' lists them, and --set"),
    ("run bare.lua --output x.h5", "did you mean --out?"),
    ("run bare.lua 1000", "did you mean --games 1000?"),
    ("run bare.lua games=5", "did you mean --games=5?"),
    ("run bare.lua random", "its form is 'playout run GAME [OPTIONS]'"),
    ("run bare.lua --set goal 2", "--set takes one word, KEY=VALUE"),
    ("run bare.lua --set goal=2..4", "belongs in --vary"),
    ("run dragonslayer --set players=2,knave=false", "a flag of its own"),
    ("run bare.lua --agent 1:random", "as in 1=random"),
    ("run bare.lua --json out.json", "save that with > out.json"),
    ("run bare.lua --confidence 95", "a percentage with its %"),
    ("run robots --set zzz=1", "'playout describe GAME' lists them"),
    ("sweep bare.lua goal=2..4", "did you mean --vary goal=2..4?"),
    ("sweep bare.lua --vary goal=2-4", "LOW..HIGH"),
    ("compare cover random", "For example: playout compare dragonslayer"),
    ("report dragonslayer", "a result that --out saved"),
    ("study zzz", "'playout study' lists them"),
])
def test_a_usual_slip_is_told_how_to_mend_it(playout, line, advice):
    playout.refuses(line, advice)


def test_a_question_ends_its_sentence(playout):
    pathlib.Path("slip.lua").write_text(BARE.replace("roll(4)", "rolls(4)"))
    playout.refuses("run slip.lua --seed 1", "'roll'? To see it: playout replay", status=1)


def test_a_misleading_ending_gets_a_warning(playout):
    assert "x.csv will be an HDF5 file" in playout("run bare.lua --games 1 --out x.csv").stderr
    assert playout("run bare.lua --games 1 --out x.h5").stderr == ""
