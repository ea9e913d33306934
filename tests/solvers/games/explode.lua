-- A 6 is rolled again and added, without a position in the loop.
local dice = parameter("dice", 1, { low = 1, high = 40, help = "exploding dice" })
game { seats = 1, contest = "none" }
counter("total", "all faces together")

function play()
  position()
  for _ = 1, dice do
    repeat
      local face = roll(6)
      add("total", face)
    until face < 6
  end
end
