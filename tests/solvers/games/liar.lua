-- Liar's dice, one die each; sixes are wild.
game { seats = 2, payoff = "gain" }
decision("bid", "a higher bid, or 13 to call")
metric("gain", { per_seat = true })
function play()
  local dice, last, seat = { roll(6), roll(6) }, 0, 1
  while true do
    local bid = ask(seat, "bid", { die = dice[seat], last = last }, range(last + 1, last == 0 and 12 or 13))
    if bid == 13 then
      local count, face, have = (last - 1) // 6 + 1, (last - 1) % 6 + 1, 0
      for _, d in ipairs(dice) do if d == face or d == 6 then have = have + 1 end end
      local winner = have >= count and 3 - seat or seat
      record("gain", winner, 1); record("gain", 3 - winner, -1)
      return winner
    end
    last, seat = bid, 3 - seat
  end
end
