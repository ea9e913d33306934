"""solve where something is hidden or seats have payoffs, policy files, and exploit."""
import hashlib
import pathlib
import shutil

import pytest
from designs import resumes_to_the_same_digest

TESTS = pathlib.Path(__file__).parents[1]
GAMES, POLICIES = TESTS / "games" / "lua", TESTS / "files" / "policies"
KUHN, LEDUC = f"{GAMES}/kuhn.lua --payoff chips", f"{GAMES}/leduc.lua --payoff chips"
WAR = "fantos --set labor_cards=1 --set attackers=Knight --set defenders=Reeve --set shard_die=0/1"
FIGHT = "dragonslayer --set mode=fight --set players=2 --set knave=false --set dice=4/6/8"

# Rock wins double. The only equilibrium is rock 1/4, paper 1/2, scissors 1/4.
THROWS = """
game { seats = 2, payoff = "gain" }
decision("throw", { moves = { "rock", "paper", "scissors" } })
metric("gain", { per_seat = true })
local pays = { rockscissors = 2, paperrock = 1, scissorspaper = 1 }
function play()
  local throws = ask_all("throw", function() return {} end)
  local gain = (pays[throws[1] .. throws[2]] or 0) - (pays[throws[2] .. throws[1]] or 0)
  record("gain", 1, gain)
  record("gain", 2, -gain)
  if gain ~= 0 then return gain > 0 and 1 or 2 end
end
"""
# The coin may be shown at the first question, but never at the second.
COIN = """
local shown = parameter("shown", false)
game { seats = 1 }
decision("wait", { moves = { "wait" } })
decision("guess", "the coin")
function play()
  local coin = roll(2)
  ask(1, "wait", { coin = shown and coin or 0 })
  return ask(1, "guess", {}, { 1, 2 }) == coin
end
agent("one", "guesses 1", function() return function(_, _, moves) return moves[1] end end)
"""
# The second seat keeps 4 rather than give 3 back, so the first keeps its 1. A die is rolled until
# it shows a 6, and gives the second seat 1 for each roll.
TRUST = """
game { seats = 2, hidden = false, contest = "none", payoff = "coins" }
decision("deal", { moves = { "give", "keep" } })
counter("coins", { per_seat = true })
function play()
  repeat add("coins", 2, 1) until roll(6) == 6
  if ask(1, "deal", {}) == "keep" then return add("coins", 1, 1) end
  if ask(2, "deal", {}) == "keep" then return add("coins", 2, 4) end
  add("coins", 1, 3)
  add("coins", 2, 3)
end
"""


@pytest.fixture(autouse=True)
def scripts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"throws": THROWS, "coin": COIN, "trust": TRUST}.items():
        (tmp_path / f"{name}.lua").write_text(text)


def mean(answer, name):
    return answer["values"][name]["mean"]


def exploitability(playout, line):
    answer = playout.json(f"exploit {line}")
    assert answer["exact"]
    assert answer["exploitability"]["low"] == answer["exploitability"]["high"]
    return answer["exploitability"]["mean"]


def test_kuhn_has_its_known_value_and_play(playout):
    answer = playout.json(f"solve {KUHN} --save kuhn.policy")
    assert mean(answer, "chips.1") == pytest.approx(-1 / 18, abs=1e-5)
    assert answer["value"] == pytest.approx(mean(answer, "chips.1"))
    assert answer["exploitability"] < 1e-5 and answer["information_sets"] == 12
    bets = {row["sees"]: sum(move["chance"] for move in row["moves"] if move["move"] == "bet")
            for row in answer["policy"]}
    # The second seat has only one equilibrium, and the first a family (Kuhn, 1950).
    assert bets['card=1, history="p"'] == pytest.approx(1 / 3, abs=1e-3)
    assert bets['card=2, history="b"'] == pytest.approx(1 / 3, abs=1e-3)
    assert bets['card=3, history=""'] == pytest.approx(3 * bets['card=1, history=""'], abs=1e-3)
    assert exploitability(playout, f"{KUHN} kuhn.policy") == pytest.approx(answer["exploitability"])
    played = playout.json(f"run {KUHN} --agent 1=kuhn.policy --games 5000 --seed 1")
    assert played["values"]["chips.1"]["low"] < -1 / 18 < played["values"]["chips.1"]["high"]


def test_leduc_has_its_known_value(playout):
    answer = playout.json(f"solve {LEDUC} --precision 0.0002")
    assert answer["converged"] and answer["exploitability"] <= 0.0002
    assert mean(answer, "chips.1") == pytest.approx(-0.0856, abs=0.0005)
    assert not playout.json(f"solve {KUHN} --iterations 3")["converged"]


@pytest.mark.parametrize("line, known", [
    (f"{KUHN} random", 11 / 24), (f"{KUHN} mixed", 11 / 24), (f"{KUHN} maniac", 1 / 3),
    (f"{KUHN} nash", 0), (f"{LEDUC} random", 2.373611),
    ("throws.lua random", 1 / 3), ("throws.lua random --payoff win", 0),
    # Against tit for tat only the last turn's defection pays: 5 for 3.
    (f"{GAMES}/ipd.lua tft --set turns=4 --set noise=0 --payoff score", 2),
    # Keeping gets 1 for 5/4 and giving 3/2; the second seat, asked half the time, gains 1/2.
    ("trust.lua random", 1 / 4),
])
def test_known_exploitabilities(playout, line, known):
    assert exploitability(playout, line) == pytest.approx(known, abs=1e-6)


def test_sealed_moves_stay_sealed(playout):
    answer = playout.json("solve throws.lua")
    assert len(answer["policy"]) == 2
    for row in answer["policy"]:
        chances = [move["chance"] for move in row["moves"]]
        assert chances == pytest.approx([1 / 4, 1 / 2, 1 / 4], abs=1e-3)


@pytest.mark.parametrize("shown, wins", [("false", 0.5), ("true", 1)])
def test_a_policy_knows_what_its_seat_has_seen_and_no_more(playout, shown, wins):
    game = f"coin.lua --set shown={shown}"
    assert mean(playout.json(f"solve {game} --save coin.policy"), "win") == pytest.approx(
        wins, abs=1e-5)
    assert exploitability(playout, f"{game} one") == wins - 0.5
    played = playout.json(f"run {game} --agent coin.policy --games 1000 --seed 1")
    assert played["values"]["win"]["mean"] == pytest.approx(wins, abs=0.05)


def test_a_best_reply_to_an_agent(playout):
    answer = playout.json(f"solve {KUHN} --seat 2 --against maniac")
    # It folds a jack for -1, calls a queen for 0, and calls a king for 2.
    assert answer["value"] == pytest.approx(1 / 3) == mean(answer, "chips.2")
    assert [row["play"] for row in answer["policy"]] == ["pass", "bet", "bet"]


def test_with_nothing_hidden_each_seat_plays_for_its_own_payoff(playout):
    answer = playout.json("solve trust.lua")
    assert [mean(answer, "coins.1"), mean(answer, "coins.2")] == pytest.approx([1, 6])
    assert [(line["seat"], line["play"]) for line in answer["advice"]] == [(1, "keep")]
    assert exploitability(playout, "trust.lua optimal") == 0


def test_exploit_agrees_with_the_distance_of_a_tournament(playout):
    ranked = playout.json(f"tournament {FIGHT} ascending cover --games 100")["agents"][0]
    assert exploitability(playout, f"{FIGHT} ascending") == pytest.approx(ranked["distance"])
    assert ranked["distance"] > 0


def test_a_game_in_c_is_solved_and_played_alike_on_any_lanes(playout):
    answer = playout.json(f"solve {WAR} --precision 1e-4 --save war.policy")
    assert exploitability(playout, f"{WAR} war.policy") == pytest.approx(answer["exploitability"])
    line = f"run {WAR} --games 300 --seed 1 --agent"
    assert playout.json(f"{line} war.policy")["digest"] == playout.json(
        f"{line} optimal:precision=0.0001")["digest"]


@pytest.mark.parametrize("line, most", [
    (f"{LEDUC} {POLICIES}/leduc.policy", 0.008),
    (f"{GAMES}/auction.lua --set bidders=2 --set ticks=4 --payoff profit "
     f"{POLICIES}/auction.policy", 1e-5),
    (f"{WAR} {POLICIES}/fantos.policy", 1e-5),
])
def test_released_policies_still_play(playout, line, most):
    assert exploitability(playout, line) < most


def test_a_result_keeps_its_policy_and_a_study_finds_one(playout, tmp_path):
    (tmp_path / "design").mkdir()
    shutil.copy("throws.lua", "design")
    playout("solve throws.lua --save design/best.policy")
    (tmp_path / "design/s.yaml").write_text("game: throws.lua\nagent: best.policy\nseed: 1\n")
    whole = playout.json("study design/s.yaml --games 200")
    playout("study design/s.yaml --games 100 --out part.h5")
    shutil.rmtree("design")
    assert playout.json("resume part.h5 --games 200")["digest"] == whole["digest"]


def test_a_table_stops_where_it_has_no_move(playout):
    playout("solve coin.lua --save coin.policy")
    line = "run coin.lua --set shown=true --games 400 --seed 1 --agent coin.policy"
    playout.refuses(line, "coin.policy", "has no move for seat 1", "unknown=random", status=1)
    assert mean(playout.json(f"{line}:unknown=random"), "win") == pytest.approx(0.5, abs=0.08)


def test_a_bad_policy_is_refused_by_name(playout):
    playout("solve throws.lua --save good.policy")
    good = pathlib.Path("good.policy").read_bytes()
    playout.refuses("run coin.lua --agent good.policy", "good.policy is a policy for throws, not")

    def sealed(old, new):
        body = good[:-32].replace(old, new)
        return body + hashlib.sha256(body).digest()

    for content, cause in [(b"", "is not a policy"), (good[:-1], "is damaged"),
                           (good.replace(b"throws", b"throwz"), "is damaged"),
                           (sealed(b"policy 1", b"policy 2"), "later version"),
                           (sealed(b"table", b"fable"), "kind 'fable'")]:
        pathlib.Path("bad.policy").write_bytes(content)
        playout.refuses("run throws.lua --agent bad.policy", "bad.policy", cause)


def test_saving_costs_no_other_file(playout):
    playout("solve throws.lua --save a.policy")
    before = pathlib.Path("a.policy").read_bytes()
    playout.refuses("solve throws.lua --save a.policy", "a.policy", "--force")
    playout.refuses("solve throws.lua --against a.policy --save a.policy --force", "a.policy")
    playout.refuses("solve throws.lua --save b.policy --out b.policy", "same file")
    playout.refuses("solve throws.lua --save throws.lua --force", "ends in .policy")
    playout.refuses("solve trust.lua --save c.policy", "hides nothing")
    assert pathlib.Path("a.policy").read_bytes() == before


@pytest.mark.parametrize("game", [f"{GAMES}/auction.lua", f"{GAMES}/ipd.lua", "robots",
                                  f"{TESTS.parent}/examples/culprit.lua"])
def test_a_large_game_is_refused_with_what_to_use(playout, game):
    playout.refuses(f"solve {game}", "too large to solve", "by a sample", "learn", "mcts")


@pytest.mark.parametrize("table, effort", [
    (f"{KUHN} maniac",
     "--games 2000 --budget 100 --reply mixed:open=0/0/6,recall=0/6/6,call=0/6/6"),
    (f"{FIGHT} ascending", "--games 4000 --budget 20k"),
    # Draws count half in both ways of measuring.
    ("throws.lua rock.lua --payoff win", "--games 100 --reply paper.lua"),
])
def test_a_lower_bound_is_one_and_says_so(playout, tmp_path, table, effort):
    for throw in "rock", "paper":
        (tmp_path / f"{throw}.lua").write_text(f'function decide() return "{throw}" end')
    truth = exploitability(playout, table)
    answer = playout.json(f"exploit {table} --max-positions 1 {effort} --seed 1 --out b.h5")
    assert not answer["exact"] and answer["exploitability"]["high"] is None
    assert truth / 2 < answer["exploitability"]["low"] <= truth
    assert "exploited by at least" in playout("show b.h5").stdout


def test_an_agent_with_notes_gets_a_bound(playout):
    line = f"exploit {GAMES}/ipd.lua grudger --set turns=2 --payoff score --games 50 --budget 100"
    assert "keeps notes" in playout(line).stdout


def test_exploit_resumes(playout):
    assert resumes_to_the_same_digest(
        playout, f"exploit {FIGHT} ascending --max-positions 1 --games 400 --budget 3k --seed 1")


def test_self_play_reports_what_exploit_does(playout):
    """No value of the parameter exploits the result, but a best reply does."""
    answer = playout.json(f"optimize {FIGHT} cover:factor=0..4:1 --self-play --rounds 2 --seed 1 "
                          "--games 1000 --budget 10000")
    ranked = playout.json(f"tournament {FIGHT} {answer['agent']} random --games 100")["agents"][0]
    assert answer["exploitability"]["mean"] == pytest.approx(ranked["distance"]) == 303 / 8192
    assert answer["exploiter_gain"]["mean"] == 0


@pytest.mark.plain_build
def test_a_policy_plays_alike_compiled_and_on_any_threads(playout):
    line = f"run {LEDUC} --agent {POLICIES}/leduc.policy --games 1000 --seed 1"
    compiled = playout.json(f"{line} --compile always --threads 2")
    assert compiled["compiled"] > 0.99
    assert compiled["digest"] == playout.json(f"{line} --compile never --threads 1")["digest"]


@pytest.mark.plain_build
def test_liars_dice_has_its_known_value(playout):
    """Its views give only the last bid, so the earlier ones come from recall."""
    answer = playout.json(f"solve {TESTS}/solvers/games/liar.lua --precision 0.0005")
    assert answer["value"] == pytest.approx(-7 / 258, abs=0.001)
    assert any(row["after"] for row in answer["policy"])
