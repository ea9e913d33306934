title: Does every seat have a real chance, and do matches end soon?
game: dragonslayer
games: 1M
seed: 1
expect:
  - no seat above 40%
  - no seat below 27%
  - capped < 1%
  - p90(fights) <= 9
