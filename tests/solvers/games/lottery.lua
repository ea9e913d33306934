-- A wait that is too long to follow draw by draw.
game { seats = 1 }

function play()
  position()
  while chance(0.998) do end
  return true
end
