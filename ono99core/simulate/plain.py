"""The plain path: any bots, through `Game`."""

import time
from collections.abc import MutableSequence
from random import Random

from ..common import quote
from ..engine import NO_CARD, Deck, Game, legal_move, table_of
from .forms import counts
from .plan import Plan
from .roster import BotError, get_bot
from .tally import Tally


def play_games(plan: Plan, numbers: range, since: MutableSequence[float] | None = None) -> Tally:
    """`since` gets the time at which each bot was asked for a move, and 0 once it has made it."""
    bots, lineups, key = [get_bot(bot) for bot in plan.contenders], plan.lineups, plan.key
    seen, numbers_of = counts.Counts(plan), plan.rules.derived(Deck).numbers
    since = [0.0] * len(bots) if since is None else since
    for number in numbers:
        lineup, rng = lineups[number % len(lineups)], Random(f"{key}:{number}")
        game = Game(plan.rules, plan.players, f"{key}:{number}", dealer=plan.players - 1)
        table = table_of(game)
        seen.start_game(table)
        while (seat := game.turn) is not None and table.move_number < plan.max_moves:
            view, since[lineup[seat]] = game.view(seat), time.time()
            try:
                move = legal_move(view, bots[lineup[seat]](view, rng))
            except BotError as error:
                place = f"{quote(plan.rules.name)}, seed {plan.seed}, game {number + 1}"
                raise BotError(error.code, f"{place}: {error}", **error.params) from error
            since[lineup[seat]] = 0
            seen.count_move(table, numbers_of.get(move.card, NO_CARD), move._outcome.bust)
            game.play(move)
        seen.end_game(table, number % len(lineups))
    return seen.tally()
