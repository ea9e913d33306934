"""Verdicts keep their rates, need evidence, and never pass a bound off as an estimate."""
import itertools
import math

import pytest

RARE = """game { seats = 10, contest = "none" }
counter("hit", { per_seat = true })
function play() for s = 1, 10 do add("hit", s, roll(1000) == 1) end end
"""
STALLS = """local wins = parameter("wins", 0, { low = 0, high = 1000, help = "per thousand games" })
game { seats = 2 }
decision("go", { moves = { "a", "b" } })
function play()
  ask(1, "go")
  if roll(1000) <= wins then return 1 end
  return "capped"
end
agent("one", "a", function()
  parameter("idle", 1, { low = 1, high = 3 })
  return function() return "a" end
end)
agent("two", "b", function() return function() return "b" end end)
"""
SIGNS = """local shift = parameter("shift", 0, { low = 0, high = 3 })
game { seats = 1, contest = "none" }
metric("chips")
function play() record("chips", roll(2) == 1 and 3 or shift - 3) end
agent("one", "a", function() return function() end end)
agent("two", "b", function() return function() end end)
"""


@pytest.fixture(autouse=True)
def scripts(tmp_path):
    for name, text in {"rare": RARE, "stalls": STALLS, "signs": SIGNS}.items():
        (tmp_path / f"{name}.lua").write_text(text)


def test_a_few_rare_events_do_not_fail_a_true_expectation(playout):
    """Five hits in 1,050 games come up for one of ten seats in 4% of checks, and prove nothing."""
    line = "check rare.lua --expect 'hit.* < 0.00101' --games 1050 --seed 16"
    rows = playout.json(line, 3)["expectations"]
    assert max(round(row["value"]["mean"] * 1050) for row in rows) == 5


@pytest.mark.parametrize("how", ["--games 2000 --seed 1", "--exact"])
def test_seats_are_not_fair_where_hardly_anyone_wins(playout, how):
    answer = playout.json(f"run stalls.lua {how}")
    assert (answer["fairness"], answer["values"]["seat_gap"]) == ("undecided", None)
    assert "No game had a winner" in playout(f"run stalls.lua {how}").stdout
    assert "too few for a verdict" in playout(f"run stalls.lua --set wins=3 {how}").stdout
    assert playout.json(f"check stalls.lua --expect 'seat_gap<2%' {how}", 3)
    assert "No game had a winner" in playout(f"check stalls.lua --expect 'win.*<60%' {how}").stdout
    balanced = playout.json(f"balance stalls.lua --vary wins=0,500 --target 'seat_gap<2%' {how}")
    assert balanced["verdict"] == "not met"


@pytest.mark.parametrize("line", [
    "compare stalls.lua one two --margin 0.05",
    "tournament stalls.lua one two --games 500",
    "sensitivity stalls.lua --set wins=0 --vary wins=1 --games 20",
    "sweep stalls.lua --vary 'agent.1=one;two' --maximize win.1 --games 20",
    "optimize stalls.lua one --games 20",
    "optimize stalls.lua one --games 20 --self-play",
])
def test_no_command_judges_wins_that_never_came(playout, line):
    text = playout(f"{line} --seed 1").stdout
    assert "No game had a winner" in text
    assert "are fair" not in text and "are equal" not in text and "The best found" not in text
    assert "The highest" not in text


def test_a_value_on_the_edge_gets_no_number_of_games(playout):
    line = "check stalls.lua --set wins=500 --games 1000 --seed 1"
    share = playout.json(f"{line} --expect 'win.1>0.1'")["values"]["win.1"]["mean"]
    line += f" --expect 'win.1<{share + 1e-6}'"
    assert playout.json(line, 3)["expectations"][0]["games_to_settle"] is None
    assert "no telling how many games" in playout(line, 3).stdout


@pytest.mark.parametrize("shift, span", [(0, 12), (3, 6)])
def test_compare_allows_for_negative_scores(playout, shift, span):
    line = f"compare signs.lua one two --set shift={shift} --of chips --games 1024 --seed 1"
    reach = 7 * span * math.log(4 / 0.025) / (3 * 1023)
    assert playout.json(line)["difference"]["high"] == pytest.approx(reach)


def kuhn_chips(first, second):
    """What the first seat wins, by each seat's chances to bet with each card."""
    total = 0
    for own, other in itertools.permutations(range(3), 2):
        show = 1 if own > other else -1
        bet, call = first["open"][own], second["call"][other]
        rise, recall = second["raise"][other], first["recall"][own]
        total += bet * (call * 2 * show + 1 - call)
        total += (1 - bet) * ((1 - rise) * show + rise * (recall * 2 * show - (1 - recall)))
    return total / 6


def kuhn_exploitability(parameters):
    played = {key: [int(n) / 6 for n in text.split("/")] for key, text in parameters.items()}
    pure = list(itertools.product(itertools.product((0, 1), repeat=3), repeat=2))
    return (max(kuhn_chips({"open": a, "recall": b}, played) for a, b in pure)
            + max(-kuhn_chips(played, {"raise": a, "call": b}) for a, b in pure)) / 2


@pytest.mark.plain_build
def test_self_play_gives_the_exact_exploitability_of_a_small_game(playout):
    kuhn = playout.root / "tests/games/lua/kuhn.lua"
    answer = playout.json(f"optimize '{kuhn}' mixed --self-play --maximize chips --seed 1"
                          " --out kuhn.h5")
    truth = kuhn_exploitability(answer["parameters"])
    assert answer["exploitability"]["mean"] == pytest.approx(truth)
    assert truth / 2 < answer["exploiter_gain"]["low"] < truth
    assert answer["exact"] and not answer["exploitability_is_lower_bound"]
    assert "exploited by exactly" in playout("show kuhn.h5").stdout
