"""Metatables, next, utf8 and require: as in Lua, behind the guards, and alike when compiled."""
import os
import pathlib
import shutil

import pytest


@pytest.fixture(autouse=True)
def unoptimized(monkeypatch):
    """Compiling is most of the cost here. The last -O counts."""
    monkeypatch.setenv("CC", f"""sh -c '"$@" -O0' sh {os.environ.get("CC", "cc")}""")


def write(**files):
    for name, text in files.items():
        path = pathlib.Path(name.replace("__", "/") + ".lua")
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)


def both_ways(playout, line):
    interpreted = playout.json(f"{line} --threads 1 --compile never")
    compiled = playout.json(f"{line} --threads 1 --compile always")
    assert compiled["digest"] == interpreted["digest"]
    assert compiled["values"] == interpreted["values"]
    return compiled


def wins(playout, line):
    answer = both_ways(playout, f"{line} --games 20 --seed 1")
    assert answer["compiled"] == 1
    assert answer["values"]["win.1"]["mean"] == 1


def failure(playout, line, status=1):
    return playout(f"{line} --games 20 --seed 1 --threads 1 --compile never", status).stderr


def copy_duel(playout):
    shutil.copy(playout.root / "examples" / "duel.lua", ".")
    shutil.copytree(playout.root / "examples" / "duel", "duel")


def test_metamethods_next_and_utf8_are_as_in_lua(playout):
    wins(playout, f"run {playout.root}/tests/cli/games/objects/metamethods.lua")


def test_a_result_holds_the_required_files(playout):
    copy_duel(playout)
    write(bot__first="return function(moves) return moves[2] end",
          bot__main="local f = require 'first' function decide(_, _, moves) return f(moves) end")
    run = "run duel.lua --agent 2=bot/main.lua --seed 3"
    whole = both_ways(playout, f"{run} --games 100")
    assert whole["compiled"] == 1
    playout(f"{run} --games 50 --out half.h5")
    pathlib.Path("duel.lua").unlink()
    shutil.rmtree("duel")
    shutil.rmtree("bot")
    assert "Seat 2, cast: Spark (1)" in playout("replay half.h5 --game 7").stdout
    assert playout.json("resume half.h5 --games 100")["digest"] == whole["digest"]


def test_modules_load_once_a_game_and_may_need_each_other(playout):
    write(game="""
        local hidden = 1
        local a, b = require("a"), require 'lib.b' -- require "absent"
        function play()
          a.count = a.count + 1
          return a.count == 1 and b.a() == a and loads == 1 and require("lib") == true
            and a.name == "a" and require("utf8") == utf8 and 1 or 2
        end
        require "lib" require "utf8"
        """,
          a="loads = 1 require 'lib.b' return { count = 0, name = ... } -- the end",
          lib__b="return { a = function() return require('a') end }\r\n", lib__init="")
    wins(playout, "run game.lua")


@pytest.mark.parametrize("module, status, message", [
    ("\n\nreturn function() return nothing end", 1,
     "lib/m.lua:3: unknown name 'nothing'"),
    ("\r\nreturn function()\r\nreturn {} + 1 end", 1,
     "lib/m.lua:3: attempt to perform arithmetic on a table value (called from game.lua:4)"),
    ("return function()\nreturn secret end", 1, "lib/m.lua:2: unknown name 'secret'"),
    ("\nend", 2, "game.lua:3: cannot require 'lib.m': lib/m.lua:2: <eof> expected near 'end'"),
    ("\nrequire 'lost'", 2, "lib/m.lua:2: cannot require 'lost': cannot read lost.lua"),
    ("\nrows('c', [[\nname,x\nA,1\nB,z]], { columns = { x = 'whole' } })", 2, "lib/m.lua, line 5"),
    ("require 'other.lua'", 2, "leave out the .lua"),
    ("require 'lib.m'", 2, "lib/m.lua:1: 'lib.m' is required while it is still loading"),
    ("require('lib' .. '.x')", 2, 'write the name out, as in require("lib.x")'),
    ("return function() require 'late' end", 1, "require 'late' at the top level too"),
    ("local t = setmetatable({}, {})\ngetmetatable(t).__mode = 'k'", 2,
     "lib/m.lua:2: __mode is not available"),
    ("setmetatable({}, { ['__gc'] = print })", 2, "lib/m.lua:1: __gc is not available"),
    ("setmetatable(rows('c', 'name\\nA')[1], {})", 2, "give the metatable to a copy(...)"),
    ("rawset(math, 'pi', 3)", 2, "lib/m.lua:1: the library's 'math' is read-only"),
    ("setmetatable(_ENV, nil)", 2, "the globals cannot have a metatable"),
    ("next{ [{}] = 1 }", 2, "a table or a function as a key has no fixed order"),
    ("local t = {} setmetatable(t, { __index = t }) return t.x", 2, "chain too long"),
])
def test_errors_name_their_file_and_line(playout, module, status, message):
    write(game="local secret = 1\nrequire 'other'\nlocal m = require 'lib.m'\n"
               "function play() m() end", other="\n\n\n", lib__m=module, late="")
    assert message in failure(playout, "run game.lua", status)


def test_warnings_name_their_file_and_line(playout):
    write(game="""require "lib"
        decision("d") agent("a", "", function() return function() return gold end end)
        function play() gold = 2 ask(1, "d", {}, { pick{ 1 } }) end""",
          lib="\n\ngold = 1\n")
    warnings = playout("run game.lua --games 2 --compile never").stderr
    assert "game.lua:3: pick() returns a second value" in warnings
    assert "game.lua:2: an agent reads 'gold'" in warnings and "sees line 3" in warnings


def test_a_script_keeps_its_own_meaning_of_the_new_names(playout):
    write(game="""
        function require(text) return #text end
        function play()
          next, utf8 = require "absent", 1
          return next - 5 * utf8
        end""")
    wins(playout, "run game.lua")


def test_only_a_replay_shows_objects_so_showing_may_not_draw(playout):
    write(game="function play() print(setmetatable({}, { __tostring = function()\n"
               "return roll(6) end })) end")
    assert "game.lua:2: __tostring cannot draw" in playout("replay game.lua", 1).stderr


SHOWS_OBJECTS = """
decision("card")
local Card = { secret = 7 }
Card.__index = Card
function Card.__eq() return true end
function Card.__len() return 99 end
function play()
  local card = setmetatable({ power = 3, peek = function() return Card.secret end }, Card)
  local hand = setmetatable({ setmetatable({ power = 1 }, Card), card }, { __index = Card })
  for _ = 1, 2 do
    local view = setmetatable({ card = card, hand = hand, peek = card.peek }, Card)
    local move = ask(1, "card", view, hand)
    assert(rawequal(move, card) and card.power == 3 and getmetatable(card) == Card)
  end
  return 1
end
"""

LOOKS = """
  local card = see.card
  assert(card.secret == nil and card.peek == nil and rawget(card, "peek") == nil)
  assert(see.peek == nil and rawget(see, "secret") == nil and getmetatable(see) == nil)
  assert(getmetatable(card) == nil and getmetatable(copy(see.hand)) == nil)
  assert(#card == 0 and #see.hand == 2 and card ~= moves[1] and next(card) == "power")
  for _, through in ipairs{ card, see } do
    assert(setmetatable({}, { __index = through }).peek == nil)
  end
"""


@pytest.mark.parametrize("body", [
    "", "rawset(card, 'power', 9)", "assert(getmetatable(setmetatable({}, card)).peek == nil)",
    "setmetatable({}, { __newindex = card }).power = 9 assert(card.power == 9)"])
def test_an_agent_gets_only_an_objects_own_data(playout, body):
    write(game=SHOWS_OBJECTS,
          agent=f"function decide(_, see, moves) {LOOKS} {body} return card end")
    wins(playout, "run game.lua --agent agent.lua")


CLASSY_AGENT = """
local Tally = { step = 1 }
Tally.__index = Tally
function Tally:raise() self.count = rawget(self, "count") and self.count + self.step or 1 end
function Tally:__len() return self.count end
setmetatable(Tally, { __call = function(class, t) return setmetatable(t, class) end })
local kept = Tally{ count = 5 }
local lazy = {}
lazy.__index = function(t, key) return rawequal(t, lazy) and key end
setmetatable(lazy, lazy)
function decide(_, see, moves, notes)
  Tally(notes):raise()
  notes.card = notes.card or Tally(see.card)
  notes.card:raise()
  assert(#notes == #notes.card and #kept == 5 and kept.step == 1 and lazy.x == "x")
  assert(getmetatable(notes) == Tally and getmetatable(kept) == Tally)
  assert(getmetatable(rules) == nil)
  assert(rawget(kept, "count") == 5 and rawget(kept, "step") == nil and next(kept) == "count")
  local own = copy(kept)
  own:raise()
  assert(#own == 6)
  %s
  return see.card
end
"""


def test_an_agent_has_classes_of_its_own(playout):
    write(game=SHOWS_OBJECTS, agent=CLASSY_AGENT % "")
    wins(playout, "run game.lua --agent agent.lua")


@pytest.mark.parametrize("change", [
    "kept:raise()", "rawset(kept, 'count', 1)", "setmetatable(kept, nil)",
    "getmetatable(notes).step = 2", "getmetatable(Tally).__call = nil",
    "setmetatable({}, { __newindex = kept }).x = 1", "rawset(rules, 'x', 1)"])
def test_an_agents_top_level_stays_constant(playout, change):
    write(game=SHOWS_OBJECTS, agent=CLASSY_AGENT % change)
    assert "this table is read-only" in failure(playout, "run game.lua --agent agent.lua")


@pytest.mark.parametrize("position", ["", "position({ die }, turn, total)"])
def test_exact_answers_tell_classes_apart(playout, position):
    """Only the metatable remembers the first draw, and a draw in a metamethod is one too."""
    write(game=f"""
        counter("total")
        local function class(sides)
          return {{ __index = {{ throw = function() return roll(sides) end }},
                    __call = function() return roll(2) end,
                    __unm = function() return (pick{{ 0, 0, 3 }}) end }}
        end
        local classes = {{ class(2), class(6) }}
        function play()
          local die, total = setmetatable({{}}, classes[roll(2)]), 0
          for turn = 1, 6 do
            {position}
            total = total + die:throw() + die() + -die
          end
          add("total", total)
        end""")
    answer = both_ways(playout, "run game.lua --exact")
    assert answer["values"]["total"]["mean"] == pytest.approx(6 * ((1.5 + 3.5) / 2 + 1.5 + 1))


def test_an_agent_with_classes_plays_a_built_in_game(playout):
    write(agent="local last = require 'last' function decide(_, _, moves) return last(moves) end",
          last="return setmetatable({}, { __call = function(_, list) return list[#list] end })",
          plain="function decide(_, _, moves) return moves[#moves] end")
    run = "run dragonslayer --games 200 --seed 1 --agent"
    answer = both_ways(playout, f"{run} agent.lua")
    assert answer["compiled"] == 1
    assert answer["values"] == playout.json(f"{run} plain.lua --compile never")["values"]


def test_a_game_of_objects_is_solved_as_one_of_numbers(playout):
    """Whoever takes the last of 21 matches wins, so the first seat does, by leaving 20."""
    write(game="""
        game{ hidden = false } decision("take")
        local Heap = {}
        Heap.__index = Heap
        setmetatable(Heap, { __call = function(_, n) return setmetatable({ n = n }, Heap) end })
        function Heap:__sub(n) return Heap(self.n - n) end
        function Heap:offer(seat) return ask(seat, "take", self, range(1, math.min(3, self.n))) end
        function play()
          local heap, seat = Heap(21), 2
          repeat
            seat = 3 - seat
            heap = heap - heap:offer(seat)
          until heap.n == 0
          return seat
        end""")
    answer = both_ways(playout, "solve game.lua")
    assert answer["values"]["win.1"]["mean"] == 1
    assert answer["positions"] < 100
