-- Hardly two games have the same score, so the histograms are long.
parameter("k", 1, { low = 1, high = 100000 })

game { seats = 2 }
metric("score", { step = 0.001, per_seat = true })

function play()
  for seat = 1, 2 do record("score", seat, math.random() * 1000) end
  return roll(2)
end
