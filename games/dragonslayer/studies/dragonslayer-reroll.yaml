title: Is it better to keep a point than to spend it on a reroll?
command: compare
game: dragonslayer
agents: ["descending:reroll=false", "descending:reroll=true"]
seed: 1
