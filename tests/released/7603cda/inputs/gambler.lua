-- A strategy for Dragonslayer that plays the odds, and pays for a reroll only now and then.
local safety = parameter("safety", 0.9, {
  low = 0, high = 1, help = "a fighter takes the smallest die that survives with this chance",
})
local rerolls = parameter("rerolls", 1, { low = 0, high = 10, help = "rerolls in a match, at most" })

local function chance_to_reach(deficit, die)
  local sides = tonumber(die:match("%d+"))
  return (sides - deficit + 1) / sides
end

function decide(decision, see, moves, notes)
  if decision == "reroll" then
    local falls = see.role ~= "dragon" and see.roll < see.deficit
    notes.rerolls = notes.rerolls or 0
    if not falls or notes.rerolls >= rerolls then return "keep" end
    notes.rerolls = notes.rerolls + 1
    return "reroll"
  end
  if see.role == "dragon" then return moves[#moves] end
  for _, die in ipairs(moves) do
    if chance_to_reach(see.deficit, die) >= safety then return die end
  end
  return moves[#moves]
end
