# Ninety-Nine as the Playroom has it, with a 52-card pack, after qcsalon.net, "Ninety-Nine".
# A "Ruling" is a point that the source leaves open and we decided.
format: 2
name: Playroom 99
description: Climb onto 33, 66 or 99 and the others pay. Climb past one and you pay.

players: {min: 2, max: 6}  # Ruling: the size of the table.
hand_size: 3

total: {limit: 99}
tokens: {start: 9, eliminated: at_zero}

bust:
  voluntary: true  # Ruling: a player may go over 99 by choice.
  effects: [lose: 2, end_round]

cards:
  A:
    count: 4
    say: Adds 1 to the total. If the total is 88 or less, you may add 11 instead.
    choices: [1, 11]
    playable_if: choice == 1 or total <= 88
    effects: [add: choice]
  2:
    count: 4
    effects:
      - if: total % 2 == 0 and total > 49
        then: [set: total // 2]
        else: [set: total * 2]
  3: {count: 4, effects: [add: 3]}
  4: {count: 4, effects: [add: 4, reverse]}
  5: {count: 4, effects: [add: 5]}
  6: {count: 4, effects: [add: 6]}
  7: {count: 4, effects: [add: 7]}
  8: {count: 4, effects: [add: 8]}
  9: {count: 4, effects: []}
  10:
    count: 4
    say: Takes 10 off the total. If the total is below 90, you may add 10 instead.
    choices: [-10, 10]
    playable_if: choice == -10 or total < 90
    effects: [add: choice]
  J: {count: 4, effects: [add: 10, skip: 1]}
  Q: {count: 4, effects: [add: 10]}
  K: {count: 4, effects: [add: 10]}

after_card:
  - if: total > total_before and total lands on [33, 66]
    then: [others_lose: 1]
  - if: total > total_before and total jumps over [33, 66]
    then: [lose: 1]
  - if: total == 99
    then: [others_lose: 2, end_round]

claims:
  the deck has 52 cards:
    always: deck_size == 52
  queens and kings are alike:
    same: [Q, K]
  aces and tens never bust:
    never: bust
    when: card in ['A', '10']
  coming down costs nobody a token:
    always: lost == 0 and others_lost == 0
    when: total < total_before
  99 or more ends the round:
    always: round_ends
    when: attempted_total >= 99
  there is exactly one winner:
    always: winners == 1
    when: game_over
