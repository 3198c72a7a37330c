"""A game in progress: it checks each move, then has the table carry it out."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from operator import attrgetter
from typing import Any, Final, NamedTuple, Self

from ..common import quote
from ..rules import FORFEIT, Ruleset
from . import forms, saves
from .deck import Deck
from .errors import IllegalMove, SetupError
from .events import AnyEvent, as_json, read_log
from .kernel import Outcome
from .legality import find_move, read_move
from .moves import Move
from .named_table import NamedTable
from .position import placed_setup, position_fields
from .refusals import refusal
from .setup import (
    MOVER,
    REFEREE,
    Actor,
    Mover,
    Seed,
    Setup,
    Shuffles,
    Starters,
    check_rules,
    check_seat,
    check_seed,
    check_starters,
    dealt_setup,
    in_range,
    whole,
)
from .table import Table
from .view import View, sample_position


class _Logged(NamedTuple):
    """A table that logs events, and how much of the game's history it has played."""

    named: NamedTable
    history: Any


def _moves_between(earlier: Any, later: Any) -> tuple[Move, ...]:
    moves = []
    while later is not earlier:
        later, move = later
        moves.append(move)
    return tuple(reversed(moves))


def _read_only(path: str) -> Any:
    return property(attrgetter(f"_named.{path}"))


class Game:
    """One game, from the deal to the winner. Threads that share it need a lock of their own.

    `shuffles` stacks the deck: for each shuffle in turn, the cards to put on top, or None.
    Likewise `starters` has a seat, or None, for each deal whose starter is drawn by lot.
    """

    __slots__ = ("__weakref__", "_logged", "_named", "_notes")

    _named: NamedTable
    _notes: Any
    _logged: _Logged | None

    def __init__(
        self,
        rules: Ruleset,
        players: int,
        seed: Seed = None,
        *,
        dealer: int | None = None,
        shuffles: Shuffles = None,
        starters: Starters = None,
    ) -> None:
        setup = dealt_setup(check_rules(rules), players, seed, dealer, shuffles, starters)
        self._named = forms.set_up(rules, setup, False)
        self._notes, self._logged = {}, None

    # Playing

    def play(self, move: str, seat: Actor | Mover = MOVER, move_number: int | None = None) -> None:
        """Makes the move, or raises `IllegalMove` and changes nothing.

        With a `seat`, only that seat may move or forfeit; with none, the move is the mover's own.
        `REFEREE` may do both for anyone. `move_number` is the count of moves that the sender has
        seen, which refuses a double click.
        """
        if move_number is not None:
            self._check_fresh(move_number)
        named = self._named
        if (seat is MOVER or seat is REFEREE or whole(seat) == named.turn) and named.play(move):
            return
        mover = named.turn
        if mover is None:
            raise refusal("game_over")
        if seat is MOVER:
            seat = mover
        if self._forfeit(move, seat):
            return
        if seat is not REFEREE and seat != mover:
            raise refusal("not_your_turn", turn=mover)
        hand = named.table.names_of(named.table.mover.hand)
        named.play(find_move(self.rules, move, named.legal, hand, named.table.situation(0)))

    def legal_moves(self) -> tuple[Move, ...]:
        """The mover's moves, by ruleset order, then choice, then seat. Forfeits are not listed."""
        return self._named.legal

    def preview(self, move: str) -> Outcome:
        """The outcome of a legal move; `IllegalMove` for any other."""
        return self.view(self._named.turn).preview(move)

    def _check_fresh(self, seen: object) -> None:
        if whole(seen) != (now := self.move_number):
            raise refusal("stale_move", move_number=now)

    def _forfeit(self, text: object, seat: Actor) -> bool:
        """Carries out the move if it is a forfeit, and says whether it was."""
        if seat is not REFEREE and whole(seat) not in range(self.players):
            raise refusal("not_a_player")
        move = read_move(self.rules.derived(Deck), text)
        if move.card != FORFEIT or move.target is None:
            return False
        if seat is not REFEREE and seat != move.target:
            raise refusal("not_your_seat", seat=move.target)
        if move.target not in self.players_in:
            raise refusal("not_in", seat=move.target)
        self._named.forfeit(move, move.target)
        return True

    # What everyone knows

    rules: Final[Ruleset] = _read_only("table.settings.rules")
    players: Final[int] = _read_only("setup.players")
    turn: Final[int | None] = _read_only("turn")
    over: Final[bool] = _read_only("over")
    total: Final[int] = _read_only("table.total")
    direction: Final[int] = _read_only("table.direction")
    owed: Final[int] = _read_only("table.owed")
    round: Final[int] = _read_only("table.round")
    dealer: Final[int] = _read_only("table.dealt_by")
    move_number: Final[int] = _read_only("table.move_number")

    @property
    def tokens(self) -> tuple[int, ...]:
        return tuple([seat.tokens for seat in self._named.table.seats])

    @property
    def points(self) -> tuple[int, ...]:
        return tuple([seat.points for seat in self._named.table.seats])

    @property
    def players_in(self) -> tuple[int, ...]:
        return tuple([seat.number for seat in self._named.table.seats if seat.is_in])

    @property
    def sitting_out(self) -> tuple[int, ...]:
        return tuple([seat.number for seat in self._named.table.seats if seat.sitting_out])

    @property
    def winners(self) -> tuple[int, ...]:
        return self._named.view(None).winners

    # What only the referee knows

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        table = self._named.table
        return tuple([table.names_of(seat.hand) for seat in table.seats])

    @property
    def stock(self) -> tuple[str, ...]:
        return self._named.table.names_of(self._named.table.stock)[::-1]

    @property
    def discards(self) -> tuple[str, ...]:
        return self._named.table.names_of(self._named.table.discards)

    def position(self) -> dict[str, Any]:
        """The whole position, as JSON data that `Game.at` takes until the game is over."""
        values = vars(self._named.view(None)) | {"hands": self.hands, "stock": self.stock}
        return as_json({field: values[field] for field in position_fields(self.rules)})

    # What each viewer knows

    def view(self, seat: int | None) -> View:
        """All that the seat may know; None is a spectator."""
        return self._named.view(seat)

    def events(self, since: int = 0, seat: Actor = None) -> tuple[AnyEvent, ...]:
        """The events whose `seq` is `since` or more, with what `seat` may not see blanked."""
        since = in_range("'since'", since, 0, 2**53, "bad_number")
        if seat is not None and seat is not REFEREE:
            seat = check_seat(seat, self.players)
        table = self._caught_up().named.table
        return read_log(table.log, table.events_logged, since, seat)

    def _caught_up(self) -> _Logged:
        """Most games are never asked for events, so only a second table logs them, on request.

        A reader changes nothing that another thread may hold: it plays on a copy.
        """
        logged = self._logged or _Logged(forms.set_up(self.rules, self._named.setup, True), None)
        history = self._named.history  # Read second, so that it is never behind the log.
        if moves := _moves_between(logged.history, history):
            named = logged.named.copy()
            for move in moves:
                if not named.play(move):
                    named.forfeit(move, move.target or 0)
            logged = _Logged(named, history)
        self._logged = logged
        return logged

    @property
    def moves(self) -> tuple[Move, ...]:
        return _moves_between(None, self._named.history)

    @property
    def notes(self) -> Any:
        """A frontend's own JSON data, which saves and copies keep. At first it is an empty dict."""
        return self._notes

    @notes.setter
    def notes(self, notes: Any) -> None:
        saves.check_notes(notes)
        self._notes = notes

    # Other games

    @classmethod
    def at(
        cls,
        rules: Ruleset,
        position: Mapping[str, Any],
        seed: Seed = None,
        *,
        shuffles: Shuffles = None,
        starters: Starters = None,
    ) -> Self:
        """A game from a described position. Its next shuffle is number 0."""
        setup = placed_setup(check_rules(rules), position, seed, shuffles, starters)
        return cls._replay(rules, setup)

    @classmethod
    def sample(cls, view: View, seed: Seed = None) -> Self:
        """A random game that fits the view. It has no history: its moves count from here."""
        if not isinstance(view, View):
            raise SetupError("bad_position", f"expected a view from game.view(), not {quote(view)}")
        deck, text = check_rules(view.rules), check_seed(seed)
        position = sample_position(deck, view, text)
        players = len(view.tokens)
        starters = check_starters(view.rules, None, players)
        return cls._replay(view.rules, Setup(players, text, (), None, position, starters))

    def copy(self) -> Self:
        """An independent game, in a time that does not grow with the game's length."""
        twin = object.__new__(type(self))
        twin._logged, twin._named = self._logged, self._named.copy()
        twin._notes = {} if self._notes == {} else deepcopy(self._notes)
        return twin

    def rewind(self, moves: int) -> Self:
        """A new game, as this one was after that many moves."""
        moves = in_range("the number of moves", moves, 0, self.move_number, "bad_number")
        game = self._replay(self.rules, self._named.setup, self.moves[:moves])
        game._notes = deepcopy(self._notes)
        return game

    @classmethod
    def _replay(cls, rules: Ruleset, setup: Setup, moves: Iterable[str] = ()) -> Self:
        game = object.__new__(cls)
        game._named = forms.set_up(rules, setup, False)
        game._notes, game._logged = {}, None
        for move in moves:
            game.play(move, REFEREE)
        return game

    def to_json(self) -> str:
        """A save. It shows every card to come, so keep it from the players."""
        return saves.write_save(self.rules, self._named.setup, self.moves, self._notes)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Replays a save, so that no save can hold an illegal game."""
        save = saves.read_save(text)
        game = cls._replay(save.rules, save.setup)
        game._notes = save.notes
        for number, move in enumerate(save.moves, 1):
            try:
                game.play(move, REFEREE)
            except IllegalMove as error:
                raise saves.damaged(f"move {number}, {quote(move)}, is illegal. {error}") from error
        if not save.intact:
            raise saves.damaged('its checksum does not match; to keep an edit, delete "checksum"')
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (self.to_json(),)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        state = f"won by {self.winners}" if self.over else f"seat {self.turn} to move"
        return f"<Game of {self.rules.name}: round {self.round}, total {self.total}, {state}>"


def table_of(game: Game) -> Table:
    """The game's own table, to read and never to change."""
    return game._named.table
