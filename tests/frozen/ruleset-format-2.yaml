# Frozen: a file of format 2, with each key, effect and variable that it adds. Never edit it.
format: 2
extends: classic
name: Everything more
description: "What format 2 adds — once."
players: {min: 2, max: 5}
hand_size: 5
draw: never
reshuffle: no
turn_up: 2
total: {limit: none, floor: 0, below_floor: bust}
tokens: {start: 9, max: 12}
points: {goal: 200, rounds: 8, winner: fewest}
bust: {effects: [score: -attempted_total, sit_out]}
cards:
  trade: {count: 4, say: Trade and give a point., effects: [swap_hands, {score: 1, who: chosen}]}
  more: {count: 4, effects: [draw: 1, {draw: held // 2, who: next}, go_again]}
  level: {count: 1, effects: [refill, {gain: 1, who: others}, {lose: 1, who: others}]}
  echo:
    count: 4
    playable_if: last_card != '' or players_active < players_present
    effects: [{if: last_card == card or last_card == 10, then: [{lose: 1, who: previous}]}]
after_card:
  - if: total lands on multiples of 7
    say: Sevens take the pile.
    then: [score: cards_laid + 1, reset_cards_laid]
  - if: total jumps over [20, 50]
    then: [{score: -2, who: mover}]
claims:
  eight rounds: {always: round <= 8}
  someone wins: {always: winners >= 1 and next_player == -1, when: game_over}
