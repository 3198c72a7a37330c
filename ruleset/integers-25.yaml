# A classroom game for adding integers, with a 52-card pack, after a worksheet on studylib.net.
# A "Ruling" is a point that the source leaves open and we decided.
format: 2
name: Integers to 25
description: A classroom game. Black cards add, red cards take away, and exactly 25 wins.

players: {min: 2, max: 4}
hand_size: all
draw: never  # Ruling: if the cards run out, they are dealt again.

total: {limit: none}

cards:
  black A: {count: 2, effects: [add: 1]}
  black 2: {count: 2, effects: [add: 2]}
  black 3: {count: 2, effects: [add: 3]}
  black 4: {count: 2, effects: [add: 4]}
  black 5: {count: 2, effects: [add: 5]}
  black 6: {count: 2, effects: [add: 6]}
  black 7: {count: 2, effects: [add: 7]}
  black 8: {count: 2, effects: [add: 8]}
  black 9: {count: 2, effects: [add: 9]}
  black 10: {count: 2, effects: [add: 10]}
  black J: {count: 2, effects: [add: 11]}
  black Q: {count: 2, effects: [add: 12]}
  black K: {count: 2, effects: [add: 13]}
  red A: {count: 2, effects: [add: -1]}
  red 2: {count: 2, effects: [add: -2]}
  red 3: {count: 2, effects: [add: -3]}
  red 4: {count: 2, effects: [add: -4]}
  red 5: {count: 2, effects: [add: -5]}
  red 6: {count: 2, effects: [add: -6]}
  red 7: {count: 2, effects: [add: -7]}
  red 8: {count: 2, effects: [add: -8]}
  red 9: {count: 2, effects: [add: -9]}
  red 10: {count: 2, effects: [add: -10]}
  red J: {count: 2, effects: [add: -11]}
  red Q: {count: 2, effects: [add: -12]}
  red K: {count: 2, effects: [add: -13]}

after_card:
  - if: total == 25
    then: [win]

claims:
  the deck has 52 cards:
    always: deck_size == 52
  nobody busts:
    never: bust
  the total can go below zero:
    possible: total < 0
  25 can be made from above:
    possible: total == 25 and total_before > 25
  exactly 25 ends the game, and nothing else does:
    always: game_over == (total == 25)
  there is exactly one winner:
    always: winners == 1
    when: game_over
