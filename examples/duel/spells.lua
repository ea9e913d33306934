-- The kinds of spell, by the names that the table of cards uses.
local class = require "duel.class"

local Spell = class()

function Spell:init(row)
  self.name, self.cost, self.power = row.name, row.cost, row.power
end

function Spell:__lt(other) return self.cost < other.cost end
function Spell:__tostring() return ("%s (%d)"):format(self.name, self.cost) end

local Bolt = class(Spell)
function Bolt:resolve(_, foe) foe:hurt(self.power) end

local Drain = class(Bolt)
function Drain:resolve(caster, foe)
  Bolt.resolve(self, caster, foe)
  caster:heal(self.power)
end

local Heal = class(Spell)
function Heal:resolve(caster) caster:heal(self.power) end

local Summon = class(Spell)
function Summon:resolve(caster) table.insert(caster.creatures, self) end

return { Bolt = Bolt, Drain = Drain, Heal = Heal, Summon = Summon }
