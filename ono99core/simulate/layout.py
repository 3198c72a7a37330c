"""The records that the compiled loop works on. Their sizes are the language's limits."""

import numpy as np

from ..engine import Outcome

SEATS, HAND, KINDS, DECK = 50, 100, 200, 10_000

_NUMBER = np.int64


def _numbers(names: str) -> list[tuple[str, type]]:
    return [(name, _NUMBER) for name in names.split()]


# Cards are numbered in ruleset order, and the number after the last is the move `stuck`.
TABLE = np.dtype(
    [
        # The plan. Each `reads_` is 1 if the ruleset reads that variable, and else 0.
        *_numbers("players hand_size draws_after_card next_starter start_total deck_size stuck"),
        *_numbers("start_tokens most_tokens fewest_to_stay max_moves lineup_count"),
        *_numbers("reads_players_in reads_owed reads_played reads_copies"),
        ("key", np.uint64),
        ("deck", np.int16, DECK),
        ("lineups", np.int16, (2 * SEATS, SEATS)),
        # The position. The discards are the cards that are nowhere else, with `top` on top.
        *_numbers("turn total direction owed played skip force picked starter players_in top"),
        ("tokens", _NUMBER, SEATS),
        ("is_in", np.int16, SEATS),
        # Hands are in no order. Nor is the stock, from `drawn` on: a draw takes any of those, which
        # is a shuffle made only as far as it is needed.
        ("hand_sizes", _NUMBER, SEATS),
        ("hands", np.int16, (SEATS, HAND)),
        *_numbers("stock_size drawn"),
        ("stock", np.int16, DECK),
        # The game in hand, and the batch.
        ("chance", np.uint64),
        *_numbers("first_game games_done lineup moves rounds round_moves reshuffles busts"),
        ("busts_by_card", _NUMBER, KINDS + 1),
        # The move being chosen, or what the kernel must be asked first.
        *_numbers("place card outcome target asked_slot asked_key"),
        ("slots", _NUMBER, HAND),
        ("weights", _NUMBER, HAND),
        ("by_card", _NUMBER, KINDS),  # Room to work in.
    ],
    align=True,
)

# A slot of the hash table: the moves of one card that one bot ranks best, in one situation. They
# are rows of the outcomes from `first` on: those that are `plain`, then those `picking` a player.
SLOT = np.dtype(
    [
        ("key", _NUMBER),
        ("rank", _NUMBER),
        *((name, np.int32) for name in ("total", "first", "plain", "picking")),
    ]
)

OUTCOME = np.dtype([(name, np.int32) for name in ("choice", *Outcome._fields)])

RESULT = np.dtype(_numbers("winners lineup moves rounds round_moves reshuffles busts"))
