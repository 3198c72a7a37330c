# Ninety-Eight with an ordinary 52-card pack, after pagat.com, "Ninety-Eight".
# A "Ruling" is a point that the source leaves open and we decided.
format: 1
name: Ninety-Eight
description: One round, one loser. The first to go above 98 loses, and everyone else wins.

players: {min: 2, max: 8}  # Ruling: the size of the table.
hand_size: 4

total: {limit: 98}

bust:
  voluntary: true
  effects: [eliminate, end_game]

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
  10: {count: 4, effects: [add: -10]}
  J: {count: 4, effects: []}
  Q: {count: 4, effects: []}
  K: {count: 4, effects: [set: 98]}

claims:
  the deck has 52 cards:
    always: deck_size == 52
  jacks and queens are alike:
    same: [J, Q]
  tens and court cards are safe:
    never: bust
    when: card in ['10', 'J', 'Q', 'K']
  whoever busts is out:
    always: eliminated
    when: bust
  a player can bust from exactly 98:
    possible: bust and total_before == 98
  the first bust ends the game, and nothing else does:
    always: game_over == bust
  there is exactly one loser:
    always: winners == players_in - 1
    when: game_over
