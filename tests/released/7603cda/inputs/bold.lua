-- bold: leans towards the last of the legal moves.
--
-- This strategy can play any game, and is to be changed into yours. With Dragonslayer:
--   playout describe dragonslayer                            its decisions and observations
--   playout compare dragonslayer --seat 1 bold.lua random    which is better
--   playout optimize dragonslayer --seat 1 bold.lua:bold=0..1

-- Set it as bold.lua:bold=0.8. The game's own parameters are in `rules`.
local bold = parameter("bold", 0.5, { low = 0, high = 1, help = "how often it takes the last move" })

-- decision  the name of what is asked
-- see       what this seat may know, such as see.seat
-- moves     the legal moves; return one of them
-- To remember something during a game, add a fourth argument, notes: a table that starts empty.
function decide(decision, see, moves)
  -- This shows in `playout replay`, and costs little elsewhere.
  print(decision, see, moves)

  if chance(bold) then return moves[#moves] end
  return pick(moves)
end
