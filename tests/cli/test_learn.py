"""learn, on small games whose best play is known."""
import pathlib
import re
import shutil

import pytest
from designs import GAMES, cut_short

ROOT = pathlib.Path(__file__).parents[2]
UNTIDY, LUA = GAMES / "untidy.lua", ROOT / "tests" / "games" / "lua"
FIGHT = "dragonslayer --set mode=fight --set players=2 --set knave=false --set dice=4/6/8"

# The coin is within reach of the view, but only through what no agent is given.
COIN = """
local shown, flipped = parameter("shown", false), parameter("flipped", false)
game { seats = 1 }
decision("call", { moves = { "heads", "tails" } })
metric("coin")
function play()
  local coin = roll(2)
  local secret = flipped and 3 - coin or coin
  record("coin", secret)
  local view = { coin = shown and coin or nil, noise = roll(3) }
  view.peek = function() return secret end
  view.box = setmetatable({}, { __index = { secret = secret }, secret = secret })
  return ask(1, "call", view) == (coin == 1 and "heads" or "tails")
end
"""
# Seat 2 wins by matching a move that was made just before its own, but in secret.
PENNIES = """
game { seats = 2 }
decision("side", { moves = { "heads", "tails" } })
function play()
  local sides = ask_all("side", function() return {} end)
  return sides[1] == sides[2] and 2 or 1
end
"""
# Random play opens it once in 4^10 games.
LOCK = """
local clues = parameter("clues", false)
game { seats = 1 }
decision("digit")
metric("opened")
function play()
  for place = 1, 10 do
    local clue = roll(4)
    if clues then record("opened", place - 1) end
    if ask(1, "digit", { clue = clue }, range(1, 4)) ~= 5 - clue then return false end
  end
  return true
end
"""
PICKER = "function decide(_, see) return 5 - see.clue end"
DOORS = """
local best = parameter("best", 1, { low = 1, high = 3 })
local doors = parameter("doors", 3, { low = 3, high = 9 })
game { seats = 1 }
decision("door")
function play() return chance(ask(1, "door", {}, range(1, doors)) == best and 0.9 or 0.5) end
"""


@pytest.fixture(autouse=True)
def scripts(playout):
    for name, text in dict(coin=COIN, pennies=PENNIES, lock=LOCK, picker=PICKER,
                           doors=DOORS).items():
        pathlib.Path(f"{name}.lua").write_text(text)


def learn(playout, line, decisions="20k"):
    return playout.json(f"learn --seed 1 --threads 1 --force --decisions {decisions} {line}")


def result(answer, agent="random", key="win"):
    return next(row[key]["mean"] for row in answer["against"] if row["agent"] == agent)


def saved(playout, line, decisions="4000"):
    learn(playout, f"--save a.policy --games 10 {line}", decisions)
    return pathlib.Path("a.policy").read_bytes()


@pytest.mark.plain_build
def test_it_learns_what_the_view_shows_and_nothing_else(playout):
    line = "coin.lua --seeds 1 --games 4000"
    seen, blind = learn(playout, f"{line} --set shown=true", "40k"), learn(playout, line, "40k")
    assert result(seen) > 0.95 and not seen["learned_little"]
    assert result(blind) == pytest.approx(0.5, abs=0.03) and blind["learned_little"]


@pytest.mark.parametrize("compile", ["never", "always"])
def test_a_secret_changes_no_bit_of_the_policy(playout, compile):
    line = f"coin.lua --compile {compile}"
    assert saved(playout, line) == saved(playout, f"{line} --set flipped=true")


def test_a_sealed_move_is_not_seen(playout):
    answer = learn(playout, "pennies.lua --against random --seat 2 --seeds 1 --games 4000", "40k")
    assert result(answer) == pytest.approx(0.5, abs=0.03)


@pytest.mark.plain_build
def test_a_reply_finds_the_weakness(playout):
    pathlib.Path("heads.lua").write_text("function decide() return 'heads' end")
    answer = learn(playout, "pennies.lua --against heads.lua --games 500", "100k")
    assert result(answer, "heads.lua") > 0.95 and not answer["self_play"]
    assert {seed["opening"] for seed in answer["seeds"]} == {
        "random play", "self-play", "imitating heads.lua"}


def test_the_file_is_the_same_on_any_threads_and_instruction_set(playout):
    first = saved(playout, FIGHT)
    assert saved(playout, f"{FIGHT} --threads 3 --isa scalar") == first
    assert saved(playout, f"{FIGHT} --seed 2") != first


@pytest.mark.parametrize("rules", ["", "--set handed_back=true"])
def test_compiled_and_interpreted_views_give_the_same_file(playout, rules):
    line = f"{UNTIDY} {rules} --seeds 2"
    assert saved(playout, f"{line} --compile always --threads 2", "1000") == saved(
        playout, f"{line} --compile never", "1000")


def test_it_resumes_to_the_same_file(playout):
    line = f"learn {FIGHT} --seed 1 --decisions 20k --games 200"
    whole = playout.json(f"{line} --save whole.policy")
    cut_short(playout, line)
    assert 0 < playout.json("show cut.h5")["decisions"] < whole["decisions"]
    assert playout.json("resume cut.h5 --save cut.policy")["digest"] == whole["digest"]
    assert pathlib.Path("cut.policy").read_bytes() == pathlib.Path("whole.policy").read_bytes()


@pytest.mark.plain_build
def test_it_finds_its_own_seat_in_an_untidy_view(playout):
    answer = learn(playout, f"{UNTIDY} --seeds 1 --games 300 --compile always", "120k")
    assert result(answer, key="payoff") > 1.8  # of 2; random play gets 2/3


def test_a_released_policy_reads_its_view_as_it_did(playout):
    policy = ROOT / "tests" / "files" / "policies" / "untidy.policy"
    played = playout.json(f"run {UNTIDY} --agent {policy} --games 100 --seed 1")
    assert played["values"]["points.1"]["mean"] > 1.9 and played["digest"] == "68a9686fb68a1c60"


@pytest.mark.plain_build
def test_kuhn_poker_comes_near_its_equilibrium(playout):
    rules = f"{LUA}/kuhn.lua --payoff chips"
    learn(playout, f"{rules} --seeds 1 --games 10 --save k.policy --compile always", "1M")
    answer = playout.json(f"exploit {rules} k.policy")
    assert answer["exact"] and answer["exploitability"]["mean"] < 0.05  # random play: 11/24


def test_it_says_so_where_random_play_never_wins(playout):
    done = playout("learn lock.lua --seed 1 --decisions 2000")
    assert "It learned little" in done.stdout and "--imitate" in done.stdout


@pytest.mark.plain_build
@pytest.mark.parametrize("help, opening", [("--imitate picker.lua", "imitating picker.lua"),
                                           ("--set clues=true", "playing for high opened")])
def test_a_teacher_or_a_metric_leads_the_way(playout, help, opening):
    answer = learn(playout, f"lock.lua {help} --seeds 2 --games 300 --compile always", "300k")
    assert result(answer) > 0.9
    assert [seed["opening"] for seed in answer["seeds"] if seed["kept"]] == [opening]


@pytest.mark.plain_build
def test_it_learns_around_a_ban(playout):
    answer = learn(playout, "doors.lua --set best=3 --ban 1=door:2 --seeds 1 --games 2000")
    assert result(answer) == pytest.approx(0.9, abs=0.04)


def test_a_policy_plays_on_under_other_numbers(playout):
    learn(playout, "doors.lua --seeds 1 --save a.policy", "60k")
    played = playout.json("run doors.lua --set doors=5 --agent a.policy --games 2000 --seed 1")
    assert played["values"]["win"]["mean"] == pytest.approx(0.9, abs=0.03)


@pytest.mark.plain_build
def test_players_learn_on_at_each_design(playout):
    learn(playout, "doors.lua --seeds 1 --save a.policy", "60k")
    line = "sweep doors.lua --vary best=1,3 --agent a.policy --games 2000 --seed 1 --of win"

    def wins(answer):
        return [point["values"]["win"]["mean"] for point in answer["points"]]

    assert wins(playout.json(line)) == pytest.approx([0.9, 0.5], abs=0.04)
    adapted = playout.json(f"{line} --adapt --adapt-games 100k --out s.h5")
    assert wins(adapted) == pytest.approx([0.9, 0.9], abs=0.04)
    pathlib.Path("a.policy").unlink()
    assert adapted["digest"] in playout("resume s.h5").stdout


@pytest.mark.plain_build
def test_exploit_tries_a_learned_reply(playout):
    answer = playout.json("exploit coin.lua random --set shown=true --max-positions 1 --seed 1 "
                          "--games 400 --budget 1000")
    assert answer["seats"][0]["agent"].startswith("learned-")
    assert 0.4 < answer["exploitability"]["low"] < 0.5


@pytest.mark.plain_build
def test_a_study_learns_and_its_result_has_every_form(playout, tmp_path):
    (tmp_path / "design").mkdir()
    shutil.copy("doors.lua", "design")
    (tmp_path / "design/s.yaml").write_text(
        "command: learn\ngame: doors.lua\ndecisions: 2000\nseed: 1\nsave: a.policy\n")
    answer = playout.json("study design/s.yaml --out a.h5 --report a.html")
    assert answer["agent"] == "design/a.policy" and len(answer["curve"]) > 40
    assert playout("show a.h5 --csv").stdout.startswith("agent,win,win_low")
    assert pathlib.Path("a.html").read_text().count("<svg") >= 2
    policy = pathlib.Path("design/a.policy").read_bytes()
    shutil.rmtree("design")
    assert "Speed" not in playout("resume a.h5 --save b.policy").stdout
    assert pathlib.Path("b.policy").read_bytes() == policy


def test_what_cannot_be_learned_is_refused(playout):
    playout.refuses(f"learn {ROOT}/examples/craps.lua --decisions 1000", "nothing to learn")
    playout.refuses("learn pennies.lua --agent 1=random --agent 2=random", "leaves none to learn")
    playout.refuses("learn doors.lua --from random", "random", "cannot learn on")
    playout.refuses("learn doors.lua --imitate nobody", "unknown agent 'nobody'")
    playout.refuses("learn doors.lua --save a.txt", "ends in .policy")
    saved(playout, "doors.lua", "1000")
    playout.refuses("learn coin.lua --from a.policy", "a.policy is a policy for doors")


@pytest.mark.plain_build
def test_a_policy_follows_its_game_to_a_new_name(playout):
    playout("learn doors.lua --decisions 1000 --seed 1 --save a.policy")
    shutil.copy("doors.lua", "edited.lua")
    games = "--seed 1 --games 500"
    playout.refuses("run edited.lua --agent a.policy", "write a.policy:game=doors")
    playout.refuses("run edited.lua --agent a.policy:game=coin", "a policy for doors")
    assert (playout.json(f"run edited.lua --agent a.policy:game=doors {games}")["values"]
            == playout.json(f"run doors.lua --agent a.policy {games}")["values"])
    diff = playout.json(f"diff doors.lua edited.lua --agent a.policy {games}")
    changes = diff["changes"]
    assert diff["edits"] == []
    assert changes and all(change["difference"]["mean"] == 0 for change in changes)
    playout.refuses("diff coin.lua edited.lua --agent a.policy", "a policy for doors")


@pytest.mark.plain_build
def test_the_speed_of_the_games_leaves_out_the_learning(playout):
    told = playout("learn doors.lua --decisions 1000 --seed 1 --games 100").stdout
    assert re.search(r"games in .* besides\s+\S+\s+s\s+of\s+learning", told, re.S)
