"""`moves` and `--ban`, on a game with a dominant card and a dead one."""
import itertools
import pathlib
import re

import pytest

DRAFT = pathlib.Path(__file__).parent / "games" / "draft.lua"
POINTS = {"Dragon": 4, "Knight": 1, "Squire": 1, "Pebble": 0}
FORMS = ["", "--set listed=true", "--set padding=20"]


# A game asks one of eight decisions, so a ban of its good move costs an eighth of that move's edge.
EDGES = """
game { seats = 1 }
for i = 1, 8 do decision("turn" .. i, { moves = { "good", "bad" } }) end
function play() return chance(ask(1, "turn" .. roll(8), {}) == "good" and 0.1 + %s or 0.1) end
agent("sound", "", function() return function() return "good" end end)
"""

# Eight charms do nothing. The agent takes each in some games only, but there at all three offers.
WHIMS = """
game { seats = 1 }
for i = 1, 8 do decision("turn" .. i, { moves = { "pass", "charm" } }) end
function play()
  for i = 1, 8 do
    local whim = chance(%s)
    for _ = 1, 3 do ask(1, "turn" .. i, { whim = whim }) end
  end
  return true
end
agent("moody", "", function() return function(_, see) return see.whim and "charm" or "pass" end end)
"""


def win(own, other):
    """The share of a seat that picks evenly from `own` against one that does so from `other`."""
    leads = [POINTS[a] + x - POINTS[b] - y
             for a, b, x, y in itertools.product(own, other, range(6), range(6))]
    return sum((lead > 0) + (lead == 0) / 2 for lead in leads) / len(leads)


def without(card):
    return [other for other in POINTS if other != card]


def by_name(answer):
    return {row["move"]: row for row in answer["moves"]}


def holds(estimate, value, width=0.08):
    return estimate["low"] <= value <= estimate["high"] < estimate["low"] + width


@pytest.mark.parametrize("form", FORMS)
def test_the_planted_cards_are_named(playout, form):
    moves = by_name(playout.json(f"moves {DRAFT} {form} --games 2000 --seed 1"))
    assert holds(moves["Dragon"]["ban"], win(["Knight"], ["Dragon"]) - 0.5)
    assert [moves["Dragon"][key] for key in ("decision", "offered", "taken", "verdict")] == [
        "pick", 4000, 4000, "must-have"]
    assert moves["Dragon"]["when"] == 0.5
    assert [moves["Pebble"][key] for key in ("offered", "taken", "verdict")] == [4000, 0, "dead"]
    assert moves["Pebble"]["ban"]["mean"] == 0
    if "listed" not in form:
        assert (moves["Crown"]["verdict"], moves["Crown"]["ban"]) == ("never offered", None)


@pytest.mark.parametrize("form", FORMS)
def test_random_chooses_evenly_among_the_rest(playout, form):
    answer = playout.json(f"moves {DRAFT} {form} --agent random --games 3000 --seed 2 --margin 4%")
    moves = by_name(answer)
    for card in POINTS:
        assert holds(moves[card]["ban"], win(without(card), POINTS) - 0.5)
        assert holds(moves[card]["rate"], 0.25)
    assert [moves[card]["verdict"] for card in ("Dragon", "Pebble")] == ["must-have", "trap"]
    assert (answer["decisions"]["mean"], answer["options"]) == (2, 4)


@pytest.mark.plain_build
@pytest.mark.parametrize("form", FORMS)
def test_compiled_bans_play_the_same_games(playout, form):
    for agent in ("greedy", "random") + (() if "listed" in form else ("loyal",)):
        line = f"moves {DRAFT} {form} --agent {agent} --games 300 --seed 3 --compile"
        compiled, interpreted = playout.json(line + " always"), playout.json(line + " never")
        assert compiled["compiled"] == 1
        assert (compiled["digest"], compiled["moves"]) == (interpreted["digest"],
                                                           interpreted["moves"])


@pytest.mark.plain_build
@pytest.mark.parametrize("verdict, rules, move, border, clear", [
    ("must-have", EDGES, "good", 0.4, 0.8), ("replaceable", EDGES, "good", 0.4001, 0.05),
    ("dead", WHIMS, "charm", 0.02, 0)], ids=["must-have", "replaceable", "dead"])
def test_verdicts_on_their_border_err_as_seldom_as_stated(playout, verdict, rules, move, border,
                                                          clear):
    def count(seed):
        answer = playout.json(f"moves game.lua --move {move} --games 400 --confidence 0.8 "
                              f"--threads 1 --seed {seed}")
        return sum(row["verdict"] == verdict for row in answer["moves"])

    pathlib.Path("game.lua").write_text(rules % clear)
    assert count(0) >= 6
    pathlib.Path("game.lua").write_text(rules % border)
    # Only one end of an interval can err here, so 3 are due; without a correction, 17.
    assert sum(count(seed) > 0 for seed in range(30)) <= 6


def test_an_agent_that_insists_gets_a_random_move(playout):
    line = f"moves {DRAFT} --agent loyal --move Dragon --games 3000 --seed 4"
    moves = by_name(playout.json(line))
    assert list(moves) == ["Dragon"]
    assert holds(moves["Dragon"]["ban"], win(without("Dragon"), ["Dragon"]) - 0.5, 0.04)
    playout.refuses(f"run {DRAFT} --agent loyal --ban 1=pick:Dragon --exact", "banned move",
                    status=1)


def test_bans_hold_at_the_table(playout):
    bans = " ".join(f"--ban 2=pick:{card}" for card in without("Pebble"))
    told = playout(f"play {DRAFT} --agent loyal --seat 1 {bans} --seed 1", input="Knight\n").stdout
    assert "Seat 2, pick: Pebble" in told
    told = playout(f"play {DRAFT} --agent loyal --seat 1 --ban 2=pick:Dragon --seed 1",
                   input="Knight\n").stdout
    assert "Seat 2, pick: " in told and "Seat 2, pick: Dragon" not in told


@pytest.mark.parametrize("command", ["run", "sweep --vary padding=0,1"])
def test_a_misspelt_ban_in_a_scripts_own_list_gets_a_warning(playout, command):
    def told(move):
        line = f"{command} {DRAFT} --set listed=true --games 50 --ban 1=pick:{move}"
        return " ".join(playout(line).stdout.split())

    assert "may do nothing" not in told("Dragon")
    for slip in ("Dragn", "dragon"):
        assert re.search(f"pick:{slip} may do nothing.* Did you mean 'Dragon'", told(slip))


def test_agents_without_parameters_are_not_said_to_adapt(playout):
    line = f"moves {DRAFT} --move Dragon --seat 1 --adapt --adapt-games 1000 --games 100 --agent "
    assert "Nobody adapted" in playout(line + "greedy").stdout
    assert "Nobody adapted" in playout(line + "loyal:card=Dragon").stdout
    for agent in ("loyal", "optimal"):
        assert "Nobody adapted" not in playout(line + agent).stdout


def test_adapting_finds_the_next_best_card(playout):
    answer = playout.json(f"moves {DRAFT} --agent loyal --move Dragon --seat 1 --adapt "
                          "--adapt-games 20k --games 4000 --seed 4 --payoff points")
    assert answer["moves"][0]["ban"]["mean"] == POINTS["Knight"] - POINTS["Dragon"]


@pytest.mark.parametrize("agent", ["optimal", "rollout:effort=200", "mcts:effort=200"])
@pytest.mark.parametrize("form", FORMS[:2])
def test_searches_take_the_next_best_card(playout, form, agent):
    answer = playout.json(f"moves {DRAFT} {form} --agent 1={agent} --seat 1 --move pick:Dragon "
                          "--payoff points --games 20 --seed 5")
    assert answer["moves"][0]["ban"]["mean"] == POINTS["Knight"] - POINTS["Dragon"]


def test_a_move_that_is_left_alone_is_forced(playout):
    bans = " ".join(f"--ban 1=pick:{card}" for card in POINTS)
    values = playout.json(f"run {DRAFT} {bans} --exact")["values"]
    assert values["win.1"]["mean"] == pytest.approx(0.5)


def test_a_policy_keeps_its_odds_among_the_rest(playout):
    kuhn = playout.root / "examples" / "kuhn.lua"
    playout(f"solve {kuhn} --save kuhn.policy")
    values = playout.json(f"run {kuhn} --agent kuhn.policy --ban 1=act:bet --exact")["values"]
    # Seat 2 bets with the king, and with a third of its jacks; seat 1 can then only fold.
    assert values["chips.1"]["mean"] == pytest.approx((-1 + 0 + (2 / 3 - 1 / 3)) / 3, abs=0.01)
    playout.refuses(f"solve {kuhn} --save other.policy --ban 1=act:bet", "--ban")


def test_a_ban_that_breaks_an_agent_is_left_out(playout):
    answer = playout.json(f"moves {DRAFT} --agent fourth --move Knight --move Crown --games 50 "
                          "--seed 1", status=1)
    assert by_name(answer)["Knight"]["verdict"] == "failed"
    assert "--ban 1=pick:Knight" in by_name(answer)["Knight"]["error"]


@pytest.mark.parametrize("line", ["dragoneering --ban 2=order.goal:glory",
                                  "dragoneering --agent random --ban 2=order.goal:glory",
                                  "robots --ban 1=build:buy.ranged --ban 2=action:attack",
                                  "robots --agent random --ban 1=build:buy.ranged"])
def test_bans_do_not_depend_on_the_lanes(playout, line):
    run = "run {} --games 300 --seed 6"
    wide = playout.json(run.format(line))["digest"]
    assert wide == playout.json(run.format(line) + " --isa scalar")["digest"]
    assert wide != playout.json(run.format(line.split(" --ban")[0]))["digest"]


def test_a_banned_item_is_never_bought(playout):
    line = "moves robots --agent random --move buy.ranged --seat 1 --games 200 --seed 1"
    assert playout.json(line)["moves"][0]["taken"] > 0
    answer = playout.json(line + " --of P(owners.ranged>0)"
                          + "".join(f" --ban {seat}=build:buy.ranged" for seat in (2, 3, 4)))
    assert answer["moves"][0]["ban"]["mean"] == pytest.approx(-answer["moves"][0]["taken"] / 200)


def test_shards_studies_and_files(playout, tmp_path):
    line = f"moves {DRAFT} --games 200 --seed 7 --ban 2=pick:Knight"
    whole = playout.json(line + " --out whole.h5 --report whole.html")
    for shard in (1, 2):
        playout(f"{line} --shard {shard}/2 --out {shard}.h5")
    assert playout.json("merge 1.h5 2.h5")["moves"] == whole["moves"]
    (tmp_path / "s.yaml").write_text(f"command: moves\ngame: {DRAFT}\ngames: 200\nseed: 7\n"
                                     "ban: {2: 'pick:Knight'}\n")
    assert playout.json("study s.yaml")["moves"] == whole["moves"]
    assert playout("show whole.h5 --csv").stdout.startswith("decision,move,offered,taken,")
    assert "Must-haves: Dragon" in (tmp_path / "whole.html").read_text()


def test_mistakes_are_named(playout):
    playout.refuses(f"run {DRAFT} --ban 1=pick:Dragn", "did you mean 'Dragon'")
    playout.refuses(f"run {DRAFT} --ban 1=pik:Dragon", "did you mean 'pick'")
    playout.refuses(f"run {DRAFT} --ban 3=pick:Dragon", "no seat 3")
    playout.refuses(f"run {DRAFT} --ban Dragon", "SEAT=DECISION:MOVE")
    playout.refuses(f"moves {DRAFT} --move Dragn --games 10", "did you mean 'Dragon'")


def test_moves_that_are_left_out_are_told(playout):
    pathlib.Path("game.lua").write_text("""
game { seats = 1 }
decision("bid")
decision("stake")
decision("side", { moves = { "heads", "tails" } })
function play()
  ask(1, "side", {})
  ask(1, "stake", {}, range(1, 20))
  return ask(1, "bid", {}, { "call", { n = 1 }, { n = 2 } }) == "call"
end""")
    playout("moves game.lua --games 200 --seed 1 --out a.h5")
    for line in "show a.h5", "resume a.h5", "audit game.lua --games 100 --seed 1":
        text = " ".join(playout(line).stdout.split())
        assert "In “bid”, moves without a name are left out" in text
        assert "In “stake”, the numbers are so many that they are left out" in text
    assert "left out" not in playout("moves game.lua --move side --games 200 --seed 1").stdout
