-- Roll a die as often as you dare, but a 1 loses the turn's points.
local goal = parameter("goal", 100, { low = 1, high = 1000, help = "points that win" })

game { seats = 2, hidden = false, round = "turn" }
decision("action", { moves = { "roll", "hold" }, help = "roll again, or bank the stake" })
observation("score", "the points that this seat has banked")
observation("rival", "those of the other seat")
observation("stake", "the points of this turn so far")
counter("turns", "turns begun")

local score = { 0, 0 }

local function take_turn(seat)
  local view = { score = score[seat], rival = score[3 - seat], stake = 0 }
  repeat
    position(seat, view)
    if ask(seat, "action", view) == "hold" then break end
    local die = roll(6)
    say("Seat %d rolls a %d.", seat, die)
    if die == 1 then return 0 end
    view.stake = view.stake + die
  until view.score + view.stake >= goal -- with enough to win, anyone holds
  return view.stake
end

function play()
  local seat = 1
  while true do
    add("turns", 1)
    score[seat] = score[seat] + take_turn(seat)
    say("The score is %d to %d.", score[1], score[2])
    end_round(score)
    if score[seat] >= goal then return seat end
    seat = 3 - seat
  end
end

agent("hold", "rolls until the stake is high enough", function()
  local at = parameter("at", 20, { low = 1, high = 1000, help = "the stake to hold at" })
  return function(decision, see)
    return see.stake >= at and "hold" or "roll"
  end
end)
