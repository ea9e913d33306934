# One agent steers every robot, so that only the builds differ. Attributes are shares of the points
# that are left after the features.
title: Which builds dominate on the ring "none"?
command: tournament
game: robots
set: {mode: duel, ring: none}
entrants:
  tank: tactician:features=none,durability=0,offense=4,defense=6,maneuver=0
  duellist: tactician:features=none,durability=0,offense=5,defense=0,maneuver=5
  balanced: tactician:features=none,durability=4,offense=3,defense=1,maneuver=2
  piercer: tactician:features=armor-piercing,durability=0,offense=6,defense=4,maneuver=0
  sniper: tactician:features=ranged,durability=1,offense=7,defense=0,maneuver=2
  trapper: tactician:features=magnet,durability=0,offense=0,defense=0,maneuver=10
  bomber: tactician:features=weight/flight,durability=0,offense=0,defense=6,maneuver=4
  medic: tactician:features=repair,durability=2,offense=2,defense=0,maneuver=6
games: 50k
seed: 1
