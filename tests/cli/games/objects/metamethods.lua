-- Asserts what the Lua manual says of metatables, next and utf8. Seat 1 wins if all of it holds.
game{ seats = 1 }

local function same(got, wanted)
  assert(rawequal(got, wanted) and math.type(tonumber(got) or 0) == math.type(tonumber(wanted) or 0))
end

local Animal = { legs = 4 }
Animal.__index = Animal
function Animal:speak() return self.name .. " says " .. self:sound() end
function Animal:sound() return "nothing" end
local Bird = setmetatable({ legs = 2 }, Animal)
Bird.__index = Bird
function Bird:sound() return "tweet" end
local early = setmetatable({ name = "Jay" }, Bird)

local function indexing()
  same(early:speak(), "Jay says tweet")
  same(early.legs, 2)
  same(early.wings, nil)
  same(rawget(early, "legs"), nil)
  same(getmetatable(early), Bird)
  early.sound = function() return "caw" end
  same(early:speak(), "Jay says caw")
  early.sound, Bird.sound = nil, nil
  same(early:speak(), "Jay says nothing")
  same(setmetatable(early, nil).legs, nil)

  local squares = setmetatable({}, { __index = function(t, n) t[n] = n * n return t[n] end })
  same(squares[7] + squares[2.0 + 1 // 1], 58.0)
  same(rawget(squares, 7), 49)
  local zeros = setmetatable({ 5, 6 }, { __index = function() return 0 end })
  local heir = setmetatable({}, { __index = zeros })
  same(heir.gold + heir[2], 6)
  same(table.concat({ table.unpack(zeros, 1, 4) }, " "), "5 6 0 0")
  same(draw(zeros) + draw(zeros), 11)
  same(next(zeros), nil)
  same(table.remove(zeros), 0)
  same((("a b"):gsub("%a", setmetatable({ a = "x" }, getmetatable(zeros)))), "x 0")

  local seen = 0
  for _, item in ipairs(setmetatable({ 1 }, { __index = { 9, 20, 300 } })) do seen = seen + item end
  same(seen, 321)
  local shadow = setmetatable({ a = 1, b = 2 }, { __index = { b = 100 } })
  for _, value in pairs(shadow) do shadow.b, seen = nil, seen + value end
  same(seen, 322)
  -- This metatable's first item is a table, and it gets its __index late.
  local own = { { 1 } }
  setmetatable(own, own).__index = { late = true }
  same(own.late and #own, 1)
  own.changed = true
end

local function assigning()
  local log = {}
  local watched = { kept = 1 }
  setmetatable(watched, { __newindex = function(t, key, value)
    log[#log + 1] = key
    rawset(t, key, value * 2)
  end })
  watched.kept, watched.fresh = 5, 5
  watched[1] = 4
  watched.fresh = watched.fresh + 1
  same(table.concat(log, " ") .. watched.kept .. watched.fresh .. watched[1], "fresh 15118")
  local store = {}
  local proxy = setmetatable({}, { __newindex = store, __index = store, __metatable = "locked" })
  proxy.x = 3
  same(store.x + proxy.x, 6)
  same(next(proxy), nil)
  same(getmetatable(proxy), "locked")
  same(getmetatable("text"), nil)
end

local Term = {}
local function term(text) return setmetatable({ text = text }, Term) end
function Term:__tostring() return self.text end
for name in ("add sub mul div mod pow idiv band bor bxor shl shr concat unm bnot"):gmatch("%a+") do
  Term["__" .. name] = function(a, b) return term(("%s(%s,%s)"):format(name, a, b)) end
end

local function operating()
  local x, y, two = term("x"), term("y"), 2
  same(tostring((x - 1) + (1 - y)), "add(sub(x,1),sub(1,y))")
  same(tostring(2 * x * 0.5), "mul(mul(2,x),0.5)")
  same(tostring(1 + x + 1000 + two), "add(add(add(1,x),1000),2)")
  same(tostring(1000 + x / 2 % y ^ 3 // 4), "add(1000,idiv(mod(div(x,2),pow(y,3)),4))")
  same(tostring(1 & x | 2 ~ y), "bor(band(1,x),bxor(2,y))")
  same(tostring(1 << x << 2 >> 3), "shr(shl(shl(1,x),2),3)")
  same(tostring(-~x), "unm(bnot(x,x),bnot(x,x))")
  same(tostring("a" .. 1 .. x .. "b" .. 2), "concat(a,concat(1,concat(x,b2)))")
  same(tostring("7" + x), "add(7,x)")
  same(tostring{ x, { y } }, "{x, {y}}")
end

local function comparing()
  local Card = {}
  local function card(rank) return setmetatable({ rank = rank }, Card) end
  local function rank(of) return type(of) == "table" and of.rank or of end
  local last
  function Card.__eq(a, b) return a.rank == b.rank and "truthy" end
  function Card.__lt(a, b) last = b return rank(a) < rank(b) end
  function Card.__le(a, b) return rank(a) <= rank(b) end
  function Card.__len(a) return a.rank end
  same(card(3) == card(3), true)
  same({ rank = 3 } ~= card(3), false)
  same(card(3) == card(4) or card(3) == 3 or rawequal(card(3), card(3)), false)
  same(card(2) < card(3) and card(3) >= card(3) and 2 <= card(2) and card(9) > 8, true)
  same(card(2) < 5.0 and last, 5.0)
  same(#card(12) + rawlen(card(12)) + rawlen("abc"), 15)
  local hand = { card(5), card(1), card(3) }
  table.sort(hand)
  same(#hand[1] .. #hand[2] .. #hand[3], "135")
  same(math.max(hand[2], hand[3], hand[1]), hand[3])
  same(math.min(hand[2], hand[1]), hand[1])
  same(copy(hand[2]) == hand[2], true)
end

local function calling()
  local join = setmetatable({ "-" }, { __call = function(self, ...)
    return table.concat({ ... }, self[1]), select("#", ...)
  end })
  same(join(), "")
  same(join(1, 2, 3, 4, 5, 6), "1-2-3-4-5-6")
  same(select(2, (function() return join(table.unpack{ 1, 2, 3, 4 }) end)()), 4)
  local total = 0
  for n in setmetatable({}, { __call = function(_, _, n) if n < 4 then return n + 1 end end }), 0, 0 do
    total = total + n
  end
  same(total, 10)
  local Pile = { push = table.insert, pop = table.remove, sort = table.sort }
  local pile = setmetatable({ 3 }, { __index = Pile })
  pile:push(1)
  pile:push(1, 2)
  pile:sort()
  same(pile:pop() .. #pile .. table.concat(pile), "3212")
end

local function iterating()
  local mixed = { 10, 20, [0] = 0, [-3] = 0, [1.5] = 0, [900] = 0, b = 0, a = 0, ["a longer one"] = 0,
                  [true] = 0, [false] = 0 }
  local keys = {}
  for key in next, mixed do keys[#keys + 1], mixed[key] = tostring(key), nil end
  same(table.concat(keys, ","), "-3,0,1,1.5,2,900,a,a longer one,b,false,true")
  same(next(mixed), nil)
  same(select(2, next({ x = 1, z = 3 }, "y")), 3)
  same(next({ [false] = 1, [true] = 2 }, false), true)

  local text, codes = "añ€" .. utf8.char(0x1F3B2), {}
  for place, code in utf8.codes(text) do codes[#codes + 1] = place .. ":" .. code end
  same(table.concat(codes, " "), "1:97 2:241 4:8364 7:127922")
  same(utf8.len(text) .. utf8.offset(text, 3) .. utf8.codepoint(text, 2), "44241")
  same(select(2, utf8.len("a\xFF")), 2)
  same(text:match(utf8.charpattern, 2), "ñ")
end

function play()
  indexing()
  assigning()
  operating()
  comparing()
  calling()
  iterating()
  return true
end
