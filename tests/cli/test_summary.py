"""What a run tells a designer, on a game whose habits are planted."""
import pathlib

FAIR = """
game { seats = 4 }
decision("path", { moves = { "left", "right", "back" } })
decision("door", { moves = { "left", "right", "back" } })
decision("rest", { moves = { "yes", "no" } })
metric("loot", { per_seat = true })
metric("rank", { per_seat = true })
counter("curses", "there are none")
counter("lucky", "0 or 1")
thing("lamp")
thing("rope")
function play()
  local winner = roll(4)
  for seat = 1, 4 do
    ask(seat, "path", { die = roll(2) })
    ask(seat, "door", { die = roll(2) })
    ask(seat, "rest", { die = 2 })
    record("loot", seat, (winner + seat) % 4)
    record("rank", seat, seat + roll(3))
  end
  add("lucky", winner == 1)
  own(winner, "lamp")
  own(winner % 4 + 1, "rope")
  return winner
end
agent("habit", "goes by the die", function()
  return function(decision, see, moves) return moves[see.die] end
end)
"""


def test_habits_owners_and_only_the_plots_that_differ(playout):
    pathlib.Path("fair.lua").write_text(FAIR)
    text = playout("run fair.lua --games 10000 --seed 1 --out fair.h5").stdout
    assert "In the decision 'rest', these agents always choose 'no'." in text
    assert "In the decision 'path', these agents never choose 'back'" in text
    assert "Owners of lamp fared best, with 100" in text and "owners of rope worst, with 0" in text
    assert "loot (any seat)" in text and "loot.1" not in text
    assert "rank.4" in text and "Never anything but 0 in any game played: curses." in text
    assert "loot.1" in playout("show fair.h5 --all").stdout
    owners = playout.json("show fair.h5")["owners"]
    wins = {one["name"]: one["owners_win"]["mean"] for one in owners}
    assert wins["lamp"] == 1 and wins["rope"] == 0

    playout("plot fair.h5 --out plots")
    assert sorted(path.stem for path in pathlib.Path("plots").glob("*.svg")) == [
        "choices_path", "distribution_loot", "distribution_rank", "wins"]
    assert "rank.1" not in pathlib.Path("plots/distribution_rank.svg").read_text()


def test_control_codes_in_names_do_not_reach_the_terminal(playout):
    name = "Dy\x1b[31m\u009b\x07namo"
    table = playout("describe power-auction --table powers").stdout.replace("Dynamo", name)
    pathlib.Path("powers.csv").write_text(table)
    game = "power-auction --set powers=powers.csv"
    run = f"{game} --games 5 --seed 1"
    said = [playout(line).stdout for line in (
        f"describe {game}", f"run {run} --all", f"run {run} --csv", f"run {run} --json",
        f"replay {game} --seed 1 --set players=8", f"prices {run} --seat 1 --max-price 1")]
    said.append(playout(f"run {run} --grant '1={name}{name}'", status=2).stderr)
    for text in said:
        assert "namo" in text and not set(text) & set("\x1b\u009b\x07")
