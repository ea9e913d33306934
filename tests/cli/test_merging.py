"""Exact answers of scripts: the live state, dice, cards, endless tails, and the check."""
import random
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

HEAD = 'game { seats = 1, contest = "none", hidden = false }\nmetric("x")\n'
# A script that names position() and never calls it is enumerated history by history.
UNMERGED = "\nfunction never_called() position() end\n"
GAMES = Path(__file__).parents[1] / "games" / "lua"


def write(text, name="game.lua"):
    Path(name).write_text(text)
    return name


def mean(answer, name):
    return answer["values"][name]["mean"]


def alike(playout, line):
    """The interpreter's answer, once compiled code has given the same."""
    interpreted, compiled = (playout.json(f"{line} --compile {how}") for how in ("never", "always"))
    assert compiled["values"] == interpreted["values"]
    assert compiled["positions"] == interpreted["positions"]
    return interpreted


def test_a_sum_of_dice_is_one_draw(playout):
    write(HEAD + 'function play() record("x", roll("36d6+1")) end')
    answer = alike(playout, "run game.lua --exact --of 'P(x=38)'")
    assert mean(answer, "x") == pytest.approx(127, abs=1e-10)
    assert mean(answer, "P(x=38)") == pytest.approx(36 / 6**36, rel=1e-10, abs=0)
    assert answer["positions"] == 1


def test_single_dice_merge_and_keep_their_rarest_sum(playout):
    write(HEAD + 'function play() local sum = 0 for _ = 1, 30 do sum = sum + roll(6) end\n'
                 'record("x", sum) end')
    answer = alike(playout, "run game.lua --exact --of 'P(x=180)'")
    assert mean(answer, "x") == pytest.approx(105, abs=1e-10)
    assert mean(answer, "P(x=180)") == pytest.approx(6.0**-30, rel=1e-10, abs=0)
    assert answer["positions"] == 1 + sum(5 * dice + 1 for dice in range(1, 30))
    assert "cut_chance" not in answer


def test_an_opening_hand(playout):
    write("""game { seats = 1, hidden = false }
      function play()
        local deck, seen = {}, false
        for i = 1, 60 do deck[i] = i <= 4 end
        for i = 1, 7 do seen = draw(deck) or seen end
        return seen
      end""")
    answer = alike(playout, "run game.lua --exact")
    assert mean(answer, "win.1") == pytest.approx(1 - comb(56, 7) / comb(60, 7), abs=1e-12)


def test_ties_that_are_rolled_again(playout):
    write("""game { seats = 2, hidden = false }
      function play()
        local a, b
        repeat a, b = roll(20), roll(20) + 2 until a ~= b
        return a > b and 1 or 2
      end""")
    answer = alike(playout, "run game.lua --exact")
    assert mean(answer, "win.1") == pytest.approx(153 / 382, abs=1e-12)


@pytest.mark.parametrize("body, expected", [
    ('local _, place = pick({7, 7, 7}) record("x", place)', 2),
    ('record("x", select(2, pick({7, 1, 7}, {1, 0, 3})))', Fraction(10, 4)),
    ('record("x", (pick({7, 1, 7}, {1, 4, 3})))', 4),
    ('local pile = {1, 2, 1} draw(pile) record("x", pile[1])', Fraction(4, 3)),
    ('record("x", math.type(draw({1, 1.0, 1.0})) == "float" and 3 or 0)', 2),
])
def test_equal_cards_keep_their_places_and_the_order(playout, body, expected):
    write(f"{HEAD}function play() {body} end")
    assert mean(alike(playout, "run game.lua --exact"), "x") == pytest.approx(expected, abs=1e-12)


# In each, games differ only in something that a careless key would leave out.
TRAPS = {
    "shared table": "local a = {0} local b = roll(2) == 1 and a or {0} roll(2) a[1] = 1 x = b[1]",
    "cycle": "local a, b = {}, {} a[1], b[1] = a, b if roll(2) == 1 then a[1], b[1] = b, a end "
             "roll(2) x = a[1] == a and 1 or 0",
    "shared variable": "local function new() local n = 0 return function() n = n + 1 return n end, "
                       "function() return n end end local bump, get = new() "
                       "if roll(2) == 1 then get = select(2, new()) end roll(2) bump() x = get()",
    "open variable": "local n, get = 0 do local m = 0 local function set() m = 0 end "
                     "local own = roll(2) == 1 local function peek() return n end "
                     "local function other() return m end "
                     "get = own and peek or other end roll(2) n = 5 x = get()",
    "global": "g = roll(3) roll(2) x = g",
    "variable of the top level": "top = roll(3) roll(2) x = top",
    "calls on one line": "if roll(2) == 1 then x = roll(2) else x = roll(2) + 5 end",
    "half an expression": "x = roll(3) * 10 + roll(2) + roll(2)",
    "argument": "x = roll(roll(4))",
    "which function": "local f = roll(2) == 1 and math.min or math.max x = f(roll(3), 2)",
    "which draw": "x = (roll(2) == 1 and pick or draw)(pile) + #pile",
    "limit": "for _ = 1, roll(3) do x = x + roll(2) end",
    "step": "for i = 6, 1, -roll(3) do x = x + i * roll(2) end",
    "reals": "for i = 0.5, roll(3) do x = x + roll(2) end",
    "no limit": "for i = roll(2), math.huge do x = x + roll(2) if i == 3 then break end end",
    "integer or real": "local n = roll(2) == 1 and 1 or 1.0 roll(2) x = #tostring(n)",
    "items": "for _ in ipairs(roll(2) == 1 and {1, 1} or {1, 1, 1}) do x = x + roll(2) end",
    "keys to come": "local t = {a = 1} if roll(2) == 1 then t.b = 1 end "
                    "for _ in pairs(t) do t.b = 1 x = x + roll(2) end",
    "constant table": "local old for _ = 1, 3 do local new = {1, 2} "
                      "x = x + roll(2) + (old and old[2] or 0) + new[1] old = new end",
    "varargs": "local function f(...) roll(2) return ... end x = f(roll(3))",
    "matches": "for _ in (roll(2) == 1 and 'a' or 'aaa'):gmatch('a') do x = x + roll(2) end",
    "comparison": "local t = {roll(2), 2} table.sort(t, function() return roll(2) == 1 end) "
                  "x = t[1]",
    "table as a key": "local k = {} local t = {[k] = roll(3)} roll(2) x = t[k]",
    "tail call": "local function f(n) if n == 0 then return roll(2) end "
                 "roll(2) return f(n - 1) end x = roll(2) + f(roll(2))",
    "listed moves": "local a, b = {0}, {0} local moves = roll(2) == 1 and {a} or {b} "
                    "ask(1, 'move', {}, moves)[1] = 1 x = a[1]",
    "metatable": "local t = setmetatable({}, {__index = {n = roll(3)}}) roll(2) x = t.n",
    "metamethod": "local t = setmetatable({}, {__index = function() return roll(2) + roll(2) end}) "
                  "x = roll(3) * t.a + t.b",
    "next": "local t = {a = 1, b = 2, c = 3} for k, n in next, t, roll(2) == 1 and 'a' or 'b' do "
            "x = x + n * roll(2) end",
    "goto": "local n = roll(3) ::again:: x = x + roll(2) n = n - 1 if n > 0 then goto again end",
    "dice as text": "x = roll(roll(2) == 1 and '2d2' or '3') + roll_pool(roll(2) .. 'd2')[1]",
    "no draw at all": "local n = roll(2) x = roll('1') + roll('1') + n + roll('0d6') + roll(1)",
    "weights": "x = pick(pile, {roll(3), 1})",
    "row": "local row = pick(cards) roll(2) x = row.cost",
}

STATEMENTS = [
    "{v} = ({v} + roll(2)) % 3", "{v} = roll(2) + {w} * roll(2)", "{t}[roll(2)] = {v}",
    "{t} = chance(0.25) and {u} or copy({t})", "{v} = pick({t}) + bump()", "{v}, {w} = {w}, 0",
    "if roll(2) == 1 then {s} else {z} end", "for _ = 1, roll(2) do {s} end",
    "for _, n in ipairs({t}) do {v} = ({v} + n + roll(2)) % 2 end",
    "for k in pairs({{p = 1, q = 2}}) do {v} = ({v} + k:byte()) % roll(2) end",
    "local old = bump bump = function() {v} = {v} + 1 return old() end",
    "{v} = (function(n) {s} return n end)({w})", "table.insert({t}, {v}) {w} = draw({t})",
    "{v} = ask(1, 'move', {{}}, {{{w}, 1}})",
]


def random_statement(rng, depth):
    inner = [random_statement(rng, depth - 1) if depth else "a = roll(2)" for _ in "sz"]
    v, w = rng.sample(["a", "b", "top", "g"], 2)
    t, u = rng.sample(["left", "right"], 2)
    return rng.choice(STATEMENTS).format(v=v, w=w, t=t, u=u, s=inner[0], z=inner[1])


def random_body(seed):
    rng = random.Random(seed)
    return ("local a, b, left, right, calls = 0, 1, {0, 1}, {0, 1}, 0\n"
            "local function bump() calls = calls + 1 return calls % 2 end\n"
            + "\n".join(random_statement(rng, 1) for _ in range(4))
            + "\nleft[1] = left[1] + 1 x = a + 2 * b + 3 * top + 5 * g + 7 * right[1] + bump()")


def script_of(bodies):
    """One script for all, so that it is compiled once."""
    plays = ",\n".join(f"function() local x, pile = 0, {{1, 2}}\n{body}\nreturn x end"
                       for body in bodies)
    return (f'{HEAD}decision("move")\n'
            f'local which = parameter("which", 1, {{ low = 1, high = {len(bodies)} }})\n'
            'local cards = rows("cards", "name,cost\\na,1\\nb,4")\n'
            f'local top = 0\ng = 0\nlocal body = ({{\n{plays} }})[which]\n'
            'function play() record("x", body()) end')


@pytest.mark.parametrize("bodies", [
    pytest.param(TRAPS, id="traps"),
    pytest.param({seed: random_body(seed) for seed in range(6)}, id="random",
                 marks=pytest.mark.plain_build)])
def test_merging_changes_no_answer(playout, bodies):
    write(script_of(bodies.values()))
    write(script_of(bodies.values()) + UNMERGED, "whole.lua")
    for which, name in enumerate(bodies, 1):
        options = f"--exact --set which={which} --of 'P(x>=2)' --of 'P(x>=12)'"
        merged = alike(playout, f"run game.lua {options}")
        whole = playout.json(f"run whole.lua {options} --compile never")
        assert "sample_disagrees" not in whole, name
        for quantity in ("x", "P(x>=2)", "P(x>=12)"):
            assert mean(merged, quantity) == pytest.approx(mean(whole, quantity), abs=1e-11), name


@pytest.mark.parametrize("how", ["never", "always"])
def test_optimal_finds_its_positions_in_sampled_games(playout, how):
    """The second question is asked where the state cannot be written."""
    write("""game { seats = 1, hidden = false } decision("guess")
      local function guess(...) return ask(1, "guess", {}, range(1, 3)) end
      function play()
        local pile = {0, 0, 1, 1}
        local sum = roll("2d2") + draw(pile) + pick({0, 1, 0})
        repeat local die = roll(2) sum = sum + die until die == 1
        local first = ask(1, "guess", {}, range(1, 3)) == sum % 3 + 1
        return guess(roll("2d3")) == (sum + draw(pile)) % 3 + 1 and first
      end""")
    value = playout.json(f"solve game.lua --compile {how}")["value"]
    assert value == pytest.approx(2 / 3, abs=1e-12)
    sampled = playout.json(f"run game.lua --agent optimal --games 3000 --seed 1 --compile {how}")
    assert mean(sampled, "win.1") == pytest.approx(value, abs=0.04)


@pytest.mark.parametrize("call", ["position()", ""])
def test_an_endless_tail_ends_at_a_stated_chance(playout, call):
    write(f"""game {{ seats = 1, contest = "none" }} counter("total")
      function play() repeat {call} local die = roll(6) add("total", die) until die < 6 end""")
    line = "run game.lua --exact --of 'P(total>=8)'"
    answer = alike(playout, line)
    assert mean(answer, "P(total>=8)") == pytest.approx(5 / 36, abs=1e-12)
    assert mean(answer, "total") == pytest.approx(4.2, abs=1e-12)
    assert 0 < answer["cut_chance"] <= 1e-15
    assert f"below {answer['cut_chance']:.0e}" in " ".join(playout(line).stdout.split())


def test_a_tail_may_leave_a_metric_s_range_where_it_is_negligible(playout):
    write("""game { seats = 1, contest = "none" } metric("x", { low = 1, high = 40 })
      function play() local n = 1 while roll(6) == 6 do n = n + 1 end record("x", n) end""")
    assert mean(alike(playout, "run game.lua --exact"), "x") == pytest.approx(1.2, abs=1e-12)


@pytest.mark.parametrize("named, is_doubted", [("sum, left", False), ("left", True)])
def test_a_value_that_position_leaves_out_is_found(playout, named, is_doubted):
    write(f"""{HEAD}function play()
        local sum = 0
        for left = 4, 1, -1 do position({named}) sum = sum + roll(6) end
        record("x", sum)
      end""")
    assert playout.json("run game.lua --exact").get("sample_disagrees", False) == is_doubted
    assert ("leaves out" in " ".join(playout("run game.lua --exact").stdout.split())) == is_doubted


@pytest.mark.parametrize("named, jackpot, is_doubted", [
    ("streak", 0, False), ("", 0, True), ("streak", 10**7, False)])
def test_a_counter_that_has_only_a_mean_is_checked_too(playout, named, jackpot, is_doubted):
    """The jackpot is too rare to be in the sample, which is no disagreement."""
    write(f"""game {{ seats = 1, contest = "none" }} counter("gold")
      function play()
        local streak = 0
        repeat
          position({named})
          add("gold", streak * 4 + (chance(1e-7) and {jackpot} or 0))
          streak = math.min(streak + 1, 2)
        until roll(2) == 1
      end""")
    answer = playout.json("run game.lua --exact")
    assert answer.get("sample_disagrees", False) == is_doubted
    assert is_doubted or mean(answer, "gold") == pytest.approx(6 + 2e-7 * jackpot, abs=1e-9)


@pytest.mark.plain_build
def test_a_volley_agrees_with_sampling(playout):
    line = f"run {GAMES}/volley.lua --set attacks=3 --set models=2 --compile always"
    exact, sampled = playout.json(f"{line} --exact"), playout.json(f"{line} --games 50k --seed 1")
    assert mean(exact, "hits") == pytest.approx(3 * (7 / 9) / (1 - 7 / 36), abs=1e-10)
    for name in ("dealt", "wasted", "slain"):
        assert mean(exact, name) == pytest.approx(mean(sampled, name), abs=0.025)


@pytest.mark.plain_build
def test_shut_the_box_is_solved(playout):
    answer = playout.json(f"solve {GAMES}/shut_the_box.lua --compile always")
    assert answer["value"] == pytest.approx(0.0714316, abs=5e-8)
    assert "sample_disagrees" not in answer
