-- Colonel Blotto: both seats split their soldiers over the battlefields, in secret.
local soldiers = parameter("soldiers", 100, { low = 1, high = 1000 })
local fields = parameter("fields", 10, { low = 2, high = 50, help = "battlefields" })

game { seats = 2 }
decision("deploy", {
  help = "soldiers for each battlefield",
  fields = { { name = "soldiers", count = fields, high = soldiers } },
  total = soldiers,
})
counter("taken", { per_seat = true, help = "battlefields with more soldiers than the other seat" })

function play()
  on_redraw(function() end) -- for searches: only the sealed orders are hidden
  local moves = ask_all("deploy", function() return {} end)
  for seat = 1, 2 do say_all("Seat %d sends %s.", seat, moves[seat].soldiers) end
  local taken = { 0, 0 }
  for field = 1, fields do
    local lead = moves[1].soldiers[field] - moves[2].soldiers[field]
    if lead ~= 0 then
      local seat = lead > 0 and 1 or 2
      taken[seat] = taken[seat] + 1
      add("taken", seat, 1)
    end
  end
  return best(taken)
end

-- This one returns the whole move at once.
agent("scatter", "splits at random, with every split as likely as any other", function()
  return function()
    local split = {}
    for field = 1, fields do split[field] = 0 end
    -- Each soldier joins a field in proportion to those already there, plus one.
    local urn = range(1, fields)
    for _ = 1, soldiers do
      local field = urn[roll(#urn)]
      split[field] = split[field] + 1
      urn[#urn + 1] = field
    end
    return { soldiers = split }
  end
end)

-- This one is asked field by field, with the legal numbers as its moves.
agent("even", "splits evenly over the last few fields, and gives up the others", function()
  local skipped = parameter("skipped", 0, { low = 0, high = fields - 1 })
  return function(_, see, moves)
    if see.item <= skipped then return 0 end
    return moves[#moves] // (fields - see.item + 1)
  end
end)
