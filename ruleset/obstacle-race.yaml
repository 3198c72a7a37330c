# Hindernislauf with a 32-card pack, after labbe.de, "Hindernislauf", and catsatcards.com.
# A "Ruling" is a point that the sources leave open, or disagree on, and we decided.
format: 2
name: Obstacle Race
description: Race to 120. Land on the obstacles for points, and try not to jump over one.

players: {min: 3, max: 6}  # Ruling: the size of the table.
hand_size: all
draw: never
turn_up: rest

total: {limit: none}
points: {goal: 15}  # Ruling: the first to 15 points wins.

cards:
  7: {count: 4, effects: [add: 7]}
  8: {count: 4, effects: [add: 8]}
  9: {count: 4, effects: [add: 9]}
  10: {count: 4, effects: [add: 10]}
  J: {count: 4, effects: [add: 2]}
  Q: {count: 4, choices: [3, -3], effects: [add: choice]}  # Turned up, it takes the first choice.
  K: {count: 4, effects: [add: 4]}
  A: {count: 4, effects: [add: 1]}  # Ruling: an ace adds 1.

after_card:
  # Ruling: the obstacles count on the way back too.
  - if: total lands on [55, 66, 77, 88, 99, 111]
    then: [score: 1]
  - if: total jumps over [55, 66, 77, 88, 99, 111]
    then: [score: -1]
  - if: total >= 120
    then: [score: 5, end_round]

claims:
  the deck has 32 cards:
    always: deck_size == 32
  nobody busts:
    never: bust
  landing on an obstacle scores one point:
    always: points == points_before + 1
    when: total lands on [55, 66, 77, 88, 99, 111]
  a card costs one point at most:
    always: points >= points_before - 1
  a queen can land on an obstacle backwards:
    possible: total == 55 and total_before == 58
  the race is over by 129:
    always: total <= 129
  whoever ends the game has 15 points:
    always: points >= 15
    when: game_over
