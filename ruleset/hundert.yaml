# Hundert with a 32-card pack, after a copy of Wikipedia, "Hundert (card game)".
# A "Ruling" is a point that the source leaves open and we decided.
format: 2
name: Hundert
description: All the cards are dealt. Make exactly 100 and collect; go past it and pay.

players: {min: 3, max: 6}  # Ruling: the size of the table.
hand_size: all
draw: never
turn_up: rest

total: {limit: 100}
points: {rounds: 6}  # Ruling: the most points after six deals win.

bust:
  voluntary: true  # Ruling: a player may go past 100 by choice.
  effects:
    - if: attempted_total > 100
      say: Count how far past 100 you went, and pay that many points to each other player.
      then:
        - {score: attempted_total - 100, who: others}
        # One payment for each opponent, since two variables cannot be multiplied.
        - score: 100 - attempted_total
        - {if: players_in > 2, then: [score: 100 - attempted_total]}
        - {if: players_in > 3, then: [score: 100 - attempted_total]}
        - {if: players_in > 4, then: [score: 100 - attempted_total]}
        - {if: players_in > 5, then: [score: 100 - attempted_total]}
    - end_round

cards:
  7: {count: 4, effects: []}
  8: {count: 4, effects: []}
  9: {count: 4, effects: []}
  10: {count: 4, effects: [add: 10]}
  J: {count: 4, effects: [add: 2]}
  Q: {count: 4, effects: [add: 3]}
  K: {count: 4, effects: [add: 4]}
  A: {count: 4, effects: [add: 11]}

after_card:
  - if: total == 100
    say: If you make exactly 100, each other player pays you three points, and the round ends.
    then:
      - {score: -3, who: others}
      - score: 3 * (players_in - 1)
      - end_round

claims:
  the deck has 32 cards:
    always: deck_size == 32
  sevens and nines are alike:
    same: [7, 9]
  making 100 or more ends the deal, and nothing else asks for that:
    always: round_ends == (attempted_total >= 100)
  nobody goes past 100 by more than 10:
    always: attempted_total <= 110
  exactly 100 collects three points from each opponent:
    always: points - points_before == 3 * (players_in - 1)
    when: total == 100
  at a table of four, going past 100 costs three times the overshoot:
    always: points_before - points == 3 * (attempted_total - 100)
    when: bust and players_in == 4
  there are at most six deals:
    always: round <= 6
