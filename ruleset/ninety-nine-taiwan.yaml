# Ninety-Nine as it is played in Taiwan, with a 52-card pack, after blog.vero.site, "99".
format: 1
name: Ninety-Nine (Taiwan)
description: Five-card hands and no second chances. A 5 picks who has to play next.

players: {min: 2, max: 8}
hand_size: 5

total: {limit: 99, floor: 0}

# No tokens: a stuck player is out, and play goes on.
bust:
  voluntary: false
  effects: [eliminate]

cards:
  AS: {count: 1, effects: [set: 0], description: The ace of spades.}
  A: {count: 3, effects: [add: 1], description: Any other ace.}
  2: {count: 4, effects: [add: 2]}
  3: {count: 4, effects: [add: 3]}
  4: {count: 4, effects: [reverse]}
  5: {count: 4, effects: [pick_next]}
  6: {count: 4, effects: [add: 6]}
  7: {count: 4, effects: [add: 7]}
  8: {count: 4, effects: [add: 8]}
  9: {count: 4, effects: [add: 9]}
  10: {count: 4, choices: [10, -10], effects: [add: choice]}
  J: {count: 4, effects: []}
  Q: {count: 4, choices: [20, -20], effects: [add: choice]}
  K: {count: 4, effects: [set: 99]}

claims:
  the deck has 52 cards:
    always: deck_size == 52
  the total stays from 0 to 99:
    always: total >= 0 and attempted_total <= 99
  fours, fives and jacks add nothing:
    always: total == total_before
    when: card in ['4', '5', 'J']
  the ace of spades clears the total:
    always: total == 0
    when: card == 'AS'
  a stuck player is out, and play goes on:
    always: eliminated and not round_ends
    when: card == 'stuck'
  there is exactly one winner:
    always: winners == 1
    when: game_over
  the cards are dealt only once:
    never: new_round
  a five never gives the turn back to its player:
    always: next_player > 0
    when: card == '5'
