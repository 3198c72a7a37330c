"""A game in progress: it checks each move, then has the table carry it out."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from ..common import quote
from ..rules import FORFEIT, Ruleset
from . import saves
from .errors import IllegalMove, SetupError
from .events import Event
from .kernel import Outcome, Situation
from .legality import Legal
from .moves import LegalMove, Move, parse_move
from .position import placed_setup
from .sampling import sample_position
from .seats import REFEREE, Actor, check_seat, in_range, whole
from .setup import Seed, Setup, Shuffles, check_rules, check_seed, dealt_setup
from .state import State
from .table import Table
from .view import View, game_over, not_your_turn, view_of


class Game(State):
    """One game, from the deal to the winner. Threads that share it need a lock of their own.

    `shuffles` stacks the deck: for each shuffle in turn, the cards to put on top, or None.
    """

    __slots__ = ("__weakref__", "_history", "_legal")

    _legal: Legal
    # The moves as (earlier history, last move): never changed, so copies share it.
    _history: tuple[Any, Move] | None

    def __init__(
        self,
        rules: Ruleset,
        players: int,
        seed: Seed = None,
        *,
        dealer: int | None = None,
        shuffles: Shuffles = None,
    ) -> None:
        judge = check_rules(rules)
        self._begin(Table(judge, dealt_setup(judge, players, seed, dealer, shuffles)))

    def _begin(self, table: Table) -> None:
        self._table, self._history = table, None
        self._legal = table.judge.legal(table)

    # Playing

    def play(self, move: str, seat: Actor = REFEREE, move_number: int | None = None) -> None:
        """Makes the move, or raises `IllegalMove` and changes nothing.

        With a `seat`, only that seat may move or forfeit. `move_number` is the count of moves that
        the sender has seen, which refuses a double click.
        """
        table, legal = self._table, self._legal
        mover = table.turn
        if move_number is not None:
            self._check_fresh(move_number)
        if mover is None:
            raise game_over()
        if isinstance(move, str) and move in legal and (seat is REFEREE or whole(seat) == mover):
            move = legal[legal.index(move)]
        elif self._forfeit(move, seat):
            return
        else:
            move = self._find(move, seat, mover)
        outcome = move._slotted

        self._history = (self._history, move)
        table.move_number += 1
        table.lay_card(mover, move, outcome)  # Steps 1 and 2
        table.settle_tokens(mover, outcome)  # Step 3
        if outcome.game_ends or len(table.players_in) == 1:
            table.end_game()  # Step 4
        elif outcome.round_ends:
            table.start_round(mover)  # Step 5
        elif table.pay_and_draw(mover, outcome):  # Step 6
            table.pass_turn(mover)  # Step 7
        self._legal = table.judge.legal(table)

    def legal_moves(self) -> tuple[Move, ...]:
        """The mover's moves, by ruleset order, then choice, then seat. Forfeits are not listed."""
        return self._legal

    def preview(self, move: str) -> Outcome:
        """The outcome of a legal move; `IllegalMove` for any other."""
        return self.view(self._table.turn).preview(move)

    def _find(self, text: object, seat: Actor, mover: int) -> LegalMove:
        if seat is not REFEREE and seat != mover:
            raise not_your_turn(mover)
        table = self._table
        situation = Situation(table.total, len(table.players_in), table.owed, table.played)
        return table.judge.find(text, self._legal, table.hands[mover], situation)

    def _check_fresh(self, seen: object) -> None:
        if whole(seen) != (now := self.move_number):
            message = f"That move is stale: it follows move {quote(seen)}, not move {now}."
            raise IllegalMove("stale_move", message, move_number=now)

    def _forfeit(self, text: object, seat: Actor) -> bool:
        """Carries out the move if it is a forfeit, and says whether it was."""
        if seat is not REFEREE and whole(seat) not in range(self.players):
            raise IllegalMove("not_a_player", "Only a player at the table may move.")
        move = parse_move(text)
        if move.card != FORFEIT or move.target is None:
            return False
        if seat is not REFEREE and seat != move.target:
            message = "You may forfeit only for yourself."
            raise IllegalMove("not_your_seat", message, seat=move.target)
        if move.target not in self.players_in:
            raise IllegalMove("not_in", f"Seat {move.target} is not in the game.", seat=move.target)
        self._history = (self._history, move)
        self._table.move_number += 1
        self._table.forfeit(move.target)
        self._legal = self._table.judge.legal(self._table)
        return True

    # What each viewer knows

    def view(self, seat: int | None) -> View:
        """All that the seat may know; None is a spectator."""
        table = self._table
        if seat is not None:
            seat = check_seat(seat, len(table.tokens))
        return view_of(table, seat, self._legal if seat == table.turn else ())

    def events(self, since: int = 0, seat: Actor = None) -> tuple[Event, ...]:
        """The events whose `seq` is `since` or more, with what `seat` may not see blanked."""
        since = in_range("'since'", since, 0, 2**53, "bad_number")
        if seat is not None and seat is not REFEREE:
            seat = check_seat(seat, self.players)
        table = self._table
        if table.log is None:
            # Most games are never asked, so the log starts with the first request, by a replay.
            logged = self._replay(Table(table.judge, table.setup, logged=True), self.moves)
            table = self._table = logged._table
        entries = enumerate((table.log or [])[since:], since)
        return tuple(kind._seen_by(seat, seq, *facts) for seq, (kind, *facts) in entries)

    @property
    def moves(self) -> tuple[Move, ...]:
        moves, history = [], self._history
        while history:
            history, move = history
            moves.append(move)
        return tuple(reversed(moves))

    # Other games

    @classmethod
    def at(
        cls,
        rules: Ruleset,
        position: Mapping[str, Any],
        seed: Seed = None,
        *,
        shuffles: Shuffles = None,
    ) -> Self:
        """A game from a described position. Its next shuffle is number 0."""
        judge = check_rules(rules)
        return cls._replay(Table(judge, placed_setup(judge, position, seed, shuffles)))

    @classmethod
    def sample(cls, view: View, seed: Seed = None) -> Self:
        """A random game that fits the view. It has no history: its moves count from here."""
        if not isinstance(view, View):
            raise SetupError("bad_position", f"expected a view from game.view(), not {quote(view)}")
        judge, text = check_rules(view.rules), check_seed(seed)
        position = sample_position(judge, view, text)
        return cls._replay(Table(judge, Setup(len(view.tokens), text, (), position=position)))

    def copy(self) -> Self:
        """An independent game, in a time that does not grow with the game's length."""
        twin = object.__new__(type(self))
        twin._table, twin._legal, twin._history = self._table.copy(), self._legal, self._history
        return twin

    def rewind(self, moves: int) -> Self:
        """A new game, as this one was after that many moves."""
        moves = in_range("the number of moves", moves, 0, self.move_number, "bad_number")
        return self._replay(Table(self._table.judge, self._table.setup), self.moves[:moves])

    @classmethod
    def _replay(cls, table: Table, moves: Iterable[str] = ()) -> Self:
        game = object.__new__(cls)
        game._begin(table)
        for move in moves:
            game.play(move)
        return game

    def to_json(self) -> str:
        """A save. It shows every card to come, so keep it from the players."""
        return saves.write_save(self.rules, self._table.setup, self.moves)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Replays a save, so that no save can hold an illegal game."""
        save = saves.read_save(text)
        game = cls._replay(Table(check_rules(save.rules), save.setup))
        for number, move in enumerate(save.moves, 1):
            try:
                game.play(move)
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
