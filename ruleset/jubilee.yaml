# Jubilee, after catsatcards.com, "Jubilee". The pack is one suit of hearts, two of spades, two
# of clubs from ace to 9, and four jokers.
# A "Ruling" is a point that the source leaves open and we decided.
format: 2
name: Jubilee
description: Black cards add and red ones take away. Land on 25, 50, 75 and so on to score.

players: {min: 2, max: 7}
hand_size: 8
reshuffle: false

total: {limit: none, floor: 0, below_floor: bust}
points: {rounds: 1}  # Ruling: the most points after one deal win.

# A player who cannot play passes. The floor keeps a red card from opening.
bust:
  voluntary: false
  effects: []

cards:
  joker: {count: 4, effects: []}  # Ruling: it may open, or two hands could hold no opener.
  club A: {count: 2, effects: [add: 1]}  # Ruling: only at 1 does the count end at the source's 189.
  spade A: {count: 2, effects: [add: 15]}
  black 2: {count: 4, effects: [add: 2]}
  black 3: {count: 4, effects: [add: 3]}
  black 4: {count: 4, effects: [add: 4]}
  black 5: {count: 4, effects: [add: 5]}
  black 6: {count: 4, effects: [add: 6]}
  black 7: {count: 4, effects: [add: 7]}
  black 8: {count: 4, effects: [add: 8]}
  black 9: {count: 4, effects: [add: 9]}
  black 10: {count: 2, effects: [add: 10]}
  black J: {count: 2, effects: [add: 10]}
  black Q: {count: 2, effects: [add: 10]}
  black K: {count: 2, effects: [add: 10]}
  red A: {count: 1, effects: [add: -15]}
  red 2: {count: 1, effects: [add: -2]}
  red 3: {count: 1, effects: [add: -3]}
  red 4: {count: 1, effects: [add: -4]}
  red 5: {count: 1, effects: [add: -5]}
  red 6: {count: 1, effects: [add: -6]}
  red 7: {count: 1, effects: [add: -7]}
  red 8: {count: 1, effects: [add: -8]}
  red 9: {count: 1, effects: [add: -9]}
  red 10: {count: 1, effects: [add: -10]}
  red J: {count: 1, effects: [add: -10]}
  red Q: {count: 1, effects: [add: -10]}
  red K: {count: 1, effects: [add: -10]}

after_card:
  - if: total lands on multiples of 25 and total > 0
    say: >-
      If your card moves the total onto 25, 50, 75 or any higher multiple of 25, you score
      10 points, or 20 for a multiple of 100.
    then:
      - if: total % 100 == 0
        then: [score: 20]
        else: [score: 10]
  - if: total jumps over multiples of 25
    then: [score: -5]

claims:
  the deck has 61 cards:
    always: deck_size == 61
  the total never goes below 0:
    always: attempted_total >= 0
  a red card never opens:
    always: attempted_total >= total_before
    when: total_before == 0
  exactly 100 scores 20:
    always: points == points_before + 20
    when: total lands on [100]
  a joker scores nothing, even on a multiple of 25:
    always: points == points_before
    when: card == 'joker'
  a pass costs nothing:
    always: points == points_before and total == total_before and not eliminated
    when: card == 'stuck'
  there is one deal:
    never: new_round
