"""The rules of play. Names that `ono99core` does not re-export serve the other layers."""

from ..rules import Outcome, Situation
from .cache import SituationCache
from .containers import Dealer, Pile
from .deck import NO_CARD, NOBODY, Deck
from .errors import IllegalMove, SaveError, SetupError
from .events import (
    AnyEvent,
    CopiesDiscarded,
    Dealt,
    Drew,
    Eliminated,
    Event,
    Forfeited,
    GameOver,
    HandsSwapped,
    Played,
    PointsChanged,
    Reshuffled,
    RoundStarted,
    SatOut,
    TokensChanged,
    TurnedUp,
    TurnStarted,
)
from .game import Game
from .inputs import Amounts, Play, Settings
from .kernel import (
    Ran,
    branches_taken,
    card_variables,
    legal_outcome,
    legal_plays,
    playable,
    resolve,
    trace,
    turned_up_total,
)
from .move_cache import COSTS_A_TOKEN, COSTS_THE_GAME, MoveCache, Option
from .moves import LegalMove, Move
from .outcome_words import outcome_phrase
from .position import position_fields
from .records import SEAT_STATE, TABLE_STATE
from .sampling import sample_position
from .saves import is_save
from .seats import REFEREE, Actor
from .sentences import describe, is_free_pass
from .situations import situation_of
from .state import table_of
from .table import Seat, Table
from .view import View, check_turn, legal_move, situation_in

__all__ = [
    "COSTS_A_TOKEN",
    "COSTS_THE_GAME",
    "NOBODY",
    "NO_CARD",
    "REFEREE",
    "SEAT_STATE",
    "TABLE_STATE",
    "Actor",
    "Amounts",
    "AnyEvent",
    "CopiesDiscarded",
    "Dealer",
    "Dealt",
    "Deck",
    "Drew",
    "Eliminated",
    "Event",
    "Forfeited",
    "Game",
    "GameOver",
    "HandsSwapped",
    "IllegalMove",
    "LegalMove",
    "Move",
    "MoveCache",
    "Option",
    "Outcome",
    "Pile",
    "Play",
    "Played",
    "PointsChanged",
    "Ran",
    "Reshuffled",
    "RoundStarted",
    "SatOut",
    "SaveError",
    "Seat",
    "Settings",
    "SetupError",
    "Situation",
    "SituationCache",
    "Table",
    "TokensChanged",
    "TurnStarted",
    "TurnedUp",
    "View",
    "branches_taken",
    "card_variables",
    "check_turn",
    "describe",
    "is_free_pass",
    "is_save",
    "legal_move",
    "legal_outcome",
    "legal_plays",
    "outcome_phrase",
    "playable",
    "position_fields",
    "resolve",
    "sample_position",
    "situation_in",
    "situation_of",
    "table_of",
    "trace",
    "turned_up_total",
]
