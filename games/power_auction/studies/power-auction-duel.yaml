# Two players and no auction leave almost nothing to chance, so a worth is the handicap in health
# that a power just makes up for.
title: What is each power worth in health, in a duel?
command: prices
game: power-auction
set: {players: 2, powers_per_player: 0}
games: 10k
seed: 1
