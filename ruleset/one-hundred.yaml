# One Hundred with an ordinary 52-card pack, after gamerules.com, "One Hundred".
# A "Ruling" is a point that the source leaves open and we decided.
format: 1
name: One Hundred
description: Suits matter. Black aces set any total, and the two of spades doubles it.

players: {min: 3, max: 6}
hand_size: 3

total: {limit: 100, floor: 0}  # Ruling: the total never goes below 0.
tokens: {start: 3, eliminated: at_zero}

bust:
  voluntary: false
  effects: [lose: 1, end_round]

cards:
  black A: {count: 2, choices: {min: 0, max: 100}, effects: [set: choice]}
  red A: {count: 2, effects: [add: 1]}  # Ruling: red aces add 1.
  2S: {count: 1, effects: [set: total * 2], description: The two of spades.}
  2: {count: 3, effects: [add: 2]}
  3: {count: 4, effects: [add: 3]}
  4: {count: 4, effects: [reverse]}
  black 5: {count: 2, effects: [add: 5]}
  red 5: {count: 2, effects: [add: -5]}
  6: {count: 4, effects: [add: 6]}
  7: {count: 4, effects: [add: 7]}
  8: {count: 4, effects: [add: 8]}
  9: {count: 4, effects: [add: 9]}
  10: {count: 4, effects: [set: 100]}
  J: {count: 4, effects: [add: -10]}
  QH: {count: 1, effects: [set: 0], description: The queen of hearts.}
  Q: {count: 3, effects: [add: 10]}
  K: {count: 4, effects: []}

claims:
  the deck has 52 cards:
    always: deck_size == 52
  the total stays from 0 to 100:
    always: total >= 0 and attempted_total <= 100
  the two of spades doubles the total, so it needs 50 or less:
    always: total == 2 * total_before and total_before <= 50
    when: card == '2S'
  a black ace can jump from 0 to 100:
    possible: card == 'black A' and total_before == 0 and total == 100
  losing the last token eliminates:
    always: eliminated
    when: bust and tokens_before == 1
  a player is out on exactly the third bust:
    always: eliminated == (bust and busts == 3)
  18 tokens are enough:
    always: tokens_in_play <= 18
  there is exactly one winner:
    always: winners == 1
    when: game_over
