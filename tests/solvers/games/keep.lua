-- Up to three rolls of a die, of which the last counts. There is no winner.
game { seats = 1, contest = "none", hidden = false }
decision("act", { moves = { "keep", "again" } })
observation("face", "what the die shows")
observation("left", "rolls that remain")
metric("score", "the face that was kept")
metric("early", "the same, if rolls remained")
counter("pips", "all faces together")

function play()
  for left = 2, 0, -1 do
    local face = roll(6)
    add("pips", face)
    position(left, face)
    if left == 0 or ask(1, "act", { face = face, left = left }) == "keep" then
      record("score", face)
      if left > 0 then record("early", face) end
      return
    end
  end
end
