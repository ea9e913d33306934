-- A boat race in which the right card depends on the weather.
--
-- It is sound unless a flaw is planted. Both seats have the same chances in every round, each card
-- is the best in one weather of three, and a lead brings nothing.
local flaw = parameter("flaw", "none", {
  choices = { "none", "edge", "dominant", "dead", "snowball", "luck", "stall" },
})
local rounds = parameter("legs", 4, { low = 2, high = 8, help = "stretches of the river" })
local cards = rows("cards", [[
name,   note
Oar,    for a calm
Sail,   for a breeze
Pole,   for the shallows
Engine, <b>loud</b> but fast
Anchor, holds the boat still
]])

local names = { cards[1].name, cards[2].name, cards[3].name }
if flaw == "dominant" then table.insert(names, "Engine") end
if flaw == "dead" then table.insert(names, "Anchor") end

game { seats = 2, hidden = false, round = "round" }
decision("move", { moves = names, help = "how to move the boat" })
counter("rounds")

local function speed(card, weather)
  if flaw == "luck" then return 1 end
  if card == "Engine" then return 4 end
  if card == "Anchor" then return -2 end
  return card == names[weather] and 2 or 0
end

function play()
  local place = { flaw == "edge" and 2 or 0, 0 }
  for round = 1, rounds do
    add("rounds", 1)
    local lead = place[1] - place[2]
    if flaw == "snowball" and lead ~= 0 then
      local leader = lead > 0 and 1 or 2
      place[leader] = place[leader] + 4
    end
    for seat = 1, 2 do
      position(round, seat, place[1] - place[2])
      local weather = roll(3)
      place[seat] = place[seat] + speed(ask(seat, "move", { weather = weather }), weather) + roll(4)
    end
    end_round(place)
  end
  if flaw == "stall" and place[1] == place[2] then return "capped" end
  return best(place)
end
