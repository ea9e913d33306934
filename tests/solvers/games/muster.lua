-- Two musters with a rolled budget: a decision with every kind of field, and one with many names.
local exactly = parameter("exactly", false, "spend all of the budget, on troops that all cost 1")
local banners = {}
for i = 1, parameter("banners", 40, { low = 3, high = 10000 }) do banners[i] = "b" .. i end

game { seats = 1, contest = "none", hidden = false }
decision("muster", { rounds = 2, fields = {
  { name = "stance", moves = { "hold", "raid", "siege" } },
  { name = "troops", count = 3, high = { 4, 2, 2 } },
  { name = "morale", low = -1, high = 1, cost = 0 },
} })
decision("banner", { moves = banners })
counter("power", { low = -100 })
counter("banner")

function play()
  for round = 1, 2 do
    local gold, kinds = roll(3) + 2, 4 - round
    local order = ask(1, "muster", { gold = gold }, {
      [exactly and "total" or "budget"] = gold,
      stance = round == 2 and { moves = { "siege", "hold" } } or nil,
      troops = { count = kinds, low = round - 1, cost = exactly and 1 or range(1, kinds) },
    })
    for kind, number in ipairs(order.troops) do add("power", number * kind * kind) end
    add("power", order.morale + (order.stance == "raid" and 2 or 0))
    end_round()
  end
  local offered = {}
  for i = 3, #banners, 3 do offered[#offered + 1] = banners[i] end
  add("banner", tonumber(ask(1, "banner", nil, offered):sub(2)))
end

agent("last", "the last legal value of each field", function()
  return function(_, _, moves) return moves[#moves] end
end)

agent("mixed", "draws for each field", function()
  return function(_, _, moves) return (pick(moves)) end
end)

agent("planner", "names a stance, and then all the rest at once", function()
  return function(decision, see, moves, notes)
    notes.calls = (notes.calls or 0) + 1
    if decision == "banner" then return moves[notes.calls] end
    if see.field == "stance" then return "siege" end
    assert(see.field == "troops" and see.item == 1 and copy(see).chosen.stance == "siege")
    return { troops = { moves[#moves] }, morale = 1 }
  end
end)
