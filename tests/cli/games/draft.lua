-- Each seat picks one card of those shown, adds a die, and the higher total wins.
local cards = rows("cards", [[
name,   cost, points
Dragon, 1,    4
Knight, 1,    1
Squire, 1,    1
Pebble, 1,    0
Crown,  9,    9
]])
local listed = parameter("listed", false, "the cards are a list of the script's own")
local padding = parameter("padding", 0, { high = 20, help = "more names, which are never legal" })

local names, points = {}, {}
for _, card in ipairs(cards) do
  table.insert(names, card.name)
  points[card.name] = card.points
end
for i = 1, padding do table.insert(names, "Blank" .. i) end

local function points_of(move) return points[listed and move.name or move] end

game { seats = 2, hidden = false }
decision("pick", { moves = not listed and names or nil })
counter("points", { per_seat = true })

function play()
  local totals = {}
  for seat = 1, 2 do
    local shown = {}
    for _, card in ipairs(cards) do
      if card.cost <= 1 then table.insert(shown, card) end
    end
    local card = ask(seat, "pick", {}, shown)
    totals[seat] = points_of(card)
  end
  for seat = 1, 2 do
    totals[seat] = totals[seat] + roll(6)
    add("points", seat, totals[seat])
  end
  return best(totals)
end

agent("greedy", "the most points", function()
  return function(_, _, moves)
    local choice = moves[1]
    for _, move in ipairs(moves) do
      if points_of(move) > points_of(choice) then choice = move end
    end
    return choice
  end
end)

agent("loyal", "one card, without a look at the others", function()
  local card = parameter("card", "Dragon", { choices = { "Dragon", "Knight", "Pebble" } })
  return function() return card end
end)

agent("fourth", "fails if a card is missing", function()
  return function(_, _, moves) return moves[4] end
end)
