-- The pass line bet of craps.
game { seats = 1 }
counter("throws", "throws of both dice")

local function throw()
  add("throws", 1)
  local total = roll("2d6")
  say("The shooter throws %d.", total)
  return total
end

function play()
  local point = throw()
  if point == 7 or point == 11 then return true end
  if point == 2 or point == 3 or point == 12 then return false end
  while true do
    position(point) -- all that matters from here on, so that --exact can close the loop
    local total = throw()
    if total == point then return true end
    if total == 7 then return false end
  end
end
