# At a full table health also decides who gets attacked, so trust the effects more than the worths.
title: What does each power do at a full table?
command: prices
game: power-auction
games: 2500
seed: 1
