-- Waiting is as good as the best move, but a seat that always waits never wins.
game { seats = 1, hidden = false }
decision("act", { moves = { "wait", "long_shot", "safe_bet" } })

function play()
  while true do
    position()
    local move = ask(1, "act", {})
    if move == "long_shot" then return roll(6) == 6 end
    if move == "safe_bet" then return roll(3) > 1 end
  end
end
