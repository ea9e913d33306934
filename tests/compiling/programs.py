"""Seeded random games and agents in Lua. A script holds many cases, since compiling is the cost."""
import random
import re

from grammar import BRANCHES, LEAVES

PLACE = re.compile(r"\$(\w+)")
MARKS = re.compile(r"([A-Z]+): (.*)", re.DOTALL)

HELPERS = '''
local function sum(...) local n = 0; for _, k in ipairs{...} do n = n + k end; return n end
local function pair(k) return k, k % 7 end
local function nothing() end
local function list_of(...) return {...} end
local function short(text) return text:sub(1, 24) end
local function whole(k) return k > -1000 and k < 1000 and math.floor(k) or 3 end
local function up_to(n) return function(_, k) if k < n then return k + 1, n end end, nil, 0 end
local function few(t)
  local kept, n = {}, 0
  for k, item in pairs(t) do n = n + 1; if n < 4 then kept[k] = item end end
  return kept
end
local function hashed(hash, ...)
  for k = 1, select("#", ...) do
    local value = select(k, ...)
    local text = value ~= value and "nan" or math.type(value or "") == "float" and
                 ("%a"):format(value) or type(value) .. tostring(value)
    for place = 1, text:len() do hash = (hash * 31 + text:byte(place)) % 1000003 end
  end
  return (hash * 31 + 1) % 1000003
end
'''

CLASSES = '''
local Vec = {}
Vec.__index = Vec
function Vec.new(n) return setmetatable({n = n}, Vec) end
local function size(k) return type(k) == "table" and k.n or k end
function Vec:plus(k) return self.n + k end
function Vec.__add(k, j) return Vec.new(size(k) + size(j)) end
function Vec.__sub(k, j) return Vec.new(size(k) - size(j)) end
function Vec.__mul(k, j) return Vec.new(size(k) % 9 * 3 + size(j)) end
function Vec.__shl(k, j) return Vec.new(size(k) * size(j)) end
function Vec:__unm() return Vec.new(-self.n) end
function Vec.__eq(k, j) return size(k) == size(j) end
function Vec.__lt(k, j) return size(k) < size(j) end
function Vec.__le(k, j) return size(k) <= size(j) end
function Vec.__concat(k, j) return size(k) .. "&" .. size(j) end
function Vec:__len() return 2 end
function Vec:__call(k, ...) return self.n + k + select("#", ...) end
function Vec:__tostring() return "<" .. self.n .. ">" end
local Sub = setmetatable(copy(Vec), {__index = Vec})
Sub.__index, Sub.plus = Sub, nil
function Sub.new(n) return setmetatable({n = n + 1}, Sub) end
local origin = Sub.new(0)
'''

# Every script has it beside it, as helper.lua.
MODULE = "local factor = 2\nreturn {twice = function(k) return k * factor end}"

# Some are globals and some locals. An agent has them inside `decide`, where they may change.
VARIABLES = '''
local hash, count = 0, 0
local function note(...) hash = hashed(hash, ...) end
local function tick() count = count + 1; return count end
local g = function(k) return k % 5, k end
local f = function(k, j) return (k - j) % 11 end
'''

GAME = '''-- A random program.
local case, open = parameter("case", 1), parameter("open", false)
game{seats = 3, round = "turn", hidden = not open}
decision("named", {moves = {"pass", "raise", "fold"}, rounds = 2}); decision("number")
decision("order", {fields = {{name = "stance", moves = {"pass", "fold"}},
                             {name = "troops", count = 2, high = 5, cost = {1, 2}}}})
metric("hash", {low = 0, high = 1000003}); metric("kind", {labels = {"miss", "hit"}})
counter("total"); counter("each", {per_seat = true}); counter("fine", {step = 0.25})
thing("sword"); role("wolf"); role("lamb"); observation("f")
local cards = rows("cards", "name,power,cost,tag\\nArcher,4,2,\\nKnight,6,3,iron\\nImp,1,0,")
{helpers}{variables}
local a, b, s, l, d, v, w, x, p = 3, 40, "gold", {4, 1, 4}, {hp = 9}, nil, false, 2, true
c, u, m, e, y = -2, "two words", {7}, {gold = 5, [0] = 1}, 3
local cases = {}
{cases}
function play()
  for seat = 1, 3 do cast(seat, "lamb") end
  a, b = roll(20), roll(200) - 100
  cases[case]()
  note(a, b, c, s, u, l, m, d, e, v, w, x, y, p)
  record("hash", hash)
  return hash % 3 + 1
end
'''

AGENT = '''-- A random agent.
local case = parameter("case", 1)
{helpers}
local cases, kept = {}, {4, 2, hp = 1}
{cases}
function decide(decision, see, moves{notes}) return cases[case](see, moves, {memory}) end
'''

AGENT_CASE = '''function(see, moves, notes) {variables}
local a, b, c, s, u, p, x, y = see.a, see.seat, #moves, see.s, see.role, false, 1, 2
local l, m, d, e, v, w, cards = see.l, notes.l or see.m, see.d, copy(kept), see.v, see.f, see.cards
{body}
note(a, b, c, s, l, m, d, v, type(w)); notes.l = l
return moves[hash % #moves + 1]
end'''

# It shows an agent much, and then checks that all of it is as it was.
AGENTS_RULES = '''for k = 1, 2 do
  local view = {a = a, s = s, l = l, m = m, d = d, cards = cards, f = f}
  view.v = {l, e = e, roll(40) == 1 and f or 2}
  note(ask(k, "number", view, range(1, 500)), ask(1, "named", view))
  note(ask(k, "number", view, {l, d, cards[2], "x"}))
  if k == 1 then note(ask(2, "order", view, {budget = 4})) end
  l[#l + 1] = roll(9)
end'''


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(str(seed))
        self.pieces = 0

    def choose(self, pieces: list[str], marks: set[str]) -> str:
        while True:
            piece = self.random.choice(pieces)
            marked = MARKS.fullmatch(piece)
            if not marked:
                return piece
            if set(marked[1]) <= marks:
                return marked[2]

    def write(self, kind: str, marks: set[str], depth: int) -> str:
        marks = marks - {"f_body": {"F"}, "g_body": {"F", "K"}}.get(kind, set())
        is_leaf = kind in LEAVES and (kind not in BRANCHES or self.random.random() * 3 > depth)
        piece = self.choose(LEAVES[kind] if is_leaf else BRANCHES[kind], marks)
        self.pieces += 1
        piece = piece.replace("#N", str(self.pieces))
        return PLACE.sub(lambda place: self.write(place[1], marks, depth - (kind in LEAVES)), piece)

    def body(self, marks: str, maybe: str) -> str:
        """Each mark of `maybe` is allowed in every other body."""
        allowed = set(marks) | {mark for mark in maybe if self.random.random() < 0.5}
        return ";\n".join(self.write("statement", allowed, 3) for _ in range(5))


def fill(template: str, **parts: str) -> str:
    return re.sub(r"\{(\w+)\}", lambda name: parts.get(name[1], name[0]), template)


def numbered(functions: list[str]) -> str:
    return "\n".join(f"cases[{number}] = {case}" for number, case in enumerate(functions, 1))


def helpers_for(marks: str) -> str:
    return HELPERS + CLASSES * ("O" in marks)


def game_of(bodies: list[str], marks: str = "") -> str:
    return fill(GAME, helpers=helpers_for(marks), variables=VARIABLES,
                cases=numbered([f"function()\n{body}\nend" for body in bodies]))


def random_game(seed: int, cases: int, marks: str) -> str:
    writer = Writer(seed)
    return game_of([writer.body(marks + "GWFK", "E") for _ in range(cases)], marks)


def random_agent(seed: int, cases: int, marks: str, has_notes: bool) -> str:
    """For game_of([AGENTS_RULES])."""
    writer = Writer(seed)
    bodies = [fill(AGENT_CASE, variables=VARIABLES, body=writer.body(marks + "RBHFK", "WE"))
              for _ in range(cases)]
    return fill(AGENT, helpers=helpers_for(marks), notes=", notes" if has_notes else "",
                memory="notes" if has_notes else "{}", cases=numbered(bodies))
