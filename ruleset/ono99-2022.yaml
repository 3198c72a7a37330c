# The 112-card boxed game, after Mattel Japan's product page and geekyhobbies.com.
# A "Ruling" is a point that the sources leave open and we decided.
format: 1
name: O'NO 99 (2022)
description: The modern boxed game. Stay under 99; whoever cannot is out, and the rest play on.

players: {min: 2, max: 6}
hand_size: 4

total: {limit: 98, floor: 0}

# No tokens and no second round: play goes on at the same total.
bust:
  voluntary: false
  effects: [eliminate]

cards:
  0: {count: 8, effects: []}
  1: {count: 6, effects: [add: 1]}
  2: {count: 6, effects: [add: 2]}
  3: {count: 6, effects: [add: 3]}
  4: {count: 6, effects: [add: 4]}
  5: {count: 6, effects: [add: 5]}
  6: {count: 6, effects: [add: 6]}
  7: {count: 6, effects: [add: 7]}
  8: {count: 6, effects: [add: 8]}
  9: {count: 6, effects: [add: 9]}
  10: {count: 10, effects: [add: 10]}
  -10: {count: 10, effects: [add: -10]}
  reverse:
    count: 10
    effects:
      - reverse
      - if: owed == 2  # Ruling: as the first of two cards, it sends the debt back.
        then: [force: 2, end_turn]
  play2:
    count: 10
    effects: [force: 2, end_turn]  # As the first of two it passes the debt on, never stacking.
  ono99:
    count: 10
    playable_if: copies == 4
    effects: [discard_copies, end_turn]  # Ruling: discarding all four ends the turn.

claims:
  the deck has 112 cards:
    always: deck_size == 112
  the total stays from 0 to 98:
    always: total >= 0 and attempted_total <= 98
  an ono99 is played only by someone who holds four:
    always: copies == 4
    when: card == 'ono99'
  four ono99s can be discarded:
    possible: card == 'ono99'
  debts never stack:
    always: forced <= 2
  a stuck player is out, and play goes on at the same total:
    always: eliminated and total == total_before and not round_ends
    when: card == 'stuck'
  there is exactly one winner:
    always: winners == 1
    when: game_over
  the cards are dealt only once:
    never: new_round
  after a play2, another player owes two:
    always: next_player > 0 and next_owes == 2
    when: card == 'play2'
  a reverse sends a debt back the way it came:
    always: next_player == players_in - 1 and next_owes == 2
    when: card == 'reverse' and owed == 2 and direction_before == 1
