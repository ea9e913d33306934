"""Playing by hand, through a pipe."""
import os
import pathlib
import pty
import re
import signal
import subprocess

import pytest

from conftest import ROOT

EXAMPLES = ROOT / "examples"

SECRETS = """
game { seats = 3 }
decision("guess", { moves = { "Gold", "Goldsmith", "undo", "Silver" } })
function play()
  for seat = 1, 3 do say_to(seat, "card of %d", seat) end
  say_to({ 2, 3 }, "the plot")
  say("the whole deck")
  say_all("open news")
  ask_all("guess", function(s) return { mine = "view of " .. s }, { "Goldsmith", "Silver" } end)
  ask(1, "guess", {}, { "Gold", "Goldsmith", "undo" })
  return 1
end
agent("chatty", "", function()
  return function(_, _, moves) print("a thought") say_all("a boast") return moves[1] end
end)
"""

PICK = """
game { seats = 1, contest = "none", hidden = false }
decision("pick")
metric("got")
local moves = {}
for i = 1, 300 do moves[i] = %s end
function play()
  local _, place = ask(1, "pick", {}, moves)
  record("got", place)
end
"""

# Hidden from the seat: which door wins. It is the left one in three games of four.
DOORS = """
game { seats = 1 }
decision("door", { moves = { "left", "right" } })
function play()
  local prize = chance(0.75) and "left" or "right"
  %s
  return ask(1, "door", {}) == prize
end
"""
REDRAW = 'on_redraw(function() prize = chance(0.75) and "left" or "right" end)'

# Bet n pays off in n cases of 13, but only for one who then names the right side, as `even` does
# half the time. A search learns the side, so its own means are far higher.
BETS = """
game { seats = 1, hidden = false%s }
decision("bet")
decision("side", { moves = { "right", "wrong" } })
counter("chips", { per_seat = true, step = 0.5 })
function play()
  local bet = ask(1, "bet", {}, range(1, 12))
  local has_won = ask(1, "side", {}) == "right" and roll(13) <= bet
  add("chips", 1, has_won and 2.5 or 0)
  return has_won
end
agent("even", "", function() return function(_, _, moves) return (pick(moves)) end end)
"""

# Whoever takes the last stone wins, unless `stop` has ended the game without a winner.
STONES = """
game { hidden = false }
decision("take", { moves = { "one", "two", "stop" } })
function play()
  local left, seat = 3, 1
  while true do
    local take = ask(seat, "take", { left = left })
    if take == "stop" then return end
    left = left - (take == "one" and 1 or 2)
    if left <= 0 then return seat end
    seat = 3 - seat
  end
end
"""


def play(playout, line, *typed):
    return playout("play " + line, input="".join(f"{text}\n" for text in typed)).stdout


def write(name, text):
    pathlib.Path(name).write_text(text)


def hints_in(output):
    rows = re.findall(r"^  \S+ \((\S+?)%? to (\S+?)%?\) +(.+?)(?:  <-.*)?$", output, re.MULTILINE)
    return [(move, float(low), float(high)) for low, high, move in rows]


def result_of(output):
    return re.findall(r"^  \S+ = \S+$", output[output.rindex("\nResult\n"):], re.MULTILINE)


@pytest.mark.parametrize("game", [
    "dragonslayer", "dragoneering", "fantos", "robots", "power-auction",
    *(f"{EXAMPLES}/{name}.lua" for name in
      "blotto climb connect4 craps culprit duel flood kuhn pig realm skirmish".split())])
def test_leaving_each_move_to_the_agent_gives_the_game_of_the_run(playout, game):
    line = f"{game} --seed 3 --game 5"
    played = play(playout, line, "auto", "undo", "hint 5", *["auto"] * 3000)
    assert result_of(played) == result_of(playout(f"replay {line}").stdout) != []


def test_an_agent_with_a_fixed_order_takes_over_from_a_person(playout):
    told = play(playout, "dragonslayer --agent ascending --seed 1", "d6", *["auto"] * 999)
    assert "Result" in told


def test_a_seat_hears_only_what_is_meant_for_it(playout):
    write("secrets.lua", SECRETS)
    first = play(playout, "secrets.lua --seed 1", "view", "Silver", "Gold")
    for heard in ("card of 1", "open news", "mine: view of 1", "Seat 1, guess: Silver", "You win"):
        assert heard in first
    secrets = ("card of 2", "plot", "deck", "Seat 2, guess", "thought", "boast")
    assert not any(secret in first for secret in (*secrets, "view of 2"))
    third = play(playout, "secrets.lua --seed 1 --seat 3", "Silver")
    assert "the plot" in third and "You lose" in third and "Seat 1, guess" not in third
    for told in (play(playout, "secrets.lua --reveal", "auto", "auto"),
                 playout("replay secrets.lua").stdout):
        assert all(secret in told for secret in secrets)


def test_fantos_tells_only_the_seats_own_cards(playout):
    assert playout("replay fantos --seed 1").stdout.count("it may hire") == 2
    [line] = re.findall(r".*it may hire.*", play(playout, "fantos --seed 1 --seat 2"))
    assert line.startswith("Seat 2 ")


def test_a_slip_changes_nothing(playout):
    write("secrets.lua", SECRETS)
    told = play(playout, "secrets.lua", "Silvr", "Gold", "", "#3", "hnit", "\x1b[2J", "  sil\r",
                "gol", "undo")
    for message in ("did you mean 'Silver'", "'Gold' is not legal now", "the command 'hint'",
                    "'gol' could be #1 Gold, #2 Goldsmith"):
        assert message in told
    assert re.findall(r"Seat 1, guess: (\w+)", told) == ["Silver", "undo"]
    assert "\x1b" not in told


def test_hundreds_of_moves(playout):
    write("names.lua", PICK % '"card " .. i')
    told = play(playout, "names.lua", "moves d 29", "CARD 29")
    assert "#40 card 40 and 260 more" in told and "#29 card 29, #290 card 290" in told
    assert "got = 29\n" in told
    assert "got = 7\n" in play(playout, "names.lua", "7")
    write("numbers.lua", PICK % "i + (i > 100 and 99 or 9)")
    told = play(playout, "numbers.lua", "1", "12")
    assert "Moves: 10 to 109, 200 to 399\n" in told and "got = 3\n" in told
    write("tables.lua", PICK % "{ i, i + 1 }")
    assert "got = 8\n" in play(playout, "tables.lua", "8 9")


@pytest.mark.parametrize("typed", [
    ["5", "0", "3"], ["5 0 3 2"], ["5,0", "4 9", "3"], ["9", "undo", "5", "", "3"],
    ["soldiers.3=3 soldiers.1=5"], ["solders.1=5", "5", "soldiers.1=2", "soldiers.3 = 3"]])
def test_a_move_with_fields(playout, typed):
    told = play(playout, f"{EXAMPLES}/blotto.lua --set fields=4 --set soldiers=10", *typed)
    assert "Seat 1 sends {5, 0, 3, 2}." in told


@pytest.mark.parametrize("game, moves", [
    (f"{EXAMPLES}/pig.lua --set goal=30 --agent random", ["roll", "roll", "hold"] * 99),
    (f"dragonslayer --agent {EXAMPLES}/gambler.lua", ["#1"] * 999)])
def test_undo_leaves_no_trace(playout, game, moves):
    line = f"{game} --seed 2"
    straight = play(playout, line, *moves)
    detour = play(playout, line, "undo", *moves[:2], "#2", "#1", "undo", "undo", *moves[2:])
    assert "no move to take back" in detour and detour.count("taken back") == 2
    after = detour[detour.rindex("taken back"):]
    assert "Result" in after and straight.endswith(after[after.index("\nSeat 1 "):])


def test_a_stored_game_from_a_move_that_replay_lists(playout):
    write("pig.lua", (EXAMPLES / "pig.lua").read_text())
    playout("run pig.lua --set goal=30 --seed 4 --games 9 --out pig.h5")
    os.remove("pig.lua")
    replay = playout.json("replay pig.h5 --game 8 --moves")
    assert replay["values"] == playout.json("replay pig.h5 --game 8")["values"]
    assert all(move["legal"] == ["roll", "hold"] for move in replay["moves"])
    number = [move["move"] for move in replay["moves"] if move["seat"] == 2][0]
    told = play(playout, f"pig.h5 --game 8 --from {number}")
    assert "You play seat 2." in told and "left unfinished" in told
    assert len(re.findall(r"Seat \d, action", told)) == number - 1
    count = len(replay["moves"])
    playout.refuses(f"play pig.h5 --game 8 --from {count + 1}", f"this game has {count}")
    playout.refuses("play pig.h5 --seat 3", "no seat 3")


def test_a_hint_knows_the_odds_and_not_the_secret(playout):
    write("doors.lua", DOORS % REDRAW)
    games = [play(playout, f"doors.lua --seed 1 --game {game}", "hint 4000", "left")
             for game in range(8)]
    assert {"You win" in told for told in games} == {True, False}
    [hint] = {told[told.index("Your chance"):told.index("> left")] for told in games}
    [(left, low, high), (right, *_)] = hints_in(hint)
    assert (left, right) == ("left", "right") and 72 < low < 75 < high < 78
    write("shut.lua", DOORS % "")
    told = play(playout, "shut.lua", "hint", "left")
    assert "No hint" in told and "on_redraw" in told and "Result" in told


@pytest.mark.plain_build
@pytest.mark.parametrize("payoff, prize", [("", 100), (', payoff = "chips"', 2.5)])
def test_a_hints_intervals_hold_as_often_as_stated(playout, payoff, prize):
    """A hint always has the same seed, but each round has other dice."""
    hints = []
    for rounds in range(20):
        write("bets.lua", (BETS % payoff).replace(
            "  local has_won", f"  for _ = 1, {rounds} do end_round() end\n  local has_won"))
        hints += hints_in(play(playout, "bets.lua", "hint 300"))
    misses = sum(not low <= prize * int(bet) / 26 <= high for bet, low, high in hints)
    assert len(hints) == 240 and misses <= 24
    assert max(high - low for _, low, high in hints) < 0.13 * prize


def test_a_hint_tells_what_is_proved_and_calls_no_draw_a_win(playout):
    write("stones.lua", STONES)
    proved = re.findall(r"^  (.+) with best play +(\w+)", play(playout, "stones.lua", "hint"), re.M)
    assert proved[0] == ("drawn or shared", "stop")
    assert sorted(proved[1:]) == [("lost", "one"), ("lost", "two")]


def test_a_hint_gives_each_seat_the_whole_of_a_win_together(playout):
    write("doors.lua", (DOORS % REDRAW).replace("seats = 1", 'seats = 3, contest = "together"'))
    (_, low, high), _ = hints_in(play(playout, "doors.lua", "hint 4000"))
    assert low < 75 < high
    write("sure.lua", STONES.replace("hidden", 'contest = "together", hidden')
          .replace("return seat", "return true"))
    assert "won with best play" in play(playout, "sure.lua", "hint")


@pytest.mark.parametrize("game", ["dragoneering", "fantos", "robots", "power-auction"])
def test_a_hinted_move_can_be_typed_as_it_stands(playout, game):
    hints = hints_in(play(playout, f"{game} --seed 1", "hint 30"))
    assert len(hints) > 1
    for move, *_ in hints[:4]:
        told = play(playout, f"{game} --seed 1", move)
        assert told.count(" to choose ") == 2 or "\nResult\n" in told


@pytest.mark.parametrize("line, typed, words", [
    ("dragonslayer --seat 2", [],
     ["Seat 1's dragon, with a total of 14, has left: d4, d6, d8, d10, d12\n",
      "Your knight, 14 behind"]),
    ("dragoneering", ["actions=train+eat hire=yes"],
     ["You have health 15 of 15, attack 3 (6 with your meal), garnets 0, knights 1"]),
    ("fantos --seat 2", [], ["Card 2 is Sapper", "seat 1, has a bank of 15 and 2 unused cards"]),
    ("robots --set mode=duel", ["durability=1 defense=8 maneuver=1"],
     ["You: 1 of 1 HP, offense 0, defense 8, maneuver 1; features: none\n", "[0 You]"]),
    ("power-auction", ["bid.Dynamo=40"],
     ["Seat 1 (you) has 60 health and 75 energy; powers: Dynamo\n"])])
def test_a_built_in_game_shows_the_position_in_words(playout, line, typed, words):
    told = play(playout, f"{line} --seed 1", *typed)
    assert [part for part in words if part not in told] == []


def test_dragoneering_tells_a_seat_only_of_its_own_orders_and_battles(playout):
    def seats_in(told):
        rounds = told[told.index("Round 1"):told.index("The end")]
        return set(re.findall(r"^ +[Ss]eat (\d)", rounds, re.MULTILINE))

    told = play(playout, "dragoneering --seed 1 --seat 3", *["auto"] * 99)
    assert seats_in(told) == {"3"} and "seat 3 takes" in told and "lives, at" not in told
    assert len(seats_in(playout("replay dragoneering --seed 1").stdout)) == 7


@pytest.mark.parametrize("game, secret", [
    ("robots", "with a budget of"), ("power-auction", "seat 1 bids")])
def test_sealed_moves_are_told_only_once_all_are_made(playout, game, secret):
    before, after = play(playout, f"{game} --seed 1 --seat 3", "auto").split("> auto")
    assert secret not in before and secret in after


def test_a_script_that_addresses_nobody_gives_nothing_away(playout):
    write("mute.lua", re.sub(r"say_to\(.*?, (?=\")|say_all\(", "say(", SECRETS))
    told = play(playout, "mute.lua --seed 1 --seat 3", "view", "rules", "hint", "Silver")
    assert "hidden = false" in told and "view of 3" in told and "Result" in told
    for secret in ("card of", "plot", "deck", "news", "view of 1", "Seat 1, guess", "boast"):
        assert secret not in told


def test_rules_looks_up_numbers_and_cards(playout):
    told = play(playout, "dragoneering --set knight_cost=3", "rules KNIGHT_", "rules lava",
                "rules qq")
    assert "knight_cost: 3" in told and "No parameter or row of a table contains 'qq'" in told
    assert re.search(r"dragons, Lava: .*health 8, attack 12", told) and "Leaf:" not in told


def test_a_number_names_the_die_with_so_many_sides(playout):
    told = play(playout, "dragonslayer --seed 1", "2", "4")
    assert "'2' is not legal now" in told and "on the d4" in told.split("> 4")[1].split("\n")[1]


def test_on_a_terminal_the_last_move_can_be_undone_and_ctrl_c_leaves(playout):
    write("doors.lua", DOORS % "")
    ours, theirs = pty.openpty()
    with subprocess.Popen(playout.words("play doors.lua --seed 1"), stdin=theirs,
                          stdout=subprocess.PIPE, text=True) as process:
        playout.started.append(process)
        os.write(ours, b"left\nundo\nright\n")
        assert process.stdout
        endings = (line for line in process.stdout if line in ("You win.\n", "You lose.\n"))
        assert next(endings) != next(endings)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
    os.close(ours)
    os.close(theirs)


def test_replay_lists_each_field_after_those_that_were_chosen(playout):
    line = f"replay {EXAMPLES}/blotto.lua --set soldiers=9 --set fields=3 --agent even --moves"
    move = playout.json(line)["moves"][0]
    assert move["legal"] == {"low": 0, "high": 9}
    assert [field["legal"] for field in move["later_fields"]] == [
        {"low": 0, "high": 6}, {"low": 3, "high": 3}]
    told = playout(line).stdout
    assert told.count("then soldiers.2: 0 to 6") == 2 and "then soldiers.3" not in told
