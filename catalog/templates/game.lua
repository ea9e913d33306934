-- NAME: race along a track, walking or gambling on a sprint.
--
-- This is a whole game, to be changed into yours. The comment above describes it in every report.
--   playout run NAME.lua                       how often each seat wins, and the metrics
--   playout replay NAME.lua --game 0           one game, with all that say() tells
--   playout sweep NAME.lua --vary track=10..30 how a number changes the game

-- Numbers that you want to try out. The name works with --set and --vary.
local players = parameter("players", 2, { low = 2, high = 6, help = "seats at the table" })
local track = parameter("track", 20, { low = 5, high = 100, help = "spaces to the finish" })

-- With hidden = false the game also has `solve` and the agent `mcts`. Once a seat has a secret,
-- such as a hand of cards, leave it out, and give searches an on_redraw function.
game { seats = players, hidden = false, round = "round" }

-- What the seats are asked, what `solve` may explain its moves by, and what you want to measure.
decision("pace", { moves = { "walk", "sprint" }, help = "a d4, or a d10 that fails on 1 to 5" })
observation("to_go", "spaces left for this seat")
counter("rounds", "rounds begun")
counter("stumbles", { per_seat = true, help = "sprints that failed" })

-- The rules, from top to bottom. They return the winner.
function play()
  local place = {}
  for seat = 1, players do place[seat] = 0 end

  while true do
    add("rounds", 1)
    for seat = 1, players do
      -- All that the rest of the game depends on. Only --exact and solve need this line.
      position(seat, place)

      -- The table is all that the seat gets to see.
      local pace = ask(seat, "pace", { place = place, to_go = track - place[seat] })
      local steps = roll(pace == "walk" and 4 or 10)
      if pace == "sprint" and steps <= 5 then
        steps = 0
        add("stumbles", seat, 1)
      end
      place[seat] = place[seat] + steps
      say("Seat %d moves %d, to space %d.", seat, steps, place[seat])
      if place[seat] >= track then return seat end
    end
    end_round(place)
  end
end

-- Strategies are optional: every game has `random`. The first one here is the default.
agent("steady", "sprints until the finish is near", function()
  local near = parameter("near", 3, { low = 0, high = 20, help = "walks from this far away" })
  return function(decision, see, moves)
    return see.to_go > near and "sprint" or "walk"
  end
end)
