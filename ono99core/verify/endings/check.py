"""Settles the rows about endings: by the lemmas, by play, by solving the game, and by loops."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from itertools import count, islice, product
from math import prod
from typing import TYPE_CHECKING

from ...engine import Game, RoundStarted
from ...play import Playout, SimpleBot
from ...rules import Ruleset, variables_read
from ..budget import Budget, OutOfTime
from ..report import GAME_ENDS, ROUND_CAN_END, ROUND_IS_BOUNDED, Result
from ..witnesses.chance import LONGEST_GAME, playouts
from ..witnesses.sketch import Sketch, deals
from ..witnesses.sweep import FAR, Aim, Sweep
from .deadlock import Deadlocks
from .exact import Solution
from .lemmas import Lemmas
from .loops import first_loop, try_for_a_loop
from .policies import does_harm
from .rows import Rows

if TYPE_CHECKING:
    from ..proofs.prover import Prover

# What happens in one game in a thousand is missed in so many less than one time in a hundred.
_GAMES_FOR_A_TEST = 5_000
# With fewer than this played to their end, a round is not said to be tested.
_ROUNDS_FOR_A_TEST = 1_000
_MOVES_PLAYED_FOR_ONE = 500
_LONG_ROUND = 1_000
_TRIES_TO_END_A_ROUND = 400
_QUICK_SWEEP = 1_500
_TABLE_SIZES = 8
# A game has at least so many positions for each pile of discards that its deck could make.
_POSITIONS_A_PILE = 20

_NOTHING_ENDS = "Nothing can end a round or the game: no move does so, or puts a player out."


def check_termination(
    rules: Ruleset, prover: "Prover | None", budget: Budget, bounds: bool = True
) -> list[Result]:
    """Whether each round can end; and with `bounds`, how long rounds and games can last."""
    check = _Check(rules, Lemmas(prover) if prover else None, Rows(rules, bounds))
    for stage, fraction in (
        (check.prove, 1 / 2 if bounds else 1 / 8),
        (check.play, 1 / 4),
        (check.sweep_for_deadlocks, 1 / 4),
        (check.solve, 1 / 3 if bounds else 1 / 10),
        (check.bound_games, 1 / 2),
        (check.look_for_loops, 1 if bounds else 0),
    ):
        if fraction and check.rows.open():
            share = budget.share(fraction)
            with suppress(OutOfTime), prover.within(share) if prover else nullcontext():
                stage(share)
    return check.results()


class _Check:
    def __init__(self, rules: Ruleset, lemmas: Lemmas | None, rows: Rows) -> None:
        self.rules, self.lemmas, self.rows = rules, lemmas, rows
        self._rounds_ended = 0
        # The numbers of players in with which a round was played that would not end.
        self._stalled: set[int] = set()

    def results(self) -> list[Result]:
        for size in self.rows.open(ROUND_CAN_END):
            if size in self._stalled:
                detail = (
                    "A round was played that the bots could not end, but it may have a way out."
                )
                self.rows.add(ROUND_CAN_END, size, "unknown", "play", detail)
            elif self._rounds_ended >= _ROUNDS_FOR_A_TEST:
                detail = f"Not proved, but none of {self._rounds_ended:,} rounds got stuck."
                self.rows.add(ROUND_CAN_END, size, "tested", "play", detail)
        return self.rows.results()

    # Proofs

    def prove(self, budget: Budget) -> None:
        """The cards alone mostly do. The prover may know the table too, which the bounds need."""
        rows, lemmas = self.rows, self.lemmas
        if lemmas is None:
            return
        for size in rows.open(ROUND_CAN_END, ROUND_IS_BOUNDED):
            if lemmas.needs_a_forfeit(size):
                rows.needs_a_forfeit(size, "z3")
            # Any other size of table must first be shown to arise.
            elif size in self.rules.table_sizes and lemmas.nothing_ends(size):
                for name in rows.sizes:
                    rows.add(name, size, "refuted", "z3", _NOTHING_ENDS)
            if rows.is_open(ROUND_IS_BOUNDED, size):
                if lemmas.is_never_dealt_to(size):
                    rows.never_dealt_to(size, "z3")
                elif moves := lemmas.bound(size):
                    rows.bound_round(size, moves, "lemma")
            if rows.is_open(ROUND_CAN_END, size) and lemmas.can_end(size):
                rows.can_end(size, "lemma")
        self.bound_games(budget)

    def bound_games(self, budget: Budget) -> None:
        rows, lemmas = self.rows, self.lemmas
        for size in rows.open(GAME_ENDS):
            if lemmas and (moves := lemmas.longest_game(size, rows.longest_round)):
                rows.bound_game(size, moves, "lemma", lemmas.most_rounds(size))

    def solve(self, budget: Budget) -> None:
        """First rounds are much fewer than whole games, and often speak for all rounds."""
        rules, rows = self.rules, self.rows
        if _POSITIONS_A_PILE * prod(card.count + 1 for card in rules.cards) > budget.moves:
            return
        # With these, the players who are in began the round at a table that is dealt to first.
        most, tables = rules.table_sizes[-1], rules.table_sizes
        sizes = rows.open(ROUND_CAN_END, ROUND_IS_BOUNDED)
        if sizes := [size for size in sizes if {*range(size, most + 1)} <= {*tables}]:
            solution = Solution(rules, range(sizes[0], most + 1), budget.share(1 / 2), True)
            are_alike = not solution.minds_the_scores and rules.next_direction != "kept"
            self._judge_rounds(solution, sizes, solution.is_whole and are_alike, budget)
        self.bound_games(budget)
        if rows.open():
            solution = Solution(rules, rules.table_sizes, budget, one_round=False)
            self._judge_rounds(solution, rows.open(), solution.is_whole, budget)
            for size in rows.open(GAME_ENDS):
                longest = solution.longest(solution.first_deals[size], through_deals=True)
                if isinstance(longest, Sketch):
                    self._show_loop(longest, False, budget)
                elif solution.is_whole:
                    rows.bound_game(size, longest, "exact")

    def _judge_rounds(
        self, solution: Solution, sizes: list[int], is_all: bool, budget: Budget
    ) -> None:
        """What the solution shows is true in any case. What it lacks is proved if it `is_all`."""
        rows, dead, unlucky = self.rows, solution.stuck(with_luck=True), solution.stuck(False)
        for size in sizes:
            nodes, dealt = solution.with_players_in(size), solution.deals_to(size)
            stuck = [node for node in nodes if node in dead] or [n for n in nodes if n in unlucky]
            if stuck and (game := solution.sketches[stuck[0]].realise()):
                rows.stuck(game, needs_bad_luck=stuck[0] not in dead)
            if is_all and not nodes:
                rows.needs_a_forfeit(size, "exact")
            elif is_all and not stuck:
                rows.can_end(size, "exact")
            if is_all and not dealt:
                rows.never_dealt_to(size, "exact")
            elif dealt and rows.is_open(ROUND_IS_BOUNDED, size):
                if isinstance(longest := solution.longest(dealt, through_deals=False), Sketch):
                    self._show_loop(longest, True, budget)
                elif is_all:
                    rows.bound_round(size, longest, "exact")

    def _show_loop(self, sketch: Sketch, in_one_round: bool, budget: Budget) -> None:
        if game := sketch.realise():
            # An earlier round, of more players, may have a loop too.
            dealt = [e.move_number for e in game.events() if isinstance(e, RoundStarted)]
            if loop := first_loop(game, dealt[-1] if in_one_round else 0, in_one_round, budget):
                self.rows.endless(loop)

    # Rounds that get stuck

    def play(self, budget: Budget) -> None:
        """A round that is long is played on to end it. One that will not end may be dead."""
        rows, rules = self.rows, self.rules
        if not (sizes := self._tables_for(rows.open(ROUND_CAN_END))):
            return
        deadlocks, stalls = Deadlocks(rules, budget), 0
        for _, playout, bots in islice(playouts(rules, sizes), _GAMES_FOR_A_TEST):
            table = playout.table
            while not table.over and table.move_number < LONGEST_GAME:
                before = table.round
                playout.play(bots, _LONG_ROUND)
                if not table.over and table.round == before and not _end_round(playout, budget):
                    if rows.is_open(ROUND_CAN_END, size := table.players_in):
                        self._stalled.add(size)
                        self._show_if_dead(playout.game(), deadlocks, budget)
                        stalls += 1
                    break
            self._rounds_ended += table.round - (not table.over)
            budget.spend(1 / 4 + table.move_number / _MOVES_PLAYED_FOR_ONE)
            if not budget or not rows.open(ROUND_CAN_END) or stalls > _TABLE_SIZES * len(sizes):
                return

    def _show_if_dead(self, game: Game, deadlocks: Deadlocks, budget: Budget) -> None:
        """Shows the game as far as the first position that is proved dead."""

        def is_dead(moves: int) -> bool:
            budget.spend(10 + moves / 100)
            then = game.rewind(moves)
            if (then.round, then.players_in) != (game.round, game.players_in):
                return False
            highest = self.lemmas.dead_up_to(len(then.players_in)) if self.lemmas else None
            sinks = highest is not None and then.total <= highest
            return sinks or deadlocks.is_dead(Sketch.at(then))

        if is_dead(game.move_number):
            first = bisect_left(range(game.move_number), True, key=is_dead)
            self.rows.stuck(game.rewind(first))

    def sweep_for_deadlocks(self, budget: Budget) -> None:
        """It finds what chance does not. It is short, unless play has given cause for doubt."""
        rows, rules = self.rows, self.rules
        if self._stalled.isdisjoint(rows.open(ROUND_CAN_END)):
            budget = budget.up_to(_QUICK_SWEEP)
        deadlocks = Deadlocks(rules, budget)
        starts = deals(rules, self._tables_for(rows.open(ROUND_CAN_END)))
        for sketch, _, _ in Sweep(variables_read(rules), budget).visits(starts):
            if rows.is_open(ROUND_CAN_END, sketch.table.players_in):
                dead = deadlocks.dead_from(sketch)
                if game := dead and dead.realise():
                    rows.stuck(game)
            if not rows.open(ROUND_CAN_END):
                return

    def _tables_for(self, sizes: list[int]) -> list[int]:
        """The smallest table at which each number of players could be in."""
        tables = self.rules.table_sizes
        return sorted({tables[bisect_left(tables, size)] for size in sizes})

    # Play that goes on for ever

    def look_for_loops(self, budget: Budget) -> None:
        """Tries one policy after another, from each table at which a loop would be news."""
        rows, rules = self.rows, self.rules
        # The fuller the table, the likelier a loop.
        starts = [Sketch(rules, size) for size in reversed(rules.table_sizes)]
        starts += [each for start in starts[::-1] for each in self._smaller_tables(start, budget)]
        for number in count():
            is_tried = False
            for in_one_round, start in product((True, False), starts):
                if budget and self._is_worth_a_try(start, in_one_round):
                    is_tried = True
                    # A loop through several rounds is mostly found at once, or not at all.
                    own, skips = (number, 0) if in_one_round else divmod(number, 4)
                    if not skips and (loop := try_for_a_loop(start, own, in_one_round, budget)):
                        rows.endless(loop)
            if not is_tried:
                return

    def _is_worth_a_try(self, start: Sketch, in_one_round: bool) -> bool:
        rows, table = self.rows, start.table
        is_game_open = rows.is_open(GAME_ENDS, len(table.seats))
        if in_one_round:
            is_open = is_game_open or rows.is_open(ROUND_IS_BOUNDED, start.dealt_to)
            return is_open and not rows.longest_round(table.players_present)
        return is_game_open and not table.move_number and not table.settings.last_round

    def _smaller_tables(self, start: Sketch, budget: Budget) -> Iterator[Sketch]:
        """The first position that is found with each number of players dealt to, in and present."""
        players = start.dealt_to
        if all(map(self.rows.longest_round, range(2, players))):
            return
        seen = {(players, players, players)}
        for values in ((("players_in", 2), ("tokens_in_play", 0)), (("players_present", 2),)):
            sweep = Sweep((), budget.up_to(budget.moves / 20), Aim(values, FAR, width=1))
            for sketch, _, _ in sweep.visits([start]):
                sizes = sketch.dealt_to, sketch.table.players_in, sketch.table.players_present
                if sizes not in seen:
                    seen.add(sizes)
                    yield sketch


_ENDER = SimpleBot("ender", lambda rules, card, outcome: does_harm(outcome), total_weight=1)


def _end_round(playout: Playout, budget: Budget) -> bool:
    """Plays to end the round: harmful moves, and if those fail, now and then any."""
    table, before = playout.table, playout.table.round
    # A high limit takes long to reach, and one random move may set the total back.
    for _ in range((table.settings.rules.total.limit or 0) // _LONG_ROUND):
        budget.check()
        total = table.total
        playout.play([_ENDER], _LONG_ROUND)
        if table.total <= total:
            break
    for attempt in range(_TRIES_TO_END_A_ROUND):
        playout.play([_ENDER], 20)
        playout.play(["random"], attempt % 10 if attempt > _TRIES_TO_END_A_ROUND / 2 else 0)
        if table.over or table.round != before:
            return True
    return False
