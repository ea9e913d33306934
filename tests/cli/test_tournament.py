"""Tournaments, against planted and exact answers."""
import math
import pathlib
import shlex

import h5py
import pytest
from designs import cut_short

FIGHT = "tournament dragonslayer --set mode=fight --set players=2 --set knave=false"
SAMPLED = f"{FIGHT} --max-positions 1"

SIGNS = """
local seats = parameter("seats", 2, { low = 2, high = 4 })
game { seats = seats }
decision("sign", { moves = { "rock", "paper", "scissors" } })
local beats = { rock = "scissors", paper = "rock", scissors = "paper" }
function play()
  local signs, points = ask_all("sign", function() return {} end), {}
  for seat = 1, seats do
    points[seat] = 0
    for _, other in ipairs(signs) do
      if beats[signs[seat]] == other then points[seat] = points[seat] + 1 end
      if beats[other] == signs[seat] then points[seat] = points[seat] - 1 end
    end
  end
  local winners = best(points)
  if #winners < seats then return winners end
end
for _, sign in ipairs { "rock", "paper", "scissors" } do
  agent(sign, "always that", function() return function() return sign end end)
end
"""

# A seat wins in proportion to its strength, just as the ratings assume.
LOTTERY = """
local seats = parameter("seats", 3, { low = 1, high = 6 })
local teams = parameter("teams", false)
local extra = { parameter("extra_1", 0, { low = 0, high = 9 }),
                parameter("extra_2", 0, { low = 0, high = 9 }) }
game { seats = seats, hidden = false }
if teams then role("odd", { 1, 3 }) role("even", { 2, 4 }) end
decision("tickets", "how many to hold")
counter("tickets", "held by all")
local charms = thing("charm", "one more ticket")
function play()
  local held, total = {}, 0
  for seat = 1, seats do
    held[seat] = ask(seat, "tickets", {}, range(1, 4)) + charms[seat] + (extra[seat] or 0)
    total = total + held[seat]
  end
  add("tickets", total)
  if seats == 1 then return roll(8) <= total end
  local drawn = roll(total)
  for seat = 1, seats do
    drawn = drawn - held[seat]
    if drawn <= 0 then return teams and (seat % 2 == 1 and "odd" or "even") or seat end
  end
end
agent("hold", "so many tickets", function()
  local n = parameter("n", 1, { low = 1, high = 4 })
  return function() return n end
end)
"""


@pytest.fixture(autouse=True)
def games(playout):
    pathlib.Path("signs.lua").write_text(SIGNS)
    pathlib.Path("lottery.lua").write_text(LOTTERY)


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def column(answer, key):
    return [entrant[key] for entrant in answer["agents"]]


def centred_ratings(strengths):
    ratings = [400 * math.log10(strength) for strength in strengths]
    return [rating - sum(ratings) / len(ratings) for rating in ratings]


@pytest.mark.parametrize("seats, method", [(2, "linear programming"), (3, "replicator dynamics")])
def test_rock_paper_scissors_gets_a_third_each(playout, seats, method):
    answer = playout.json(f"tournament signs.lua rock paper scissors --set seats={seats} "
                          "--games 64")
    assert column(answer, "nash") == pytest.approx([1 / 3] * 3, abs=1e-6)
    assert [rating["mean"] for rating in column(answer, "rating")] == pytest.approx([0] * 3,
                                                                                    abs=1e-6)
    assert answer["cycles"] == [["rock", "scissors", "paper"]]
    assert column(answer, "dominated_by") == [None] * 3
    assert answer["equilibrium"] == {"method": method, "regret": pytest.approx(0, abs=1e-6)}


def test_an_unbeaten_entrant_has_a_finite_rating_and_a_warning(playout):
    line = "tournament signs.lua rock paper --games 100"
    rating = playout.json(line)["agents"][1]["rating"]
    assert rating["mean"] == pytest.approx(200 * math.log10(200.5 / 0.5))
    assert rating["high"] - rating["low"] > 200
    assert "paper never lost" in playout(line).stdout


def test_a_solved_fight_matches_its_exact_values(playout):
    answer = playout.json(f"{FIGHT} ascending descending --games 200k --seed 1 --confidence 0.999")
    assert covers(answer["payoffs"][1][0], (0.974930 + 1 - 0.501931) / 2)
    assert covers(answer["seats"][0]["win"], (0.824354 + 0.646698) / 2)
    assert column(answer, "nash") == [0, 1]
    assert column(answer, "dominated_by") == ["descending", None]
    # Descending is best play here, so it is also nearly the best reply to ascending.
    ascending, descending = column(answer, "distance")
    assert descending == 0
    assert ascending == pytest.approx((0.974930 + 1 - 0.501931) / 2 - 0.5, abs=1e-4)


def test_seat_bias_cancels_exactly_between_twins(playout):
    answer = playout.json("tournament dragonslayer cover cover cover --games 20k --seed 1")
    assert column(answer, "agent") == ["cover", "cover #2", "cover #3"]
    for entrant in answer["agents"]:
        assert entrant["win"]["mean"] == pytest.approx(1 / 3, abs=1e-12)
        assert entrant["mixed"]["mean"] == pytest.approx(1 / 3, abs=1e-12)
        assert entrant["rating"]["mean"] == pytest.approx(0, abs=1e-6)
        assert entrant["dominated_by"] is None
    assert answer["seat_gap"]["low"] > 0.03
    assert column(playout.json(f"{SAMPLED} cover cover --games 100"), "nash") == [0.5, 0.5]


@pytest.mark.plain_build
def test_ratings_cover_the_exact_one_as_often_as_stated(playout):
    score = (0.974930 + 1 - 0.501931) / 2
    truth = centred_ratings([score, 1 - score])[0]
    line = f"{SAMPLED} descending ascending --games 2000 --confidence 0.8 --threads 1"
    covered = sum(covers(playout.json(f"{line} --seed {seed}")["agents"][0]["rating"], truth)
                  for seed in range(50))
    assert 33 <= covered <= 47


@pytest.mark.parametrize("settings", ["seats=3", "seats=4", "seats=4 --set teams=true"])
def test_many_seats_and_teams_recover_planted_strengths(playout, settings):
    answer = playout.json(f"tournament lottery.lua hold:n=1 hold:n=2 hold:n=4 --set {settings} "
                          "--games 200 --seed 1 --confidence 0.999")
    for rating, truth in zip(column(answer, "rating"), centred_ratings([1, 2, 4])):
        assert covers(rating, truth) and rating["high"] - rating["low"] < 120
    sides = len(answer["seats"])
    assert sides == (2 if "teams" in settings else int(settings[-1]))
    assert covers(answer["payoffs"][2][0], 4 / (4 + sides - 1))
    assert column(answer, "dominated_by") == ["hold:n=4", "hold:n=4", None]
    assert answer["cycles"] == []


def test_solitaire_ranks_by_wins_or_by_a_metric(playout):
    line = "tournament lottery.lua hold:n=1 hold:n=3 --set seats=1 --games 2000 --seed 1"
    answer = playout.json(line)
    assert covers(answer["agents"][1]["win"], 3 / 8)
    assert covers(answer["agents"][0]["rating"], -2 / 8)
    assert column(answer, "distance") == pytest.approx([3 / 8, 1 / 8])
    assert column(answer, "dominated_by") == ["hold:n=3", None]
    fewest = playout.json(f"{line} --minimize tickets")
    assert column(fewest, "nash") == [1, 0]
    assert column(fewest, "distance") == pytest.approx([0, 2])


def test_entrants_bring_their_own_set_up_which_the_result_keeps(playout):
    pathlib.Path("factions.yaml").write_text("""
game: lottery.lua
set: {seats: 2}
entrants:
  Plain:
  'Lucky, "=odd"': {grant: charm}
  Rich: {agent: {hold: {n: 2}}, set: {extra_SEAT: 2}}
  Heirs: {grant: [charm, charm], set: {extra_1/extra_2: 5}}
""")
    first = playout.json("study factions.yaml --games 640 --seed 1 --confidence 0.999 --out f.h5")
    assert column(first, "agent") == ["Plain", 'Lucky, "=odd"', "Rich", "Heirs"]
    for rating, truth in zip(column(first, "rating"), centred_ratings([1, 2, 4, 8])):
        assert covers(rating, truth) and rating["high"] - rating["low"] < 100
    pathlib.Path("factions.yaml").unlink()
    pathlib.Path("lottery.lua").rename("gone.lua")
    extended = playout.json("resume f.h5 --games 700")
    assert column(extended, "agent") == column(first, "agent")
    assert extended["games"] == 700 * 16


def test_a_granted_thing_stays_with_its_seat(playout):
    options = "--grant 2=point --games 2000 --seed 4"
    seats = playout.json(f"tournament dragonslayer cover cover {options}")["seats"]
    alone = playout.json(f"run dragonslayer --agent cover {options}")["values"]
    assert seats[1]["win"]["mean"] == pytest.approx(alone["win.2"]["mean"])
    assert seats[1]["win"]["low"] > 0.4


def test_optimal_entrants_play_each_seating_by_their_own_solution(playout):
    game = "dragonslayer --set mode=fight --set players=2 --set knave=false --set dice=4/6/8"
    agents = ["optimal", "optimal:against=random", "random"]
    options = "--games 2000 --seed 3"
    payoffs = playout.json(f"tournament {game} {' '.join(agents)} {options}")["payoffs"]
    for row, agent in enumerate(agents[:2]):
        wins = [playout.json(f"run {game} --agent {seat}={agent} --agent random {options}")
                ["values"][f"win.{seat}"]["mean"] for seat in (1, 2)]
        assert payoffs[row][2]["mean"] == pytest.approx(sum(wins) / 2)


def test_shards_threads_and_instruction_sets_change_nothing(playout):
    line = "tournament dragonslayer cover random ascending --games 500 --seed 5"
    whole = playout.json(line)
    for shard in (1, 2):
        playout(f"{line} --shard {shard}/2 --threads {shard} --isa scalar --out {shard}.h5")
    merged = playout.json("merge 1.h5 2.h5 --out all.h5")
    assert (merged["digest"], merged["agents"]) == (whole["digest"], whole["agents"])
    with h5py.File("all.h5") as result:
        names: list[str] = []
        result.visit(names.append)
    for sheet in ("standings", "payoffs", "by_seat", "distributions"):
        assert any(name.endswith(sheet) for name in names)
    assert "payoffs.svg" in playout("plot all.h5 --out plots").stdout


def test_an_interrupted_tournament_resumes_to_the_same_digest(playout):
    line = "tournament dragonslayer cover random --games 100k --seed 2"
    cut_short(playout, line)
    playout("show cut.h5")
    assert playout.json("resume cut.h5")["digest"] == playout.json(line)["digest"]


@pytest.mark.parametrize("line, cause", [
    ("dragonslayer cover", "at least two"),
    ("dragonslayer --agent cover --agent random", "list them without --agent"),
    ("dragonslayer cover covr", "did you mean 'cover'"),
    ("dragonslayer a=cover a=random", "two entrants are called 'a'"),
    ("dragonslayer cover random --games 1e12", "give fewer --games"),
    ("dragonslayer cover random --of rounds", "ranked by their wins"),
    ("dragoneering" + " idle" * 60, "enter fewer"),
    ("dragonslayer cover " + shlex.quote('{"set": {"head_start": "2"}}'), "for its rivals too"),
    ("dragonslayer cover " + shlex.quote('{"set": {"a/b": "2"}}'), "2 keys for 3 seats"),
    ("dragonslayer cover " + shlex.quote('{"name": "X", "grant": ["axe"]}'), "entrant X: "),
    ("dragonslayer cover " + shlex.quote('{"grant": [1]}'), "list of texts"),
])
def test_impossible_requests_are_refused(playout, line, cause):
    playout.refuses(f"tournament {line}", cause)
