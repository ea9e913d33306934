-- With gain=2, one game in fifty stops.
local gain = parameter("gain", 1, { low = 0, high = 3 })
local bias = parameter("bias", 50, { low = 0, high = 100 })

game { seats = 2, hidden = false }

function play()
  local die = roll(50)
  if gain == 2 and die == 7 then error("too much") end
  return 2 * die <= bias and 1 or 2
end
