# The first boxed game, after Wikipedia, "O'NO 99". It has classic's 54 cards, so only the
# differences are here. Not modelled: the opener must lead a number card.
extends: classic
name: O'NO 99 (1980)
description: The first boxed game. Stay under 99, and hope not to draw the 99s that clog a hand.

next_starter: loser

total: {limit: 98}
bust: {voluntary: false}

cards:
  # As the first of two owed cards, a hold or a reverse passes the double on.
  hold:
    effects:
      - if: owed == 2
        then: [force: 2, end_turn]
  reverse:
    effects:
      - if: players_in > 2
        then: [reverse]
      - if: owed == 2
        then: [force: 2, end_turn]
  double:
    playable_if: owed == 1  # Ruling: a double may not be the first of the two.
  99:
    playable_if: false

claims:
  the deck has 54 cards:
    always: deck_size == 54
  a 99 is never played:
    never: card == '99'
  the total never reaches 99:
    always: attempted_total <= 98
  a hold or reverse passes a double on:
    always: forced == 2
    when: card in ['hold', 'reverse'] and owed == 2
  a double is never the first of two cards:
    never: card == 'double' and owed == 2
  only a stuck player busts:
    always: card == 'stuck'
    when: bust
  a player is out on exactly the fourth bust:
    always: eliminated == (bust and busts == 4)
  24 tokens are enough:
    always: tokens_in_play <= 24
  there is exactly one winner:
    always: winners == 1
    when: game_over
  a player who busts and stays in starts the next round:
    always: new_round and next_player == 0
    when: bust and not eliminated
