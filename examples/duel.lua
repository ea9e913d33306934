-- Two wizards duel with spells and summoned creatures; written with classes, in several files.
game{ seats = 2, round = "turn" }

local Wizard = require "duel.wizard"
local spells = require "duel.spells"

local life = parameter("life", 20, { low = 1, help = "of each wizard" })
local handicap = parameter("handicap", 2, { low = 0, help = "more life for the second wizard" })
local cards = rows("cards", [[
name,   kind,   copies, cost, power
Spark,  Bolt,   4,      1,    2
Blast,  Bolt,   2,      4,    6
Leech,  Drain,  3,      3,    2
Salve,  Heal,   2,      2,    4
Wolf,   Summon, 4,      2,    1
Dragon, Summon, 1,      6,    4
]], "each wizard's deck")

decision("cast", "a spell to cast, or \"pass\"")
counter("turns")

function play()
  local deck = {}
  for _, row in ipairs(cards) do
    local spell = spells[row.kind](row)
    for _ = 1, row.copies do deck[#deck + 1] = spell end
  end
  local wizard, foe = Wizard(1, life, deck), Wizard(2, life + handicap, deck)
  local both = { wizard, foe }
  for _ = 1, 200 do
    add("turns", 1)
    wizard:take_turn(foe)
    say_all("%s; %s", wizard, foe)
    if foe:is_beaten() then return wizard.seat end
    end_round{ both[1].life, both[2].life }
    wizard, foe = foe, wizard
  end
  return "capped"
end

-- An agent gets a spell's own fields, without its class.
agent("greedy", "casts the dearest spell that it can pay for", function()
  return function(_, _, moves) return moves[#moves] end
end)
