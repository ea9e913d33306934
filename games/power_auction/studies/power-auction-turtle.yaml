# The second agent never attacks, and puts all its energy into shields. The rulebook's tax is
# 0/50/50/100.
title: Does the shield tax stop turtling?
command: sweep
game: power-auction
vary:
  shield_tax: [0, 25, 0/50/50/100, 100]
  agent.1: [turtle, "split:attack=0,defend=100", berserker]
of: [win.1, survivors]
games: 100k
seed: 1
