title: How does "always the highest die" fare in whole matches?
command: tournament
game: dragonslayer
entrants:
  odds: odds
  highest: descending
  highest with rerolls: descending:reroll=true
  cover: cover
  lowest: ascending
  random: random
games: 100k
seed: 1
