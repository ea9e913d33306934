function decide() return "wait" end
