"""run --exact, solve, and the agents optimal and rollout."""
import csv
import io
import signal

import pytest
from long_runs import await_work, end

FIGHT = "dragonslayer --set mode=fight"
LONE_KNIGHT = f"{FIGHT} --set players=2 --set knave=false"
SHORT = f"{LONE_KNIGHT} --set dice=4/6"


def exact(value, tolerance=1e-12):
    return pytest.approx(value, abs=tolerance)


def means(answer):
    return {name: value["mean"] for name, value in answer["values"].items()}


def test_an_exact_run_has_the_known_answer_and_no_width(playout):
    answer = playout.json(f"run {FIGHT} --agent ascending --exact")
    assert answer["exact"] and answer["games"] == 0
    assert means(answer)["win.1"] == exact(0.7151405342, 1e-10)
    assert means(answer)["win.knight"] == exact(1 - 0.7151405342, 1e-10)
    assert all(v["low"] == v["mean"] == v["high"] for v in answer["values"].values())


def test_every_kind_of_quantity_lies_in_the_simulated_interval(playout):
    line = (f"run {FIGHT} --agent ascending --where 'rounds>1' --of 'p40(rounds)' "
            "--of 'P(win.2 and rounds>=5)'")
    played = playout.json(f"{line} --seed 1 --games 1M --confidence 0.99999")
    solved = playout.json(f"{line} --exact")
    assert solved["values"].keys() == played["values"].keys()
    for name, value in means(solved).items():
        assert played["values"][name]["low"] <= value <= played["values"][name]["high"], name
    assert solved["values"]["rounds"]["median"] == played["values"]["rounds"]["median"]
    assert solved["values"]["rounds"]["sd"] == exact(played["values"]["rounds"]["sd"], 0.01)
    # Both knights fall at once if neither d4 reaches the dragon's: (0 + 1 + 4 + 9) / 64.
    assert solved["where"]["share"]["mean"] == exact(1 - 14 / 64)


def test_groups_and_the_stored_distribution_agree(playout):
    line = f"run {SHORT} --agent ascending --exact"
    groups = playout.json(f"{line} --by rounds")["groups"]
    assert [(g["value"], g["chance"]) for g in groups] == [(1, exact(6 / 16)), (2, exact(10 / 16))]
    assert means(groups[0])["win.1"] == 1
    rows = csv.DictReader(io.StringIO(playout(f"{line} --sheet chances").stdout))
    chances = [float(row["chance"]) for row in rows if row["quantity"] == "rounds"]
    assert chances == exact([6 / 16, 10 / 16])


def test_repeating_positions_give_means_and_a_distribution_on_demand(playout):
    craps = f"run {playout.root}/examples/craps.lua --exact"
    values = playout.json(craps)["values"]
    assert values["win.1"]["mean"] == exact(244 / 495)
    assert values["throws"]["mean"] == exact(557 / 165)
    assert "median" not in values["throws"]
    # A point with so many ways to come is set, and then neither it nor a 7 is thrown.
    longer = sum(2 * ways / 36 * (30 - ways) / 36 for ways in (3, 4, 5))
    assert playout.json(f"{craps} --of 'P(throws>2)'")["values"]["P(throws>2)"]["mean"] == exact(
        longer)


def test_a_saved_answer_shows_resumes_and_reports_the_same(playout, tmp_path):
    first = playout.json(f"solve {SHORT} --out best.h5 --report best.html")
    for again in ("show best.h5", "resume best.h5"):
        answer = playout.json(again)
        assert [answer[key] for key in ("digest", "values", "advice")] == [
            first[key] for key in ("digest", "values", "advice")]
    assert "What to play when" in (tmp_path / "best.html").read_text()


def test_solve_gives_the_value_the_play_and_an_agent(playout):
    answer = playout.json(f"solve {LONE_KNIGHT}")
    assert answer["value"] == exact(0.646698264388)
    assert means(answer)["win.1"] == exact(0.646698264388)
    assert [(line["role"], line["when"], line["play"][:13], line["loss"])
            for line in answer["advice"]] == [("dragon", "always", "d20, else d12", 0),
                                              ("knight", "always", "d20, else d12", 0)]
    assert answer["agent"] == "optimal"


def test_a_best_reply_can_be_played(playout):
    game = f"{FIGHT} --set dice=4/6/12"
    answer = playout.json(f"solve {game} --seat 2 --against cover:factor=1,reroll=false")
    others = "--agent cover:factor=1"
    plain = means(playout.json(f"run {game} {others} --exact"))["win.2"]
    played = playout.json(f"run {game} {others} --agent '2={answer['agent']}' --seed 1 "
                          "--games 100k --confidence 0.9999")["values"]["win.2"]
    assert plain < played["low"] <= answer["value"] <= played["high"]


def test_solve_can_play_for_a_metric(playout):
    answer = playout.json(f"solve {playout.root}/tests/solvers/games/keep.lua --maximize score")
    assert [answer["value"], means(answer)["score"]] == exact([14 / 3, 14 / 3])


@pytest.mark.parametrize("line, cause", [
    ("run robots --exact", "too large to enumerate"),
    (f"run {FIGHT} --exact --max-positions 100", "limit of 100 positions"),
    (f"run {SHORT} --exact --precision 1%", "--precision cannot go with --exact"),
    (f"run {SHORT} --exact --agent rollout", "has no exact answer"),
    (f"solve {LONE_KNIGHT} --max-positions 100", "too large to solve"),
    ("solve dragonslayer", "with 3 sides"),
    ("solve fantos", "too large to solve"),
    (f"solve {SHORT} --agent cover", "use --seat and --against"),
    (f"solve {SHORT} --seat 3", "there is no seat 3"),
    (f"solve {SHORT} --against covr", "did you mean 'cover'"),
    (f"solve {SHORT} --maximize rounds --minimize rounds", "not both"),
])
def test_impossible_requests_are_refused(playout, line, cause):
    playout.refuses(line, cause)


@pytest.mark.parametrize("line, said", [
    (f"solve {FIGHT} --set players=2", "playout: interrupted\n"),
    (f"run {FIGHT} --agent 1=random --exact", "Partial result")])
def test_long_work_stops_on_an_interrupt(playout, line, said):
    process = playout.start(line)
    await_work(process)
    printed, messages = end(process, signal.SIGINT)
    assert process.returncode == 130
    assert said in printed + messages and "Who wins" not in printed


def test_rollout_gives_the_same_games_on_any_number_of_threads(playout):
    line = "run dragoneering --agent 2=rollout:effort=30 --games 40 --seed 3"
    assert (playout.json(f"{line} --threads 1")["digest"]
            == playout.json(f"{line} --threads 3")["digest"])
