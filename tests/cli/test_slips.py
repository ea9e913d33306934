"""A script's likely slip is named with its line, and sums do not drift."""
import json
import pathlib
import shlex

import pytest

EITHER_WAY = pytest.mark.parametrize("how", ["--compile never", "--compile always"])


def script(text):
    pathlib.Path("game.lua").write_text(text)
    return "game.lua"


def means(answer):
    return {name: value["mean"] for name, value in answer["values"].items() if value}


@EITHER_WAY
@pytest.mark.parametrize("games", ["--games 20", "--exact"])
def test_a_counter_rounds_its_sum(playout, how, games):
    game = script("""counter("gold", { step = 0.1 }) counter("time", { step = 0.01 })
        counter("debt", { step = 5, per_seat = true })
        function play()
          for i = 1, 20 do add("gold", 0.25) add("debt", 1, -1) add("debt", 2, 2) end
          for i = 1, 300 do add("time", 1 / 300) end
          add("debt", 2, 2)
          return roll(2)
        end""")
    found = means(playout.json(f"run {game} {games} {how}"))
    assert [found[name] for name in ("gold", "time", "debt.1", "debt.2")] == pytest.approx(
        [5, 1, -20, 40])


@EITHER_WAY
@pytest.mark.parametrize("position", ["", "position(i)"])
def test_games_that_differ_only_in_a_remainder_stay_apart(playout, how, position):
    game = script(f"""counter("gold", {{ step = 0.1 }})
        function play()
          for i = 1, 4 do {position} if chance(0.5) then add("gold", 0.04) end end
        end""")
    rounded = (4 * 0 + 6 * 0.1 + 4 * 0.1 + 1 * 0.2) / 16  # of 0.04, 0.08, 0.12 and 0.16
    assert means(playout.json(f"run {game} --exact {how}"))["gold"] == pytest.approx(rounded)


@pytest.mark.parametrize("call", [
    "return best{ 1, nan }", "chance(nan)", "roll(nan)", "pick({ 1, 2 }, { 1, nan })",
    "add('n', nan)", "record('m', nan)", "end_round{ 1, nan }", "finish(nan)", "finish{ nan }",
    "range(1, nan)", "math.random(nan)"])
def test_nan_is_an_error(playout, call):
    game = script("game{ round = 'turn' } counter('n', { step = 0.1 }) metric('m')\n"
                  f"function play() local nan = 0 / 0\n{call}\nend")
    playout.refuses(f"run {game} --games 1", "game.lua:3:", status=1)


def test_nan_is_an_error_in_compiled_code(playout):
    game = script("function play()\nreturn best{ 1, (roll(2) - 1) / (roll(1) - 1) }\nend")
    playout.refuses(f"run {game} --games 50 --compile always", "game.lua:2:", "NaN", status=1)


def warnings(playout, text):
    return playout.json(f"describe {script(text)}").get("warnings", [])


def with_line(line):
    return f"""decision("named", {{ moves = {{ "a", "b" }} }}) decision("listed") counter("n")
        local cards = {{ 7, 8 }}
        local function card() return pick(cards) end
        local function hit(n, bonus) return n + (bonus or 0) end
        local function double(n) return 2 * n end
        function play()
          {line}
        end"""


@pytest.mark.parametrize("line, verb", [
    ("add('n', #{ pick(cards), pick(cards) })", "pick"),
    ("add('n', math.max(0, pick(cards)))", "pick"),
    ("local hand = {} table.insert(hand, pick(cards))", "pick"),
    ("return best{ 7, card() }", "pick"),
    ("add('n', hit(pick(cards)))", "pick"),
    ("return best{ 7, ask(1, 'listed', {}, cards) }", "ask"),
    ("add('n', #{ {}, ask_all('named', function() return {} end) })", "ask_all"),
    ("add('n', #{ thing('bow'), thing('axe') })", "thing")])
def test_a_leaking_second_value_is_named(playout, line, verb):
    (warning,) = warnings(playout, with_line(line))
    assert warning.startswith(f"game.lua:7: {verb}() returns a second value")


@pytest.mark.parametrize("line", [
    "add('n', #{ pick(cards), (pick(cards)) })", "add('n', math.max(pick(cards), 0))",
    "local card, place = pick(cards)", "add('n', select(2, pick(cards)))",
    "local both = { pick(cards) } add('n', both[1] + both[2])", "add('n', double(pick(cards)))",
    "add('n', #{ ask(1, 'named', {}) })", "say('%d', pick(cards))", "add('n', #{ roll(6) })"])
def test_a_second_value_that_does_no_harm_is_not(playout, line):
    assert warnings(playout, with_line(line)) == []


def with_agent(top, change, read, setup=""):
    return f"""decision("go", {{ moves = {{ "a", "b" }} }}) {top}
        function play() {change} ask(1, "go", {{}}) end
        agent("own", "", function() {setup}
          return function(_, see) return {read} and "a" or "b" end
        end)"""


@pytest.mark.parametrize("top, change, read", [
    ("local x = 0", "x = x + 1", "x > 1"),
    ("x = false", "x = true", "x"),
    ("local x = { gold = 0 }", "x.gold = 1", "x.gold > 0"),
    ("local x = { { hp = 3 } }", "for _, p in ipairs(x) do p.hp = 0 end", "x[see.seat].hp > 0"),
    ("local x = {}", "table.insert(x, 1)", "#x > 0"),
    ("local x = {}", "x[#x + 1] = 1", "#x > 0"),
    ("local x = 0 local function gain() x = 1 end", "gain()", "x > 0")])
def test_a_variable_that_an_agent_cannot_see_change_is_named(playout, top, change, read):
    (warning,) = warnings(playout, with_agent(top, change, read))
    assert warning.startswith("game.lua:4: an agent reads 'x'")


@pytest.mark.parametrize("parts", [
    ("local x = 0", "x = x + 1", "see.seat > 1"),
    ("local x = { gold = 0, goal = 9 }", "x.gold = 1", "x.goal > 0"),
    ("local x = { 1, 2 }", "x[roll(2)] = 0 shuffle(x)", "#x > 0"),
    ("local x = { 1, 2 }", "local own = copy(x) own[1] = 0", "x[1] > 0"),
    ("local x local function fill() x = 1 end", "fill()", "x > 0", "fill()")])
def test_a_constant_that_an_agent_reads_is_not(playout, parts):
    assert warnings(playout, with_agent(*parts)) == []


def test_a_warning_is_said_once_and_kept(playout):
    game = script("parameter('k', 1, { low = 1, high = 9 }) "
                  + with_line("ask(1, 'named', {}) return best{ 7, card() }"))
    pathlib.Path("own.lua").write_text(
        "function decide(_, _, moves)\nreturn moves[math.min(1, pick{ 1 })]\nend")
    done = playout(f"sweep {game} --agent own.lua --vary k=1..9 --games 10 --threads 2 --json "
                   "--out w.h5")
    said = json.loads(done.stdout)["warnings"]
    assert [warning.split(": ")[0] for warning in said] == ["game.lua:7", "own.lua:2"]
    assert done.stderr.splitlines() == [f"playout: warning: {warning}" for warning in said]
    assert playout.json("show w.h5")["warnings"] == said
    assert "! own.lua:2: pick()" in playout("show w.h5").stdout


def test_the_projects_own_games_get_no_warning(playout):
    for folder in "examples", "tests/games/lua":
        for game in (playout.root / folder).glob("*.lua"):
            if "function play" in game.read_text():
                assert playout(f"describe {shlex.quote(str(game))}").stderr == ""
