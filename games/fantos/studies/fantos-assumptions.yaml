title: Which gap in the rulebook matters most?
command: sensitivity
game: fantos
assumed: true
of: win.attacker
games: 200k
seed: 1
