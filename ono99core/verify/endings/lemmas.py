"""What can be proved of how rounds and games end. Forfeits are left aside.

The prover supplies facts about single moves, and the lemmas count on from those. Their arguments
are not machine-checked, but tested against exact solutions. Each names the effects that it allows,
and declines a ruleset that has any other.
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from ..facts import Facts, Question
from . import kinds
from .finite import FiniteHands
from .kinds import Kinds
from .passes import Passes

if TYPE_CHECKING:
    from ..proofs.prover import Prover


class Lemmas:
    """Each method declines, by None or False, where it has no proof. Any may run out of time."""

    def __init__(self, prover: "Prover") -> None:
        self.rules, self._moves = prover.rules, Kinds(prover)
        self._passes, self._finite = Passes(self._moves), FiniteHands(self._moves)
        self.bound = cache(self._bound)
        self._can_end_with = cache(self._can_end_with_present)
        self.dead_up_to = cache(self._dead_up_to)

    @cached_property
    def _apply(self) -> bool:
        return self._moves.keep_to(kinds.BY_SOME_LEMMA)

    # Which tables there are

    def needs_a_forfeit(self, players_in: int) -> bool:
        """Whether no game goes on with that many players in, unless someone forfeits."""
        is_dealt = players_in in self.rules.table_sizes
        return not is_dealt and self._apply and players_in not in self._sizes_in_play

    def is_never_dealt_to(self, players: int) -> bool:
        """Whether no round is dealt to that many players, unless someone forfeits."""
        if players in self.rules.table_sizes or not self._apply:
            return False
        return self.needs_a_forfeit(players) or not self._moves.happens(self._may_deal)

    @cached_property
    def _sizes_in_play(self) -> set[int]:
        sizes = set(self.rules.table_sizes)
        for size in range(self.rules.players.max, 2, -1):
            if size not in sizes:
                continue
            if self._goes_on_after("rival_eliminated", size):
                sizes.update(range(2, size))
            elif size - 1 not in sizes and self._goes_on_after("eliminated", size):
                sizes.add(size - 1)
        return sizes

    def _goes_on_after(self, fact: str, players_in: int) -> bool:
        return self._moves.happens(
            lambda move: move["players_in"] == players_in and move[fact], kinds.in_mid_game
        )

    # Rounds

    def nothing_ends(self, players_in: int) -> bool:
        """Whether no move with that many in ends the round or the game, or puts a player out."""
        if not self._apply or not self._passes.apply or self._moves.happens(kinds.sits_out):
            return False
        endings = [kinds.ends_round, kinds.eliminates]
        if self.rules.points and self.rules.points.goal:
            endings.append(kinds.scores)
        return not any(self._moves.happens(kind, present=players_in) for kind in endings)

    def _dead_up_to(self, players_in: int) -> int | None:
        """A total from which, or from any lower, so many players can never end the round."""
        if not self._apply or self._moves.happens(kinds.sits_out):
            return None
        return self._passes.dead_up_to(players_in)

    def _bound(self, players: int) -> int | None:
        """The most moves in a round that is dealt to that many players."""
        if not self._apply:
            return None
        return self._finite.bound(players) or self._passes.bound(players)

    def can_end(self, players_in: int) -> bool:
        """Whether that many players can end the round from any position, whatever the shuffles."""
        if not self._apply:
            return False
        if not self._passes.apply:
            # The round may have been dealt to more players.
            is_fixed = not self._moves.happens(kinds.eliminates, kinds.in_mid_round)
            most = players_in if is_fixed else self.rules.players.max
            return all(map(self._finite.bound, range(players_in, most + 1)))
        fewest = 2 if self._moves.happens(kinds.sits_out) else players_in
        return all(map(self._can_end_with, range(fewest, players_in + 1)))

    def _can_end_with_present(self, present: int) -> bool:
        """It is enough that the players can always reach an end, or put one of them out.

        If nobody ever gains a token, the loss of one will do too: that cannot happen for ever.
        """
        moves, goes_on = self._moves, kinds.goes_on
        if moves.happens(kinds.costs, goes_on, present=present) and not moves.happens(
            kinds.earns, kinds.in_mid_round, present=present
        ):
            goes_on = _goes_on_at_no_cost
        if not self._passes.must_stop(present, goes_on):
            return False
        shrinks = moves.happens(kinds.shrinks, present=present)
        return not shrinks or all(map(self._can_end_with, range(2, present)))

    # Games

    def longest_game(self, players: int, bound: Callable[[int], int | None]) -> int | None:
        """The most moves in a game of that many players, given a `bound` on each round."""
        rounds = self._apply and bound(players) and self.most_rounds(players)
        if not rounds:
            return None
        may_shrink = rounds > 1 and self._moves.happens(kinds.eliminates, kinds.in_mid_game)
        sizes = range(2 if may_shrink else players, players + 1)
        bounds = [bound(size) or 0 for size in sizes if not self.is_never_dealt_to(size)]
        return rounds * max(bounds) if all(bounds) else None

    def most_rounds(self, players: int) -> int | None:
        """The most rounds in a game of that many players: each deal uses something up."""
        moves, points = self._moves, self.rules.points
        if not moves.happens(self._may_deal):
            return 1
        found = [points.rounds] if points and points.rounds else []
        if self._each_deal(kinds.eliminates):
            found.append(players - 1)
        if moves.each_uses_up_a_token(self._may_deal):
            found.append(moves.most_losses(players) + 1)
        goal = points.goal if points and not moves.happens(kinds.takes_points) else None
        if goal and self._each_deal(_is_sure_to_score):
            eliminations = players - 2 if moves.happens(kinds.eliminates) else 0
            found.append(players * (goal - 1) + eliminations + 1)
        return min(found, default=None)

    def _each_deal(self, kind: Question) -> bool:
        """Whether each move that leads to a new round is of that kind, or eliminates."""
        return not self._moves.happens(self._may_deal, _neither_eliminating_nor(kind))

    @cached_property
    def _may_deal(self) -> Question:
        """Holds of every move after which a new round is dealt."""
        sizes = self._sizes_in_play
        cards_last = self._passes.apply or all(map(self._finite.cannot_run_out, sizes))
        return _deals_by_an_effect if cards_last else _deals


def _deals(move: Facts) -> bool:
    return bool(move["new_round"])


def _deals_by_an_effect(move: Facts) -> bool:
    return _deals(move) and (kinds.ends_round(move) or kinds.removes_a_player(move))


def _goes_on_at_no_cost(move: Facts) -> bool:
    return kinds.goes_on(move) and not kinds.costs(move)


def _is_sure_to_score(move: Facts) -> bool:
    """The previous player and the next may be nobody, so their points do not count."""
    return any(move[name] > 0 for name in ("scored", "others_scored", "chosen_scored"))


@cache
def _neither_eliminating_nor(kind: Question) -> Question:
    return lambda move: not kind(move) and not kinds.eliminates(move)
