import pytest
from designs import DUEL, SHORT_DUEL, SHORTCUT, TOLL, covers, resumes_to_the_same_digest


def exact_win(playout, line):
    return playout.json(f"run {line} --exact")["values"]["win.1"]["mean"]


def test_it_finds_the_value_that_is_exactly_the_best(playout):
    points = playout.json(f"sweep {DUEL} --vary head_start=5..10 --exact")["points"]
    best = min(points, key=lambda point: abs(point["values"]["win.1"]["mean"] - 0.5))
    answer = playout.json(f"balance {DUEL} --vary head_start=0..12 --target win.1=0.5 "
                          "--target 'p90(rounds)<=6' --seed 1")
    assert (answer["set"], answer["met"]) == (best["set"], True)
    assert covers(answer["values"]["win.1"], best["values"]["win.1"]["mean"])
    assert answer["values"]["p90(rounds)"]["mean"] == 6


def test_the_confirmation_plays_the_games_of_a_plain_run(playout):
    answer = playout.json(f"balance {DUEL} --vary head_start=0..8 --target 'win.1<60%' "
                          "--games 20k --seed 3 --out fix.h5")
    start = answer["set"]["head_start"]
    run = playout.json(f"run {DUEL} --set head_start={start} --games 20k --seed 3")
    assert answer["values"] == run["values"]
    searched = playout("show fix.h5 --sheet candidates").stdout.splitlines()[1].split(",")
    assert searched[0] == start and float(searched[2]) != run["values"]["win.1"]["mean"]


@pytest.mark.parametrize("options, expected", [
    ("--vary base=0..100 --target win.1=0.5", {"base": "49"}),
    ("--vary base=0..100 --target win.1=0.5 --margin 0 ", {"base": "50"}),
    ("--vary base=0..100 --target 'win.1<20%'", {"base": "19"}),
    ("--vary base=0..100 --target win.1=20..40%", {"base": "30"}),
    ("--vary pace=0..4 --target length=6..9", {"pace": "2"}),
    ("--vary lucky --vary colour --target 'win.1>35%'", {"lucky": "true", "colour": "red"}),
    # Too many to try them all. A share of boost's range gains as much as 1.5 of base's.
    ("--vary base=20..60 --vary boost=0..20 --vary pace=0..4 --target 'win.1>=60%'",
     {"base": "30", "boost": "10", "pace": "1"}),
    ("--vary base=20..60 --vary boost=0..20 --vary pace=0..4 --target win.1=0.97+-0 "
     "--target length=4.5+-0", {"base": "37", "boost": "20", "pace": "1.5"}),
])
def test_it_prefers_the_smallest_change(playout, options, expected):
    answer = playout.json(f"balance {TOLL} {options} --exact")
    assert (answer["set"], answer["met"]) == (expected, True)


@pytest.mark.parametrize("how", ["--exact", "--games 20k --seed 1"])
def test_an_impossible_target_is_not_met(playout, how):
    line = f"balance {SHORT_DUEL} --vary head_start=0..2 --target win.1=0.1 {how}"
    answer = playout.json(line)
    assert answer["set"] == {"head_start": "2"}
    assert (answer["met"], answer["verdict"]) == (False, "not met")
    assert "No value in these ranges meets the target" in playout(line).stdout


def test_too_few_games_leave_it_undecided(playout):
    line = f"balance {TOLL} --vary base=50 --target win.1=0.5 --games 300 --seed 1"
    answer = playout.json(line)
    assert (answer["met"], answer["verdict"]) == (False, "undecided")
    assert "should settle it" in playout(line).stdout


@pytest.mark.plain_build
def test_a_target_that_is_just_missed_is_rarely_called_met(playout):
    # Each of the 16 designs is the same duel on the same dice, a hair above the bound.
    bound = exact_win(playout, SHORT_DUEL) - 1e-6
    line = (f"balance {SHORT_DUEL} --vary max_fights=1..16 --target 'win.1<{bound}' --games 1000 "
            "--confidence 80% --threads 1")
    verdicts = [playout.json(f"{line} --seed {seed}")["verdict"] for seed in range(30)]
    assert verdicts.count("met") <= 7  # 3 are expected; judging by the mean would give 15


def test_a_fix_must_survive_players_who_adapt(playout):
    line = f"balance {SHORTCUT} --vary road=20..80:20 --target 'win.1<=60%' --exact --seed 1"
    naive, adapted = playout.json(line), playout.json(f"{line} --adapt")
    assert (naive["set"], naive["met"]) == ({"road": "60"}, True)
    assert not adapted["met"] and adapted["values"]["win.1"]["mean"] == pytest.approx(0.7)


def test_an_interrupted_search_resumes(playout):
    line = (f"balance {DUEL} --vary head_start=0..40 --vary agent.2.factor=1..3 --target win.1=0.4 "
            "--games 100k --seed 2")
    assert resumes_to_the_same_digest(playout, line)


@pytest.mark.parametrize("options, cause", [
    ("", "needs --target"),
    ("--target win.1", "not a target"),
    ("--target win.1=50", "percentage"),
    ("--target win.4=0.5", "unknown quantity"),
    ("--target rounds=8..5", "low end"),
    ("--target win.1=0.5 --vary players=1..3", "2 to 3"),
    ("--target win.1=0.5 --adapt-games 1M", "needs --adapt"),
    ("--target win.1=0.5 --seed 1 --shard 1/2", "--shard"),
])
def test_bad_input_is_refused_before_any_game(playout, options, cause):
    playout.refuses(f"balance dragonslayer --vary head_start=0..3 --games 1e14 {options}", cause)
