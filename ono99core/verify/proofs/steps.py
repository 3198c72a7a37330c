"""The engine's own table, run on symbols: from any state, one move or one forfeit.

There are as many seats as the ruleset allows, counted from the mover. Any but the mover's may be
out, so a smaller table is one of these too.

Teams survive this. Every table is a multiple of their number, so counting from the mover only
renames them. But a player who is out still has points for the team, and wins with it. So the
seats that were added to a smaller table are told apart: they have no points, and are no winners.
"""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

from ...engine import NO_CARD, NOBODY, Dealer, Pile, Play, Seat, Settings, Table
from ...rules import MOST_PER_EFFECT, VARIABLES, Ruleset, Touch, fields_touching, hands_stay_full
from ..facts import facts_of_the_table
from ..playtests.expected import Laid, Luck
from ..standing import Standing, from_the_mover, standing_of
from .interpreter import Interpreter
from .moves import Moves
from .symbols import Term
from .terms import FALSE, bounds_of, pick


class CountedPile(Pile):
    """Only `clear` and `fill_from` can change how many cards all the piles have together."""

    def __init__(self, dealer: "CountingDealer") -> None:
        self.counted, self.dealer = 0, dealer

    @property
    def size(self) -> int:  # type: ignore[override]
        return self.counted

    def fill_from(self, other: Pile) -> None:
        self.counted, self.dealer.has_only_moved_cards = other.size, False

    def clear(self) -> None:
        self.counted, self.dealer.has_only_moved_cards = 0, False

    def lay(self, card: int, pile: Pile) -> None:
        _move(self, pile, 1)

    def lay_copies(self, card: int, pile: Pile) -> int:
        _move(self, pile, self.dealer.other_copies)
        return self.dealer.other_copies

    def put_under(self, pile: Pile) -> None:
        _move(self, pile, self.size)

    def take_all(self, pile: Pile) -> None:
        assert self.size == 0
        _move(pile, self, pile.size)

    def take_all_but_top(self, pile: Pile) -> None:
        assert self.size == 0
        _move(pile, self, pile.size - 1)


class CountingDealer(Dealer):
    """`other_copies` is how many more of the card that is being laid the mover holds."""

    def __init__(self, other_copies: int, starter: int) -> None:
        super().__init__()
        self.starter = starter
        self.other_copies, self.has_only_moved_cards = other_copies, True

    def new_pile(self, capacity: int) -> Pile:
        return CountedPile(self)

    def give(self, stock: Pile, hand: Pile, count: int, stride: int) -> None:
        _move(stock, hand, count)

    def pick_starter(self, seats_in: list[int]) -> int:
        return self.starter

    def turn_up(self, stock: Pile, discards: Pile) -> int:
        _move(stock, discards, 1)
        return NO_CARD


class OpenSettings(Settings):
    """Whatever cards are turned up, they make the total `opening`."""

    def __init__(self, rules: Ruleset, opening: int) -> None:
        super().__init__(rules)
        self.opening = opening

    def turned_up_total(self, table: Any, card: int) -> int:
        return self.opening


class CountedTable(Table):
    """After a swap each seat takes its own pile back, at the size of the one that it was given.

    That changes no size, and spares every later step from asking which pile is whose.
    """

    def _swap_hands(self, mover: Seat, other: Seat) -> None:
        own: Any = mover.hand
        others: Any = other.hand
        Table._swap_hands(self, mover, other)
        sizes = mover.hand.size, other.hand.size
        assert (mover.hand is own and other.hand is others) or (
            mover.hand is others and other.hand is own
        )
        own.counted, others.counted = sizes  # type: ignore[attr-defined]
        mover.hand, other.hand = own, others


def _move(source: Any, target: Any, count: int) -> None:
    assert count >= 0
    assert count <= source.size
    source.counted -= count
    target.counted += count


_TALLIES = ("shuffles", "has_only_moved_cards")


class State(NamedTuple):
    """How the game stands, with counts that the table itself does not keep.

    `busts` is by seat. `laid` is, for each card, the copies that are known to be in the discards:
    those laid since the last shuffle, and any that it left on top.
    """

    standing: Standing
    busts: Sequence[Any]
    laid: Sequence[Any]
    reshuffled: Any


class Step(NamedTuple):
    """`after` is what the table does, provided that none of the `faults` holds."""

    after: State
    faults: Sequence[Term]


class Steps:
    """Every real state fits `before` and `is_well_formed`, if no step from one has a fault.

    So what is guessed here of the table, such as that nobody is ever skipped, is checked there.
    """

    def __init__(self, moves: Moves) -> None:
        self.moves, self.rules, self.solver = moves, moves.rules, moves.solver
        solver, self.seats = self.solver, self.rules.table_sizes[-1]
        is_random = self.rules.next_starter == "random"
        starter = solver.symbol("drawn", 0, self.seats - 1 if is_random else 0)
        self.luck = Luck(moves.opening_total(), starter)
        self._settings = OpenSettings(self.rules, self.luck.opening)
        # A turn's skips add up. The fewer they can be, the less of a loop over them Z3 must read.
        self._most_skipped = int(bounds_of(moves.outcome.skipped)[1])
        self._longest_turn = int(min(max(bounds_of(moves.outcome.forced)[1], 1), MOST_PER_EFFECT))
        self._limits = (self._most_skipped, self._longest_turn, hands_stay_full(self.rules))
        self._ranges: dict[tuple[object, str], tuple[float, float]] = {}
        self._table = self._any_table()
        self.before = State(
            self.run(standing_of, self._table),
            [solver.symbol("busts", 0) for _ in range(self.seats)],
            [solver.symbol("laid", 0, card.count) for card in self.rules.cards],
            solver.symbol("reshuffled", 0, 1),
        )
        self.laid = self._any_move()
        self.forfeiter = solver.symbol("forfeiter", 0, self.seats - 1)
        sizes = self.rules.table_sizes if self.rules.teams else [self.seats]
        self._players = sizes[0] + (self.rules.teams or 0) * solver.symbol(
            "more", 0, len(sizes) - 1
        )
        is_in, outcome = self.before.standing.is_in, moves.outcome
        self.is_well_formed = solver.all(
            *self.run(_well_formed, self._table, *self._limits),
            *self._added_seats_are_empty(),
            pick(is_in, self.forfeiter),
            self.run(_is_a_target, self._table, self.laid.target, outcome.names_player),
        )
        self.move = self._step(_play, self.laid)
        self.forfeit = self._step(Table.forfeit, self.forfeiter)
        self.starts = [self._start(size) for size in self.rules.table_sizes]

    def interpreter(self) -> Interpreter:
        return Interpreter(self.solver, longest_loop=self.seats)

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """For a function that only reads, and cannot fail."""
        return self.interpreter().run(function, *arguments)

    def facts(self) -> dict[str, Any]:
        """The variables of a claim that the table gives a value."""
        before, after = self.before, self.move.after
        facts = self.run(facts_of_the_table, before.standing, after.standing, after.busts[0])
        winners = (
            self.solver.choose(self.solver.literal(seat < self._players), has_won, 0)
            for seat, has_won in enumerate(after.standing.has_won)
        )
        return {**facts, "winners": sum(winners)}

    def _added_seats_are_empty(self) -> Iterator[Term]:
        now = self.before.standing
        for seat in range(self.seats):
            is_empty = self.solver.all(now.is_in[seat] == 0, now.points[seat] == 0)
            yield self.solver.any(seat < self._players, is_empty)

    def _new_table(self, players: int) -> Table:
        dealer = CountingDealer(self.moves.situation.copies - 1, self.luck.starter)
        return CountedTable(self._settings, dealer, players)

    def _any_table(self) -> Table:
        rules, last = self.rules, self.seats - 1
        table = self._new_table(self.seats)
        table.start(0)
        vars(table.dealer).update(shuffles=0, has_only_moved_cards=True)
        # What is not named below may be anything.
        for owner in (table, *table.seats):
            for name, value in vars(owner).items():
                if isinstance(value, int) and name not in ("number", "team"):
                    self._open(owner, name, *((0, 1) if isinstance(value, bool) else (None, None)))
        for name, value in self.moves.situation._asdict().items():
            if name != "copies":
                self._set(table, name, value)
        picks = self._longest_turn > 1 and self._may_touch(Touch.NEXT_MOVER, but="skipped")
        self._open(table, "over", 0, 0)
        self._open(table, "round", 1, None)
        self._open(table, "starter", 0, last)
        self._open(table, "previous", NOBODY, last)
        self._open(table, "picked", NOBODY, last if picks else NOBODY)
        self._open(table, "skip", 0, self._most_skipped * (self._longest_turn - 1))
        self._open(table, "force", 0, self._longest_turn if self._longest_turn > 1 else 0)
        is_back = self.solver.symbol("back", 0, self._may_touch(Touch.DIRECTION))
        self._set(table, "direction", 1 - 2 * is_back)
        for pile in (table.stock, table.discards):
            self._open(pile, "counted", 0, rules.deck_size)
        for seat in table.seats:
            self._open_seat(seat)
        return table

    def _may_touch(self, touch: Touch, but: str = "") -> bool:
        fields = (name for name in fields_touching(touch) if name != but)
        return any(_may(getattr(self.moves.outcome, name)) for name in fields)

    def _open_seat(self, seat: Seat) -> None:
        rules, is_mover = self.rules, seat.number == 0
        self._open(seat, "is_in", 0, 1)
        self._open(seat, "sitting_out", 0, self._may_touch(Touch.PRESENCE))
        self._open(seat, "tokens", 0, None)
        self._open(seat, "points", *VARIABLES["points"].bounds(rules))
        self._open(seat.hand, "counted", 0, VARIABLES["held"].bounds(rules)[1])
        if is_mover:  # Narrower than the ranges just noted, since `_well_formed` has it so.
            seat.is_in, seat.sitting_out = True, False
            vars(seat.hand)["counted"] = self.moves.situation.held

    def _open(self, owner: object, name: str, low: int | None, high: int | None) -> None:
        self._set(owner, name, self.solver.symbol(name, low, high))

    def _set(self, owner: object, name: str, value: Any) -> None:
        setattr(owner, name, value)
        self._ranges[owner, name] = bounds_of(value)

    def _any_move(self) -> Laid:
        solver, moves = self.solver, self.moves
        is_stuck, copies = solver.literal(moves.is_card(None)), moves.situation.copies
        count = solver.choose(solver.literal(moves.outcome.discards_copies), copies, 1)
        last = self.seats - 1 if _may(moves.outcome.names_player) else NOBODY
        return Laid(
            solver.choose(is_stuck, NO_CARD, moves.card),
            solver.choose(is_stuck, 0, count),
            solver.symbol("target", NOBODY, last),
            moves.outcome,
        )

    def _step(self, function: Callable[..., None], *arguments: Any) -> Step:
        solver, table, interpreter = self.solver, self._table, self.interpreter()
        interpreter.run(function, table, *arguments)
        standing, faults = interpreter.run(standing_of, table), interpreter.failures
        # Z3 is slow to count seats in a state that may or may not have been dealt afresh.
        for case, ending in interpreter.endings((table, "round"), (table, "over")):
            goes_on = solver.both(case, solver.literal(ending.run(_goes_on, table)))
            holds = [*ending.run(_well_formed, table, *self._limits), *self._in_range(ending)]
            breaches = [*(-solver.literal(each) for each in holds), *ending.failures]
            faults += [solver.both(goes_on, breach) for breach in breaches]
        shuffled = solver.literal(interpreter.run(getattr, table.dealer, "shuffles"))
        after = self._counted(standing, shuffled, is_move=function is _play)
        return Step(
            after, [solver.spell(fault) for fault in dict.fromkeys(faults) if fault != FALSE]
        )

    def _in_range(self, interpreter: Interpreter) -> list[Any]:
        """That whatever a step assigned is among the values that the step was tried on."""
        table, lows, highs = self._table, [], []
        followed = {(table, "mover"), *((table.dealer, name) for name in _TALLIES)}
        for key, value in interpreter.changes.items():
            if key in self._ranges:
                low, high = self._ranges[key]
                lows += [value >= low] if low > -inf else []
                highs += [value <= high] if high < inf else []
            elif key in followed or key[0] in interpreter.made:
                continue
            elif value is not getattr(*key):
                raise TypeError(f"the table keeps {key[1]!r}, which the proofs do not follow")
        return lows + highs

    def _counted(self, standing: Standing, shuffled: int, is_move: bool) -> State:
        solver, before, card = self.solver, self.before, self.laid.card if is_move else NO_CARD
        top = NO_CARD if self.rules.reshuffle == "all" else standing.last_card
        laid = [
            solver.choose(shuffled, top == number, count + (card == number))
            for number, count in enumerate(before.laid)
        ]
        is_dealt = solver.literal(standing.round != before.standing.round)
        reshuffled = solver.choose(is_dealt, 0, solver.choose(shuffled, 1, before.reshuffled))
        busts = [before.busts[0] + (self.moves.outcome.bust if is_move else 0), *before.busts[1:]]
        return State(standing, busts, laid, reshuffled)

    def _start(self, players: int) -> Step:
        """The first deal. It must be a state that `before` stands for."""
        solver, table = self.solver, self._new_table(players)
        table.start(0)
        standing = from_the_mover(standing_of(table), self.seats)
        holds = _well_formed(table, *self._limits)
        for own, other in zip(_owners(table), _owners(self._table), strict=False):
            for (owner, name), (low, high) in self._ranges.items():
                if owner is other:
                    least, most = bounds_of(getattr(own, name))
                    holds.append(low <= least and most <= high)
        after = State(standing, [0] * self.seats, [0] * len(self.rules.cards), 0)
        return Step(after, [solver.condition(not all(holds))])


def _owners(table: Table) -> list[object]:
    return [table, table.stock, table.discards, *(x for s in table.seats for x in (s, s.hand))]


def _may(value: Any) -> bool:
    """Whether it can be above 0, as far as its range says."""
    return bounds_of(value)[1] > 0


# The interpreter runs these.


def _play(table: Table, move: Laid) -> None:
    table.play(Play(move.card, move.outcome), move.target)


def _is_a_target(table: Table, target: int, is_wanted: bool) -> bool:
    if not is_wanted:
        return target == NOBODY
    return any(
        s.number == target and s.is_in and not s.sitting_out for s in table.seats if s.number
    )


def _has_the_deck(table: Table) -> bool:
    in_hands = sum(seat.hand.size for seat in table.seats)
    return table.stock.size + table.discards.size + in_hands == table.settings.rules.deck_size


def _goes_on(table: Any) -> bool:
    """Cards that were only moved are all still there: Z3 is told so, as it would take minutes."""
    return not table.over and (not table.dealer.has_only_moved_cards or _has_the_deck(table))


def _well_formed(table: Table, most_skipped: int, longest_turn: int, are_full: bool) -> list[bool]:
    """What the table's counters mean, and where the cards can be, while a game goes on."""
    seats, mover = table.seats, table.mover
    holds = [
        table.players_in == sum(seat.is_in for seat in seats),
        table.players_present == table.players_in - sum(seat.sitting_out for seat in seats),
        mover.is_in and not mover.sitting_out and table.held == mover.hand.size,
        table.skip <= most_skipped * table.played and table.owed + table.played <= longest_turn,
        _has_the_deck(table) and table.stock_size == table.stock.size,
        not table.settings.teams or any(s.is_in and s.team != mover.team for s in seats),
        *[s.is_in or (s.hand.size == 0 and s.tokens == 0 and not s.sitting_out) for s in seats],
        *[seat.hand.size == 0 or not seat.sitting_out for seat in seats],
    ]
    if are_full:
        are_active = [seat.hand.size > 0 or not seat.is_in for seat in seats]
        return [*holds, table.players_active == table.players_in, *are_active]
    return [*holds, table.players_active == sum(seat.hand.size > 0 for seat in seats)]
