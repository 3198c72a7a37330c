# Einundfünfzig with a 32-card pack, after a copy of the German Wikipedia, "Einundfünfzig".
# A "Ruling" is a point that the source leaves open and we decided.
format: 2
name: Fifty-One
description: A short game with one loser. Whoever takes the total to 51 or more has lost.

players: {min: 2, max: 4}
hand_size: 6  # The source deals 5, and has each player draw before they play.
reshuffle: false
turn_up: 1

total: {limit: 50}

bust:
  voluntary: true
  effects: [eliminate, end_game]  # Ruling: all the others win.

cards:
  7: {count: 4, choices: [1, 7], effects: [add: choice]}
  8: {count: 4, effects: [add: 8]}
  9: {count: 4, effects: []}
  10: {count: 4, effects: [add: -1]}
  J: {count: 4, effects: [add: 2]}
  Q: {count: 4, effects: [add: 3]}
  K: {count: 4, effects: [add: 4]}
  A: {count: 4, effects: [add: 1]}

claims:
  the deck has 32 cards:
    always: deck_size == 32
  nines and tens are safe:
    never: bust
    when: card in ['9', '10']
  a total of 42 or less is safe:
    never: bust and total_before <= 42
  whoever reaches 51 loses, and all the others win:
    always: eliminated and game_over and winners == players_in - 1
    when: attempted_total >= 51
