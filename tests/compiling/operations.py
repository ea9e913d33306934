"""Each operator and each function of the library, on edge values that the dice choose."""
import re

from grammar import lines
from programs import HELPERS, fill, numbered

# A name tells what the operand usually is. Now and then it is anything.
OPERATIONS = [f"x {sign} y" for sign in "+ - * / // % ^ & | ~ << >> < <= == ..".split()] + lines('''
    -x, x + 1, x - 1, 1 - x, x * 2, x // 2, x % 2, x - 0
    x * 0.5, x / 2, x ^ 2, x % -2.5, x ~= 0.0, x == 1.5, x <= 2.0
    ~x, x & 255, x << 1, x >> 1, 1 << x, x << 61, x >> -3
    x / 1 < y, y <= x / 1, -(x * 1.0), x * 0.5 + y, y - x / 1, (x / 1) * y, x ^ y == x ^ y
    x < 1, x >= -1, x == 1, x == math.maxinteger
    s < u, s <= u, s == u, s .. u .. x, #s
    s + x, -s, s - 0
    #t, t[x], t[v], t.hp, t[1], t[0]
    t[i] + 1, t.hp + 1
    v.hp, v[1], v.seat
    v == w, not v, v and w, v or w, type(v), tostring(v), math.type(v or 1)
    math.abs(x), math.ceil(x), math.floor(x), math.tointeger(x)
    math.sqrt(x), math.exp(x), math.log(x), math.log(x, y), math.modf(x)
    math.sin(x), math.cos(x), math.tan(x), math.asin(x), math.acos(x), math.atan(x, y)
    math.deg(x), math.rad(x), math.fmod(x, y)
    math.min(x, y), math.max(x, y), math.min(x), math.max(x, y, i)
    math.ult(x, y), math.random(x, y)
    math.random(x), roll(x)
    roll(s)
    roll_pool(s)
    chance(x)
    tonumber(s), tonumber(v)
    tonumber(s, i)
    select(i, v, w, x)
    select(s, v)
    assert(v, w, x)
    s:sub(i), s:sub(i, j), s:sub(x, y), ("a\\0bc"):sub(i), ("abcdefg"):sub(i, j)
    s:byte(i, j), s:len(), s:upper(), s:lower(), s:reverse()
    s:rep(i, u), string.char(i + 4)
    s:find(p, i), s:find(p, 1, true), s:match(p)
    s:gsub(p, u, i)
    s:gsub(p, t)
    s:gsub(p, function(...) return select("#", ...) > 1 and table.concat({...}, "+") or v end)
    all(s:gmatch(p))
    string.format(pick{"%d", "%5.2f", "%s", "%q", "%x", "%g", "%-4s|", "%c"}, x)
    string.format("%s %s", v, t)
    ("%s: %d%% of %s"):format(s, x, y), s:format(), string.format("%s", u, v)
    string.format(pick{"%d%", "%s%d", "%d", ("%s"):rep(2, ("-"):rep(250))}, i, s)
    s .. u, x .. s .. y, s .. i .. u .. j, s .. u .. s .. u .. s
    all(pairs(t))
    next(t), next(t, v)
    all(next, t)
    rawget(t, v), rawlen(t), rawequal(v, w), getmetatable(v) == nil
    rawset(t, v, w)
    setmetatable(t, r), t[1], t.hp, t.z
    v(w, x, s, i, j)
    utf8.len(s, i), utf8.char(i + 200), utf8.codepoint(s, 1, -1), utf8.offset(s, j)
    all(utf8.codes(s))
    all(ipairs(t))
    copy(t), best(t)
    range(i, j), range(x, x)
    table.concat(t), table.concat(t, s, i, j)
    table.unpack(t)
    {table.unpack(t)}, {v, table.unpack(r)}
    table.unpack(t, i, j)
    table.pack(v, w, table.unpack(t))
    table.insert(t, v)
    table.insert(t, i, v)
    table.remove(t), table.remove(t)
    table.remove(t, i)
    table.sort(t)
    table.sort(t, function(a, b) return roll(2) == 1 end)
    table.sort(t, function(a, b) return a > b end)
    table.sort(t, function(a, b) return b.hp < a.hp end)
    table.sort(t, function(a, b) return a.hp < b.hp end), table.sort(t, function(a, b)
      return a.hp < a.hp end)
    pick(t)
    pick(t, r)
    draw(t), draw(t)
    shuffle(t)
    (function() t[x] = v; t[y] = w; t[v or 1] = nil; return t[x], t[y] end)()
    (function() for _ = 1, 30 do t[pick{roll(9) - 2, roll(99),
      s}] = roll(3) > 1 and 1 or nil end end)()
    (function() for k = 1, 40 do t[roll(45)] = k % 4 > 0 and k or nil end; return t[i] end)()
    (function() t[#t] = nil; t[i] = nil; t[j] = nil; t[2] = v; return t[i], t[j] end)()
    (function() local n = 0; for _ = 1, 40 do local k = pick{t, r, -1, 999, true, s};
      r[k] = roll(4) > 1 and (r[k] and 2 or 1) or nil; n = n * 3 % 997 + (r[k] or 0) end
      return n end)()
    (function() assert(v); assert(w, s); assert(table.unpack(t)) end)()
    (function() for k in pairs(t) do t[k], t[i] = nil, v end end)()
    (function() local n = 0; for _ in pairs(t) do n = n + 1 end return n end)()
    (function() local n; for k, u in pairs(t) do if u ~= v then n = k end end return n end)()
    (function() local n = 0; for _, u in pairs(t) do n = n + 1; t[n + 1] = nil; t[-n] = u end
      return n end)()
    (function() t.z = 1; t.z = nil; local n = 0; for _ in pairs(t) do n, t.z = n + 1, 2 end
      return n end)()
    {[i] = v, w, [j] = x, nil, table.unpack(r)}
    (function() local n = {}; for k = x, y, i do n[#n + 1] = k;
      if n[4] then break end end return n end)()
    (function() local n = {}; for k = x, y do n[#n + 1] = k;
      if n[4] then break end end return n end)()
    (function() local n = {}; for k = i, y, x do n[#n + 1] = k;
      if n[4] then break end end return n end)()
''')

VERBS = lines('''
    add("total", x), add("each", i, v)
    add("fine", x)
    record("score", i, x)
    record("kind", v)
    add(s, x)
    own(i, "sword"), cast(j, "wolf")
    end_round(t)
    position(v, t)
    finish(v)
    finish(t)
    ask(i, "named", t)
    ask(1, "named", v, t)
    ask(1, "order", r, {budget = i, troops = {high = j}})
    ask(1, "order", nil, pick{{budget = x}, {stance = t}, {troops = {low = t}}, {troops = v}, t})
    ask(1, "number", r, t)
    ask_all("number", function(seat) return seat == i or r, t end)
''')

OPERANDS = r'''
local integers = {0, 1, 1, 2, 2, 3, 3, 4, -1, -2, -4, 10}
local numbers = {0, 1, 2, 3, 7, -1, -7, 60, 61, 62, 63, 64, -64, 99, 100, 65536, 65537, 9999999,
  10000000, -999999, -1000000, 1 << 31, (1 << 31) + 1, 1 << 53, (1 << 53) + 1, -(1 << 53) - 1,
  1 << 60, (1 << 61) - 1, -(1 << 61), {reals}}
local texts = {"", "a", "hp", "#", "#1", "10", "0x1F", " 2 ", "-0.0", "1e2", "2d6", "d8-1",
  "seven77",
  "eight888", "Ace of Cups", "a\0b", "\0", "\xff", "%1", "hit", "total", "wolf", "capped", "pass",
  "añ€"}
local patterns = {"", ".", "%a+", "(%d)", "(.)(.)", "(.)(.)(.)", "()", "^a", "s$", "[", "%",
  "%f[%w]"}
local function all(...)
  local seen = {}
  for key, value in ... do seen[#seen + 1] = {key, value} end
  return seen
end
local function some_table(cards)
  local x = pick(numbers)
  return (pick{
    {}, {1}, {3, 1, 2}, {2, x, -1}, {1, 2, 3, hp = 4}, {"pass", "fold"}, {"b", "a", 10}, {hp = 1},
    {[0] = 1, 2}, {[0] = 5}, {1, nil, 3}, {1, 2, nil}, {[2] = 1, [1] = 2}, {1, [100] = 2},
    {[-1] = 1, [true] = 3, [false] = 4, z = 5, 6}, {{1}, {name = "pass"}}, {all, 1}, {a = all},
    {false, true}, {[{}] = 1}, range(1, 70), cards, cards[1], cards[2], {name = "x", a = "b"},
    {{hp = 2}, {hp = x}, {hp = 2, z = 1}, {hp = -1}}, {{hp = 1}, {hp = 1, z = 1}, {}},
    {{hp = 3}, {hp = 1}, {hp = 3, z = 1}, {hp = 1, z = 2}}, {objects}})
end
local function anything(cards)
  return (pick{pick(numbers), pick(texts), some_table(cards), true, false, all, {}, "nil"})
end
local function operands(cards)
  local usual = {pick(integers), pick(integers), pick(numbers), pick(numbers), pick(texts),
    pick(texts), pick(patterns), some_table(cards), some_table(cards), anything(cards),
      anything(cards)}
  for place = 1, 11 do
    if roll(12) == 1 then usual[place] = anything(cards) end
    if usual[place] == "nil" then usual[place] = nil end
  end
  return table.unpack(usual, 1, 11)
end
local cases = {}
'''

REALS = '''1 << 61, -(1 << 61) - 1, math.maxinteger, math.mininteger, 0.0, -0.0,
  1.0, 2.0, -3.0, 0.5,
  0.1, -2.5, 2 ^ 53, 2 ^ 60, 2 ^ 61, 2 ^ 63, -2 ^ 63, 2 ^ -64, 2 ^ -63, 2 ^ 64, 2 ^ 65, 1e15,
  2 ^ -960, 2 ^ -959, 2 ^ 960, -2 ^ 961, 1e308, 5e-324, math.huge, -math.huge, 0 / 0'''
OBJECTS = '''setmetatable({5, 6}, {__index = {7, 8, 9, hp = 3, name = "pass"}}),
  setmetatable({1}, {__index = function(_, k) return k == 2 and 2 or nil end,
                     __len = function() return 2 end}),
  setmetatable({2, 1}, {__newindex = function(t, k, v) rawset(t, k, {v}) end}),
  setmetatable({}, {__metatable = 1, __tostring = function() return "pass" end}),
  setmetatable({3}, Echo), setmetatable({4}, Echo)'''
ECHO = '''local Echo = {}
for event in ("add sub mul div idiv mod pow band bor bxor shl shr unm bnot lt le eq concat len call"
             ):gmatch("%a+") do
  Echo["__" .. event] = function(a, b) return a ~= 2 and event .. type(a) .. tostring(b) end
end'''
# One of these in a script changes all of its code.
NOT_SIMPLE = re.compile(r" / |\^|\d\.\d|sqrt|setmetatable")

NAMES = "i, j, x, y, s, u, p, t, r, v, w"

GAME = '''-- One operation, or with case 0 a question about operands.
local case = parameter("case", 0)
game{seats = 3, round = "turn"}
decision("named", {moves = {"pass", "raise", "fold"}}); decision("number")
for name in ("ijxysuptrvw"):gmatch(".") do observation(name) end
decision("order", {fields = {{name = "stance", moves = {"pass", "fold"}},
                             {name = "troops", count = 2, high = 5, cost = {1, 2}}}})
metric("hash", {low = 0, high = 1000003}); metric("kind", {labels = {"hit", "1", "true"}})
metric("score", {per_seat = true, low = -5, high = 70000}); thing("sword"); role("wolf");
  role("lamb")
counter("total"); counter("each", {per_seat = true}); counter("fine", {step = 0.25})
local cards = rows("cards", "name,hp,tag\\nArcher,4,\\nKnight,6,iron")
{helpers}{operands}{cases}
cases[0] = function({names})
  local view = {i = i, j = j, x = x, y = y, s = s, u = u, p = p, t = t, r = r, v = v, w = w}
  return ask(1, "number", view, range(1, 200)), r, v, w
end
local function perform({names}) return hashed(hashed(0, cases[case]({names})), t) end
function play()
  for seat = 1, 3 do cast(seat, "lamb") end
  record("hash", perform(operands(cards)))
end
'''

AGENT = '''-- One operation on what it is shown.
local case = parameter("case", 1)
{helpers}{operands}{cases}
function decide(decision, see, moves)
  local t = roll(20) == 1 and see or see.t
  local {names} = see.i, see.j, see.x, see.y, see.s, see.u, see.p, t, see.r, see.v, see.w
  return moves[hashed(0, cases[case]({names})) % #moves + 1]
end
'''


def script_of(template: str, operations: list[str], is_simple: bool) -> str:
    cases = [f"function({NAMES}) return {operation} end" for operation in operations]
    operands = fill(OPERANDS, reals="", objects="") if is_simple else ECHO + fill(
        OPERANDS, reals=REALS, objects=OBJECTS)
    return fill(template, helpers=HELPERS, names=NAMES, cases=numbered(cases), operands=operands)
