# Ninety-Nine for points, with a 52-card pack, after Groneman Games, "Ninety-Nine".
# A "Ruling" is a point that the source leaves open and we decided.
format: 2
name: Knockout 99
description: Whoever cannot stay within 99 sits out the round. The last one left scores a point.

players: {min: 2, max: 8}  # Ruling: the size of the table.
hand_size: 3

total: {limit: 99}
points: {goal: 3}  # Ruling: the first to three points wins.

bust:
  voluntary: false
  effects:
    - sit_out
    - if: players_present == 2
      say: If that leaves only one player in the round, that player scores a point.
      then: [{score: 1, who: others}]

cards:
  A: {count: 4, effects: [add: 1]}
  2: {count: 4, effects: [add: 2]}
  3: {count: 4, effects: [add: 3]}
  4: {count: 4, effects: [reverse]}
  5: {count: 4, effects: [add: 5]}
  6: {count: 4, effects: [add: 6]}
  7: {count: 4, effects: [add: 7]}
  8: {count: 4, effects: [add: 8]}
  9: {count: 4, effects: []}
  10: {count: 4, effects: [add: -10]}
  J: {count: 4, effects: [add: 10]}
  Q: {count: 4, effects: [add: 10]}
  K: {count: 4, effects: [set: 99]}

claims:
  the deck has 52 cards:
    always: deck_size == 52
  jacks and queens are alike:
    same: [J, Q]
  a stuck player leaves the total as it is:
    always: total == total_before
    when: card == 'stuck'
  nobody is ever out of the game:
    always: players_in_after == players_in
  a round ends when one of its last two players is stuck, and only then:
    always: (new_round or game_over) == (bust and players_present == 2)
