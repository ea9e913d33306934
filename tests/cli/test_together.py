"""A game that is played together: each seat rolls a die, and the table wins on any six."""
import pathlib

import pytest

SIXES = """
local crew = parameter("crew", 3, { low = 1, high = 6 })
game { seats = crew, contest = "together", hidden = false }
decision("act", { moves = { "roll", "rest" } })
counter("rolls")
function play()
  for seat = 1, crew do
    position(seat)
    if ask(seat, "act") == "roll" then
      add("rolls", 1)
      if roll(6) == 6 then return true end
    end
  end
  return false
end
agent("keen", "always rolls", function() return function() return "roll" end end)
"""
WARNING = "The chance that the table wins is 'win'."


def chance(crew):
    return pytest.approx(1 - (5 / 6) ** crew)


@pytest.fixture(autouse=True)
def game(playout):
    pathlib.Path("g.lua").write_text(SIXES)


def test_win_is_the_tables_and_a_seat_keeps_its_share(playout):
    values = playout.json("run g.lua --exact --of 'P(win and rolls=1)'")["values"]
    assert values["win"]["mean"] == chance(3) and 3 * values["win.1"]["mean"] == chance(3)
    assert values["P(win and rolls=1)"]["mean"] == chance(1)
    assert playout.json("run g.lua --exact --where win")["where"]["share"]["mean"] == chance(3)
    played = playout.json("run g.lua --games 1000 --seed 1")["values"]
    assert played["win"]["mean"] == pytest.approx(1 - played["no_winner"]["mean"])
    assert playout.json("solve g.lua --maximize win")["value"] == chance(3)


def test_designs_go_by_the_tables_win(playout):
    heading, *rows = playout("sweep g.lua --vary crew=1..4 --exact --csv").stdout.splitlines()
    assert heading.split(",")[:2] == ["crew", "win"]
    assert [float(row.split(",")[1]) for row in rows] == [chance(crew) for crew in (1, 2, 3, 4)]
    assert "what moves win\n" in playout("sensitivity g.lua --exact").stdout
    assert "crew=5" in playout("balance g.lua --vary crew=1..6 --target win=55..62% --exact").stdout
    playout("check g.lua --exact --expect win=42..43%")


def test_a_solitaire_goes_by_its_seat_until_a_change_adds_another(playout):
    assert playout.json("sensitivity g.lua --set crew=1 --exact")["of"] == "win"
    alone = playout.json("sensitivity g.lua --set crew=1 --vary agent.1=random --exact")
    assert alone["of"] == "win.1"


@pytest.mark.parametrize("line", [
    "compare g.lua keen random --of 'P(win>0.5)'", "tournament g.lua keen random --maximize win"])
def test_agents_go_by_the_tables_win(playout, line):
    answer = playout.json(f"{line} --games 4000 --seed 1")
    value = answer["agents"][0]["value"] if "tournament" in line else answer["first"]["value"]
    assert value["mean"] == pytest.approx(1 - (5 / 6) ** 3, abs=0.03)


@pytest.mark.parametrize("line", [
    "run g.lua --of win.2", "run g.lua --where 'WIN.1>0.2'", "check g.lua --expect 'win.*<1'",
    "check g.lua --expect 'no seat above 90%'", "sensitivity g.lua --of win.1",
    "sweep g.lua --set crew=1 --vary crew=1,2 --maximize win.1",
    "balance g.lua --vary crew=1..6 --target win.1=14..15%"])
def test_naming_a_seats_share_warns(playout, line):
    assert WARNING in " ".join(playout(f"{line} --exact").stdout.split())
    assert WARNING in playout(f"{line} --exact --json").stderr


@pytest.mark.parametrize("line", [
    "run g.lua --of win", "run g.lua --set crew=1 --of win.1", "run dragonslayer --of win.1"])
def test_nothing_else_warns(playout, line):
    assert playout(f"{line} --games 10 --json").stderr == ""
