"""A game on the real table whose cards are named only as they are played."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, cast

from ...engine import (
    NO_CARD,
    NOBODY,
    REFEREE,
    Game,
    IllegalMove,
    Move,
    MoveCache,
    Option,
    Outcome,
    Pile,
    Settings,
    Table,
    table_of,
)
from ...rules import FORFEIT, Ruleset, may_be_stuck, variables_read
from ..budget import Budget
from ..facts import spread
from ..standing import standing_in, standing_of
from .dealer import OpenDealer, is_blank

_CARDS_COPIED_IN_A_MOVE = 100
_CARDS_IN_A_SEAT = 10
_OPENINGS = 16
_OPTIONS_REMEMBERED = 4096


class Step(NamedTuple):
    """A move at one table. The mover must hold exactly `copies` of its card, if that is given."""

    option: Option
    outcome: Outcome
    target: int
    copies: int | None

    @property
    def card(self) -> int:
        return self.option.card

    @property
    def move(self) -> Move:
        move = self.option.move
        return move if self.target == NOBODY else Move(move.card, move.choice, self.target)

    @property
    def effect(self) -> Hashable:
        """Steps with one effect do the same to a table, but for the total and the card laid."""
        laid = self.copies if self.outcome.discards_copies else self.card != NO_CARD
        return _asked_by(self.option), self.target, laid


@lru_cache(maxsize=_OPTIONS_REMEMBERED)
def _asked_by(option: Option) -> Hashable:
    asked = option.move.outcome_at(0)._replace(total=0, attempted_total=0)._asdict()
    return frozenset(item for item in asked.items() if item[1])


def cost_of_listing(steps: Collection[Step]) -> float:
    """What it costs the budget to list and rank these."""
    return (2 + len(steps)) / 8


class Steps:
    """The moves that would be legal at a table, if the mover held the cards for them."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self._cache = rules, rules.derived(MoveCache)
        self.may_be_stuck = may_be_stuck(rules)
        self._reads_copies = "copies" in variables_read(rules)

    def options(self, table: Table, card: int, copies: int) -> tuple[Option, ...]:
        options: tuple[Option, ...] = self._cache.of_card(table, card, copies).options
        return options

    def of(self, table: Table, cards: Iterable[int], count_copies: bool = False) -> list[Step]:
        """Each number of copies is a step apart if it matters, or with `count_copies`."""
        steps = []
        for card in cards:
            for copies, options in self._by_copies(table, card, count_copies):
                for option in options:
                    outcome = option.move.outcome_at(table.total)
                    if outcome.names_player:
                        named = (seat.number for seat in table.seats if table.may_name(seat))
                        steps += [Step(option, outcome, seat, copies) for seat in named]
                    else:
                        steps.append(Step(option, outcome, NOBODY, copies))
        return steps

    def stuck(self, table: Table) -> Step:
        (option,) = self.options(table, NO_CARD, 0)
        return Step(option, option.move.outcome_at(table.total), NOBODY, 0)

    def _by_copies(
        self, table: Table, card: int, count_copies: bool
    ) -> list[tuple[int | None, tuple[Option, ...]]]:
        single = self.options(table, card, 1)
        matters = count_copies or any(option.play.discards_copies for option in single)
        if matters or self._reads_copies:
            most = min(self.rules.cards[card].count, table.mover.hand.size)
            each = [self.options(table, card, copies) for copies in range(1, most + 1)]
            does = [[(o.move, o.move.outcome_at(table.total)) for o in options] for options in each]
            if matters or any(other != does[0] for other in does):
                return list(enumerate(each, 1))
        return [(None, single)]


class Sketch:
    """Never changed once it is handed out. Only the `Game` that `realise` makes is ever evidence.

    `busts` counts each seat's busts, and `dealt_to` the players who were dealt into this round.
    """

    __slots__ = ("_moves", "all_steps", "busts", "dealt_to", "table")

    def __init__(self, rules: Ruleset, players: int, picks: Iterable[int] = ()) -> None:
        self.all_steps = rules.derived(Steps)
        self.table = Table(rules.derived(Settings), OpenDealer(rules.deck_size, picks), players)
        self.table.start(0)
        self.busts, self.dealt_to = (0,) * players, players
        # The moves as (earlier moves, last move), which later sketches share.
        self._moves: tuple[Any, Move] | None = None

    @classmethod
    def at(cls, game: Game) -> "Sketch":
        """The game's position, with the order of the stock left open. It cannot be realised."""
        sketch, real = cls(game.rules, game.players), table_of(game)
        table = sketch.table
        # The game's table may be a compiled one, whose piles a plain table cannot copy.
        for seat, source in zip(table.seats, real.seats, strict=True):
            seat.copy_state(source)
            seat.hand.set_cards(source.hand.to_list())
        table.copy_state(real)
        table.stock.set_cards(real.stock.to_list())
        table.discards.set_cards(real.discards.to_list())
        table.mover = table.seats[real.mover.number]
        sketch.dealer.shuffle(table.stock)
        return sketch

    @property
    def rules(self) -> Ruleset:
        return self.all_steps.rules

    @property
    def dealer(self) -> OpenDealer:
        return cast(OpenDealer, self.table.dealer)

    @property
    def cost(self) -> float:
        """What a move costs the budget. It copies the table, so this also bounds the memory."""
        size = self.table.settings.deck.size + _CARDS_IN_A_SEAT * len(self.table.seats)
        return 1 / 2 + size / _CARDS_COPIED_IN_A_MOVE / 4

    def could_hold(self) -> set[int]:
        """The cards that are in the mover's hand, or could be."""
        cards: set[int] = set()
        last = None
        for card in self.table.mover.hand.cards:
            if (names := self.dealer.could_be(card)) is not last:
                cards.update(last := names)
        return cards

    def steps(self, count_copies: bool = False) -> list[Step]:
        """The moves that the mover might have the cards for. `after` has the last word."""
        held = self.could_hold()
        found = self.all_steps.of(self.table, sorted(held), count_copies)
        if self.all_steps.may_be_stuck and self._may_be_stuck(found, held):
            found.append(self.all_steps.stuck(self.table))
        return found

    def after(self, step: Step, picks: Iterable[int] | None = None) -> "Sketch | None":
        """The sketch after the move; None if the cards that are left cannot supply the hand.

        `picks` settles what chance decides in the move: see `OpenDealer`.
        """
        twin = self._copy(step.move)
        if not (twin._make_stuck() if step.card == NO_CARD else twin._supply(step)):
            return None
        table, mover = twin.table, self.table.mover.number
        if picks is not None:
            twin.dealer.follow(picks)
        table.play(step.option.play, step.target)
        if step.outcome.bust:
            twin.busts = (*self.busts[:mover], self.busts[mover] + 1, *self.busts[mover + 1 :])
        if table.round != self.table.round:
            twin.dealt_to = table.players_in
        return twin

    def after_move(self, move: Move) -> "Sketch | None":
        """The same, for a move of some other game, which need not be legal in this one."""
        if self.table.over:
            return None
        steps = (step for step in self.steps() if step.move == move)
        return next(filter(None, map(self.after, steps)), None)

    def with_cards_named(self, budget: Budget) -> Iterator["Sketch"]:
        """This position in each way that its blanks could be named, but for those in the stock."""
        pending = [(self, 0)]
        while pending:
            sketch, lowest = pending.pop()
            blanks = (
                (number, place)
                for number, pile in enumerate(sketch._piles())
                for place, card in enumerate(pile.cards)
                if is_blank(card)
            )
            if (first := next(blanks, None)) is None:
                yield sketch
                continue
            number, place = first
            blank, *later = sketch._piles()[number].cards[place:]
            # A hand has no order, so its blanks of one shuffle are named from low to high.
            shuffle_of = sketch.dealer.shuffle_of
            goes_on = number and later and shuffle_of(later[0]) == shuffle_of(blank)
            for card in sketch.dealer.could_be(blank):
                if card >= lowest:
                    budget.spend(self.cost)
                    twin = sketch._copy()
                    cards = twin._piles()[number].cards
                    cards[place] = twin.dealer.name(blank, card)
                    if number:
                        cards.sort()
                    pending.append((twin, card if goes_on else 0))

    def _piles(self) -> list[Pile]:
        return [self.table.discards, *(seat.hand for seat in self.table.seats)]

    def down_to(self, players_in: int) -> "Sketch":
        """The sketch after the last seats have forfeited. It is for a game that has just begun."""
        sketch = self
        for seat in range(players_in, len(self.table.seats)):
            if not sketch.table.over:
                sketch = sketch._copy(Move(FORFEIT, target=seat))
                sketch.table.forfeit(seat)
        return sketch

    def realise(self) -> Game | None:
        """The real game, with its shuffles stacked to suit; None if `Game` does not bear it out."""
        names, players = self.table.settings.names, len(self.table.seats)
        orders = [[names[card] for card in order] for order in self.dealer.orders()]
        starters = [self.dealer.starters.get(number) for number in range(len(orders))]
        game = Game(self.rules, players, 0, dealer=players - 1, shuffles=orders, starters=starters)
        moves, history = [], self._moves
        while history:
            history, move = history
            moves.append(move)
        try:
            for move in reversed(moves):
                game.play(move, REFEREE)
        except IllegalMove:
            return None
        return game if standing_in(game) == standing_of(self.table) else None

    def _copy(self, move: Move | None = None) -> "Sketch":
        """A sketch to change, in which the move has been noted but not yet made."""
        twin = object.__new__(Sketch)
        twin.all_steps, twin.table, twin._moves = self.all_steps, self.table.copy(), self._moves
        twin.busts, twin.dealt_to = self.busts, self.dealt_to
        if move is not None:
            twin._moves = (self._moves, move)
            twin.table.move_number += 1
        return twin

    # Naming the mover's cards

    def _supply(self, step: Step) -> bool:
        """Names the newest blanks that can be the step's card, until the hand has enough."""
        hand, dealer, card = self.table.mover.hand.cards, self.dealer, step.card
        missing = (step.copies or 1) - hand.count(card)
        for place in reversed(range(len(hand))):
            if missing > 0 and is_blank(hand[place]) and card in dealer.could_be(hand[place]):
                hand[place], missing = dealer.name(hand[place], card), missing - 1
        hand.sort()
        if step.copies is None:
            return missing <= 0
        return missing == 0 and self._name_all(self.could_hold() - {card})

    def _may_be_stuck(self, found: list[Step], held: set[int]) -> bool:
        """A quick test that is right whenever it says no."""
        illegal = held - {step.card for step in found if step.copies is None}
        could_be = self.dealer.could_be
        return all(not illegal.isdisjoint(could_be(card)) for card in self.table.mover.hand.cards)

    def _make_stuck(self) -> bool:
        table, options = self.table, self.all_steps.options
        if not self._name_all({card for card in self.could_hold() if not options(table, card, 1)}):
            return False
        return not any(options(table, *held) for held in Counter(table.mover.hand.cards).items())

    def _name_all(self, cards: Collection[int]) -> bool:
        """Names each blank in the hand as the most plentiful of these cards."""
        hand = self.table.mover.hand.cards
        for place, blank in enumerate(hand):
            if is_blank(blank):
                left = self.dealer.could_be(blank)
                possible = [card for card in left if card in cards]
                if not possible:
                    return False
                hand[place] = self.dealer.name(blank, max(possible, key=left.__getitem__))
        hand.sort()
        return True


def deals(rules: Ruleset, sizes: Iterable[int]) -> Iterator[Sketch]:
    """A new game of each size. If cards are turned up, one for each card that could be first."""
    openings = spread(range(len(rules.cards)), _OPENINGS) if rules.turn_up else [0]
    return (Sketch(rules, players, [card]) for players in sizes for card in openings)


def turn_of(table: Table) -> Hashable:
    """Who is to move, and what their turn has set up so far."""
    setup = table.skip, table.force, table.picked
    return table.mover.number, table.direction, table.owed, table.played, setup
