import csv
import io

import pytest

DUEL = "dragonslayer --set mode=fight --set players=2 --set knave=no"
DRAGON = f"compare {DUEL} --seat 1 --against ascending --seed 1"
# The dragon's exact chances, by its order and then the knight's.
UP_UP, UP_DOWN, DOWN_UP = 0.824354, 0.501931, 0.974930

COIN = """
game { seats = 1, hidden = false }
decision("guess", { moves = { "heads", "tails" } })
function play() return (ask(1, "guess", {}) == "heads") == (roll(2) == 1) end
agent("heads", "always heads", function() return function() return "heads" end end)
agent("tails", "always tails", function() return function() return "tails" end end)
"""


def covers(estimate, exact):
    return estimate["low"] <= exact <= estimate["high"]


def test_it_stops_early_with_the_known_difference(playout, tmp_path):
    answer = playout.json(f"{DRAGON} descending ascending --out duel.h5")
    assert answer["verdict"] == "first" and answer["games"] <= 16384
    assert covers(answer["difference"], DOWN_UP - UP_UP)
    assert "descending is better than ascending in seat 1" in playout("show duel.h5").stdout
    playout("plot duel.h5 --out plots")
    assert (tmp_path / "plots" / "difference.svg").exists()
    rows = csv.DictReader(io.StringIO(playout("show duel.h5 --sheet distributions").stdout))
    stored = sum(int(row["games"]) for row in rows if row["quantity"] == "rounds")
    assert stored == 2 * answer["games"]


@pytest.mark.parametrize("options", ["", "--of rounds", "--of 'p90(rounds)'", "--where 'rounds>2'"])
def test_swapping_mirrors_the_answer(playout, options):
    one, other = (playout.json(f"{DRAGON} {agents} {options} --games 20k")
                  for agents in ("descending random", "random descending"))
    assert {one["verdict"], other["verdict"]} == {"first", "second"}
    assert one["games"] == other["games"]
    assert [one["difference"][key] for key in ("mean", "low", "high")] == [
        -other["difference"][key] for key in ("mean", "high", "low")]


@pytest.mark.parametrize("game", [
    "dragonslayer", "dragoneering", "fantos", "power-auction", "robots"])
def test_an_agent_against_itself_differs_by_nothing(playout, game):
    answer = playout.json(f"compare {game} random random --margin 0 --games 200")
    assert answer["difference"] == {"mean": 0, "low": 0, "high": 0}
    assert answer["verdict"] == "equal"


def test_without_a_seat_each_takes_every_seat(playout):
    answer = playout.json(f"compare {DUEL} --against ascending descending ascending --seed 1"
                          " --precision 0.005")
    assert answer["difference"]["high"] - answer["difference"]["low"] <= 0.01
    assert covers(answer["difference"], (DOWN_UP + 1 - UP_DOWN) / 2 - 0.5)


def test_a_seats_metric_follows_the_agent(playout):
    game = "dragonslayer --set players=2 --agent cover --seed 1 --games 1000"
    both = playout.json(f"compare {game} random cover --of points")["first"]["value"]["mean"]
    each = [playout.json(f"run {game} --agent {seat}=random")["values"][f"points.{seat}"]["mean"]
            for seat in (1, 2)]
    assert both == pytest.approx(sum(each) / 2)


def test_minimizing_turns_the_verdict_but_not_the_difference(playout):
    answer = playout.json(f"{DRAGON} descending ascending --minimize win.1")
    assert answer["verdict"] == "second" and answer["difference"]["low"] > 0


def test_equal_needs_proof_and_undecided_says_what_it_would_take(playout, tmp_path):
    (tmp_path / "coin.lua").write_text(COIN)
    line = "compare coin.lua heads tails --seed 1 --games 4096"
    assert playout.json(f"{line} --margin 0.15")["verdict"] == "equal"
    answer = playout.json(line)
    assert (answer["verdict"], answer["games"]) == ("undecided", 4096)
    assert answer["games_to_settle"] > 4096


@pytest.mark.plain_build
def test_equal_agents_rarely_differ_at_any_look(playout):
    """The knight cannot fall before the second die, so the dragon's order does not matter."""
    line = (f"compare {DUEL} --set dice=3/6 --set knight_dice=2/2 --set head_start=5 --seat 1"
            " --against ascending ascending descending --games 32768 --confidence 0.8 --threads 1")
    false = 0
    for seed in range(50):
        text = playout(f"{line} --seed {seed} --sheet looks").stdout
        looks = list(csv.DictReader(io.StringIO(text)))
        assert len(looks) == 6 and any(float(look["difference"]) for look in looks)
        false += any(float(look["difference_low"]) * float(look["difference_high"]) > 0
                     for look in looks)
    assert false <= 0.2 * 50


def test_a_resumed_comparison_ends_as_an_unbroken_one(playout):
    line = f"{DRAGON} cover cover:factor=2.25"
    assert playout.json(f"{line} --games 2048 --out close.h5")["verdict"] == "undecided"
    resumed = playout.json("resume close.h5 --games 50k")
    whole = playout.json(f"{line} --games 50k")
    assert (resumed["digest"], resumed["difference"]) == (whole["digest"], whole["difference"])


@pytest.mark.parametrize("line, cause", [
    ("cover", "needs OTHER_AGENT"),
    ("cover covr", "'cover'"),
    ("cover random --seat 4", "seats 1 to 3"),
    ("cover random --seat 1 --agent 1=cover", "seat free"),
    ("cover random --against cover --agent random", "give one"),
    ("cover random --of rounds --minimize rounds", "only one"),
    ("cover random --of ronds", "'rounds'"),
    ("cover random --shard 1/2", "cannot be split"),
])
def test_bad_input_gets_one_line(playout, line, cause):
    playout.refuses(f"compare dragonslayer {line}", cause)
