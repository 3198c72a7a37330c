# Twenty-Nine with a 52-card pack, after gaming-dictionary.pokerwiner.com and hubpages.com.
# A "Ruling" is a point that the sources leave open and we decided. For partners, see twenty-nine-pairs.
format: 2
name: Twenty-Nine
description: Make exactly 29 to take the pile. Every card that you take is a point.

players: {min: 3, max: 5}
hand_size: all
draw: never

total: {limit: 29}
points: {rounds: 1}  # Ruling: the most points after one deal win.

bust:
  voluntary: false
  effects: [end_round]

cards:
  A: {count: 4, effects: [add: 1]}
  2: {count: 4, effects: [add: 2]}
  3: {count: 4, effects: [add: 3]}
  4: {count: 4, effects: [add: 4]}
  5: {count: 4, effects: [add: 5]}
  6: {count: 4, effects: [add: 6]}
  7: {count: 4, effects: [add: 7]}
  8: {count: 4, effects: [add: 8]}
  9: {count: 4, effects: [add: 9]}
  10: {count: 4, effects: [add: 10]}
  J: {count: 4, effects: [add: 1]}
  Q: {count: 4, effects: [add: 1]}
  K: {count: 4, effects: [add: 1]}

after_card:
  - if: total == 29
    say: >-
      If you make exactly 29, take the pile: you score a point for each card in it, your own
      included. The next player starts a new pile from 0.
    then: [score: cards_laid + 1, reset_cards_laid, set: 0]

claims:
  the deck has 52 cards:
    always: deck_size == 52
  aces and kings are alike:
    same: [A, K]
  the total never rests on 29:
    always: 0 <= total <= 28
  only making 29 scores:
    always: (points > points_before) == (attempted_total == 29)
  a pile of three cards can be taken:
    possible: attempted_total == 29 and cards_laid == 2
  a player who cannot stay within 29 ends the game:
    always: game_over
    when: card == 'stuck'
