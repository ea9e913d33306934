title: How much does the unknown shard die matter?
command: sweep
game: fantos
vary:
  shard_die: [1, 0/1, 0/1/1/1/2/2, 0/0/1/1/2/2, 1/1/2/2/3/3, 0/0/0/1/2/3, 1/2/3/4/5/6]
of: [win.1, no_winner]
games: 1M
seed: 1
