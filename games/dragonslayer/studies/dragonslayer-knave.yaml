# In a lone fight seat 1 is the dragon. In a match it is the dragon first, and the role then passes.
title: Is the knave fair in a game for two?
command: sweep
game: dragonslayer
set: {players: 2}
vary:
  mode: [fight, match]
  knave: [false, true]
of: [win.1]
games: 4M
seed: 1
