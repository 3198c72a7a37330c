"""The kinds of move that the lemmas tell apart, and what the prover says of each kind.

A kind is a question about one move. The prover speaks of one rival at a time, so a kind must hold
of a real move for some choice of rival; then "no such move" is a proof.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from ...common import fold
from ...engine import Situation, turned_up_total
from ...rules import (
    EFFECTS,
    STUCK,
    WHO,
    Action,
    Card,
    Choice,
    Touch,
    all_effects,
    constants_compared,
    fields_touching,
)
from ..facts import Facts, Question, spread

if TYPE_CHECKING:
    from ..proofs.prover import Prover

_HEAD_COUNTS = frozenset({"players_in", "players_present", "players_active"})
_HARM = Touch.TOKEN_LOSS | Touch.ELIMINATION
_CHOICES_TRIED = 4
_MOST_TURNED_UP_TRIED = 50_000
# What a move adds to the total, which `Kinds.most` takes as if it were a fact.
GAIN = "gain"
SCORED = [EFFECTS["score"].field_for(who) for who in WHO]
DRAWN = {who: EFFECTS["draw"].field_for(who) for who in WHO}


class Allowed(NamedTuple):
    """What an argument holds for: any effect that `touches` only these, and the `effects` named.

    An effect is named if the argument reads its amount, or counts on just what it does.
    """

    touches: Touch
    effects: tuple[str, ...]

    def plus(self, touches: Touch = Touch(0), *effects: str) -> "Allowed":  # noqa: B008
        return Allowed(self.touches | touches, self.effects + effects)


# The prover tells what a move did to the total, to the tokens and to who is in.
BY_EVERY_LEMMA = Allowed(
    Touch.TOTAL | Touch.PILE_COUNT | Touch.TOKEN_GAIN | Touch.TOKEN_LOSS | Touch.ELIMINATION,
    ("end_round", "end_game", "win", "sit_out", "score"),
)
IN_ANY_ORDER = BY_EVERY_LEMMA.plus(Touch.TURN_ORDER | Touch.CARDS_OWED)
WITH_FULL_HANDS = IN_ANY_ORDER.plus(Touch.DISCARDING)
BY_SOME_LEMMA = WITH_FULL_HANDS.plus(Touch.SWAPPING, "draw", "refill")


def _asks(move: Facts, touches: Touch) -> bool:
    """Each kind that reads the table also asks this, so that the cards alone can rule it out."""
    return bool(sum(move[name] != 0 for name in fields_touching(touches)))


def eliminates(move: Facts) -> bool:
    """A mover who asks to be out stays in only if all the others have just gone out."""
    is_shown = _asks(move, _HARM) and (move["eliminated"] or move["rival_eliminated"])
    return bool(move["eliminates"] or is_shown)


def sits_out(move: Facts) -> bool:
    return bool(move["sits_out"])


def removes_a_player(move: Facts) -> bool:
    """Whether the move puts someone out of the game, or out of this round."""
    return eliminates(move) or sits_out(move)


def ends_game(move: Facts) -> bool:
    """Whether the move is sure to end the game. One that is not may still do so."""
    return bool(move["game_ends"] or move["wins"] or (move["players_in"] == 2 and eliminates(move)))


def ends_round(move: Facts) -> bool:
    """Whether the move is sure to end the round or the game. One that is not may still do so."""
    asked = move["round_ends"] or move["game_ends"] or move["wins"]
    return bool(asked or (move["players_present"] == 2 and removes_a_player(move)))


def goes_on(move: Facts) -> bool:
    """Whether the round may go on, with the same players."""
    return not ends_round(move) and not removes_a_player(move)


def shrinks(move: Facts) -> bool:
    """Whether the round may go on, with fewer players."""
    return removes_a_player(move) and not ends_round(move)


def costs(move: Facts) -> bool:
    """Whether someone is left with fewer tokens."""
    mover = move["tokens"] < move["tokens_before"]
    return _asks(move, _HARM) and bool(mover or move["rival_tokens"] < move["rival_tokens_before"])


def earns(move: Facts) -> bool:
    """Whether someone is left with more tokens."""
    mover = move["tokens"] > move["tokens_before"]
    is_shown = mover or move["rival_tokens"] > move["rival_tokens_before"]
    return _asks(move, Touch.TOKEN_GAIN) and bool(is_shown)


def scores(move: Facts) -> bool:
    return any(move[name] > 0 for name in SCORED)


def takes_points(move: Facts) -> bool:
    return any(move[name] < 0 for name in SCORED)


def draws_more(move: Facts) -> bool:
    """Whether an effect has someone draw."""
    return bool(move["refills"]) or any(move[name] > 0 for name in DRAWN.values())


def discards_more(move: Facts) -> bool:
    return _asks(move, Touch.DISCARDING)


def is_stuck(move: Facts) -> bool:
    return bool(move["card"] == STUCK)


def changes_order(move: Facts) -> bool:
    """Whether the turn may go to anyone but the next player in the old direction."""
    return _asks(move, Touch.TURN_ORDER)


def in_mid_round(move: Facts) -> bool:
    return not ends_round(move)


def in_mid_game(move: Facts) -> bool:
    return not ends_game(move)


class Kinds:
    """Asks the prover about the moves that are of all the given kinds. It may run out of time.

    `present` narrows a question to moves made with that many players in the round.
    """

    def __init__(self, prover: "Prover") -> None:
        self.prover, self.rules = prover, prover.rules
        # No rule tells apart the numbers of players from this one up.
        compared = constants_compared(self.rules)
        told_apart = (compared[name] or [inf] for name in _HEAD_COUNTS & compared.keys())
        self._many = 1 + max([2, *(float(number) for each in told_apart for number in each)])
        self._happens = cache(self._ask_if_it_happens)
        self._gains, self._most = cache(self._ask_for_gains), cache(self._ask_for_the_most)

    def happens(self, *kinds: Question, present: int | None = None, card: str = "") -> bool:
        """False is a proof that no such move happens; True is only that one might."""
        return self._happens(kinds, self._sizes(present), fold(card))

    def keep_to(self, allowed: Allowed, *kinds: Question) -> bool:
        """Whether it is proved that such moves have no effect but those allowed."""
        beyond = {
            action.field
            for action in all_effects(self.rules)
            if isinstance(action, Action)
            and action.spec.touches not in allowed.touches
            and action.spec.name not in allowed.effects
        }
        if "total" in beyond:  # Every move has a total, so it tells nothing of the effect.
            return False
        return not beyond or not self.happens(_has_any(*sorted(beyond)), *kinds)

    def least_gains(
        self, *kinds: Question, present: int | None = None, choose: bool = False
    ) -> Mapping[str, float]:
        """The least that each card and `stuck` add to the total; `inf` if never by such a move.

        Players who `choose` take the best choice of a card.
        """
        return self._gains(kinds, self._sizes(present), choose)

    def each_uses_up_a_token(self, kind: Question) -> bool:
        """Whether a game has no more than `most_losses` such moves after which it goes on."""
        is_ever_free = self.happens(kind, in_mid_game, _is_free)
        return not is_ever_free and not self.happens(earns, in_mid_game)

    def most_losses(self, players: int) -> int:
        """If nobody gains, two players are in while the game goes on, and each can lose again."""
        tokens = self.rules.tokens
        return players * (tokens.start + (tokens.eliminated == "at_next_loss")) - 2

    def most(self, name: str, low: int, *kinds: Question, sign: int = 1, card: str = "") -> int:
        """The least number from `low` up that `sign` times that fact never exceeds."""
        found = self._most(name, sign, kinds, fold(card))
        return low if found is None else max(found, low)

    def lowest_opening(self, players: int) -> int | None:
        """A total below which no round that is dealt to that many starts, if one is known."""
        rules = self.rules
        totals = {rules.total.start}
        stock, turned_up = rules.left_after_a_deal(players), rules.turned_up_for(players)
        for left in range(stock - 1, stock - 1 - turned_up, -1):
            if len(totals) * len(rules.cards) * turned_up > _MOST_TURNED_UP_TRIED:
                return self.prover.lowest_total
            situations = [
                Situation.at_the_deal(total=t, players=players, stock_size=left) for t in totals
            ]
            totals = {turned_up_total(rules, card, s) for card in rules.cards for s in situations}
        return min(totals)

    def _sizes(self, present: int | None) -> range:
        """The numbers of players that are asked about together, to save time."""
        if present is None:
            return range(2, self.rules.players.max + 1)
        if present < self._many:
            return range(present, present + 1)
        return range(int(self._many), self.rules.players.max + 1)

    def _ask_if_it_happens(self, kinds: tuple[Question, ...], sizes: range, card: str) -> bool:
        if card and not self._happens(kinds, sizes, ""):
            return False
        return not self.prover.rules_out(_all_of(kinds, sizes, card))

    def _ask_for_the_most(
        self, name: str, sign: int, kinds: tuple[Question, ...], card: str
    ) -> int | None:
        def value(move: Facts) -> Any:
            return sign * (move["total"] - move["total_before"] if name == GAIN else move[name])

        return self.prover.most(value, _all_of(kinds, self._sizes(None), card))

    def _ask_for_gains(
        self, kinds: tuple[Question, ...], sizes: range, choose: bool
    ) -> dict[str, float]:
        plays: list[tuple[Card | None, Choice | None]] = [(None, None)]
        for card in self.rules.cards:
            choices = spread(sorted(card.choices or ()), _CHOICES_TRIED) if choose else []
            plays += [(card, choice) for choice in choices or [None]]
        found, best = self.prover.least_gains(_all_of(kinds, sizes), plays), dict[str, float]()
        for (played, _), gain in zip(plays, found, strict=True):
            name = played.name if played else STUCK
            best[name] = max(best.get(name, -inf), inf if gain is None else gain)
        return best


def _is_free(move: Facts) -> bool:
    return not costs(move) and not eliminates(move)


@cache
def _has_any(*names: str) -> Question:
    return lambda move: any(move[name] for name in names)


def _all_of(kinds: Sequence[Question], sizes: range, card: str = "") -> Question:
    def question(move: Facts) -> bool:
        if card and move["card"] != card:
            return False
        is_of_size = sizes.start <= move["players_present"] < sizes.stop
        return is_of_size and all(kind(move) for kind in kinds)

    return question
