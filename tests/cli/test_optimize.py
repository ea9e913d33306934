import csv
import functools
import io
import itertools
import shlex

import pytest
from designs import cut_short

DUEL = "dragonslayer --set mode=fight --set players=2 --set knave=no"
DICE = (4, 6, 8, 10, 12, 20)

THROWS = """
local well = parameter("well", 0, { low = 0, high = 1, help = "1 makes throw 3 beat all others" })
game { seats = 2, hidden = true }
decision("throw", { moves = { "0", "1", "2", "3" } })
function play()
  local a, b = tonumber(ask(1, "throw", {})), tonumber(ask(2, "throw", {}))
  if a == b then return { 1, 2 } end
  if a == 3 or b == 3 then return (a == 3) == (well == 1) and 1 or 2 end
  return (a - b) % 3 == 1 and 1 or 2
end
agent("always", "one throw", function()
  local throw = parameter("throw", 0, { low = 0, high = 3, help = "which" })
  return function() return tostring(throw) end
end)
"""


@functools.cache
def leads(dragon, knight):
    """The chance of each lead of a knight who is still standing after these dice."""
    if not knight:
        return {0: 1.0}
    after: dict[int, float] = {}
    for lead, chance in leads(dragon[:-1], knight[:-1]).items():
        for gain in range(max(1 - dragon[-1], -lead), knight[-1]):
            ways = min(knight[-1], dragon[-1] + gain) - max(0, gain)
            after[lead + gain] = after.get(lead + gain, 0) + chance * ways / dragon[-1] / knight[-1]
    return after


def survival(dragon, knight):
    return sum(leads(dragon, knight).values())


def order_in(text):
    return tuple(int(sides) for sides in text.split("/"))


def candidates(playout, line):
    text = playout(f"optimize {line} --games 10 --budget 2000 --seed 1 --sheet candidates").stdout
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("seat, other", [(1, (10, 20, 4, 12, 6, 8)), (2, (4, 8, 20, 6, 12, 10))])
@pytest.mark.plain_build
def test_the_best_of_720_orders_is_the_exact_one(playout, seat, other):
    assert 1 - survival(DICE, DICE) == pytest.approx(0.824354, abs=1e-6)
    chances = {order: 1 - survival(order, other) if seat == 1 else survival(other, order)
               for order in itertools.permutations(DICE)}
    against = f"order:dice={'/'.join(map(str, other))}"
    answer = playout.json(f"optimize {DUEL} --seat {seat} --against {against} order:dice=any"
                          " --games 100k --budget 8M --seed 1 --confidence 0.999")
    best = max(chances, key=lambda order: chances[order])
    assert order_in(answer["parameters"]["dice"]) == best
    assert answer["search"]["candidates"] == 720 and answer["search"]["games"] <= 8e6
    assert answer["win"]["low"] <= chances[best] <= answer["win"]["high"]
    exact = playout.json(f"run {DUEL} --agent {against} --agent {seat}={answer['agent']} --exact")
    assert exact["values"][f"win.{seat}"]["mean"] == pytest.approx(chances[best], abs=1e-9)


def test_a_space_too_large_to_list_is_searched(playout):
    """Only the knight's order counts in seat 2, so the dragon's should stay unset."""
    dragon = (4, 8, 20, 6, 12, 10)
    answer = playout.json(f"optimize {DUEL} --seat 2 --against order:dice=4/8/20/6/12/10"
                          " order:dice=4/6/8/10/12/20,reroll=false --games 1000"
                          " --budget 4M --seed 1")
    assert not answer["search"]["listed"] and answer["search"]["games"] <= 4e6
    assert answer["parameters"]["dragon"] is None
    best = max(survival(dragon, order) for order in itertools.permutations(DICE))
    assert survival(dragon, order_in(answer["parameters"]["knight"])) > best - 0.005


@pytest.mark.plain_build
def test_the_winner_is_measured_on_games_that_the_search_never_saw(playout):
    """With so small a budget, the search's own figure for its winner is far too high."""
    game = f"{DUEL} --set dice=4/6/8/10/12 --agent ascending --games 300"
    line = f"optimize {game} --seat 2 order:dice=any --budget 5000"
    misses = 0
    for seed in range(12):
        answer = playout.json(f"{line} --seed {seed} --confidence 0.9 --threads 1")
        exact = survival(DICE[:5], order_in(answer["parameters"]["dice"]))
        misses += not answer["win"]["low"] <= exact <= answer["win"]["high"]
    assert misses <= 4
    again = playout.json(f"run {game} --agent 2={answer['agent']} --seed 11")
    assert again["values"]["win.2"]["mean"] == pytest.approx(answer["win"]["mean"])


@pytest.mark.parametrize("line, column, values", [
    ("dragonslayer cover:factor=0..0.3:0.1", "factor", {"0", "0.1", "0.2", "0.3"}),
    ("dragonslayer cover:reroll=any", "reroll", {"true", "false"}),
    ("dragonslayer 'cover:factor=1|2.5'", "factor", {"1", "2.5"}),
    ("dragonslayer --set dice=4/6/6 order:dice=any", "dice", {"4/6/6", "6/4/6", "6/6/4"}),
    ("dragonslayer --set dice=4/6 order:knight=any", "knight", {"4/6", "6/4"}),
    ("dragonslayer --set dice=4/6 --set knight_dice=3/8 order:knight=any", "knight",
     {"3/8", "8/3"}),
    ("dragoneering mix:train=0..2", "train", {"0", "1", "2"}),
    ("power-auction split:target=any", "target", {"weakest", "strongest", "random"}),
    ("power-auction split:attack=90,defend=0..20:5", "defend", {"0", "5", "10"}),
])
def test_ranges_stand_for_these_values(playout, line, column, values):
    found = [row[column] for row in candidates(playout, f"{line} --seat 1 --against random")]
    assert sorted(found) == sorted(values)


def test_subsets_and_lists_with_a_number_each(playout):
    answer = playout.json("optimize robots --seat 1 --against kiter kiter:features=any"
                          " --games 10 --budget 100")
    assert answer["search"]["space"] == 2 ** 10
    towns = len(playout("describe dragoneering --table towns").stdout.splitlines()) - 1
    rest = "/5" * (towns - 2)
    rows = candidates(playout, f"dragoneering --seat 1 --against mix planner:towns=0..1/2..3{rest}")
    assert {row["towns"] for row in rows} == {f"{a}/{b}{rest}" for a in (0, 1) for b in (2, 3)}


@pytest.mark.parametrize("game, agent", [
    ("dragoneering", "mix"), ("fantos --set mode=campaign", "raider"),
    ("power-auction", "split"), ("robots", "kiter")])
def test_a_plain_agent_is_tuned_and_pastes_back(playout, game, agent):
    playout(f"optimize {game} {agent} --seat 1 --against {agent} --games 1500 --seed 1"
            " --out best.h5")
    answer = playout.json("show best.h5")
    assert answer["gain"]["low"] > 0
    flag = playout("show best.h5").stdout.split("To play it")[1].splitlines()[0]
    assert shlex.split(flag) == ["--agent", f"1={answer['agent']}"]
    again = playout.json(f"run {game} --agent {agent} {flag} --games 1500 --seed 1")
    assert again["values"]["win.1"]["mean"] == pytest.approx(answer["win"]["mean"])


def test_any_quantity_in_either_direction(playout, tmp_path):
    """Against a d4 first, the knight's first die decides how often it falls at once."""
    line = (f"optimize {DUEL} --set dice=4/6/20 --seat 2 --against ascending order:dice=any"
            " --games 5k --seed 1")
    most = playout.json(f"{line} --maximize 'P(rounds=1)' --out most.h5")
    least = playout.json(f"{line} --minimize 'P(rounds=1)'")
    assert [order_in(answer["parameters"]["dice"])[0] for answer in (most, least)] == [4, 20]
    assert most["value"]["mean"] == pytest.approx(6 / 16, abs=0.025)
    assert least["value"]["mean"] == pytest.approx(6 / 80, abs=0.015)
    assert least["win"] != least["value"]
    playout("plot most.h5 --out plots")
    assert {path.name for path in (tmp_path / "plots").iterdir()} >= {
        "confirmed.svg", "candidates.svg"}


def test_self_play_finds_the_cycle_or_the_dominant_throw(playout, tmp_path):
    (tmp_path / "throws.lua").write_text(THROWS)
    line = "optimize throws.lua always --self-play --games 30 --seed 1"
    cycle = playout.json(line)
    assert {member["agent"] for member in cycle["population"]} == {
        "always", "always:throw=1", "always:throw=2"}
    gains = [member["gain"]["mean"] for member in cycle["population"][1:3]]
    assert gains == pytest.approx([0.5, 0.25])
    assert cycle["exploitability"]["mean"] == pytest.approx(0.5)
    dominant = playout.json(f"{line} --set well=1")
    assert dominant["agent"] == "always:throw=3"
    assert dominant["exploitability"] == {"mean": 0, "low": 0, "high": 0}


@pytest.mark.parametrize("more", ["order:dice=any", "order --self-play --rounds 2"])
def test_an_interrupted_search_resumes_to_the_same_digest(playout, more):
    line = (f"optimize {DUEL} --set dice=4/6/8/10 --against ascending {more} --games 1000"
            " --budget 3M --seed 1")
    cut_short(playout, f"{line} --isa scalar")
    resumed, whole = playout.json("resume cut.h5"), playout.json(line)
    assert (resumed["digest"], resumed["agent"]) == (whole["digest"], whole["agent"])


@pytest.mark.parametrize("line, cause", [
    ("dragonslayer cover:factor=4..1", "empty"),
    ("dragonslayer cover:factor=0..99", "0 to 20"),
    ("dragonslayer cover:factor=0..1:0", "above 0"),
    ("dragonslayer cover:factor=1..", "LOW..HIGH"),
    ("dragonslayer cover:factor=0..1:1e-12", "larger step"),
    ("dragonslayer cover:factr=0..1", "'factor'"),
    ("dragonslayer cover:factor=0..1,reroll=maybe", "maybe"),
    ("dragonslayer 'cover:factor=1|x'", "factor"),
    ("dragonslayer order:dice=4..6", "'any'"),
    ("dragonslayer random", "nothing to optimize"),
    ("dragonslayer cover --games 1e12", "must stay below"),
    ("dragonslayer cover --budget 1e12", "must stay below"),
    ("dragonslayer cover --rounds 3", "--self-play"),
    ("dragonslayer cover --self-play --agent 1=cover --agent 2=cover", "two seats"),
    ("dragoneering planner:towns=0..1/0..1", "one for each"),
    ("power-auction split:bid=0.5..3", "whole numbers"),
    ("power-auction split:attack=90..95,defend=50", "no candidate can play"),
])
def test_impossible_requests_get_one_line(playout, line, cause):
    playout.refuses(f"optimize {line}", cause)


@pytest.mark.parametrize("values, expected", [
    ("0..0.3:0.1", ["0", "0.1", "0.2", "0.3"]),
    ("1..2:0.4", ["1", "1.4", "1.8"]),
    ("50% .. 1e0 : 25%", ["0.5", "0.75", "1"]),
])
def test_a_range_with_a_step_means_the_same_as_in_a_sweep(playout, values, expected):
    swept = playout.json(f"sweep {DUEL} --agent cover --vary 'agent.factor={values}' --games 10")
    assert [point["set"]["agent.factor"] for point in swept["points"]] == expected
    raced = playout(f"optimize {DUEL} 'cover:factor={values}' --games 10 --csv --sheet grid")
    assert [row["agent"] for row in csv.DictReader(io.StringIO(raced.stdout))] == [
        f"cover:factor={value}" for value in expected]


def test_a_game_without_a_winner_needs_a_quantity(playout):
    playout.refuses(f"optimize {playout.root}/tests/solvers/games/keep.lua random", "--maximize")


def test_an_agent_given_with_its_flag_gets_advice(playout):
    playout.refuses("optimize dragonslayer --agent cover:factor=1..2", "without a flag")
