import csv
import io

import pytest

FIGHT = "dragonslayer --set mode=fight --agent 1=random --agent cover --seed 1"
WORKLOAD_B = 0.5749589699


def covers(estimate, exact):
    return estimate["low"] <= exact <= estimate["high"]


def test_the_main_job_gives_the_known_answer_and_plots(playout, tmp_path):
    answer = playout.json(f"run {FIGHT} --games 2M --confidence 99.99% --out fight.h5")
    assert (answer["game"], answer["seed"], answer["games"]) == ("dragonslayer", "1", 2_000_000)
    assert covers(answer["values"]["win.1"], WORKLOAD_B)
    assert covers(answer["values"]["win.knight"], 1 - WORKLOAD_B)
    assert {"sd", "median"} <= set(answer["values"]["rounds"])
    assert playout.json("show fight.h5") == answer
    playout("plot fight.h5 --out plots")
    assert {"wins.svg", "distribution_rounds.svg", "choices_die_as_knight.svg"} <= {
        path.name for path in (tmp_path / "plots").iterdir()}


def test_the_digest_depends_on_the_counts_alone(playout):
    run = "run dragonslayer --agent random --set max_fights=9 --seed 5 --games 40001"
    isas = playout("--version").stdout.splitlines()[1].split(":")[1].split()
    variants = ["--threads 1", "--threads 2", "--threads 7", "--of 'P(rounds>3)' --by fights"]
    digests = {playout.json(f"{run} {more}")["digest"]
               for more in variants + [f"--isa {isa}" for isa in isas]}
    assert len(digests) == 1
    assert playout.json(f"{run} --seed 6")["digest"] not in digests


@pytest.mark.parametrize("games", ["12000", "1.2e4", "12k", "12_000", "12,000", "0.012M"])
def test_games_as_people_write_them(playout, games):
    assert playout.json(f"run {FIGHT} --games {games}")["games"] == 12000


def test_quantities_of_one_die(playout):
    """With one d4 each, the lone knight falls in 6 of 16 cases, and the fight has one round."""
    values = playout.json(
        f"run {FIGHT} --set dice=4 --set players=2 --set knave=no --confidence 0.9999"
        " --of 'P(win.1 and rounds=1)' --of 'P(not win.1 or rounds>1)' --of 'p90(rounds)'"
    )["values"]
    assert covers(values["P(win.1 and rounds=1)"], 6 / 16)
    assert covers(values["P(not win.1 or rounds>1)"], 10 / 16)
    assert covers(values["seat_gap"], 4 / 16)
    assert values["p90(rounds)"]["mean"] == 1


def test_where_and_by_count_the_same_games(playout):
    run = f"run {FIGHT} --games 70000 --of 'P(win.2>0)'"
    whole = playout.json(f"{run} --by rounds")
    assert sum(group["games"] for group in whole["groups"]) == 70000
    for group in whole["groups"][::2]:
        part = playout.json(f"{run} --where rounds={group['label']}")
        assert part["where"]["games"] == group["games"]
        assert part["values"] == group["values"]
    assert whole["groups"][0]["values"]["win.1"]["mean"] == 1


def test_where_filters_the_choices_too(playout):
    run = f"run {FIGHT} --games 5000 --where 'rounds<2'"
    rows = list(csv.DictReader(io.StringIO(playout(f"{run} --sheet choices").stdout)))
    assert {row["round"] for row in rows} == {"1"}
    assert sum(int(row["count"]) for row in rows) == 3 * playout.json(run)["where"]["games"]


def test_precision_stops_soon_after_it_is_met(playout):
    answer = playout.json(f"run {FIGHT} --precision 0.2%")
    needed = 1.96 ** 2 * WORKLOAD_B * (1 - WORKLOAD_B) / 0.002 ** 2
    assert answer["precision_met"] and 0.99 * needed < answer["games"] < 1.26 * needed
    assert playout.json(f"run {FIGHT} --games {answer['games']}")["digest"] == answer["digest"]
    limited = playout.json(f"run {FIGHT} --precision 0.0001 --games 5000")
    assert (limited["precision_met"], limited["games"]) == (False, 5000)


def test_precision_gives_up_on_a_condition_that_never_fits(playout):
    never = f"run {FIGHT} --set dice=4 --precision 1% --where 'rounds>1'"
    answer = playout.json(never)
    assert (answer["precision_met"], answer["games"]) == (False, 2 ** 24)
    assert "gave up after 16,777,216 games" in playout(never).stdout
    assert playout.json(f"{never} --games 17M")["games"] == 17_000_000


def test_fairness_is_proved_or_left_open(playout):
    assert playout.json(f"run {FIGHT} --games 1000")["fairness"] == "unfair"
    even = f"run {FIGHT} --set players=2 --set knave=no --agent 1=ascending --agent 2=descending"
    assert playout.json(f"{even} --games 1M")["fairness"] == "fair"
    assert "should settle it" in playout(f"{even} --games 1000").stdout


def test_replay_finds_and_narrates_the_tallied_game(playout):
    playout(f"run {FIGHT} --games 100 --out fight.h5")
    games = [playout.json(f"replay fight.h5 --game {index}") for index in range(20)]
    mean = playout.json(f"run {FIGHT} --games 20")["values"]["rounds"]["mean"]
    assert sum(game["values"]["rounds"] for game in games) / 20 == pytest.approx(mean)
    first = next(game for game in games if game["values"]["rounds"] < 2)
    assert playout.json("replay fight.h5 --find 'rounds<2'") == first
    assert playout.json(f"replay {FIGHT} --game {first['index']}") == first
    assert "falls" in playout(f"replay fight.h5 --game {first['index']}").stdout
    playout.refuses("replay fight.h5 --game 100", "0 to 99")
    playout.refuses("replay fight.h5 --find 'rounds>6'", "none of the games", status=1)


@pytest.mark.parametrize("line, cause", [
    ("rn dragonslayer", "'run'"),
    ("run", "needs GAME"),
    ("run dragonslyer", "'dragonslayer'"),
    ("run dragonslayer --agent covr", "'cover'"),
    ("run dragonslayer --agent 4=cover", "seats 1 to 3"),
    ("run dragonslayer --agent 0=cover", "no seat 0"),
    ("run dragonslayer --set playrs=2", "'players'"),
    ("run dragonslayer --set players=9", "2 to 3"),
    ("run dragonslayer players=2", "--set players=2"),
    ("run dragonslayer --gams 5", "did you mean --games?"),
    ("run dragonslayer --games", "needs a value"),
    ("run dragonslayer --games 0", "from 1"),
    ("run dragonslayer --games 1.5", "whole number"),
    ("run dragonslayer --games 1.000", "whole number"),
    ("run dragonslayer --seed 18446744073709551616", "whole number"),
    ("run dragonslayer --games 1e14 --out missing/x.h5", "missing"),
    ("run dragonslayer --isa mmx", "mmx"),
    ("run dragonslayer --of ronds", "'rounds'"),
    ("run dragonslayer --of 'rounds>2'", "P(rounds>2)"),
    ("run dragonslayer --of 'p100(rounds)'", "below 100"),
    ("run dragonslayer --where 'rounds<'", "missing at the end"),
    ("run dragonslayer --where '(rounds<2'", "closing bracket"),
    ("run dragonslayer --by seat_gap", "single game"),
    ("run dragonslayer --grant edge", "needs a seat"),
    ("run dragonslayer --json --csv", "either"),
])
def test_bad_input_gets_one_line(playout, line, cause):
    playout.refuses(line, cause)


def test_a_second_condition_does_not_silently_replace_the_first(playout):
    playout.refuses(f"run {FIGHT} --where 'rounds>2' --where win.1", "twice", "'and'")
    playout.refuses(f"run {FIGHT} --by rounds --by win.1", "--by is given twice")


def test_one_game_does_not_promise_that_two_would_settle_fairness(playout):
    assert "About 1,000 games" in playout(f"run {FIGHT} --games 1 --seed 1").stdout


def test_find_keeps_to_the_games_that_a_run_counted(playout):
    playout("run dragonslayer --games 500 --seed 1 --where 'rounds>30' --out long.h5")
    found = playout.json("replay long.h5 --find win.1")["values"]
    assert found["rounds"] > 30 and found["win.1"] > 0


def test_precision_without_winners_is_for_the_named_quantity(playout, tmp_path):
    (tmp_path / "hits.lua").write_text(
        "game { seats = 1, contest = 'none' } counter('hits')\n"
        "function play() add('hits', roll(6)) end")
    playout.refuses("run hits.lua --precision 0.05", "no winner", "--of")
    answer = playout.json("run hits.lua --precision 0.05 --of hits --seed 1")
    hits = answer["values"]["hits"]
    assert answer["precision_met"] and 0.04 < hits["high"] - hits["mean"] <= 0.05


def test_of_chooses_what_to_plot(playout):
    playout("run fantos --games 200 --seed 1 --of legacies_lost.1 --out war.h5")
    assert playout("plot war.h5 --out a --of legacies_lost.1").stdout.split() == [
        "a/distribution_legacies_lost.svg"]
    assert playout("plot war.h5 --out b --of win.2").stdout.split() == ["b/wins.svg"]
    playout.refuses("plot war.h5 --of wars", "no picture of 'wars'", "wins")


def test_a_file_is_replaced_only_with_force(playout, tmp_path):
    (tmp_path / "fight.h5").write_text("precious")
    playout.refuses(f"run {FIGHT} --out fight.h5", "--force")
    assert (tmp_path / "fight.h5").read_text() == "precious"
    playout(f"run {FIGHT} --games 10 --out fight.h5 --force")
    assert playout.json("show fight.h5")["games"] == 10


def test_every_command_has_help_with_examples(playout):
    listing = playout("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = [line.split()[0] for line in listing.splitlines() if line[2] != " "]
    assert len(commands) >= 9
    for command in commands:
        assert f"playout {command}" in playout(f"{command} --help").stdout.split("Examples:")[1]


def test_every_game_describes_itself_and_runs(playout):
    for game in playout.json("games")["games"]:
        described = playout.json(f"describe {game['name']}")
        assert "random" in [agent["name"] for agent in described["agents"]]
        assert "Who wins" in playout(f"run {game['name']} --games 300").stdout


def test_a_bracket_cannot_open_within_an_agents_key(playout):
    playout.refuses("run dragonslayer --agent 'cover:(factor=2,)e'", "is not KEY=VALUE")
