-- The road wins `road` games in 100, and the shortcut always 70. The agent starts on the road.
local road = parameter("road", 80, { low = 0, high = 100 })

game { seats = 1, hidden = false }
decision("way", { moves = { "road", "shortcut" } })

agent("walker", "takes one way", function()
  local cuts = parameter("cuts", false)
  return function() return cuts and "shortcut" or "road" end
end)

function play()
  local chance = ask(1, "way", {}) == "road" and road or 70
  return roll(100) <= chance
end
