return function() return "wait" end
