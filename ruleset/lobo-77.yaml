# Lobo 77, after spielmonster.de and other reviews.
# A "Ruling" is a point that the sources leave open and we decided.
format: 1
name: Lobo 77
description: Stay under 77, and keep off 11, 22, 33, 44, 55 and 66 on the way.

players: {min: 2, max: 8}
hand_size: 5
draw: after_turn  # Ruling: a player who owes two cards draws after both.

total: {limit: 76}
tokens: {start: 3, eliminated: at_next_loss}  # Out on the fourth loss.

bust:
  voluntary: true
  effects: [lose: 1, end_round]

cards:
  0: {count: 4, effects: []}
  2: {count: 3, effects: [add: 2]}
  3: {count: 3, effects: [add: 3]}
  4: {count: 3, effects: [add: 4]}
  5: {count: 3, effects: [add: 5]}
  6: {count: 3, effects: [add: 6]}
  7: {count: 3, effects: [add: 7]}
  8: {count: 3, effects: [add: 8]}
  9: {count: 3, effects: [add: 9]}
  10: {count: 8, effects: [add: 10]}
  -10: {count: 4, effects: [add: -10]}
  11: {count: 1, effects: [add: 11]}
  22: {count: 1, effects: [add: 22]}
  33: {count: 1, effects: [add: 33]}
  44: {count: 1, effects: [add: 44]}
  55: {count: 1, effects: [add: 55]}
  66: {count: 1, effects: [add: 66]}
  76: {count: 1, effects: [add: 76]}
  x2:
    count: 4
    playable_if: owed == 1  # Ruling: it may not be the first of two.
    effects: [force: 2]
  reverse: {count: 5, effects: [reverse]}

after_card:
  # Ruling: moving the total onto one of these costs a token; leaving it there is free.
  - if: total in [11, 22, 33, 44, 55, 66] and total != total_before
    then: [lose: 1]

claims:
  the deck has 56 cards:
    always: deck_size == 56
  landing on a repeated digit costs a token, and play goes on:
    always: lost == 1 and not round_ends
    when: total > 0 and total % 11 == 0 and total != total_before
  leaving the total where it is costs nothing:
    never: lost > 0
    when: total == total_before and not bust
  zero and negative multiples of 11 are free:
    never: lost > 0
    when: total <= 0
  an x2 is never the first of two cards:
    never: card == 'x2' and owed == 2
  nobody busts more than four times:
    always: busts <= 4
  24 tokens are enough:
    always: tokens_in_play <= 24
  there is exactly one winner:
    always: winners == 1
    when: game_over
  after an x2, the next player owes two:
    always: next_owes == 2
    when: card == 'x2'
