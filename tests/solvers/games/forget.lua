-- Seat 1 sees its luck and picks a door. Later it is shown neither, and wins by picking that door
-- again, if its luck was good.
game { seats = 2 }
decision("door", { moves = { "left", "right" } })
decision("wait", "seat 2 has no choice")
observation("count", "always 7")

function play()
  local lucky = chance(0.75)
  local first = ask(1, "door", { luck = lucky and "good" or "bad", hand = { -3, 0.5, 'a"', [9] = true } })
  ask(2, "wait", { count = 7 }, { "only" })
  return ask(1, "door", {}) == first and lucky and 1 or 2
end
