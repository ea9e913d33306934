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


def play(playout, line, *typed):
    return playout("play " + line, input="".join(f"{text}\n" for text in typed)).stdout


def write(name, text):
    pathlib.Path(name).write_text(text)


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
    [(chance, first), _] = re.findall(r"(\d+)% .* (left|right)", hint)
    assert first == "left" and abs(int(chance) - 75) <= 3
    write("shut.lua", DOORS % "")
    told = play(playout, "shut.lua", "hint", "left")
    assert "No hint" in told and "on_redraw" in told and "Result" in told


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
