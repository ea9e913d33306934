game: fantos
seed: 1
games: 500
entrants:
  Knights: {set: {attackers/defenders: [Knight, Knight]}}
  Archers: {set: {attackers/defenders: [Arbalester, Reeve]}, agent: raider}
  Guards: garrison
