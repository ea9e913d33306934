"""Findings that mislead unless they are set against something: offers, a plain race, or a zero."""
import csv
import pathlib

import pytest


def said(playout, script, options="", command="run"):
    pathlib.Path("game.lua").write_text(script)
    return " ".join(playout(f"{command} game.lua {options}").stdout.split())


ZEROS = """
game { seats = 1, contest = "none", hidden = false }
metric("thirteen")
metric("forgotten")
metric("signed")
metric("sky", { labels = { "sun", "snow" } })
function play()
  record("thirteen", roll("2d6") == 13 and 1 or 0)
  record("signed", 2 * roll(2) - 3)
  record("sky", "sun")
end
"""


@pytest.mark.parametrize("options, scope", [
    ("--exact", "any possible game"), ("--games 500 --seed 1", "any game played")])
def test_what_never_happens_is_a_finding(playout, options, scope):
    text = said(playout, ZEROS, options)
    tables, findings = text.split("Findings")
    assert "thirteen 0" in tables and "snow 0" in tables and "sun 100" in tables
    assert f"Never anything but 0 in {scope}: thirteen." in findings
    assert f"Never recorded in {scope}: forgotten." in findings
    assert f"Never occurs in {scope}: sky=snow." in findings


OFFERS = """
game { seats = 1 }
decision("way", { moves = { "walk", "run", "swim", "fly" } })
decision("toll", { moves = { "pay", "haggle" } })
decision("gift", { moves = { "take", "leave" } })
decision("duel", { moves = { "fight", "flee" } })
thing("lamp")
function play()
  ask(1, "way", { pick = roll(2) }, { "walk", "run", "swim" })
  ask(1, "toll", { pick = 1 }, { "pay" })
  ask(1, "gift", { pick = 1 }, roll(20) == 1 and { "leave" } or { "take" })
  return true
end
agent("told", "goes by the pick", function()
  return function(decision, see, moves) return moves[see.pick] end
end)
"""


def test_choices_are_judged_against_offers(playout):
    text = said(playout, OFFERS, "--games 2000 --seed 1")
    assert "'way', these agents never choose 'swim', though they could." in text
    assert "'way', the rules never offered 'fly' in the first 256 games" in text
    assert "'toll', the rules never offered 'haggle'" in text
    assert "always" not in text  # forced moves are no habit
    assert "The decision 'duel' never came up." in text
    assert "Never owned in any game played: lamp." in text


def test_shards_and_a_whole_run_find_the_same(playout):
    whole = said(playout, OFFERS, "--games 1500 --seed 1")
    for shard in (1, 2):
        playout(f"run game.lua --games 1500 --seed 1 --shard {shard}/2 --out {shard}.h5")
    merged = " ".join(playout("merge 1.h5 2.h5 --out both.h5").stdout.split())
    assert "'fly'" in merged
    assert merged.split("Findings")[1].split("Digest")[0] in whole


@pytest.mark.parametrize("length, last", [(25, "20+"), (20, "20"), (12, "12")])
def test_a_bar_that_gathers_later_rounds_says_so(playout, length, last):
    said(playout, f"""
game {{ seats = 1 }}
decision("way", {{ moves = {{ "left", "right" }}, rounds = 20 }})
function play()
  for _ = 1, {length} do ask(1, "way") end_round() end
  return true
end""", "--games 200 --seed 1 --out a.h5")
    rows = list(csv.DictReader(playout("show a.h5 --sheet choices_by_round").stdout.splitlines()))
    assert rows[-1]["rounds"] == last
    playout("plot a.h5 --out plots")
    assert ("20+" in pathlib.Path("plots/choices_way.svg").read_text()) == (length > 20)


def race(gain, seats=2, rounds=10, end="false"):
    return f"""
game {{ seats = {seats}, round = "round" }}
function play()
  local s = {{}}
  for i = 1, {seats} do s[i] = 0 end
  for round = 1, {rounds} do
    local top = math.max(table.unpack(s))
    for i = 1, {seats} do s[i] = s[i] + {gain} end
    end_round(s)
    if {end} then break end
  end
  return best(s)
end"""


def test_a_race_of_pure_luck_is_no_snowball(playout):
    """With normal gains, the leader of two at half-time wins three games in four."""
    text = said(playout, race('roll("3d100")'), "--games 16384 --seed 1 --out a.h5")
    assert "shows no snowball" in text and "runs away" not in text
    leads = playout.json("show a.h5")["leads"]
    assert leads["no_feedback"][4] == pytest.approx(0.75, abs=0.025)
    assert leads["still_going"][4] == leads["leader_wins"][4]
    assert leads["leader_wins"][9]["mean"] == 1 and leads["no_feedback"][9] is None


@pytest.mark.parametrize("script, verdict", [
    (race("roll(6) + (s[i] == top and 1 or 0)", seats=4), "The leader runs away."),
    (race("roll(6) + (s[i] == top and 0 or 2)"), "a lead is less safe here"),
    (race("roll(6)", seats=4), "shows no snowball"),
    (race("roll(6)", seats=4, rounds=99, end="math.max(table.unpack(s)) >= 40"), "no snowball"),
    (race("(chance(s[i] == top and 0.6 or 0.15) and 1 or 0)", seats=4), "The leader runs away."),
], ids=["snowball", "catch-up", "luck", "luck to a goal", "snowball with long pauses"])
def test_feedback_is_told_from_luck(playout, script, verdict):
    assert verdict in said(playout, script, "--games 8192 --seed 1")


# Fair coins decide each bout. The winner of the third needs only one of the last two.
BRACKET = """
game { seats = 4, round = "bout" }
function play()
  local wins, losses = { 0, 0, 0, 0 }, { 0, 0, 0, 0 }
  local function bout(a, b)
    if chance(0.5) then a, b = b, a end
    wins[a], losses[b] = wins[a] + 1, losses[b] + 1
    if losses[b] == 2 then wins[b] = -1 end
    end_round(wins)
    return a, b
  end
  local a, b = bout(1, 2)
  local c, d = bout(3, 4)
  local unbeaten, second = bout(a, c)
  local rival = bout(bout(b, d), second)
  return bout(unbeaten, rival) == unbeaten and unbeaten or (bout(unbeaten, rival))
end"""

# After half the rounds only the best two go on, and the others keep their points.
CUT = """
game { seats = 6, round = "round" }
function play()
  local points, left = { 0, 0, 0, 0, 0, 0 }, { 1, 2, 3, 4, 5, 6 }
  for round = 1, 8 do
    for _, seat in ipairs(left) do points[seat] = points[seat] + roll(20) end
    table.sort(left, function(a, b) return points[a] * 8 + a > points[b] * 8 + b end)
    if round == 4 then left = { left[1], left[2] } end
    end_round(points)
  end
  return best(points)
end"""


@pytest.mark.parametrize("script", [BRACKET, CUT], ids=["bracket", "cut"])
def test_a_lead_that_knock_outs_make_safe_does_not_run_away(playout, script):
    text = said(playout, script, "--games 8192 --seed 1 --out a.h5")
    assert "seats drop out of this game" in text and "runs away" not in text
    leads = playout.json("show a.h5")["leads"]
    assert leads["knock_outs"] and not leads["runs_away"]


def test_games_that_just_ended_are_left_out(playout):
    """Half the games end after round 1. In the others the leader then always loses."""
    said(playout, """
game { seats = 2, round = "round" }
function play()
  local short = roll(2) == 1
  end_round({ 1, 0 })
  if short then return 1 end
  if roll(2) == 1 then end_round({ 1, 2 }) end
  return 2
end""", "--games 2000 --seed 1 --out a.h5")
    leads = playout.json("show a.h5")["leads"]
    assert leads["leader_wins"][0]["mean"] == pytest.approx(0.5, abs=0.04)
    assert leads["still_going"][0]["mean"] == 0 and leads["still_going"][1] is None


def test_more_changes_of_the_lead_than_are_counted_give_a_lower_bound(playout):
    script = race("(round % 2 == i % 2 and 2 * round or 0)", rounds=40)
    assert "The lead changes at least 31" in said(playout, script, "--games 50 --seed 1")


@pytest.mark.parametrize("moves, wins, advice", [
    ("{ 3, 2, 1 }", "move == 1", "n=1"),
    ('{ "b", "c", "a" }', 'move == "a"', "n=a"),
    ("{ { 1, 2 }, { 3 }, { 4, 5 } }", "move[1] == 4", "n={4, 5}"),
    ('{ { name = "Axe" }, { name = "Bow", far = true } }', "move.far == true", "n=Bow"),
    ('{ { name = "hit", at = 1 }, { name = "hit", at = 2 } }', "move.at == 2",
     'n={at=2, name="hit"}'),
])
def test_advice_names_the_move_wherever_it_is_listed(playout, moves, wins, advice):
    pathlib.Path("game.lua").write_text(f"""
game {{ seats = 1, hidden = false }}
decision("n")
function play()
  local moves = {moves}
  if roll(2) == 1 then table.insert(moves, 1, table.remove(moves)) end
  local move = ask(1, "n", {{}}, moves)
  return {wins}
end""")
    [line] = playout.json("solve game.lua")["advice"]
    assert (line["when"], line["play"], line["best"]) == ("always", advice, 1)
