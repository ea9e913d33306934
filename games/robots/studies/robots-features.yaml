title: Which features are worth their cost?
command: prices
game: robots
set: {mode: duel}
games: 50k
seed: 1
