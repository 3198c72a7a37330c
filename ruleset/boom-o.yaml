# Boom-O, after Wikipedia, "Boom-O", and ultraboardgames.com.
# A "Ruling" is a point that the sources leave open and we decided.
# Not modelled: the three bombs, which act out of turn.
format: 2
name: Boom-O
description: Keep the timer within 60, and be the first to get rid of your cards.

players: {min: 2, max: 6}
hand_size: 7
draw: never

total: {limit: 60}
tokens: {start: 3, eliminated: at_zero}

bust:
  voluntary: false
  effects: [lose: 1, set: 0]  # Ruling: the total starts again at 0.

cards:
  5: {count: 20, effects: [add: 5]}
  10: {count: 20, effects: [add: 10]}
  hold: {count: 10, effects: []}
  reverse: {count: 6, effects: [reverse]}
  skip: {count: 6, effects: [skip: 1]}
  set 60: {count: 4, effects: [set: 60]}
  set 30: {count: 4, effects: [set: 30]}
  set 0: {count: 3, effects: [set: 0]}
  draw 1: {count: 2, effects: [{draw: 1, who: others}]}
  draw 2: {count: 2, effects: [{draw: 2, who: others}]}
  trade: {count: 2, effects: [swap_hands]}
  double: {count: 2, effects: [force: 2]}

after_card:
  - if: held == 1
    then: [others_lose: 1, refill, set: 0]

claims:
  the deck has 81 cards:
    always: deck_size == 81
  the total is a multiple of 5, from 0 to 60:
    always: 0 <= total <= 60 and total % 5 == 0
  a last card costs the others a token, and clears the total:
    always: others_lost == 1 and total == 0
    when: held == 1 and not bust
  the cards are dealt only once:
    never: new_round
  there is exactly one winner:
    always: winners == 1
    when: game_over
