"""A metric round by round, "at least N" and overlaid distributions, on sums of dice."""
import csv
import io
import itertools
import pathlib

import pytest

WALK = """
local sides = parameter("sides", 4, { low = 2, high = 12 })
game { seats = 2, round = "turn", hidden = false }
counter("steps", { per_seat = true })
function play()
  local places = { 0, 0 }
  for _ = 1, 3 do
    for seat = 1, 2 do
      local die = seat * roll(sides)
      places[seat] = places[seat] + 10 * die
      add("steps", seat, die)
    end
    end_round(places)
  end
  return best(places)
end
"""


@pytest.fixture(autouse=True)
def walk(playout):
    pathlib.Path("walk.lua").write_text(WALK)


def totals(dice, sides=4):
    return sorted(sum(roll) for roll in itertools.product(range(1, sides + 1), repeat=dice))


@pytest.mark.parametrize("mode", ["never", pytest.param("always", marks=pytest.mark.plain_build)])
def test_each_round_has_its_spread(playout, mode):
    answer = playout.json("run walk.lua --by-round steps --by-round standing --games 2000 --seed 1 "
                          f"--compile {mode}")["by_round"]
    assert [(row["round"], row["seat"]) for row in answer["steps"]] == [
        (turn, seat) for turn in (1, 2, 3) for seat in (1, 2)]
    for steps, standing in zip(answer["steps"], answer["standing"]):
        sums, seat = totals(steps["round"]), steps["seat"]
        assert steps["games"] == 2000
        assert steps["mean"] == pytest.approx(2.5 * steps["round"] * seat, rel=0.04)
        assert (steps["p10"], steps["p90"]) == (seat * sums[len(sums) // 10],
                                                seat * sums[len(sums) * 9 // 10])
        assert standing["median"] == 10 * steps["median"]


def test_rounds_keep_to_the_games_that_fit(playout):
    answer = playout.json("run walk.lua --by-round steps.1 --where steps.1=12 --games 999 --seed 1")
    assert [(row["games"], row["mean"]) for row in answer["by_round"]["steps.1"]] == [
        (answer["where"]["games"], 4 * turn) for turn in (1, 2, 3)]
    playout.refuses("run walk.lua --by-round stesp", "did you mean 'steps'")
    playout.refuses("run walk.lua --by-round steps --exact", "--exact")
    playout.refuses(f"run {playout.root}/examples/craps.lua --by-round standing", "names its round")


def test_at_least(playout):
    sums = totals(3)
    right = {n: sum(total >= n for total in sums) / len(sums) for n in range(3, 13)}
    exact = playout.json("run walk.lua --at-least steps.1 --exact")["at_least"]["steps.1"]
    assert {row["value"]: row["chance"]["mean"] for row in exact} == pytest.approx(right)
    played = playout.json("run walk.lua --at-least steps.2/2 --games 3000 --seed 1 "
                          "--confidence 0.999")["at_least"]["steps.2/2"]
    assert [row["value"] for row in played] == list(right)
    assert all(row["chance"]["low"] <= right[row["value"]] <= row["chance"]["high"]
               for row in played)
    playout.refuses("run walk.lua --at-least 'p90(steps.1)'", "a metric or a formula")


def test_a_sweep_overlays_a_few_distributions(playout):
    text = playout("sweep walk.lua --vary sides=2..4 --of steps.1 --exact --sheet overlay").stdout
    found = {(row["point"], float(row["value"])): float(row["weight"])
             for row in csv.DictReader(io.StringIO(text))}
    assert found == pytest.approx({(f"sides={sides}", n): totals(3, sides).count(n) / sides ** 3
                                   for sides in (2, 3, 4) for n in totals(3, sides)})
    text = playout("sweep walk.lua --vary sides=2..10 --games 20 --seed 1 --sheet overlay").stdout
    assert {row["point"] for row in csv.DictReader(io.StringIO(text))} == {
        f"sides={sides}" for sides in (2, 4, 6, 8, 10)}
