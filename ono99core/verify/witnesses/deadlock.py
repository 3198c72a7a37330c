"""Looks for a real position from which no round can ever end, and proves that of it."""

from collections.abc import Hashable, Iterator
from operator import attrgetter

from ...engine import NO_CARD, Dealer, Game, Table
from ...rules import STUCK, Ruleset, variables_read
from .effort import Effort
from .loops import Scores, position_of
from .options import Option, Options
from .sketch import Sketch, turn_of

_MOST_STATES = 3_000
_NO_PARTICULAR_CARD = 255
_MOST_WAITS = 1_000


class Deadlocks:
    """Tells positions that are dead, in one of two ways. Forfeits are left aside."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self._options = rules, rules.derived(Options)
        read = [name for name in ("last_card", "cards_laid") if name in variables_read(rules)]
        self._values = attrgetter("total", *read, *["previous"] * (rules.format > 1))
        # States that are not known to be dead. Skipping them can only lose a deadlock.
        self._given_up: set[Hashable] = set()

    def witness(self, sketch: Sketch, effort: Effort) -> Game | None:
        """A real game that has come to a dead position, here or a few moves on."""
        if self._no_hand_ends_it(sketch.table, effort):
            game = sketch.realise()
            # The proof is about the sketch's table, so the game must have come to the same.
            return game if game and _agree(game, sketch.table) else None
        stuck = self._all_stuck(sketch, effort)
        game = stuck.realise() if stuck else None
        return _first_stuck_for_ever(game) if game else None

    # Whatever cards the players held

    def _no_hand_ends_it(self, start: Table, effort: Effort) -> bool:
        """Plays every card at every turn, whatever is held, until no new state comes of it."""
        if (state := self._state(start)) in self._given_up:
            return False
        table = Table(start.settings, Dealer(), len(start.seats))
        table.set_from(start)
        came_from: dict[Hashable, Hashable] = {state: None}
        pending = [(state, table)]
        while pending:
            state, table = pending.pop()
            for following in self._next_tables(table, effort):
                next_state = following and self._state(following)
                if not following or next_state in self._given_up:
                    while state:
                        self._given_up.add(state)
                        state = came_from[state]
                    return False
                if next_state not in came_from:
                    came_from[next_state] = state
                    pending.append((next_state, following))
            if len(came_from) > _MOST_STATES or not effort:
                self._given_up.update(came_from)
                return False
        return True

    def _next_tables(self, table: Table, effort: Effort) -> Iterator[Table | None]:
        """The table after each move, highest total last; None for one that might lead to an end."""
        options = self._options.of_cards(table)
        if self._could_be_stuck(table):
            options = [*options, self._options.stuck(table)]
        effort.spend(1 + len(options) / 4)
        if any(map(self._might_end, options)):
            yield None
        for option in sorted(options, key=lambda option: option.outcome.total):
            effort.spend(1 + self.rules.deck_size // 100)
            twin = Table(table.settings, table.dealer, len(table.seats))
            twin.set_from(table)
            hand, copies = twin.mover.hand, 1 if option.copies is None else option.copies
            hand.set_cards([option.card] * copies + [_NO_PARTICULAR_CARD] * (hand.size - copies))
            twin.play(option.play, option.target)
            yield None if twin.over or twin.round != table.round else twin

    def _might_end(self, option: Option) -> bool:
        """A state leaves out tokens and points, so any loss or score might be the one too many."""
        play, points = option.play, self.rules.points
        if play.round_ends or play.game_ends or play.wins or play.eliminates or play.lost.is_any():
            return True
        return bool(points and points.goal) and play.scored.is_any()

    def _could_be_stuck(self, table: Table) -> bool:
        """Whether the deck has enough illegal cards to fill the mover's hand."""
        held, of_card = table.mover.hand.size, self._options.of_card
        illegal = 0
        for number, card in enumerate(self.rules.cards):
            counts = range(min(card.count, held), 0, -1)
            illegal += next((n for n in counts if not of_card(table, number, n)), 0)
        return illegal >= held

    def _state(self, table: Table) -> Hashable:
        """All that the rest of the round depends on, but for cards' names, tokens and points."""
        seats = tuple((seat.is_in, seat.sitting_out, seat.hand.size) for seat in table.seats)
        # In format 1 there is always a card to draw.
        stock = table.stock.size if self.rules.format > 1 else None
        return self._values(table), turn_of(table), seats, stock

    # With the cards that they do hold

    def _all_stuck(self, start: Sketch, effort: Effort) -> Sketch | None:
        """The sketch after the players have been stuck so often that a state has come back."""
        seen: set[Hashable] = set()
        sketch: Sketch | None = start
        while sketch and self._options.may_be_stuck and len(seen) < _MOST_WAITS:
            if (state := self._state(sketch.table)) in seen:
                return sketch
            seen.add(state)
            stuck = self._options.stuck(sketch.table)
            if self._might_end(stuck) or all(move.card != NO_CARD for move in sketch.moves()):
                return None
            effort.spend_on(sketch)
            sketch = sketch.after(stuck)
        return None


def _agree(game: Game, table: Table) -> bool:
    sizes = [seat.hand.size for seat in table.seats]
    turn = (table.total, table.mover.number, table.owed, sizes)
    return (game.total, game.turn, game.owed, [len(hand) for hand in game.hands]) == turn


def _first_stuck_for_ever(game: Game) -> Game | None:
    """The game as far as its last card, if from there `stuck` is the only move, round and round."""
    laid = max((n for n, move in enumerate(game.moves, 1) if move != STUCK), default=0)
    start = game.rewind(laid)
    replay, seen = start.copy(), set()
    while replay.round == start.round and replay.legal_moves() == (STUCK,):
        if (position := position_of(replay)) in seen:
            return start
        if len(seen) == _MOST_WAITS or replay.players_in != start.players_in:
            break
        seen.add(position)
        before = replay.copy()
        replay.play(STUCK)
        if not _is_only_a_wait(before, replay):
            break
    return None


def _is_only_a_wait(before: Game, after: Game) -> bool:
    """Whether no card moved, which a shuffle might decide, and the game came no nearer its end."""
    return before.hands == after.hands and Scores.of(after).are_no_worse(Scores.of(before))
