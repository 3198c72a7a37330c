# Frozen: a file of format 1 that uses the whole language. Never edit it.
format: 1
extends: classic
name: Everything
description: "Every key, effect and variable — once."
players: {min: 2, max: 5}
hand_size: 3
draw: after_turn
next_starter: after_loser
total: {start: 1, limit: 60, floor: -5}
tokens: {start: 2, max: 4, eliminated: at_zero}
bust: {voluntary: no, effects: [lose: 1, end_round]}
cards:
  99: {count: 0}
  010: &ten {count: 2, effects: [set: total // 2 + total % 7 - 2 * played]}
  +10: {<<: *ten, count: 1, description: Like 010.}
  wild: {count: 3, choices: {min: -2, max: 2}, effects: [add: choice, discard_copies]}
  fork:
    count: 3
    choices: [left, Right]
    playable_if: not owed > 1 or 1 <= copies < 3
    effects:
      - if: choice == 'right'
        then: [pick_next, skip: 1, end_turn]
        else: [reverse, force: players_in - 1]
  gift: {count: 1, choices: [0, 1], effects: [gain: 1, others_lose: choice]}
  doom:
    count: 1
    effects:
      - {if: total == 59, then: [win]}
      - {if: total == 58, then: [eliminate, end_game]}
after_card:
  - if: card not in [010, 'hold'] and total != total_before and total == 60
    then: [gain: 1]
claims:
  twins: {same: [010, +10], when: players_in > 2}
  bounded: {always: -5 <= total <= 60}
  no four: {never: tokens > 4}
  low: {possible: total < 0}
