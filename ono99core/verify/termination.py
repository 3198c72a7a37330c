"""Whether a round can end, and whether it must, for each number of players in."""

from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, Any

from ..common import counted
from ..engine import Game, Move
from ..rules import FORFEIT, Ruleset
from .clock import Clock, OutOfTime
from .proofs.lemmas import Lemmas
from .report import ROUND_CAN_END, ROUND_IS_BOUNDED, Result, Verdict
from .witnesses.endless import find_endless_round
from .witnesses.plays import Plays

if TYPE_CHECKING:
    from .proofs.prover import Prover

_POSITIONS = 10
_MOVES_APART = 4
_MOST_MOVES = 5_000
_NOTHING_ENDS = "Nothing can end a round or the game: no move does so, or puts a player out."


def check_termination(rules: Ruleset, prover: "Prover | None", clock: Clock) -> list[Result]:
    """Proofs come first, since they are quick, and games are played for what they leave open."""
    sizes = range(2, rules.players.max + 1)
    rows: dict[tuple[str, int | None], Result] = {}
    if prover:
        with suppress(OutOfTime), prover.within(clock.share(1 / 2)):
            lemmas = Lemmas(prover)
            for size in sizes:
                rows.update({(row.name, size): row for row in _proofs(lemmas, size)})
    plays = Plays(rules)
    # The fuller the table, the fewer cards go round, and the likelier an endless round.
    for size in reversed(sizes):
        share = clock.share(min(1 / 2, 4 / (size - 1)))
        if (ROUND_CAN_END, size) not in rows:
            rows[ROUND_CAN_END, size] = _try_ending(rules, size, share.share(1 / 2))
        if (ROUND_IS_BOUNDED, size) not in rows:
            rows[ROUND_IS_BOUNDED, size] = _try_going_on(plays, size, share)
    return [rows[name, size] for name in (ROUND_CAN_END, ROUND_IS_BOUNDED) for size in sizes]


def _row(name: str, size: int, verdict: Verdict, method: str, detail: str, **more: Any) -> Result:
    return Result("termination", name, verdict, method, detail, players=size, **more)


def _proofs(lemmas: Lemmas, size: int) -> list[Result]:
    if lemmas.nothing_ends(size):
        names = (ROUND_CAN_END, ROUND_IS_BOUNDED)
        return [_row(name, size, "refuted", "z3", _NOTHING_ENDS) for name in names]
    rows = []
    if bound := lemmas.bound(size):
        detail = f"A round lasts at most {bound:,} {'move' if bound == 1 else 'moves'}."
        rows.append(_row(ROUND_IS_BOUNDED, size, "proved", "lemma", detail, bound=bound))
    if bound or lemmas.can_end(size):
        detail = "From any position the players can end the round, however the cards fall."
        rows.append(_row(ROUND_CAN_END, size, "proved", "lemma", detail))
    return rows


def _try_going_on(plays: Plays, size: int, clock: Clock) -> Result:
    with suppress(OutOfTime):
        if loop := find_endless_round(plays, size, clock):
            length = counted(loop.game.move_number - loop.start, "move")
            detail = (
                f"A round can go on for ever, if players and shuffles co-operate: after move "
                f"{loop.start}, {length} can bring the whole position back."
            )
            return _row(ROUND_IS_BOUNDED, size, "refuted", "witness", detail, witness=loop.game)
    detail = "No bound was proved, and no endless round was found."
    return _row(ROUND_IS_BOUNDED, size, "unknown", "search", detail)


def _try_ending(rules: Ruleset, size: int, clock: Clock) -> Result:
    detail = "Neither proved nor tested."
    with suppress(OutOfTime):
        if all(_ends(_position(rules, size, n, clock), n, clock) for n in range(_POSITIONS)):
            detail = f"Not proved, but the round was ended from each of {_POSITIONS} positions."
            return _row(ROUND_CAN_END, size, "tested", "play", detail)
        detail = f"Not proved, and {_MOST_MOVES:,} moves did not end a round that was tried."
    return _row(ROUND_CAN_END, size, "unknown", "play", detail)


def _position(rules: Ruleset, size: int, seed: int, clock: Clock) -> Game:
    """A game with that many players in, some way into its first round."""
    clock.check()
    game, random = Game(rules, max(size, rules.players.min), seed), Random(seed)
    for seat in range(size, game.players):
        game.play(Move(FORFEIT, target=seat))
    for _ in range(seed * _MOVES_APART):
        clock.check()
        later = game.copy()
        later.play(random.choice(later.legal_moves()))
        if later.round > 1 or later.over or len(later.players_in) < size:
            break
        game = later
    return game


def _ends(game: Game, seed: int, clock: Clock) -> bool:
    """Plays to end the round: mostly the worst move, and now and then any."""
    random = Random(seed)
    for _ in range(_MOST_MOVES):
        clock.check()
        view = game.view(game.turn)
        harm = [
            (o.round_ends or o.game_ends or o.wins, o.eliminates, o.lost + o.others_lost, o.total)
            for o in view.outcomes
        ]
        worst = view.legal_moves[harm.index(max(harm))]
        game.play(worst if random.randrange(5) else random.choice(view.legal_moves))
        if game.over or game.round > 1:
            return True
    return False
