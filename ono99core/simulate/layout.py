"""The records that the compiled loop works on. Their sizes are the language's limits."""

from typing import Any

import numpy as np

from ..engine import Outcome

SEATS, HAND, KINDS, DECK = 50, 100, 200, 10_000

_NUMBER = np.int64
_INDEX = np.uint32  # Unsigned, which spares numba a test for a negative index at every use.


def _fields(kind: type, names: str) -> list[Any]:
    return [(name, kind) for name in names.split()]


# Cards are numbered in ruleset order, and the number after the last is the move `stuck`.
TABLE = np.dtype(
    [
        # The plan. Each `reads_` is 1 if the ruleset reads that variable, and else 0.
        *_fields(_NUMBER, "players hand_size draws_after_card next_starter start_total deck_size"),
        *_fields(_NUMBER, "stuck start_tokens most_tokens fewest_to_stay max_moves lineup_count"),
        *_fields(_NUMBER, "reads_players_in reads_owed reads_played reads_copies"),
        ("key", np.uint64),
        ("deck", np.uint16, DECK),
        ("lineups", np.uint16, (2 * SEATS, SEATS)),
        # The position. The discards are the cards that are nowhere else, with `top` on top.
        *_fields(_NUMBER, "total clockwise owed played skip force picked starter players_in top"),
        *_fields(_INDEX, "turn stock_size drawn"),
        ("tokens", _NUMBER, SEATS),
        ("is_in", np.int16, SEATS),
        ("next_in", np.uint16, (2, SEATS)),
        # Hands are in no order. Nor is the stock, from `drawn` on: a draw takes any of those, which
        # is a shuffle made only as far as it is needed.
        ("hand_sizes", _INDEX, SEATS),
        ("hands", np.uint16, (SEATS, HAND)),
        ("stock", np.uint16, DECK),
        # The game in hand, and the batch.
        ("chance", np.uint64),
        *_fields(_NUMBER, "first_game games_done moves rounds round_moves reshuffles busts"),
        ("busts_by_card", _NUMBER, KINDS + 1),
        # The move that was chosen, or else what the kernel must be asked first.
        *_fields(_INDEX, "lineup place card outcome target asked free_entry"),
        ("asked_key", _NUMBER),
        # Room to work in.
        ("found", _INDEX, HAND),
        ("elsewhere", _NUMBER, KINDS),
    ],
    align=True,
)

# An entry of the hash table: a bot in a situation, and its shelf, which has a slot for each card.
ENTRY = np.dtype([("key", _NUMBER), ("total", np.int32), ("shelf", _INDEX)])

# The card's moves that the bot ranks best. They are rows of the outcomes, from `first` on: those
# that are `plain`, then those `picking` a player. `salt` is a random odd number, the card's own.
SLOT = np.dtype(
    [("rank", _NUMBER), ("salt", np.uint64), *_fields(_INDEX, "first several plain picking")]
)

OUTCOME = np.dtype(_fields(np.int32, " ".join(("choice", *Outcome._fields))))

RESULT = np.dtype(_fields(_NUMBER, "winners lineup moves rounds round_moves reshuffles busts"))
