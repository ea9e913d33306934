# Blazelands pays its first 4 points and its second 6.
title: Does Blazelands reward second place?
command: sweep
game: dragoneering
vary:
  towns.Blazelands.low: 2..8
of: [first_wins.Blazelands, second_wins.Blazelands]
games: 200k
seed: 1
