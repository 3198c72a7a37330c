# Neu, after bodotomo.com, "neu".
format: 1
name: Neu
description: A quick game to 101, with shots that pick who has to play next.

players: {min: 2, max: 7}
hand_size: 3

total: {limit: 101}
tokens: {start: 3, eliminated: at_zero}

bust:
  voluntary: false
  effects: [lose: 1, end_round]

cards:
  1: {count: 3, effects: [add: 1]}
  2: {count: 3, effects: [add: 2]}
  3: {count: 3, effects: [add: 3]}
  4: {count: 3, effects: [add: 4]}
  5: {count: 3, effects: [add: 5]}
  6: {count: 3, effects: [add: 6]}
  7: {count: 3, effects: [add: 7]}
  8: {count: 3, effects: [add: 8]}
  9: {count: 3, effects: [add: 9]}
  10: {count: 6, effects: [add: 10]}
  50: {count: 2, effects: [add: 50]}
  -1: {count: 2, effects: [add: -1]}
  -10: {count: 4, effects: [add: -10]}
  101: {count: 5, effects: [set: 101]}
  pass: {count: 4, effects: []}
  turn: {count: 4, effects: [reverse]}
  shot: {count: 2, effects: [pick_next]}
  double: {count: 2, effects: [force: 2]}

claims:
  the deck has 58 cards:
    always: deck_size == 58
  a 101 makes exactly 101:
    always: total == 101
    when: card == '101'
  a 50 needs a total of 51 or less:
    always: total_before <= 51
    when: card == '50'
  word cards leave the total alone:
    always: total == total_before
    when: card in ['pass', 'turn', 'shot', 'double']
  losing the last token eliminates:
    always: eliminated
    when: bust and tokens_before == 1
  a player is out on exactly the third bust:
    always: eliminated == (bust and busts == 3)
  21 tokens are enough:
    always: tokens_in_play <= 21
  there is exactly one winner:
    always: winners == 1
    when: game_over
  a shot that ends the turn never gives it back to its player:
    always: next_player > 0
    when: card == 'shot' and owed == 1
