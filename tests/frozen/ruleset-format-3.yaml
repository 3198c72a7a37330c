# Frozen: a file of format 3, with each key, word and variable that it adds. Never edit it.
format: 3
extends: classic
name: Everything in teams
description: What format 3 adds, once.
players: {min: 2, max: 7}
teams: 2
hand_size: 5
refill_to: 3
reshuffle: all
next_starter: random
next_direction: kept
turn_up: 1
points: {goal: 40}
bust: {effects: [lose: 1, {score: 3, who: next}, end_round]}
cards:
  2: {color: red}
  deep: {count: 4, color: black, effects: [add: stock_size % 7, {draw: 9, who: others}]}
claims:
  the stock can run out: {possible: stock_size == 0}
