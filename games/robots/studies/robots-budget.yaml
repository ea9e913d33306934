title: How much does the budget roll decide?
command: run
game: robots
set: {mode: duel}
by: budget.1
of: [win.1]
games: 2M
seed: 1
