-- Dragonslayer's built-in agent `cover`: the smallest die that covers the deficit, else the largest.
local factor = parameter("factor", 2.0, {
  low = 0, high = 20, step = 0.25,
  help = "a die covers a deficit if it has this many times as many sides",
})

-- Dice are named d4, d6 and so on, and a second d6 is d6b. The nudge lets 1.1 * 10 be 11.
local reach = {}
for _, set in ipairs { rules.dice, rules.knight_dice or {} } do
  for _, sides in ipairs(set) do
    for _, twin in ipairs { "", "b", "c", "d", "e", "f", "g", "h" } do
      reach["d" .. sides .. twin] = sides / factor + 1e-9
    end
  end
end

function decide(decision, see, moves)
  if decision == "reroll" then return "keep" end
  local deficit = see.deficit
  for i = 1, #moves do
    if deficit <= reach[moves[i]] then return moves[i] end
  end
  return moves[#moves]
end
