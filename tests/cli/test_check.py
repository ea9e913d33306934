"""Expectations, on a fight that the dragon wins with a known chance."""
import pathlib

import pytest

DRAGON = 0.7151405342
FIGHT = "game: dragonslayer\nset: {mode: fight}\nagent: ascending\ngames: 20k\nseed: 1\n"


def write(keys):
    pathlib.Path("s.yaml").write_text(FIGHT + keys)


def verdicts(answer):
    return [(one["quantity"], one["verdict"]) for one in answer["expectations"]]


@pytest.mark.parametrize("expect, status, verdict", [
    ("[win.1 < 75%, capped < 1%, rounds = 1..6]", 0, "pass"),
    ("{win.1: 70%..73%, capped: <1%, p90(rounds): '>=2'}", 0, "pass"),
    ("[win.1 < 71.5%, capped < 1%]", 3, "undecided"),
    ("[win.1 < 71.5%, win.1 = 50%]", 1, "fail"),
])
def test_the_verdict_is_the_exit_status(playout, expect, status, verdict):
    write(f"expect: {expect}")
    assert playout.json("check s.yaml", status)["verdict"] == verdict
    assert playout.json("study s.yaml", status)["verdict"] == verdict


@pytest.mark.parametrize("expect", ["no seat above 36%", "win.* <= 0.36"])
def test_a_bound_for_every_seat(playout, expect):
    write(f"expect: {expect}")
    assert verdicts(playout.json("check s.yaml", 1)) == [
        ("win.1", "fail"), ("win.2", "pass"), ("win.3", "pass")]
    assert "win.1 should be at most 36%" in playout("check s.yaml --report r.html", 1).stdout


def test_the_games_that_it_asks_for_settle_it(playout):
    write("expect: win.1 > 71%")
    needed = playout.json("check s.yaml --games 5k", 3)["expectations"][0]["games_to_settle"]
    assert needed > 5000
    playout("check s.yaml --games 500k")


def test_exact_values_decide_any_bound(playout):
    write(f"exact: true\nexpect: [win.1 > {DRAGON - 1e-8}, win.1 > {DRAGON + 1e-8}]")
    assert verdicts(playout.json("check s.yaml", 1)) == [("win.1", "pass"), ("win.1", "fail")]


@pytest.mark.plain_build
def test_false_verdicts_stay_rare_however_many_expectations(playout):
    """Each bound is the true value, so any verdict is a false one."""
    write("")
    truths = playout.json("study s.yaml --exact " + " ".join(
        f"--of 'P(rounds={rounds})'" for rounds in range(1, 7)))["values"]
    write("expect:\n" + "".join(f"- P(rounds={rounds}) < {truths[f'P(rounds={rounds})']['mean']}\n"
                                for rounds in range(1, 7)))
    runs_with_a_verdict = 0
    for seed in range(40):
        process = playout.start(f"check s.yaml --seed {seed} --confidence 0.8 --threads 1 --json")
        output = process.communicate()[0]
        assert process.returncode in (1, 3)
        runs_with_a_verdict += output.count('"undecided"') - (process.returncode == 3) < 6
    # At most 8 are expected, and about 29 without the correction.
    assert 1 <= runs_with_a_verdict <= 14


def test_a_study_of_a_run_may_carry_expectations(playout):
    write("command: run\nby: rounds\nexpect: no seat below 30%")
    assert "groups" in playout("study s.yaml --json").stdout
    playout("check s.yaml", 1)
    playout("check s.yaml --expect 'win.1>50%'")
    playout("check dragonslayer --games 10k --expect 'no seat above 45%'")


@pytest.mark.parametrize("keys, cause", [
    ("", "lacks the key 'expect'"),
    ("expect: win.1 < 36", "write a percentage"),
    ("expect: ronds < 5", "did you mean 'rounds'"),
    ("expect: a fair game", "is not a target"),
    ("entrants: [cover, random]\nexpect: capped<1%", "a study for tournament"),
])
def test_bad_expectations_are_refused(playout, keys, cause):
    write(keys)
    playout.refuses("check s.yaml", cause)
