"""What is legal, but hardly meant: in the rules of play, or in the wording of a claim.

Advice is given only with a proof or with a game that shows it, but for `claim-may-be-vacuous`.
"""

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ..common import fold, quote
from ..engine import Game, Situation, branches_taken, playable
from ..rules import Branch, Card, Choice, Effect, walk_effects
from .budget import Budget, OutOfTime
from .claims import Inquiry
from .facts import Facts, Question
from .playtests.playtest import Playtest
from .report import Result
from .witnesses import find_witnesses
from .witnesses.chance import eliminates_in_play, moves_in_play
from .words import tell

if TYPE_CHECKING:
    from .proofs.prover import Prover

_SEARCH_FOR_A_MISTAKE = 1 / 10
_GAMES, _MOST_PLAYED = 30, 500

# The `then` (True) or the `else` (False) of the branch with that `id`.
_Arm = tuple[int, bool]


def advice_on_play(prover: "Prover", seen: Sequence[Facts], budget: Budget) -> list[Result]:
    """What a real game has done needs no asking, so most rulesets cost the prover nothing."""
    rows = []
    with suppress(OutOfTime):
        played = moves_in_play(prover.rules, _GAMES, budget.share(1 / 4).up_to(_MOST_PLAYED))
        seen = [*seen, *played]
    for advise in (_on_cards, _on_eliminations, _on_branches):
        with suppress(OutOfTime), prover.within(budget.share(2 / 3)):
            for name, detail in advise(prover, seen):
                rows.append(Result("advice", name, "proved", "z3", detail))
    return rows


def _is_ruled_out(prover: "Prover", question: Question, card: Card | None = None) -> bool:
    prover.learn_the_table()
    return prover.rules_out(question, card)


def _on_cards(prover: "Prover", seen: Sequence[Facts]) -> Iterator[tuple[str, str]]:
    played_safely = {move["card"] for move in seen if not move["bust"]}
    for card in prover.rules.cards:
        is_barred_on_purpose = card.playable_if and not card.playable_if.variables
        if fold(card.name) in played_safely or is_barred_on_purpose:
            continue
        if _is_ruled_out(prover, lambda move: True, card):
            yield "card-is-never-playable", f"The card {quote(card.name)} can never be played."
        elif _is_ruled_out(prover, lambda move: not move["bust"], card):
            detail = f"The card {quote(card.name)} can never be played without busting."
            yield "card-always-busts", detail


def _on_eliminations(prover: "Prover", seen: Sequence[Facts]) -> Iterator[tuple[str, str]]:
    def eliminates(move: Facts) -> bool:
        return bool(move["players_in_after"] < move["players_in"])

    rules = prover.rules
    if rules.points or eliminates_in_play(rules, _GAMES) or not _is_ruled_out(prover, eliminates):
        return
    never_ends = prover.rules_out(lambda move: move["game_over"])
    so = "the game ends only if players forfeit" if never_ends else "if a game ends, all win"
    yield "nobody-is-eliminated", f"Nobody can be eliminated, so {so}."


def _on_branches(prover: "Prover", seen: Sequence[Facts]) -> Iterator[tuple[str, str]]:
    rules = prover.rules
    cards = {fold(card.name): card for card in rules.cards}
    places = {f"card {quote(card.name)}": card.effects for card in rules.cards}
    places |= {"the effects of a bust": rules.bust.effects, "'after_card'": rules.after_card}
    branches = [(place, each) for place, effects in places.items() for each in _branches(effects)]

    def taken(card: Card | None, choice: Choice | None, situation: Situation) -> set[_Arm]:
        return {(id(each), way) for each, way in branches_taken(rules, card, choice, situation)}

    def flags(card: Card | None, arms: list[_Arm], choice: Any, now: Situation) -> list[bool]:
        # A branch that makes a card bust has done its work, even if that makes the card illegal.
        found = taken(card, choice, now) if card is None or playable(card, choice, now) else set()
        return [arm in found for arm in arms]

    live: set[_Arm] = set()
    for move in seen if branches else ():
        live |= taken(cards.get(move["card"]), move["choice"], Situation.of(move))
    for card in (*rules.cards, None):
        own = _arms(card.effects if card else ())
        if rules.turn_up:  # Turned up, a card runs in a situation that no move has.
            live.update(own)
        shared = _arms((*rules.bust.effects, *rules.after_card))
        if arms := [arm for arm in (*own, *shared) if arm not in live]:
            prover.learn_the_table()
            never = prover.never_true(card, partial(flags, card, arms))
            live.update(arm for arm, is_dead in zip(arms, never, strict=True) if not is_dead)
    for place, branch in branches:
        # A branch that is never reached has neither arm taken, and its cause is reported instead.
        for way, key, effects in ((True, "then", branch.then), (False, "else", branch.otherwise)):
            if effects and (id(branch), way) not in live and (id(branch), not way) in live:
                how = f"{quote(branch.condition.text)} is {'never' if way else 'always'} true"
                yield "branch-is-never-taken", f"In {place}, {how}, so its '{key}' is never taken."


def _branches(effects: Sequence[Effect]) -> list[Branch]:
    return [each for each in walk_effects(effects) if isinstance(each, Branch)]


def _arms(effects: Sequence[Effect]) -> list[_Arm]:
    return [(id(branch), way) for branch in _branches(effects) for way in (True, False)]


# The wording of claims


class _Mistake(NamedTuple):
    """A variable that is easily taken for something else: the value that is `meant` by it."""

    variable: str
    meant: Callable[[Facts], Any]
    advice: str


def _another_is_out(move: Facts) -> bool:
    return bool(move["players_in_after"] + move["eliminated"] < move["players_in"])


def _paid(move: Facts) -> Any:
    """The last player in pays nothing, and one who goes out has paid all that they could."""
    is_spared = move["players_in_after"] == 1 and not move["eliminated"]
    return 0 if is_spared else move["lost"]


def _owed_by_the_next(move: Facts) -> Any:
    return move["next_owes"] if move["forced"] and not move["game_over"] else move["forced"]


_MISTAKES = (
    _Mistake(
        "eliminated",
        lambda move: move["eliminated"] or _another_is_out(move),
        "is only about the mover, and a move can put others out; for anyone, write "
        "'players_in_after < players_in'",
    ),
    _Mistake(
        "tokens",
        lambda move: 0 if _another_is_out(move) and move["tokens"] else move["tokens"],
        "is only the mover's, and a move can take all of another player's; for the others, use "
        "'players_in_after' or 'tokens_in_play'",
    ),
    _Mistake(
        "lost",
        _paid,
        "is what the move asks for, and the last player in pays nothing; for what was paid, write "
        "'tokens_before - tokens'",
    ),
    _Mistake(
        "forced",
        _owed_by_the_next,
        "is what the move asks for, and the turn may not end there; for what is then owed, use "
        "'next_owes'",
    ),
    _Mistake(
        "round_ends",
        lambda move: move["round_ends"] or move["new_round"],
        "is what the move asks for, and a round can end unasked; for that, use 'new_round'",
    ),
)
# With one of these, an author has shown that they know what the others mean.
_OF_THE_TABLE = {"players_in_after", "tokens_in_play", "next_owes", "new_round"}


class _AsMeant(Inquiry):
    """The claim, with a variable read as its author may have meant it."""

    def __init__(self, inquiry: Inquiry, mistake: _Mistake) -> None:
        super().__init__(inquiry.rules, inquiry.claim)
        self.mistake = mistake
        self.telling.reads |= {"players_in"}  # The two readings mostly part as players go out.

    def is_telling(self, move: Facts) -> bool:
        variable, meant = self.mistake.variable, self.mistake.meant(move)
        if meant == move[variable]:  # As it is written, the claim is proved.
            return False
        return super().is_telling(ChainMap({variable: meant}, move))  # type: ignore[arg-type]


def advice_on_claims(
    inquiries: Sequence[Inquiry], playtest: Playtest, prover: "Prover | None", budget: Budget
) -> list[Result]:
    """On claims that are proved, but may say less than their names do."""
    proved = [each for each in inquiries if each.is_ruled_out and not each.claim.possible]
    plain = [each for each in proved if not each.claim.same and not each.is_vacuous]
    doubts = [
        _AsMeant(inquiry, mistake)
        for inquiry in plain
        for mistake in _MISTAKES
        if mistake.variable in inquiry.reads and _OF_THE_TABLE.isdisjoint(inquiry.reads)
    ]
    rows = []
    if prover:
        with suppress(OutOfTime), prover.within(budget.share(1 / 2)):
            rows += [
                _says_nothing(each) for each in plain if prover.needs_no_cards(each.is_telling)
            ]
            for doubt in doubts:
                if doubt.find_candidate(prover):
                    prover.learn_the_table()
                    doubt.telling.candidate = doubt.find_candidate(prover)
                    doubt.watch(playtest.sightings, budget)
        goals = [doubt.telling for doubt in doubts if doubt.telling.candidate]
        find_witnesses(prover.rules, goals, budget.up_to(budget.moves * _SEARCH_FOR_A_MISTAKE))
    rows += [_says_less(doubt, game) for doubt in doubts if (game := doubt.telling.witness)]
    return rows + [_may_say_nothing(each) for each in proved if each.is_unexercised]


def _says_less(doubt: _AsMeant, witness: Game) -> Result:
    variable, advice = doubt.mistake.variable, doubt.mistake.advice
    detail = f"In the claim {quote(doubt.claim.name)}, '{variable}' {advice}. {tell(witness)}"
    name = "claim-says-less-than-it-seems"
    return Result("advice", name, "proved", "witness", detail, witness=witness)


def _may_say_nothing(inquiry: Inquiry) -> Result:
    detail = (
        f"The claim {quote(inquiry.claim.name)} is proved, but no game was found with a move that "
        "it speaks of. If there is none, it says nothing: check its 'when'."
    )
    return Result("advice", "claim-may-be-vacuous", "unknown", "search", detail)


def _says_nothing(inquiry: Inquiry) -> Result:
    detail = f"The claim {quote(inquiry.claim.name)} would hold whatever the cards did."
    if "total" in inquiry.reads:
        detail += (
            " 'total' is always within the floor and the limit, even after a bust; for the total "
            "that a card would have made, use 'attempted_total', or else 'bust'."
        )
    return Result("advice", "claim-holds-in-any-game", "proved", "z3", detail)
