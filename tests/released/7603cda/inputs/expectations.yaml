game: dragonslayer
seed: 1
games: 4000
expect:
  - no seat above 40%
  - capped < 1%
  - fights = 4..7
  - p90(fights) <= 9
  - P(instant_wins > 0) < 25%
