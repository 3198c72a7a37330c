# Twenty-One, the adding game, after gaming-dictionary.pokerwiner.com. It has the cards of
# twenty-nine, so only the differences are here.
# A "Ruling" is a point that the source leaves open and we decided.
format: 2
extends: twenty-nine
name: Twenty-One
description: Stay within 21. If the next player cannot, the pile is yours, at a point a card.

players: {min: 4, max: 7}

total: {limit: 21}
points: {goal: 50, rounds: none}

bust:
  voluntary: false
  effects: [{score: cards_laid, who: previous}, reset_cards_laid, set: 0, go_again]

after_card:
  # Ruling: the last card of the deal takes what is left.
  - if: players_active == 1 and held == 1
    say: Whoever plays the last card of the round takes the pile, that card included.
    then: [score: cards_laid + 1]

claims:
  the deck has 52 cards:
    always: deck_size == 52
  the total stays from 0 to 21:
    always: 0 <= total <= 21
  any card can follow a total of 11 or less:
    never: bust and total_before <= 11
  exactly 21 takes nothing by itself:
    always: points == points_before
    when: total == 21 and held > 1
  a stuck player leads again, unless the game is over:
    always: next_player == 0 and total == 0
    when: card == 'stuck' and not game_over
