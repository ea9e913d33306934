title: Is a two-player match fair between bold players?
command: run
game: dragonslayer
set: {players: 2, head_start: 1, dice: [4, 6, 8]}
agents: {1: random, others: {cover: {factor: 1, reroll: true}}}
games: 2000
seed: 1
