-- Seat 1 wins with a chance of exactly (base + 3 * boost + card's edge + 10 if lucky) / 100.
local base = parameter("base", 30, { low = 0, high = 100 })
local boost = parameter("boost", 0, { low = 0, high = 20 })
local lucky = parameter("lucky", false, { assumed = true })
local colour = parameter("colour", "red", { choices = { "red", "blue" } })
local pace = parameter("pace", 1.0, { low = 0, high = 4 })
local steps = parameter("steps", { 1, 2 }, { low = 1, high = 9 })
local cards = rows("cards", [[
name, edge
Ace,  0
]])
if base == 13 and boost == 1 then error("13 and 1 do not go together") end

game { seats = 2, hidden = false }
metric("length", { step = 0.01 })

function play()
  record("length", pace * (steps[1] + steps[2]))
  local chance = base + 3 * boost + cards[1].edge + (lucky and 10 or 0)
  return roll(100) <= chance and 1 or 2
end
