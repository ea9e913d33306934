title: What is the smallest change that evens out three seats?
command: balance
game: dragonslayer
vary: {head_start: 0..8, points_to_win: 2..4}
target: {seat_gap: <2%, fights: 4.5..6}
seed: 1
