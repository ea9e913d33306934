# The weight of 100 makes one action an attack in nearly every round; the search is for the other.
title: Which mix of training, eating and resting wins?
command: optimize
game: dragoneering
candidates: mix:attack=100,train=0..4,eat=0..4,rest=0..4
against: mix
seat: 1
games: 400k
seed: 1
