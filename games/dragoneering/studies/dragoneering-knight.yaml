# Seat 1 fights for Clout, and so for knights, whenever a kill would bring less renown than `knight`.
title: How much Glory should a player give up for a knight?
command: sweep
game: dragoneering
vary:
  agent.1.knight: 0..12:0.5
maximize: win.1
of: [knights.1]
games: 200k
seed: 1
