-- Name the best unit of your own side. The view has one of everything that a script can show.
local cards = rows("cards", "name,cost,kind\nPikeman,1,foot\nLongbowman,2,bow\nOgre,3.5,foot")
local handed_back = parameter("handed_back", false, "compiled code gives up in mid-game")

game { seats = 2, payoff = "points" }
decision("unit")
decision("order", { fields = {
  { name = "stance", moves = { "hold", "counterattack" } }, { name = "troops", high = 500 },
} })
counter("points", { per_seat = true })

local Unit = { __index = { power = function(unit) return unit.attack.base end } }

function play()
  local players, log = {}, ""
  for seat = 1, 2 do
    local player = { mood = pick { "calm", "belligerent" }, hand = { (pick(cards)), (pick(cards)) } }
    player.unit = setmetatable({ attack = { base = roll(3) }, owner = player, name = "scout" }, Unit)
    players[seat] = player
  end
  for turn = 1, 4 do
    local seat = 2 - turn % 2
    local view = {
      state = { players = players, turn = seat }, log = log, odds = roll(8) / 7, is_late = turn > 2,
      sparse = { [-3] = 1, [0] = roll(2), [roll(900) + 100] = true, [0.5] = 2, [true] = 3 },
      help = function() end, nothing = 0 / 0, huge = 1e300,
    }
    local named = ask(seat, "unit", view, { { power = 1 }, { power = 2 }, { power = 3 } })
    add("points", seat, named.power == players[seat].unit:power())
    if handed_back and turn == 3 and roll(4) == 1 then assert("1" + 1 == 2) end
    log = log .. ask(seat, "order", view).stance:sub(1, 1) .. named.power .. roll(6)
  end
end
