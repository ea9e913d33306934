-- A deduction game: one suspect is put aside, and questions about the rival's hand tell which.
local suspects = rows("suspects", [[
name,    hat,    coat
Abbot,   bowler, red
Baker,   bowler, green
Cook,    bowler, blue
Doctor,  cap,    red
Earl,    cap,    green
Farmer,  cap,    blue
Groom,   hood,   red
Hatter,  hood,   green
Jester,  hood,   blue
]], "the cards; after the culprit, all are dealt")
local MOST_TURNS = 40

game { seats = 2 }
decision("turn", { moves = { "question", "accuse" } })
decision("question", "a hat or coat; the rival says how many of its cards wear that")
decision("accuse", "who the culprit is; a wrong guess loses")
observation("unseen", "the rival's cards and the culprit, in the table's order")
observation("answers", "what the rival has said, by hat or coat")
counter("questions", "questions asked by both")
metric("ending", { labels = { "solved", "blunder" }, help = "whether the accusation was right" })

local clothes, is_listed = {}, {}
for _, suspect in ipairs(suspects) do
  for _, garment in ipairs { suspect.hat, suspect.coat } do
    if not is_listed[garment] then table.insert(clothes, garment) end
    is_listed[garment] = true
  end
end

local function wears(suspect, garment)
  return suspect.hat == garment or suspect.coat == garment
end

local function count_wearing(list, garment)
  local count = 0
  for _, suspect in ipairs(list) do
    if wears(suspect, garment) then count = count + 1 end
  end
  return count
end

-- The culprit, and for each seat its hand and its view.
local function deal()
  local deck, holder = copy(suspects), {}
  local culprit = draw(deck)
  for _ = 1, #deck // 2 do holder[draw(deck).name] = 1 end
  for _, suspect in ipairs(deck) do holder[suspect.name] = 2 end

  local hands, views = { {}, {} }, {}
  for seat = 1, 2 do
    views[seat] = { unseen = {}, answers = {} }
    for _, suspect in ipairs(suspects) do
      table.insert(holder[suspect.name] == seat and hands[seat] or views[seat].unseen, suspect)
    end
    say_to(seat, "Seat %d holds %s.", seat, hands[seat])
  end
  return culprit, hands, views
end

-- Those who could still be the culprit: it wears what the rival has too few of.
local function candidates(see)
  local found = {}
  for _, suspect in ipairs(see.unseen) do
    local fits = true
    for garment, held in pairs(see.answers) do
      fits = fits and wears(suspect, garment) == (held < count_wearing(see.unseen, garment))
    end
    if fits then table.insert(found, suspect) end
  end
  return found
end

-- For searches: any culprit that fits the seat's answers. The rival holds the other unseen cards.
local function redeal(seat, hands, views)
  local culprit, rival = pick(candidates(views[seat])), 3 - seat
  local is_held = {}
  hands[rival], views[rival].unseen = {}, {}
  for _, suspect in ipairs(views[seat].unseen) do is_held[suspect.name] = suspect ~= culprit end
  for _, suspect in ipairs(suspects) do
    table.insert(is_held[suspect.name] and hands[rival] or views[rival].unseen, suspect)
  end
  return culprit
end

function play()
  local culprit, hands, views = deal()
  on_redraw(function(seat) culprit = redeal(seat, hands, views) end)
  for turn = 1, MOST_TURNS do
    local seat = 2 - turn % 2
    local rival, view = 3 - seat, views[seat]
    if ask(seat, "turn", view) == "accuse" then
      local accused = ask(seat, "accuse", view, view.unseen)
      local is_right = accused == culprit
      say_all("Seat %d accuses %s. The culprit is %s.", seat, accused, culprit)
      record("ending", is_right and "solved" or "blunder")
      return is_right and seat or rival
    end
    local garment = ask(seat, "question", view, clothes)
    view.answers[garment] = count_wearing(hands[rival], garment)
    say_all("Asked about %s, seat %d has %d of those.", garment, rival, view.answers[garment])
    add("questions", 1)
  end
  return "capped"
end

agent("sleuth", "halves the candidates with each question, and accuses when few are left", function()
  local dare = parameter("dare", 1, { low = 1, high = 5, help = "guesses among this many" })
  return function(decision, see, moves)
    local left = candidates(see)
    if decision == "turn" then return #left <= dare and "accuse" or "question" end
    if decision == "accuse" then return left[1] end
    local evenness = {}
    for place, garment in ipairs(moves) do
      evenness[place] = -math.abs(2 * count_wearing(left, garment) - #left)
    end
    return moves[best(evenness)[1]]
  end
end)
