# Both sides start with a bank of 15, so a war pays where bank.1 ends above that.
title: Which armies make a war pay?
command: sweep
game: fantos
vary:
  attackers: [Knight, Knight/Executioner, Knight/Executioner/Skirmisher]
  defenders: [none, Reeve, Arbalester/Reeve, Arbalester/Reeve/Shirazad]
of: [bank.1, win.attacker]
games: 1M
seed: 1
