-- A crew wins together if it mends its boat before the boat fills with water.
local crew = parameter("crew", 3, { low = 1, high = 6, help = "seats in the boat" })
local holes = parameter("holes", 6, { low = 1, high = 20, help = "holes at the start" })
local depth = parameter("depth", 8, { low = 1, high = 50, help = "the water that sinks the boat" })
local skill = parameter("skill", 0.5, { low = 0.05, high = 1, help = "the chance to mend a hole" })

game { seats = crew, contest = "together", hidden = false }
decision("task", { moves = { "mend", "bail" }, help = "try to close a hole, or take out water" })
observation("water", "how much is in the boat")
observation("holes", "how many are still open")
counter("hours", "hours begun")
metric("water_left", "the water in a boat that was saved")

function play()
  local open, water = holes, 0
  for hour = 1, 48 do
    add("hours", 1)
    for seat = 1, crew do
      position(hour, seat, open, water)
      local tasks = water > 0 and { "mend", "bail" } or { "mend" }
      if ask(seat, "task", { water = water, holes = open }, tasks) == "bail" then
        water = math.max(0, water - 3)
      elseif chance(skill) then
        open = open - 1
        say("A hole is closed, which leaves %d.", open)
      end
      if open == 0 then
        record("water_left", water)
        return true
      end
    end
    water = water + open + roll(4) - 1
    say("The water stands at %d.", water)
    if water >= depth then return false end
    end_round()
  end
  return "capped" -- two days of bailing: counted apart from wins and losses
end

agent("careful", "bails when the next hour could well sink the boat", function()
  local fear = parameter("fear", 2.0, { low = 0, high = 5, help = "water expected from a hole" })
  return function(decision, see)
    local in_danger = see.water + fear * see.holes >= depth
    return in_danger and see.water > 0 and "bail" or "mend"
  end
end)
