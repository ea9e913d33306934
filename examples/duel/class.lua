-- class(parent) makes a class. Calling that makes an object, and passes the arguments to its init.
local function create(class, ...)
  local object = setmetatable({}, class)
  object:init(...)
  return object
end

return function(parent)
  local class = {}
  -- Lua does not inherit metamethods through __index.
  for name, method in pairs(parent or {}) do
    if name:sub(1, 2) == "__" then class[name] = method end
  end
  class.__index = class
  return setmetatable(class, { __index = parent, __call = create })
end
