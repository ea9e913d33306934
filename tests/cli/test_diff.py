"""Two versions of a game on the same dice."""
import os
import pathlib
import shutil

import pytest

from conftest import ROOT
from designs import covers, resumes_to_the_same_digest, shards_merge_to_the_same_answer

# Seat 1 wins if its die reaches `need`. It scores its die and its card's power.
DUEL = """
local need = parameter("need", %d)
local cards = rows("cards", "cards.csv")
local SIDES = %d
game { seats = 2 }
counter("score")
counter("weather")
metric("ending", { labels = { "hit", "miss" } })
function play()
  add("weather", roll(6))
  local die = roll(SIDES)
  add("score", die + pick(cards).power)
  record("ending", die >= need and "hit" or "miss")
  return die >= need and 1 or 2
end
"""
CARDS = "name,power\nAxe,3\nBow,%d\n"
SEED = "--seed 1 --games 4000"

# Twelve independent dice. The twin has the same odds, from other rolls.
DICE = """
game { seats = 1, contest = "none" }
for i = 1, 12 do counter("die" .. i, { main = false }) end
counter("total")
function play()
  %s
  for i = 1, 12 do add("die" .. i, roll(6)) end
  add("total", roll(6) + roll(6))
end
"""


def write(name, text):
    pathlib.Path(name).write_text(text)


@pytest.fixture
def duel(playout):
    write("old.lua", DUEL % (6, 10))
    write("new.lua", DUEL % (5, 10))
    write("cards.csv", CARDS % 1)


def moved(answer):
    return {row["quantity"]: row["difference"] for row in answer["changes"] if row["moved"]}


def test_a_planted_change_is_found_at_its_exact_size(playout, duel):
    answer = playout.json(f"diff old.lua new.lua {SEED}")
    found = moved(answer)
    assert set(found) == {"win.1", "win.2", "P(ending=hit)", "P(ending=miss)"}
    assert covers(found["win.1"], 0.1) and covers(found["win.2"], -0.1)
    # On other dice the interval would be more than twice as wide.
    assert found["win.1"]["high"] - found["win.1"]["low"] < 0.035
    assert answer["edits"] == [{"key": "need", "old": "6", "new": "5"}]
    assert moved(playout.json(f"diff old.lua --after need=5 {SEED}")) == found


@pytest.mark.plain_build
def test_false_alarms_are_as_rare_as_stated(playout):
    write("old.lua", DICE % "")
    write("twin.lua", DICE % "for _ = 1, 20 do roll(6) end")
    alarms = [playout.json(f"diff old.lua twin.lua --seed {seed} --games 200 --confidence 0.8 "
                           "--threads 1")["moved"] > 0 for seed in range(100)]
    # Thirteen of the sixteen tests can err, so about 15 are due; without a correction, 95.
    assert 4 <= sum(alarms) <= 26


@pytest.mark.plain_build
@pytest.mark.parametrize("share", [0.002, 0.01, 0.1])
def test_what_could_have_been_missed_holds_as_often_as_stated(playout, share):
    """The edit gives seat 1 that share of the games, which it would have lost."""
    game = "game { seats = 2 } function play() return chance(0.5 + %s) and 1 or 2 end"
    write("old.lua", game % 0)
    write("new.lua", game % share)
    wins = [playout.json(f"diff old.lua new.lua --seed {seed} --games 300 --confidence 0.8 --only "
                         "--threads 1")["changes"][0] for seed in range(40)]
    assert sum(not covers(win["difference"], share) for win in wins) <= 8


def test_nothing_moved_comes_with_what_could_have_been_seen(playout, duel):
    write("new.lua", "-- reworded\n" + DUEL % (6, 10))
    told = " ".join(playout(f"diff old.lua new.lua {SEED}").stdout.split())
    assert "each of 4,000 games ended alike" in told
    assert "touches at most 0.093%" in told  # 1 - 0.025^(1/4000)
    [win, *_] = playout.json(f"diff old.lua new.lua {SEED}")["changes"]
    # A change in one game of 1,000 goes unseen in 2% of such runs, so it cannot be ruled out.
    assert covers(win["difference"], 0.001) and not covers(win["difference"], 0.005)


def test_a_change_in_spread_alone(playout):
    game = 'game { seats = 1, contest = "none" } counter("hit") function play() add("hit", %s) end'
    write("old.lua", game % 'roll("2d6")')
    write("new.lua", game % "roll(13)")
    found = moved(playout.json(f"diff old.lua new.lua {SEED}"))
    assert {name: found[name]["mean"] for name in found} == {"p10(hit)": -2, "p90(hit)": 2}


def test_two_sheets(playout, duel):
    write("a.csv", CARDS % 1 + "Club,2\n")
    write("b.csv", CARDS % 4 + "Dart,2\n")
    answer = playout.json(f"diff old.lua a.csv b.csv {SEED}")
    assert covers(moved(answer)["score"], 1) and "win.1" not in moved(answer)
    assert answer["edits"] == [{"key": "cards.Bow.power", "old": "1", "new": "4"},
                               {"key": "cards.Dart", "old": None, "new": "a row"},
                               {"key": "cards.Club", "old": "a row", "new": None}]


@pytest.mark.parametrize("script", ["old.lua", "./old.lua", "{}/old.lua"])
def test_a_stored_result_against_todays_files(playout, duel, script):
    playout(f"run {script.format(os.getcwd())} --set need=7 --games 10 --out before.h5")
    assert playout.json(f"diff before.h5 {SEED}")["moved"] == 0
    write("old.lua", DUEL % (6, 12))
    write("cards.csv", CARDS % 5)
    answer = playout.json(f"diff before.h5 {SEED} --out diff.h5")
    assert covers(moved(answer)["win.1"], 6 / 12 - 4 / 10) and covers(moved(answer)["score"], 3)
    assert [edit["key"] for edit in answer["edits"]] == ["cards.Bow.power"]
    assert answer["lines"] == [{"file": "old.lua", "line": 4, "old": "local SIDES = 10",
                                "new": "local SIDES = 12"}]
    assert playout.json(f"diff before.h5 old.lua {SEED}")["changes"] == answer["changes"]
    longer = playout.json("diff before.h5 --seed 1 --games 5000")
    for name in ("before.h5", "old.lua", "cards.csv"):
        os.remove(name)
    assert playout.json("resume diff.h5 --games 5000")["digest"] == longer["digest"]


def test_one_metric_of_many_seats_leaves_room_for_others(playout):
    write("game.lua", """
local extra = parameter("extra", 0, { low = 0, high = 9 })
game { seats = 4, contest = "none" }
counter("cards", { per_seat = true })
counter("turns")
function play()
  for seat = 1, 4 do add("cards", seat, roll(6) + extra) end
  add("turns", roll(6 + extra))
end""")
    told = playout(f"diff game.lua --after extra=5 {SEED}").stdout
    assert "turns rose from" in told and told.count(" rose from") == 2


def test_a_stored_run_gives_its_seed_and_games(playout, duel):
    run = playout.json("run old.lua --games 700 --out before.h5")
    write("old.lua", DUEL % (6, 12))
    answer = playout.json("diff before.h5")
    assert (answer["seed"], answer["games"]) == (run["seed"], 700)
    assert answer["changes"][0]["old"]["mean"] == pytest.approx(run["values"]["win.1"]["mean"])
    assert playout.json("diff old.lua before.h5")["seed"] == run["seed"]
    other = playout.json("diff before.h5 --seed 5 --games 30")
    assert (other["seed"], other["games"]) == ("5", 30)


def test_a_stored_result_keeps_its_modules_and_agents(playout):
    shutil.copytree(ROOT / "examples" / "duel", "duel")
    shutil.copy(ROOT / "examples" / "duel.lua", ".")
    write("mine.lua", "function decide(_, _, moves) return moves[#moves] end")
    playout("run duel.lua --agent 1=mine.lua --games 1 --out before.h5")
    write("mine.lua", "function decide() return 'pass' end")
    write("duel/spells.lua", "-- new\n" + pathlib.Path("duel/spells.lua").read_text())
    answer = playout.json("diff before.h5 --seed 1 --games 100")
    assert moved(answer)["win.1"]["high"] < 0
    assert {line["file"] for line in answer["lines"]} == {"mine.lua", "spells.lua"}


@pytest.mark.plain_build
def test_a_policy_inside_an_agent_follows_the_game_to_a_new_name(playout):
    for name in ("old.lua", "new.lua"):
        shutil.copy(ROOT / "examples" / "pig.lua", name)
    playout("learn old.lua --set goal=6 --decisions 1000 --games 10 --seed 1 --save a.policy")
    for agent in ("mcts:base=a.policy,effort=9", "rollout:effort=9,base=a.policy",
                  "optimal:against=a.policy"):
        table = f"--set goal=6 --agent '1={agent}' --games 20 --seed 1"
        playout.refuses(f"run new.lua {table}", "a policy for old")
        playout(f"run old.lua {table} --out before.h5 --force")
        for line in (f"old.lua new.lua {table}", "before.h5 new.lua --games 20"):
            answer = playout.json(f"diff {line}")
            assert answer["edits"] == []
            assert {change["difference"]["mean"] for change in answer["changes"]} == {0}


def test_quantities_that_one_version_lacks(playout):
    answer = playout.json(f"diff dragonslayer --after players=2 {SEED} --only --of 'P(rounds>3)'")
    assert [row["quantity"] for row in answer["changes"]][:3] == ["P(rounds>3)", "win.1", "win.2"]
    assert "win.3" in answer["only_old"] and answer["only_new"] == []


def test_a_study_a_checkpoint_and_the_outputs(playout, duel):
    os.mkdir("sub")
    write("sub/edit.yaml", "command: diff\ngame: ../old.lua\nnew: ../new.lua\nafter: {need: 4}\n"
          "seed: 1\ngames: 4000\n")
    answer = playout.json("study sub/edit.yaml --report diff.html")
    assert covers(moved(answer)["win.1"], 0.2)
    assert "<svg" in pathlib.Path("diff.html").read_text()
    assert playout("study sub/edit.yaml --csv").stdout.startswith("quantity,old,")
    line = "diff dragonslayer --after head_start=3 --seed 1 --games 100k"
    assert resumes_to_the_same_digest(playout, line)
    assert shards_merge_to_the_same_answer(playout, line, "changes")


def test_refusals(playout, duel):
    playout.refuses("diff old.lua", "second version")
    playout.refuses("diff a.csv b.csv", "GAME OLD.csv NEW.csv")
    playout.refuses("diff old.lua new.lua old.lua", "two versions")
    playout.refuses("diff old.lua --after ned=3", "the new version", "did you mean 'need'")
    playout.refuses("diff dragoneering a.csv b.csv", "--after TABLE=NEW.csv")
    playout.refuses("diff old.lua new.lua --out new.lua --force", "would replace the input")
