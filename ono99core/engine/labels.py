"""What a table shows on each card that a player could play."""

from typing import NamedTuple

from .game import Game
from .kernel import Outcome
from .moves import Move
from .outcome_words import outcome_labels
from .view import View


class Label(NamedTuple):
    """`total` is the one that the card makes, before any rule that then changes it.

    A move is `safe` if it neither busts nor costs its player a token or the game, whoever it names.
    """

    outcome: Outcome
    total: int
    safe: bool
    notes: tuple[str, ...]


class _Cost(NamedTuple):
    token: bool
    game: bool


def label_moves(view: View) -> dict[Move, Label]:
    """A label for each legal card and choice, by the move without its `@SEAT`."""
    if not view.legal_moves:
        return {}
    # Tokens and winners never depend on a hidden card, so any game that fits the view will tell.
    game = Game.sample(view, 0)
    tried: dict[tuple[Outcome, int | None, int], _Cost] = {}
    costs: dict[tuple[Move, Outcome], list[_Cost]] = {}
    for move, outcome in zip(view.legal_moves, view.outcomes, strict=True):
        # A card may have a thousand choices for each of fifty seats, so try only those that differ.
        asked = outcome._replace(total=0, attempted_total=0)
        alike = (
            asked,
            move.target if _touches_the_chosen(outcome) else None,
            view.hand.count(move.card),
        )
        if alike not in tried:
            tried[alike] = _cost(game, move)
        costs.setdefault((Move(move.card, move.choice), outcome), []).append(tried[alike])
    return {move: _label(outcome, each) for (move, outcome), each in costs.items()}


def _touches_the_chosen(outcome: Outcome) -> bool:
    return outcome.swaps_hands or any(
        (outcome.chosen_lost, outcome.chosen_gained, outcome.chosen_scored, outcome.chosen_drawn)
    )


def _cost(game: Game, move: Move) -> _Cost:
    seat, after = game.turn or 0, game.copy()
    after.play(move)
    can_win = seat in (after.winners if after.over else after.players_in)
    return _Cost(token=after.tokens[seat] < game.tokens[seat], game=not can_win)


def _label(outcome: Outcome, costs: list[_Cost]) -> Label:
    notes = outcome_labels(outcome)
    if outcome.total != outcome.attempted_total and not (outcome.bust or outcome.round_ends):
        notes.append(f"then total {outcome.total}")
    if any(cost.game for cost in costs):
        is_certain = all(cost.game for cost in costs)
        notes = [note for note in notes if note not in ("you are out", "ends the game", "you win")]
        notes.insert(0, "you lose the game" if is_certain else "may lose the game")
    safe = not outcome.bust and not any(cost.token or cost.game for cost in costs)
    return Label(outcome, outcome.attempted_total, safe, tuple(notes))
