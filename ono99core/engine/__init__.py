"""The rules of play. Names that `ono99core` does not re-export serve the other layers."""

from .errors import IllegalMove, SaveError, SetupError
from .events import (
    CopiesDiscarded,
    Dealt,
    Drew,
    Eliminated,
    Event,
    Forfeited,
    GameOver,
    Played,
    Reshuffled,
    RoundStarted,
    TokensChanged,
    TurnStarted,
)
from .game import Game
from .kernel import (
    Outcome,
    Situation,
    legal_outcome,
    lowest_total,
    next_seat,
    playable,
    resolve,
    settle_tokens,
)
from .moves import Move
from .seats import REFEREE
from .sentences import describe
from .view import View

__all__ = [
    "REFEREE",
    "CopiesDiscarded",
    "Dealt",
    "Drew",
    "Eliminated",
    "Event",
    "Forfeited",
    "Game",
    "GameOver",
    "IllegalMove",
    "Move",
    "Outcome",
    "Played",
    "Reshuffled",
    "RoundStarted",
    "SaveError",
    "SetupError",
    "Situation",
    "TokensChanged",
    "TurnStarted",
    "View",
    "describe",
    "legal_outcome",
    "lowest_total",
    "next_seat",
    "playable",
    "resolve",
    "settle_tokens",
]
