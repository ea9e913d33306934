title: Is a two-player match with a knave fair?
command: run
game: dragonslayer
set:
  players: 2
  knave: true
games: 2M
seed: 1
