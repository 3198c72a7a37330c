"""The rules of play. Names that `ono99core` does not re-export serve the other layers."""

# mypy: implicit-reexport
# ruff: noqa: F401
from ..rules import Outcome, Situation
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
from .game import Game, table_of
from .inputs import Play, Settings
from .kernel import (
    Ran,
    branches_taken,
    card_variables,
    legal_outcome,
    legal_plays,
    playable,
    resolve,
    turned_up_total,
)
from .move_cache import MoveCache, Option
from .moves import LegalMove, Move
from .narrator import outcome_phrase
from .position import FIELDS_OF_FORMAT_2, position_fields
from .records import SEAT_STATE, TABLE_STATE
from .saves import is_save
from .sentences import describe, is_free_pass
from .setup import REFEREE, Actor
from .table import Seat, Table
from .view import View, check_turn, legal_move, sample_position, situation_in
