"""The agent mcts, and scripts that deal anew what a seat cannot see."""
import pathlib
import shutil

import pytest

REDRAW = "on_redraw(function() secret = roll(4) end)"
GUESS = """game { seats = 1 } decision("guess")
function play()
  local secret = roll(4)
  %s
  return ask(1, "guess", %s, range(1, 4)) == secret
end"""
# Seat 2 wins by matching what seat 1 has just chosen in secret.
PENNIES = """decision("side", { moves = { "heads", "tails" } })
function play()
  on_redraw(function() end)
  local sides = ask_all("side", function() return {} end)
  return sides[1] == sides[2] and 2 or 1
end"""
SEARCHES = ["mcts:effort=20", "rollout:effort=20,caution=0"]


@pytest.fixture(autouse=True)
def scripts(playout):
    for name in ("blotto", "connect4", "culprit", "kuhn", "pig", "realm", "skirmish"):
        shutil.copy(playout.root / f"examples/{name}.lua", ".")
    shutil.copy(playout.root / "tests/games/lua/tictactoe.lua", ".")
    shutil.copy(playout.root / "tests/solvers/games/muster.lua", ".")


def write(text, name="game.lua"):
    pathlib.Path(name).write_text(text)


def mean(playout, line, quantity):
    return playout.json(f"run {line} --seed 1")["values"][quantity]["mean"]


@pytest.mark.parametrize("agent", SEARCHES)
@pytest.mark.parametrize("game, quantity, chance", [
    (GUESS % (REDRAW, "{}"), "win", 1 / 4), (PENNIES, "win.2", 1 / 2),
    ("game { seats = 1, hidden = false } decision('guess')\n"
     "function play() return ask(1, 'guess', {}, range(1, 4)) == roll(4) end", "win", 1 / 4),
], ids=["card", "sealed move", "die to come"])
def test_a_search_guesses_no_better_than_chance(playout, agent, game, quantity, chance):
    write(game)
    seat = 2 if game == PENNIES else 1
    found = mean(playout, f"game.lua --agent {seat}={agent} --games 400", quantity)
    assert found == pytest.approx(chance, abs=0.1)


@pytest.mark.parametrize("agent", SEARCHES)
def test_without_a_true_redraw_it_would_always_guess_right(playout, agent):
    write(GUESS % ("on_redraw(function() end)", "{}"))
    assert mean(playout, f"game.lua --agent {agent} --games 40", "win") == 1


@pytest.mark.parametrize("agent", SEARCHES)
def test_its_moves_are_the_same_whatever_is_hidden(playout, agent):
    write("""local dealt = parameter("dealt", 1)
        game { seats = 2 } decision("guess") counter("trace", { high = 1000 })
        function play()
          local secret = dealt
          on_redraw(function() secret = roll(4) end)
          local guesses = ask_all("guess", function(seat)
            return { secret = seat == 1 and secret }, range(1, 4)
          end)
          add("trace", guesses[2] * guesses[2])
          return (guesses[2] == secret or guesses[2] == guesses[1]) and 2 or 1
        end
        agent("honest", "", function() return function(_, see) return see.secret or 1 end end)""")
    line = f"run game.lua --agent 2={agent} --games 30 --seed 1 --set dealt="
    traces = [playout.json(line + dealt)["values"]["trace"] for dealt in "13"]
    assert traces[0] == traces[1]
    assert traces[0]["low"] < traces[0]["high"]


@pytest.mark.parametrize("line", [
    "skirmish.lua --agent 2=mcts:effort=40 --agent 3=rollout:effort=8 --games 6",
    "culprit.lua --agent 1=mcts:effort=40 --agent 2=rollout:effort=8 --games 6",
    "pig.lua --set goal=20 --agent mcts:effort=40,base=random --games 4",
    "muster.lua --agent mcts:effort=60,base=mixed,maximize=power --games 4",
])
def test_the_games_are_the_same_compiled_and_on_any_threads(playout, line):
    slow = playout.json(f"run {line} --seed 1 --threads 1")
    quick = playout.json(f"run {line} --seed 1 --threads 2 --compile always")
    assert quick["compiled"] == 1
    assert slow["digest"] == quick["digest"]


def test_imagined_games_that_are_handed_back_change_nothing(playout):
    write("""game { seats = 2, hidden = false } decision("take")
        function play()
          local sum = 0
          for turn = 1, 6 do
            sum = sum + ask(2 - turn % 2, "take", { sum = sum }, range(1, 4)) * roll(2)
          end
          if sum % 3 == 0 then sum = sum + #{ 1, nil, 3 } end
          return sum % 2 + 1
        end""")
    line = "run game.lua --agent mcts:effort=60 --games 40 --seed 1"
    quick = playout.json(line + " --compile always")
    assert 0 < quick["compiled"] < 1
    assert playout.json(line)["digest"] == quick["digest"]


@pytest.mark.plain_build
@pytest.mark.parametrize("seat", [1, 2])
@pytest.mark.parametrize("rival", ["random", "optimal"])
def test_it_does_not_lose_tic_tac_toe(playout, seat, rival):
    line = f"tictactoe.lua --agent {rival} --agent {seat}=mcts --games 20 --compile always"
    assert mean(playout, line, f"win.{3 - seat}") == 0


def test_it_finds_a_plan_that_no_single_move_shows(playout):
    """The safe gives 100 for one code of 81, against a sure 10 for leaving it."""
    write("""game { seats = 1, hidden = false, payoff = "loot" }
        decision("digit") metric("loot", { per_seat = true })
        function play()
          record("loot", 1, 10)
          if ask(1, "digit", {}, { 0, 1 }) == 0 then return end
          local code = 0
          for _ = 1, 4 do code = code * 10 + ask(1, "digit", {}, range(1, 3)) end
          record("loot", 1, code == 2313 and 100 or 0)
        end""")
    assert mean(playout, "game.lua --agent mcts --games 10", "loot.1") == 100
    assert mean(playout, "game.lua --agent rollout:effort=200 --games 10", "loot.1") == 10


def test_each_of_three_seats_plays_for_its_own_payoff(playout):
    """Backward induction: the last seat takes 2, so the second does, and the first takes 1."""
    write("""game { seats = 3, hidden = false, contest = "none", payoff = "gain" }
        decision("take") metric("gain", { per_seat = true })
        function play()
          local a, b, c = ask(1, "take", {}, { 1, 2 }), ask(2, "take", {}, { 1, 2 }), 0
          c = ask(3, "take", {}, { 1, 2 })
          record("gain", 1, a == 1 and 4 or b == 1 and 20 or 3)
          record("gain", 2, b == c and 5 + b or b == 1 and 4 or 0)
          record("gain", 3, c)
        end""")
    values = playout.json("run game.lua --agent mcts:effort=200 --games 10 --seed 1")["values"]
    assert [values[f"gain.{seat}"]["mean"] for seat in (1, 2, 3)] == [4, 7, 2]


def test_it_climbs_among_too_many_moves(playout):
    write("""game { seats = 1, hidden = false, payoff = "miss" } metric("miss", { per_seat = true })
        decision("aim", { fields = { { name = "at", count = 4, high = 9 } } })
        function play()
          local miss = 0
          for i, at in ipairs(ask(1, "aim", {}).at) do miss = miss + math.abs(at - 2 * i) end
          record("miss", 1, -miss)
        end""")
    assert mean(playout, "game.lua --agent mcts:effort=2000 --games 20", "miss.1") > -1


@pytest.mark.parametrize("game", ["dragonslayer", "fantos", "robots", "dragoneering",
                                  "power-auction --set players=3", "realm.lua"])
def test_it_plays_every_kind_of_game(playout, game):
    effort = 2 if game == "realm.lua" else 12
    assert playout.json(f"run {game} --agent 2=mcts:effort={effort} --games 2")["games"] == 2


@pytest.mark.parametrize("agent", ["mcts", "rollout"])
def test_a_refusal_names_the_redraw_and_learn(playout, agent):
    write(GUESS % ("", "{}"))
    done = playout(f"run game.lua --agent {agent}", status=2)
    assert "on_redraw(function(seat)" in done.stderr and "playout learn" in done.stderr
    assert "hidden = false" not in done.stderr


@pytest.mark.parametrize("compile", ["never", "always"])
@pytest.mark.parametrize("redraw, cause", [
    ("if secret > 4 then on_redraw(print) end", "game.lua:5: a search needs to redraw here"),
    ("on_redraw(function() ask(1, 'guess', {}, { 1 }) end)", "game.lua:4: the function of on_"),
    ("on_redraw(4)", "game.lua:4: write on_redraw(function(seat)"),
])
def test_a_faulty_redraw_is_named(playout, compile, redraw, cause):
    write(GUESS % (redraw, "{}"))
    playout.refuses(f"run game.lua --agent mcts --games 2 --compile {compile}", cause, status=1)


@pytest.mark.parametrize("line", ["run game.lua --agent mcts:effort=2 --games 2", "solve game.lua",
                                  "run game.lua --agent rollout:effort=4 --games 2"])
@pytest.mark.parametrize("game, secret", [("guess", "seat 1 decides 'guess'"),
                                          ("kuhn", "decides 'act'")])
def test_a_secret_behind_hidden_false_is_found(playout, line, game, secret):
    text = GUESS % ("", "{}") if game == "guess" else pathlib.Path("kuhn.lua").read_text()
    write(text.replace("game {", "game { hidden = false,"))
    warnings = playout.json(line)["warnings"]
    assert len(warnings) == 1 and secret in warnings[0] and "on_redraw" in warnings[0]


@pytest.mark.parametrize("game", ["pig", "flood", "climb", "connect4"])
def test_an_open_game_gets_no_warning(playout, game):
    path = playout.root / f"examples/{game}.lua"
    assert not playout.json(f"run {path} --agent mcts:effort=1 --games 1").get("warnings")


@pytest.mark.parametrize("agent", SEARCHES)
@pytest.mark.parametrize("compile", ["never", "always"])
@pytest.mark.parametrize("question", [
    "ask(1, 'guess', { hand = hand }, { 1, 2 })",
    "ask_all('guess', function() return { card = hand[1].rank }, { 1, 2 } end)"])
def test_a_redraw_must_leave_the_view_alone(playout, agent, compile, question):
    write("""game { seats = 1 } decision("guess")
        function play()
          local hand = { { rank = roll(9) } }
          on_redraw(function() hand[1].rank = roll(9) end)
          %s
        end""" % question)
    playout.refuses(f"run game.lua --agent {agent} --games 2 --compile {compile}",
                    "changed the view or the legal moves of seat 1 at 'guess'", status=1)


@pytest.mark.parametrize("hidden", ["true", "false"])
def test_it_pays_to_see_what_it_will_use(playout, hidden):
    """A look costs 1 and wins 10 for sure. A blind guess wins 10 half of the time."""
    write("""game { seats = 1, hidden = %s, payoff = "gain" }
        decision("act") metric("gain", { per_seat = true })
        function play()
          on_redraw(function() end)
          local looks = ask(1, "act", {}, { true, false })
          local coin = looks and roll(2)
          local guess = ask(1, "act", { coin = coin }, { 1, 2 })
          record("gain", 1, (guess == (coin or roll(2)) and 10 or 0) - (looks and 1 or 0))
        end""" % hidden)
    assert mean(playout, "game.lua --agent mcts:effort=500 --games 20", "gain.1") == 9
