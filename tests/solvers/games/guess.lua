-- Guess a coin that is tossed afterwards. Nothing but the real dice would help.
game { seats = 1, hidden = false }
decision("guess", { moves = { "heads", "tails" } })

function play()
  local guess = ask(1, "guess", {})
  return (guess == "heads") == (roll(2) == 1)
end
