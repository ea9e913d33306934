-- A deck-builder: buy money, actions and land; the most land wins.
local seats = parameter("players", 2, { low = 2, high = 4, help = "seats at the table" })
local cards = rows("cards", [[
name,     kind,     cost, coins, points, draws, actions, buys, pile, special
Copper,   treasure, 0,    1,     0,      0,     0,       0,    46,
Silver,   treasure, 3,    2,     0,      0,     0,       0,    40,
Gold,     treasure, 6,    3,     0,      0,     0,       0,    30,
Estate,   land,     2,    0,     1,      0,     0,       0,    8,
Duchy,    land,     5,    0,     3,      0,     0,       0,    8,
Province, land,     8,    0,     6,      0,     0,       0,    8,
Curse,    curse,    0,    0,     -1,     0,     0,       0,    10,
Smithy,   action,   4,    0,     0,      3,     0,       0,    10,
Village,  action,   3,    0,     0,      1,     2,       0,    10,
Lab,      action,   5,    0,     0,      2,     1,       0,    10,
Chapel,   action,   2,    0,     0,      0,     0,       0,    10,   trash
Witch,    action,   5,    0,     0,      2,     0,       0,    10,   curse
Market,   action,   5,    1,     0,      1,     1,       1,    10,
]], "every card; a pile is its supply for two players")
local HAND_SIZE, MOST_ROUNDS = 5, 100

local by_name, choices, action_names = {}, { "nothing" }, {}
for _, card in ipairs(cards) do
  by_name[card.name] = card
  table.insert(choices, card.name)
  if card.kind == "action" then table.insert(action_names, card.name) end
end

game { seats = seats, round = "round", currency = "coins" }
decision("buy", { moves = choices, help = "which card to take from the supply" })
decision("action", { moves = choices, help = "which action to play" })
decision("trash", { moves = choices, help = "which card to remove from the game" })
counter("rounds", "rounds begun")
counter("points", { per_seat = true, low = -40, help = "points at the end" })
metric("ending", { labels = { "provinces", "piles" }, help = "what ran out" })
metric("margin", "the winner's lead in points")

local grants = {}
for _, name in ipairs(action_names) do
  local counts, prices = thing(name, { cost = by_name[name].cost })
  grants[name] = { counts = counts, prices = prices }
end

local supply, players = {}, {}

-- Moving cards

local function draw_cards(player, count)
  for _ = 1, count do
    if #player.deck == 0 then player.deck, player.discard = shuffle(player.discard), {} end
    if #player.deck == 0 then return end
    table.insert(player.hand, table.remove(player.deck))
  end
end

local function gain(player, name)
  if supply[name] == 0 then return end
  say_all("Seat %d gains %s.", player.seat, name)
  supply[name] = supply[name] - 1
  table.insert(player.discard, by_name[name])
  player.owns[name] = (player.owns[name] or 0) + 1
  if grants[name] then own(player.seat, name) end
end

local function take_from_hand(player, name)
  for place, card in ipairs(player.hand) do
    if card.name == name then return table.remove(player.hand, place) end
  end
end

-- A turn

-- "nothing", and once each the names of the cards that pass the test.
local function names_in(pile, test)
  local names, seen = { "nothing" }, {}
  for _, card in ipairs(pile) do
    if test(card) and not seen[card.name] then
      seen[card.name] = true
      table.insert(names, card.name)
    end
  end
  return names
end

-- The name of a card, or false for none.
local function choose(player, decision, turn, names)
  local name = ask(player.seat, decision, {
    hand = player.hand, owns = player.owns, supply = supply,
    coins = turn.coins, actions = turn.actions, buys = turn.buys,
  }, names)
  return name ~= "nothing" and name
end

local specials = {}

function specials.trash(player, turn)
  for _ = 1, 4 do
    local name = choose(player, "trash", turn, names_in(player.hand, function() return true end))
    if not name then return end
    take_from_hand(player, name)
    say_all("Seat %d trashes %s.", player.seat, name)
    player.owns[name] = player.owns[name] - 1
  end
end

function specials.curse(player)
  for step = 1, seats - 1 do gain(players[(player.seat + step - 1) % seats + 1], "Curse") end
end

local function play_actions(player, turn)
  while turn.actions > 0 do
    local names = names_in(player.hand, function(card) return card.kind == "action" end)
    local name = #names > 1 and choose(player, "action", turn, names)
    if not name then return end
    local card = take_from_hand(player, name)
    say_all("Seat %d plays %s.", player.seat, name)
    table.insert(turn.played, card)
    turn.actions = turn.actions - 1 + card.actions
    turn.buys, turn.coins = turn.buys + card.buys, turn.coins + card.coins
    draw_cards(player, card.draws)
    if card.special then specials[card.special](player, turn) end
  end
end

-- The price of a granted card is paid off out of the first hands.
local function count_coins(player, turn)
  for _, card in ipairs(player.hand) do
    if card.kind == "treasure" then turn.coins = turn.coins + card.coins end
  end
  local paid = math.min(player.debt, turn.coins)
  player.debt, turn.coins = player.debt - paid, turn.coins - paid
end

local function buy_cards(player, turn)
  local function is_on_offer(card) return card.cost <= turn.coins and supply[card.name] > 0 end
  while turn.buys > 0 do
    local name = choose(player, "buy", turn, names_in(cards, is_on_offer))
    if not name then return end
    gain(player, name)
    turn.coins, turn.buys = turn.coins - by_name[name].cost, turn.buys - 1
  end
end

local function take_turn(player)
  local turn = { actions = 1, buys = 1, coins = 0, played = {} }
  say_to(player.seat, "Seat %d has %s.", player.seat, player.hand)
  play_actions(player, turn)
  count_coins(player, turn)
  buy_cards(player, turn)
  for _, pile in ipairs { player.hand, turn.played } do
    for _, card in ipairs(pile) do table.insert(player.discard, card) end
  end
  player.hand, player.turns = {}, player.turns + 1
  draw_cards(player, HAND_SIZE)
end

-- The game

local function lay_out_supply()
  for _, card in ipairs(cards) do
    supply[card.name] = card.pile
    if card.kind == "land" and seats > 2 then supply[card.name] = card.pile + 4 end
    if card.kind == "curse" then supply[card.name] = card.pile * (seats - 1) end
  end
end

local function new_player(seat)
  local player = {
    seat = seat, deck = {}, hand = {}, discard = {},
    owns = { Copper = 7, Estate = 3 }, turns = 0, debt = 0,
  }
  for name, count in pairs(player.owns) do
    for _ = 1, count do table.insert(player.discard, by_name[name]) end
  end
  draw_cards(player, HAND_SIZE)
  for name, grant in pairs(grants) do
    for _ = 1, grant.counts[seat] do gain(player, name) end
    player.debt = player.debt + grant.prices[seat]
  end
  return player
end

local function scores()
  local points = {}
  for seat, player in ipairs(players) do
    points[seat] = 0
    for name, count in pairs(player.owns) do
      points[seat] = points[seat] + count * by_name[name].points
    end
  end
  return points
end

-- Why the game is over, if it is.
local function ending()
  if supply.Province == 0 then return "provinces" end
  local empty = 0
  for _, left in pairs(supply) do
    if left == 0 then empty = empty + 1 end
  end
  if empty >= 3 then return "piles" end
end

local function winners(reason)
  local points, ranks = scores(), {}
  local sorted = copy(points)
  table.sort(sorted)
  record("ending", reason)
  record("margin", sorted[seats] - sorted[seats - 1])
  end_round(points)
  for seat, player in ipairs(players) do
    add("points", seat, points[seat])
    ranks[seat] = points[seat] * 1000 - player.turns -- a tie goes to fewer turns
  end
  return best(ranks)
end

-- For searches: nobody knows the order of a deck, or which of a rival's cards are in its hand.
local function redeal(viewer)
  for _, player in ipairs(players) do
    local count = player.seat == viewer and 0 or #player.hand
    for _ = 1, count do table.insert(player.deck, table.remove(player.hand)) end
    shuffle(player.deck)
    draw_cards(player, count)
  end
end

function play()
  on_redraw(redeal)
  lay_out_supply()
  for seat = 1, seats do players[seat] = new_player(seat) end
  for _ = 1, MOST_ROUNDS do
    add("rounds", 1)
    for _, player in ipairs(players) do
      take_turn(player)
      local reason = ending()
      if reason then return winners(reason) end
    end
    end_round(scores())
  end
  return "capped"
end

-- Strategies

local function has(moves, name)
  for _, move in ipairs(moves) do
    if move == name then return true end
  end
  return false
end

local function action_that_gives_most_actions(moves)
  local choice = moves[2]
  for place = 3, #moves do
    if by_name[moves[place]].actions > by_name[choice].actions then choice = moves[place] end
  end
  return choice
end

local function card_to_trash(see, moves)
  if has(moves, "Curse") then return "Curse" end
  if has(moves, "Estate") and see.supply.Province > 3 then return "Estate" end
  local money = (see.owns.Copper or 0) + 2 * (see.owns.Silver or 0) + 3 * (see.owns.Gold or 0)
  return has(moves, "Copper") and money > 6 and "Copper" or "nothing"
end

local function money_player(extra, copies)
  local duchy_at = parameter("duchy_at", 4,
    { low = 0, high = 8, help = "Provinces left when it turns to Duchies" })
  local estate_at = parameter("estate_at", 2,
    { low = 0, high = 8, help = "Provinces left when it turns to Estates" })
  return function(decision, see, moves)
    if decision == "action" then return action_that_gives_most_actions(moves) end
    if decision == "trash" then return card_to_trash(see, moves) end
    local left = see.supply.Province
    local wishes = {
      { "Province", true }, { "Duchy", left <= duchy_at }, { "Estate", left <= estate_at },
      { "Gold", true }, { extra, (see.owns[extra] or 0) < copies }, { "Silver", true },
    }
    for _, wish in ipairs(wishes) do
      if wish[2] and has(moves, wish[1]) then return wish[1] end
    end
    return "nothing"
  end
end

agent("money_plus", "money, and a few copies of one action card", function()
  return money_player(
    parameter("card", "Smithy", { choices = action_names, help = "the action that it buys" }),
    parameter("copies", 1, { low = 0, high = 6, help = "how many of them" }))
end)

agent("money", "only money and land", function() return money_player("Smithy", 0) end)
