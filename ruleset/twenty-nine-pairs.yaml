# Twenty-Nine for two pairs of partners, who sit opposite. Sources and rulings: twenty-nine.
format: 3
extends: twenty-nine
name: Twenty-Nine in Pairs
description: Make exactly 29 to take the pile. You and the partner opposite you score together.

players: {min: 4, max: 4}
teams: 2

claims:
  the deck has 52 cards:
    always: deck_size == 52
  the total never rests on 29:
    always: 0 <= total <= 28
  only making 29 scores:
    always: (points > points_before) == (attempted_total == 29)
  partners win together:
    always: winners in [2, 4]
    when: game_over
  one pair can beat the other:
    possible: winners == 2
  a player who cannot stay within 29 ends the game:
    always: game_over
    when: card == 'stuck'
