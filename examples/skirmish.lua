-- Everyone plays a card from a hidden hand, all at once, and the strongest takes the prize.
local players = parameter("players", 3, { low = 2, high = 4, help = "seats at the table" })
local hand_size = parameter("hand_size", 5, { low = 1, high = 8, help = "cards dealt to each" })
local cards = rows("cards", [[
name,     copies, power, loot
Peasant,  10,     1,     0
Thief,    6,      2,     1
Archer,   8,      4,     0
Knight,   6,      6,     0
Dragon,   2,      9,     0
]], "the deck; a card's loot is scored when it loses")

game { seats = players, round = "battle" }
decision("card", "which card to send into the battle")
observation("hand", "this seat's cards")
observation("prize", "the points that the battle is worth")
observation("points", { count = players, help = "of each seat" })
counter("points", { per_seat = true, help = "points at the end" })
counter("standoffs", "battles in which the strongest cards tied")
local banners = thing("banner", "wins a tie against seats with fewer banners")

local function deal()
  local deck, hands = {}, {}
  for _, card in ipairs(cards) do
    for _ = 1, card.copies do table.insert(deck, card) end
  end
  assert(#deck >= players * hand_size, "the deck is too small for these hands")
  shuffle(deck)
  for seat = 1, players do
    hands[seat] = {}
    for i = 1, hand_size do hands[seat][i] = table.remove(deck) end
  end
  return hands, deck
end

-- For searches: the other hands go back into the deck, and are dealt again.
local function redeal(viewer, hands, deck)
  for seat, hand in ipairs(hands) do
    if seat ~= viewer then
      for _, card in ipairs(hand) do table.insert(deck, card) end
      for place = 1, #hand do hand[place] = false end
    end
  end
  for _, hand in ipairs(hands) do
    for place = 1, #hand do hand[place] = hand[place] or draw(deck) end
  end
end

function play()
  local points, hands, deck = {}, deal()
  on_redraw(function(seat) redeal(seat, hands, deck) end)
  for seat = 1, players do points[seat] = 0 end

  for _ = 1, hand_size do
    local prize = roll(6)
    say_all("The prize is %d.", prize)
    local played, places = ask_all("card", function(seat)
      return { hand = hands[seat], prize = prize, points = points }, hands[seat]
    end)

    local strength = {}
    for seat, card in ipairs(played) do
      table.remove(hands[seat], places[seat])
      strength[seat] = card.power + banners[seat] / 100
    end
    local strongest = best(strength)
    local victor = #strongest == 1 and strongest[1]
    if not victor then add("standoffs", 1) end
    for seat, card in ipairs(played) do
      local gain = seat == victor and prize or card.loot
      points[seat] = points[seat] + gain
      add("points", seat, gain)
    end
    say_all("The cards are %s. The points are %s.", played, points)
    end_round(points)
  end
  return best(points)
end

agent("thrifty", "its strongest card for a rich prize, and else its weakest", function()
  local rich = parameter("rich", 4, { low = 1, high = 7, help = "the least prize worth a fight" })
  return function(decision, see, moves)
    table.sort(moves, function(a, b) return a.power < b.power end)
    return see.prize >= rich and moves[#moves] or moves[1]
  end
end)
