# Seat 2 only harvests for `peace` of the eight rounds, and then goes to war whenever that pays more.
title: Does it pay to keep the peace early in a campaign?
command: sweep
game: fantos
set: {mode: campaign}
agents: {2: farmer}
vary:
  agent.2.peace: 0..8
maximize: win.2
of: [bank.2]
games: 200k
seed: 1
