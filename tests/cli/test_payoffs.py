"""Seats that play for a metric. The expected values follow from the games' rules."""
import pathlib
import shutil

import pytest

GAMES = pathlib.Path(__file__).parents[1] / "games" / "lua"
IPD = f"{GAMES}/ipd.lua --set noise=0 --set turns=10 --payoff score"
KUHN = f"{GAMES}/kuhn.lua --payoff chips"
# The win is worth less than the coins that are given up for it.
GREED = """
game { seats = 2, hidden = false, payoff = "coins" }
decision("take", { moves = { "crown", "purse" } })
metric("coins", { per_seat = true })
metric("total")
function play()
  local crowned = {}
  for seat = 1, 2 do
    if ask(seat, "take", {}) == "crown" then
      crowned[#crowned + 1] = seat
      record("coins", seat, 1)
    else
      record("coins", seat, 4 * seat)
    end
  end
  return crowned
end
"""


@pytest.fixture
def greed(tmp_path):
    (tmp_path / "greed.lua").write_text(GREED)
    return tmp_path / "greed.lua"


def test_a_tournament_ranks_by_the_payoff(playout):
    answer = playout.json(f"tournament {IPD} tft allc alld --games 200 --seed 1")
    # Over ten turns alld takes 5 + 9 from tft, which gets 9, and 50 from allc, which gets 0.
    table = [[30, 30, 9], [30, 30, 0], [14, 50, 10]]
    assert [[cell["mean"] for cell in row] for row in answer["payoffs"]] == table
    assert [agent["payoff"]["mean"] for agent in answer["agents"]] == [19.5, 15, 32]
    assert answer["payoff"] == "score"
    assert answer["equilibrium"]["method"] == "replicator dynamics"


def test_a_game_without_winners_has_rivals_by_its_payoff(playout, tmp_path):
    text = (GAMES / "ipd.lua").read_text().replace("return best(score)", "")
    (tmp_path / "none.lua").write_text(
        text.replace("seats = 2", 'seats = 2, contest = "none", payoff = "score"'))
    answer = playout.json(f"tournament {tmp_path}/none.lua --set noise=0 --set turns=10 tft alld "
                          "--games 100")
    assert [agent["payoff"]["mean"] for agent in answer["agents"]] == [9, 14]


def test_fairness_goes_by_the_payoff(playout):
    exact = playout.json(f"run {KUHN} --exact")
    assert exact["payoff_gap"]["mean"] == pytest.approx(2 / 18)
    assert exact["fairness"] == "unfair"
    played = playout.json(f"run {KUHN} --games 20000 --seed 1 --margin 0.3")
    assert played["payoff_gap"]["low"] < 2 / 18 < played["payoff_gap"]["high"]
    assert played["fairness"] == "fair"


def test_compare_and_optimize_follow_it(playout):
    answer = playout.json(f"compare {IPD} alld allc --against tft --games 1024 --seed 1")
    assert (answer["of"], answer["difference"]["mean"]) == ("score", 14 - 30)
    found = playout.json(f"optimize {IPD} gtft:forgive=0..1:1 --against alld --games 100 --seed 1")
    assert (found["agent"], found["value"]["mean"]) == ("gtft:forgive=0", 9)


@pytest.mark.parametrize("agent", ["rollout:effort=8", "optimal:against=random"])
def test_searches_play_for_their_own_seat(playout, greed, agent):
    values = playout.json(f"run {greed} --agent {agent} --games 10 --seed 1")["values"]
    assert (values["coins.1"]["mean"], values["coins.2"]["mean"]) == (4, 8)
    values = playout.json(f"run {greed} --agent optimal --payoff win --games 10")["values"]
    assert values["coins.1"]["mean"] == 1


def test_it_is_stored_and_read_from_studies(playout, tmp_path):
    shutil.copy(GAMES / "kuhn.lua", tmp_path)
    (tmp_path / "study.yaml").write_text(
        "command: run\ngame: kuhn.lua\npayoff: chips\ngames: 100\nseed: 1\n")
    first = playout.json(f"study {tmp_path}/study.yaml --out {tmp_path}/out.h5")
    longer = playout.json(f"resume {tmp_path}/out.h5 --games 200")
    assert first["payoff"] == longer["payoff"] == "chips"


def test_sensitivity_looks_at_the_payoff(playout):
    printed = playout(f"sensitivity {IPD} --vary turns=1 --games 10").stdout
    assert "score.1" in printed and "win.1" not in printed


def test_refusals(playout, greed):
    playout.refuses(f"run {greed} --payoff coin", "unknown payoff 'coin'", "'coins'")
    playout.refuses(f"run {greed} --payoff total", "every seat has")
    playout.refuses(f"run {greed} --payoff coins.1", "without a seat's number")
    playout.refuses("run dragonslayer --margin 5", "from 0 to 1")
