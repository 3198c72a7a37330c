"""What a playtest may try next. Each trial takes numbers, which pick from what there is."""

from ...engine import Move
from ...rules import FORFEIT, STUCK
from ..facts import choices_of
from .referee import Referee

_NONSENSE = (STUCK, "", " ", "@", ":", "a:b:c", FORFEIT, f"{FORFEIT}@-1", f"{STUCK}@0", "\x00")


def play(referee: Referee, pick: int) -> None:
    if moves := referee.game.legal_moves():
        referee.play(moves[pick % len(moves)])


def forfeit(referee: Referee, pick: int) -> None:
    game = referee.game
    if not game.over:
        referee.forfeit(game.players_in[pick % len(game.players_in)])


def play_illegally(referee: Referee, pick: int, choice: int | None, target: int | None) -> None:
    """Any card with any choice and target; if that is legal, it comes from the wrong seat."""
    game, cards = referee.game, referee.rules.cards
    card = cards[pick % len(cards)]
    choices = (*choices_of(card), 1_000_001)
    move = Move(card.name, None if choice is None else choices[choice % len(choices)], target)
    mover = game.turn or 0
    if move in game.legal_moves():
        referee.refuse(move, (mover + 1) % game.players)
        referee.refuse(move, None)
        referee.refuse(move, mover, game.move_number + 1)
    else:
        referee.refuse(move, mover)


def play_nonsense(referee: Referee, pick: int) -> None:
    text = _NONSENSE[pick % len(_NONSENSE)]
    if text not in referee.game.legal_moves():
        referee.refuse(text, referee.game.turn or 0)


def look(referee: Referee, pick: int) -> None:
    viewers = (None, *range(referee.game.players))
    referee.check_view(viewers[pick % len(viewers)])
