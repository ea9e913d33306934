# `renown` is 1 more in every town.
title: What is a knight worth beside renown, attack and garnets?
command: prices
game: dragoneering
games: 20k
seed: 1
