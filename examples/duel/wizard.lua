local class = require "duel.class"

local Wizard = class()

function Wizard:init(seat, life, deck)
  self.seat, self.life, self.lands = seat, life, 0
  self.deck, self.hand, self.creatures = copy(deck), {}, {}
  for _ = 1, 3 do self:draw_card() end
end

function Wizard:__tostring() return ("Seat %d has %d life"):format(self.seat, self.life) end

function Wizard:hurt(amount) self.life = self.life - amount end
function Wizard:heal(amount) self.life = self.life + amount end
function Wizard:is_beaten() return self.life <= 0 end

function Wizard:draw_card()
  if next(self.deck) then table.insert(self.hand, draw(self.deck)) end
end

-- Casts one spell, unless the wizard passes.
function Wizard:cast_spell(foe)
  local moves = { "pass" }
  for _, spell in ipairs(self.hand) do
    if spell.cost <= self.mana then moves[#moves + 1] = spell end
  end
  if #moves == 1 then return false end
  local view = { life = self.life, mana = self.mana, foe_life = foe.life }
  local spell, place = ask(self.seat, "cast", view, moves)
  if spell == "pass" then return false end
  table.remove(self.hand, place - 1)
  self.mana = self.mana - spell.cost
  say_all("Seat %d casts %s.", self.seat, spell)
  spell:resolve(self, foe)
  return true
end

function Wizard:take_turn(foe)
  self.lands = self.lands + 1
  self.mana = self.lands
  self:draw_card()
  table.sort(self.hand)
  for _, creature in ipairs(self.creatures) do
    if roll(6) > 2 then foe:hurt(creature.power) end
  end
  while self:cast_spell(foe) do end
end

return Wizard
