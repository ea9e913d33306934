"""How often `audit` raises a false alarm, in games that lie on the very border of one.

Each game has one number to fill in. With the first value it is just sound, so an alarm that went by
the estimate alone would ring for every other seed. With the second it has the flaw."""
import math
import pathlib

import pytest

pytestmark = pytest.mark.plain_build

SEATS = """
game { seats = 4 }
function play() local top = 20 + %s return (pick({ 1, 2, 3, 4 }, { top, top, 20, 20 })) end
"""

# The payoff's standard deviation is 1 where the gap is 0.1, which is the margin.
PAYOFFS = """
game { seats = 2, payoff = "chips" }
metric("chips", { per_seat = true })
function play()
  record("chips", 1, chance(%s) and 1 or -1)
  record("chips", 2, chance(0.475) and 1 or -1)
end
"""

ENDING = 'game { seats = 2 } function play() if chance(%%s) then return %s end return roll(2) end'
SOLO = "game { seats = 1 } function play() return chance(%s) end"

# One seat, one choice, and a chance to win after each move.
CHOICE = """
game { seats = 1, hidden = false }
decision("choice", { moves = { "a", "b", "c", "d" } })
function play() return chance(({ %s })[ask(1, "choice", {})]) end
"""
HABITS = """
agent("bold", "", function() return function() return "a" end end)
agent("timid", "", function() return function() return "b" end end)
"""

# Each of four decisions has a usual move, which is worse by a hair in rare weather.
USUAL = """
game { seats = 1, hidden = false }
for i = 1, 4 do decision("turn" .. i, { moves = { "usual", "other" } }) end
function play()
  local turn, rare = "turn" .. roll(4), chance(%s)
  local is_usual = ask(1, turn, { rare = rare }) == "usual"
  return chance(rare and (is_usual and 0.5 or 0.501) or (is_usual and 1 or 0))
end
"""

# The other move adds so much to the chance to win, once in ten games.
NEEDED = """
game { seats = 1, hidden = false }
decision("turn", { moves = { "usual", "other" } })
function play()
  local rare = chance(0.1)
  local is_usual = ask(1, "turn", { rare = rare }) == "usual"
  return chance(rare and (is_usual and 0.4 or 0.4 + %s) or (is_usual and 1 or 0))
end
"""

# A charm is of use in rare weather, by a hair. `shop` may put it on sale too, where it is useless.
CHARM = """
game { seats = 1, hidden = false }
decision("shop", { moves = { "pass", "charm" } })
decision("turn", { moves = { "pass", "charm" } })
function play()
  if %s and ask(1, "shop", {}) == "charm" then return false end
  local rare = chance(%%s)
  if ask(1, "turn", { rare = rare }) == "charm" then return rare and chance(0.501) end
  return chance(0.5)
end
"""

# The charm wins outright in one turn of 200. Twenty turns bring one in 9.54% of games.
TALISMAN = """
game { seats = 1, hidden = false }
decision("turn", { moves = { "pass", "charm" } })
function play()
  for turn = 1, 20 do
    position(turn)
    local rare = chance(0.005)
    if ask(1, "turn", { rare = rare }) == "charm" then return rare end
  end
  return chance(1 - %s / (1 - 0.995 ^ 20))
end
"""

# The last round decides. Seat 2 seldom leads, and then wins; seat 1 keeps its lead with chance p.
# So the leader wins 0.1 + 0.9p, and without feedback 0.1 + 0.72p. The border is p = 0.625.
LEADER = """
game { seats = 2, round = "round" }
function play()
  local leader, points = chance(0.9) and 1 or 2, { 0, 0 }
  points[leader] = 1
  end_round(points)
  local winner = leader == 1 and chance(%s) and 1 or 2
  points[winner] = points[winner] + 2
  end_round(points)
  return winner
end
"""

BORDERS = {
    "seats": ("seats", SEATS, 40 / 9, 12),
    "payoffs": ("seats", PAYOFFS, 0.5249, 0.62),
    "stall": ("stall", ENDING % '"capped"', 0.001, 0.01),
    "draws": ("draws", ENDING % "nil", 0.25, 0.32),
    "too easy": ("difficulty", SOLO, 0.95, 0.98),
    "too hard": ("difficulty", SOLO, 0.05, 0.02),
    "luck": ("luck", CHOICE % "a = %s, b = 0.5, c = 0.5, d = 0.5", 0.5 + 0.2 / 3, 0.5),
    "its rival": ("strategy", CHOICE % "a = 0.9, b = %s, c = 0, d = 0" + HABITS, 0.85, 0.7),
    "its better": ("strategy", CHOICE % "a = 0.9, b = 0, c = %s, d = 0" + HABITS, 0.95, 0),
    "its worth": ("dominant", CHOICE % "a = %s, b = 0.5, c = 0.5, d = 0.5", 0.55, 0.7),
    "its rate": ("dominant", USUAL, 0.25, 0.1),
    "its alternative": ("dominant", NEEDED, 0.501, 0.01),
    "a rare use": ("dead", CHARM % "false", 0.02, 0.001),
    "a use elsewhere": ("dead", CHARM % "true", 0.0201, 0.001),
    "a great use": ("dead", TALISMAN, 0.0501, 0.001),
    "leader": ("leader", LEADER, 0.625, 1),
}


def rings(playout, kind, seed):
    games = 4000 if kind in ("luck", "strategy") else 1500
    answer = playout.json(f"audit border.lua --games {games} --confidence 0.5 --threads 1 "
                          f"--seed {seed}")
    return any(alarm["kind"] == kind for alarm in answer["alarms"])


@pytest.mark.parametrize("border", BORDERS)
def test_an_alarm_rings_past_its_border_and_not_on_it(playout, border):
    """Each of the six kinds may take a sixth of the stated 50%. Games with choices cost more."""
    kind, rules, sound, flawed = BORDERS[border]
    pathlib.Path("border.lua").write_text(rules % flawed)
    assert rings(playout, kind, 0)
    pathlib.Path("border.lua").write_text(rules % sound)
    seeds = 8 if "decision" in rules else 36
    assert sum(rings(playout, kind, seed) for seed in range(seeds)) <= math.ceil(seeds / 12)
