# One agent steers every robot, so that only the builds differ. Attributes are shares of the points
# that are left after the features.
title: Which builds dominate on the ring "spikes"?
command: tournament
game: robots
set: {mode: duel, ring: spikes}
entrants:
  tank: tactician:spikes_features=none,spikes_durability=0,spikes_offense=4,spikes_defense=6,spikes_maneuver=0
  duellist: tactician:spikes_features=none,spikes_durability=0,spikes_offense=5,spikes_defense=0,spikes_maneuver=5
  balanced: tactician:spikes_features=none,spikes_durability=4,spikes_offense=3,spikes_defense=1,spikes_maneuver=2
  piercer: tactician:spikes_features=armor-piercing,spikes_durability=0,spikes_offense=6,spikes_defense=4,spikes_maneuver=0
  sniper: tactician:spikes_features=ranged,spikes_durability=1,spikes_offense=7,spikes_defense=0,spikes_maneuver=2
  trapper: tactician:spikes_features=magnet,spikes_durability=0,spikes_offense=0,spikes_defense=0,spikes_maneuver=10
  bomber: tactician:spikes_features=weight/flight,spikes_durability=0,spikes_offense=0,spikes_defense=6,spikes_maneuver=4
  medic: tactician:spikes_features=repair,spikes_durability=2,spikes_offense=2,spikes_defense=0,spikes_maneuver=6
games: 50k
seed: 1
