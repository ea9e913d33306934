# `descending` always rolls its highest die. Seat 1 is the dragon, and seat 2 a lone knight.
title: Is "always the highest die" really bad, for the dragon or for a knight?
command: sweep
game: dragonslayer
set: {mode: fight, players: 2, knave: false}
vary:
  agent.1: [optimal, descending, cover, ascending]
  agent.2: [optimal, descending, cover, ascending]
of: [win.1]
exact: true
