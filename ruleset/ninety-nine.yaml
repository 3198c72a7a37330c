# Ninety-Nine with an ordinary 52-card pack, after a copy of its page on pagat.com.
format: 1
name: Ninety-Nine
description: The traditional game with an ordinary pack. Keep the total at 99 or less.

players: {min: 2, max: 4}
hand_size: 3

total: {limit: 99}
tokens: {start: 5, eliminated: at_zero}

bust:
  voluntary: false
  effects: [lose: 1, end_round]

cards:
  A: {count: 4, choices: [1, 11], effects: [add: choice]}
  2: {count: 4, effects: [add: 2]}
  3: {count: 4, effects: [add: 3]}
  4: {count: 4, effects: [reverse]}
  5: {count: 4, effects: [add: 5]}
  6: {count: 4, effects: [add: 6]}
  7: {count: 4, effects: [add: 7]}
  8: {count: 4, effects: [add: 8]}
  9: {count: 4, effects: []}
  10: {count: 4, choices: [10, -10], effects: [add: choice]}
  J: {count: 4, effects: [add: 10]}
  Q: {count: 4, effects: [add: 10]}
  K: {count: 4, effects: [set: 99]}

claims:
  the deck has 52 cards:
    always: deck_size == 52
  jacks and queens are alike:
    same: [J, Q]
  an ace adds 1 or 11:
    always: total - total_before in [1, 11]
    when: card == 'A'
  a king makes 99:
    always: total == 99
    when: card == 'K'
  losing the last token eliminates:
    always: eliminated
    when: bust and tokens_before == 1
  a player is out on exactly the fifth bust:
    always: eliminated == (bust and busts == 5)
  20 tokens are enough:
    always: tokens_in_play <= 20
  there is exactly one winner:
    always: winners == 1
    when: game_over
  with two left, a four passes the turn to the other player:
    always: next_player == 1
    when: card == '4' and players_in == 2
