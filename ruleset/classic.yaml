# The classic 54-card game, after gamerules.com, "O'NO 99". The boxed games differ: see
# ono99-1980 and ono99-2022. A "Ruling" is a point that the source leaves open and we decided.
format: 1
name: O'NO 99
description: Keep the pile at 99 or less. The last player left wins.

players: {min: 2, max: 8}
hand_size: 4
draw: after_card      # Ruling: a player who owes two cards draws after each.
next_starter: rotate  # Ruling: the deal passes left, and each round starts clockwise.

total: {start: 0, limit: 99, floor: none}     # Ruling: the total may go below 0.
tokens: {start: 3, eliminated: at_next_loss}  # Out on the fourth bust.

bust:
  voluntary: true  # Ruling: any card may be played, even one that busts.
  effects: [lose: 1, end_round]

# Ruling: an empty stock is refilled from the discards.
cards:
  2: {count: 3, effects: [add: 2]}
  3: {count: 3, effects: [add: 3]}
  4: {count: 3, effects: [add: 4]}
  5: {count: 3, effects: [add: 5]}
  6: {count: 3, effects: [add: 6]}
  7: {count: 3, effects: [add: 7]}
  8: {count: 3, effects: [add: 8]}
  9: {count: 3, effects: [add: 9]}
  10: {count: 10, effects: [add: 10]}
  -10: {count: 4, effects: [add: -10]}
  # Ruling: a hold or a reverse is just one of the two cards owed after a double.
  hold: {count: 4, effects: []}
  reverse:
    count: 6
    effects:
      - if: players_in > 2
        then: [reverse]
  # Ruling: a double played on a double makes the next player owe two, never four.
  double: {count: 2, effects: [force: 2]}
  99: {count: 4, effects: [set: 99]}

claims:
  the deck has 54 cards:
    always: deck_size == 54
  reverse is a hold when two players are left:
    same: [reverse, hold]
    when: players_in == 2
  reverse turns play around when more are left:
    always: reversed and total == total_before
    when: card == 'reverse' and players_in > 2
  only number cards bust:
    never: bust
    when: card in ['hold', 'reverse', 'double', '-10', '99']
  a bust costs one token and ends the round:
    always: lost == 1 and round_ends
    when: bust
  a bust with no token left eliminates:
    always: eliminated
    when: bust and tokens_before == 0
  nothing else eliminates:
    never: eliminated
    when: tokens_before > 0 or not bust
  a total of 89 or less is safe:
    never: bust and total_before <= 89
  the total can go below zero:
    possible: total < 0
  a player is out on exactly the fourth bust:
    always: eliminated == (bust and busts == 4)
  24 tokens are enough:
    always: tokens_in_play <= 24
  there is exactly one winner:
    always: winners == 1
    when: game_over
  with two left, a reverse that ends the turn passes it to the other player:
    always: next_player == 1
    when: card == 'reverse' and players_in == 2 and owed == 1
  after a double that ends the turn, the next player owes two:
    always: next_owes == 2
    when: card == 'double' and owed == 1
