"""What can be said of one move. A question about it is asked alike of real moves and of symbols."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..common import fold
from ..engine import Game, Move, Outcome, Situation, legal_outcome
from ..rules import STUCK, Card, Choice, Ruleset

# The variables of a claim, with `choice` and the other fields of the move's `Outcome`.
Facts = Mapping[str, Any]
Question = Callable[[Facts], Any]

# How far over the limit a bust went makes no difference to the game.
EFFECTIVE_FIELDS = tuple(field for field in Outcome._fields if field != "attempted_total")


def facts_of(
    card: Any,
    choice: Any,
    situation: Situation,
    outcome: Outcome,
    *,
    deck_size: int,
    tokens_before: int,
    tokens: int,
    eliminated: bool,
) -> dict[str, Any]:
    """`card` comes folded."""
    return {
        **situation._asdict(),
        **outcome._asdict(),
        "total_before": situation.total,
        "card": card,
        "choice": choice,
        "deck_size": deck_size,
        "tokens_before": tokens_before,
        "tokens": tokens,
        "eliminated": eliminated,
    }


def situation_of(facts: Facts) -> Situation:
    return Situation(facts["total_before"], *(facts[field] for field in Situation._fields[1:]))


def observe(game: Game, move: Move) -> Facts:
    """Plays a legal move in a real game, and reads off what happened."""
    view = game.view(game.turn)
    mover, outcome = view.seat, view.preview(move)
    assert mover is not None
    game.play(move)
    copies = 0 if move.card == STUCK else view.hand.count(move.card)
    return facts_of(
        fold(move.card),
        move.choice,
        Situation(view.total, len(view.players_in), view.owed, view.played, copies),
        outcome,
        deck_size=sum(view.hand_sizes) + view.stock_size + len(view.discards),
        tokens_before=view.tokens[mover],
        tokens=game.tokens[mover],
        eliminated=mover not in game.players_in,
    )


def last_facts(game: Game) -> Facts:
    """The facts of a game's last move, found by replaying it from the deal."""
    return observe(game.rewind(game.move_number - 1), game.moves[-1])


def card_named(rules: Ruleset, name: str) -> Card:
    return next(card for card in rules.cards if fold(card.name) == fold(name))


def choices_of(card: Card) -> Sequence[Choice | None]:
    return card.choices or (None,)


def spread(items: Sequence[Any], most: int) -> list[Any]:
    """Up to `most` of the items, evenly spaced, with the first and the last among them."""
    if len(items) <= most:
        return list(items)
    return [items[place * (len(items) - 1) // (most - 1)] for place in range(most)]


def legal_plays(
    rules: Ruleset, card: Card, situation: Situation
) -> Iterable[tuple[Choice | None, Outcome]]:
    for choice in choices_of(card):
        if outcome := legal_outcome(rules, card, choice, situation):
            yield choice, outcome
