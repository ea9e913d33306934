"""--only counts less, and what it does count equals that of a full run."""
import csv
import io
import pathlib

import pytest
from designs import DUEL, resumes_to_the_same_digest, shards_merge_to_the_same_answer

MATCH = "dragonslayer --games 3000 --seed 1"
WINS = {"win.1", "win.2", "win.3", "no_winner", "capped", "seat_gap"}
CAUSE = "with --only, just the wins"


def rows(playout, line):
    return list(csv.DictReader(io.StringIO(playout(line).stdout)))


def assert_part_of(few, full):
    assert few == {name: full[name] for name in few}


@pytest.mark.parametrize("asked", [
    [], ["points.2"], ["p90(rounds)", "P(fights>6)"], ["points.1-points.2", "rounds"]])
def test_a_run_has_the_wins_and_what_is_asked(playout, asked):
    line = f"run {MATCH} " + " ".join(f"--of '{quantity}'" for quantity in asked)
    few, full = playout.json(f"{line} --only"), playout.json(line)
    assert set(few["values"]) == WINS | set(asked)
    assert_part_of(few["values"], full["values"])
    assert (few["only"], few["fairness"]) == (True, full["fairness"])
    assert "leads" in full and "leads" not in few and "only" not in full


@pytest.mark.parametrize("isa", ["", "--isa scalar --threads 3"])
def test_conditions_and_groups_read_what_they_need(playout, isa):
    line = f"run {MATCH} --where 'rounds>20' --by instant_wins --at-least fights"
    few, full = playout.json(f"{line} --only {isa}"), playout.json(line)
    assert (few["where"], few["at_least"]) == (full["where"], full["at_least"])
    assert len(few["groups"]) == len(full["groups"]) == 2
    for own, other in zip(few["groups"], full["groups"]):
        assert_part_of(own["values"], other["values"])


def test_nothing_is_said_of_what_was_not_counted(playout):
    text = playout(f"run {MATCH} --only --of rerolls.1 --all --out a.h5 --report a.html").stdout
    assert "rerolls.1" in text and "only the wins" in text
    assert not any(word in text for word in ("rerolls.2", "rounds", "Never", "d20"))
    counted = {row["quantity"] for row in rows(playout, "show a.h5 --sheet distributions")}
    assert counted == WINS - {"seat_gap"} | {"winners", "rerolls.1"}
    playout.refuses("show a.h5 --sheet choices", CAUSE)
    playout.refuses("plot a.h5 --of rounds", CAUSE)
    assert "Who wins" in playout("plot a.h5 --of win.1 --format text").stdout


def test_an_exact_answer_is_cut_down_too(playout):
    line = f"run {DUEL} --set dice=4/6 --exact"
    few = playout.json(f"{line} --only --out a.h5")["values"]
    assert "rounds" not in few
    assert_part_of(few, playout.json(line)["values"])
    assert "rounds" not in {row["quantity"] for row in rows(playout, "show a.h5 --sheet chances")}


def test_raw_rows_have_the_named_metrics(playout):
    h5py = pytest.importorskip("h5py")
    line = f"run {MATCH} --raw --of points.1-points.2"
    playout(f"{line} --only --out a.h5")
    playout(f"{line} --out b.h5")
    with h5py.File("a.h5") as few, h5py.File("b.h5") as full:
        assert set(few["raw"]) == WINS - {"seat_gap"} | {"game", "points.1", "points.2"}
        for name, column in few["raw"].items():
            assert list(column[:]) == list(full["raw"][name][:])


def test_payoffs_stand_for_the_wins(playout):
    line = f"run {playout.root}/examples/kuhn.lua --games 500 --seed 1"
    few, full = playout.json(f"{line} --only"), playout.json(line)
    assert {"chips.1", "chips.2"} <= set(few["values"])
    assert few["payoff_gap"] == full["payoff_gap"]


def test_a_game_without_winners_needs_a_quantity(playout):
    pathlib.Path("sum.lua").write_text(
        'game { seats = 1, contest = "none" }\nlocal sides = parameter("sides", 6)\n'
        'metric("total")\nfunction play() record("total", roll(sides)) end\n')
    playout.refuses("run sum.lua --only", "no winner", "--of")
    playout.refuses("sweep sum.lua --vary sides=4,6 --only", "no winner", "--of")
    assert "total" in playout.json("run sum.lua --only --of total --games 100")["values"]


def test_a_sweep_keeps_the_same_points(playout):
    line = f"sweep {MATCH} --vary head_start=0..2 --of fights"
    few, full = (playout.json(f"{line} {more}")["points"] for more in ("--only --out a.h5", ""))
    assert len(few) == 3
    for own, other in zip(few, full):
        assert set(own["values"]) == WINS | {"fights"}
        assert_part_of(own["values"], other["values"])


@pytest.mark.parametrize("line", [
    f"compare {MATCH} --seat 1 cover random --of rounds",
    f"tournament {MATCH} cover random",
    f"optimize {MATCH} --set mode=fight --seat 2 cover:factor=1..3:1",
    f"sensitivity {MATCH} --vary head_start --of 'p90(rounds)'",
    f"check {MATCH} --expect 'rounds>5'",
    f"balance {DUEL} --games 3000 --seed 1 --vary head_start=0..6 --target win.1=45%..65%",
])
def test_other_experiments_find_the_same(playout, line):
    assert playout(f"{line} --csv --only --out a.h5").stdout == playout(f"{line} --csv").stdout
    counted = {row["quantity"] for row in rows(playout, "show a.h5 --sheet distributions")}
    assert "winners" in counted and "fights" not in counted


def test_it_is_resumed_extended_and_merged(playout):
    line = f"run {DUEL} --seed 1 --only --of rounds"
    assert resumes_to_the_same_digest(playout, f"{line} --games 3M --threads 1")
    assert shards_merge_to_the_same_answer(playout, f"{line} --games 5000", "values")
    assert (playout.json("resume all.h5 --games 7000")["digest"]
            == playout.json(f"{line} --games 7000")["digest"])
    playout(f"run {DUEL} --seed 1 --of rounds --games 5000 --shard 2/2 --out full.h5")
    playout.refuses("merge 1.h5 full.h5", "--only")


def test_a_study_may_ask_for_it(playout):
    pathlib.Path("a.yaml").write_text("game: dragonslayer\ngames: 3000\nseed: 1\nonly: true\n")
    assert playout.json("study a.yaml")["digest"] == playout.json(f"run {MATCH} --only")["digest"]
