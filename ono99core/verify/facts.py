"""What can be said of one move. A question about it is asked alike of real moves and of symbols."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..common import fold
from ..engine import Game, Move, Outcome, Played, Situation, table_of
from ..rules import Card, Choice, Ruleset
from .standing import Standing, standing_in

# The variables of a claim, with the other fields of the move's `Outcome`. Those of a real move also
# have `before`, which is how the game stood.
Facts = Mapping[str, Any]
Question = Callable[[Facts], Any]

ASKED_FIELDS = tuple(field for field in Outcome._fields if field != "format")
# How far over the limit a bust went makes no difference to the game.
EFFECTIVE_FIELDS = tuple(field for field in ASKED_FIELDS if field != "attempted_total")


class NotedFacts(dict[str, Any]):
    """Notes which facts are `read`, in order."""

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.read: dict[str, None] = {}

    def __getitem__(self, name: str) -> Any:
        self.read[name] = None
        return super().__getitem__(name)


def facts_of_the_table(before: Standing, after: Standing, busts: int) -> dict[str, Any]:
    """The prover runs this on symbols too. `busts` are the mover's, with this move."""
    mover, seats = before.turn, len(before.is_in)
    next_player, place = 0 if after.turn == mover else -1, 0
    for seat in [(mover + step) % seats for step in range(1, seats)]:
        place += after.is_in[seat]
        if seat == after.turn:
            next_player = place
    return {
        "tokens_before": before.tokens[mover],
        "tokens": after.tokens[mover],
        "eliminated": not after.is_in[mover],
        "game_over": after.over,
        "new_round": after.round != before.round,
        "winners": sum(after.has_won),
        "players_in_after": sum(after.is_in),
        "direction_before": before.direction,
        "direction": after.direction,
        "next_player": next_player,
        "next_owes": after.owed,
        "tokens_in_play": sum(after.tokens),
        "round": before.round,
        "busts": busts,
        "points_before": before.points[mover],
        "points": after.points[mover],
    }


def facts_of_the_card(
    rules: Ruleset, card: Any, choice: Any, situation: Situation, outcome: Outcome
) -> dict[str, Any]:
    """The facts that need no table. `card` is a folded name, or `stuck`."""
    return {
        **situation._asdict(),
        **{field: getattr(outcome, field) for field in ASKED_FIELDS},
        "total_before": situation.total,
        "card": card,
        "choice": fold(choice) if isinstance(choice, str) else choice,
        "deck_size": rules.deck_size,
    }


def observe(game: Game, move: Move, busts: int) -> Facts:
    """Plays a legal move in a real game, for a mover who has bust that often, and tells of it."""
    table, before, outcome = table_of(game), standing_in(game), game.preview(move)
    situation = table.situation(game.hands[before.turn].count(move.card))
    facts = facts_of_the_card(game.rules, fold(move.card), move.choice, situation, outcome)
    game.play(move)
    after = facts_of_the_table(before, standing_in(game), busts + outcome.bust)
    return {**facts, **after, "before": before}


def last_facts(game: Game) -> Facts:
    """The facts of a game's last move, found by replaying it from the deal."""
    earlier = game.rewind(game.move_number - 1)
    played = (event for event in earlier.events() if isinstance(event, Played))
    busts = sum(event.bust for event in played if event.seat == earlier.turn)
    return observe(earlier, game.moves[-1], busts)


def card_named(rules: Ruleset, name: str) -> Card:
    return next(card for card in rules.cards if fold(card.name) == fold(name))


def choices_of(card: Card) -> Sequence[Choice | None]:
    return card.choices or (None,)


def spread(items: Sequence[Any], most: int) -> list[Any]:
    """Up to `most` of the items, evenly spaced, with the first and the last among them."""
    if len(items) <= most:
        return list(items)
    return [items[place * (len(items) - 1) // (most - 1)] for place in range(most)]
