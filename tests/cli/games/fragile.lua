-- Each seat bids, and a higher bid is likelier to win. Some rules, things and agents stop a game.
local edge = parameter("edge", 0, { low = 0, high = 9 })
local broken = parameter("broken", 9, { low = 0, high = 10 })
local odds = parameter("odds", 500, { low = 1, high = 100000 })

game { seats = 2, hidden = false }
local swords = thing("sword")
local bombs = thing("bomb")
decision("bid", { moves = { "low", "high" } })

agent("steady", "bids high", function()
  return function() return "high" end
end)
agent("meek", "bids low", function()
  return function() return "low" end
end)
agent("nervous", "bids high if it dares, and may panic", function()
  local nerve = parameter("nerve", 0, { low = 0, high = 3 })
  local panic = parameter("panic", 2, { low = 0, high = 3 })
  return function(_, view)
    if nerve == panic and view.omen then error("panic") end
    return nerve >= view.fear and "high" or "low"
  end
end)

function play()
  local omen = roll(odds) == 1
  if edge == broken and omen then error("deck ran out") end
  if bombs[1] + bombs[2] > 0 and omen then error("boom") end
  local lead = edge + swords[1] - swords[2]
  for seat = 1, 2 do
    if ask(seat, "bid", { omen = omen, fear = roll(2) }) == "high" then lead = lead + 3 - 2 * seat end
  end
  return roll(20) <= 10 + lead and 1 or 2
end
