"""Whether a round can end, whether it must, and whether the game must. Forfeits are left aside."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, Any

from ...common import counted
from ...engine import REFEREE, Game, Move
from ...rules import FORFEIT, Ruleset
from ..clock import Clock, OutOfTime
from ..report import GAME_ENDS, ROUND_CAN_END, ROUND_IS_BOUNDED, Result, Verdict
from ..witnesses.effort import Effort
from ..witnesses.sketch import Sketch
from ..witnesses.sweep import BY_HIGHEST_TOTAL, by_situation, deals, sweep
from .deadlock import Deadlocks
from .endless import find_endless_game, find_endless_round
from .lemmas import Lemmas
from .loops import Loop

if TYPE_CHECKING:
    from ..proofs.prover import Prover

# The searches stop by a count of moves, so that they find the same on any machine.
_EFFORT_FOR_A_LOOP = 60_000
_EFFORT_FOR_A_LOOP_BY_CARD = 1_200
_EFFORT_FOR_A_SWEEP = 10_000
_POSITIONS = 10
_MOVES_APART = 4
_MOST_MOVES = 5_000

_NOTHING_ENDS = "Nothing can end a round or the game: no move does so, or puts a player out."
_NOTHING_KNOWN = {
    ROUND_CAN_END: "Neither proved nor tested.",
    ROUND_IS_BOUNDED: "No bound was proved, and no endless round was found.",
    GAME_ENDS: "No bound was proved, and no endless game was found.",
}


def check_termination(rules: Ruleset, prover: "Prover | None", clock: Clock) -> list[Result]:
    """Proofs come first, since they are quick, and games are played for what they leave open."""
    rows = _Rows(rules)
    if prover:
        with suppress(OutOfTime), prover.within(clock.share(1 / 2)):
            _prove(Lemmas(prover), rows)
    search = _Search(rules, rows)
    for stage, fraction in (
        (search.for_endless_rounds, 1 / 2),
        (search.for_deadlocks, 1 / 3),
        (search.at_smaller_tables, 1 / 2),
        (search.for_endless_games, 1 / 2),
        (search.try_ending_rounds, 1),
    ):
        with suppress(OutOfTime):
            stage(clock.share(fraction))
    return rows.results()


class _Rows:
    """The verdicts so far, by name and number of players. The first one given stands.

    `dead` has the numbers of players in with which nothing ends, and `no_loops` those at which a
    loop need not be looked for.
    """

    def __init__(self, rules: Ruleset) -> None:
        most = rules.players.max
        self.sizes = {name: range(2, most + 1) for name in (ROUND_CAN_END, ROUND_IS_BOUNDED)}
        self.sizes[GAME_ENDS] = range(rules.players.min, most + 1)
        self.dead: set[int] = set()
        self.no_loops: set[int] = set()
        self._found: dict[tuple[str, int], Result] = {}

    def is_open(self, name: str, size: int) -> bool:
        return size in self.sizes[name] and (name, size) not in self._found

    def open(self, name: str) -> list[int]:
        """Largest first: the fuller the table, the likelier a loop."""
        return [size for size in reversed(self.sizes[name]) if self.is_open(name, size)]

    def add(
        self, name: str, size: int, verdict: Verdict, method: str, detail: str, **more: Any
    ) -> None:
        if self.is_open(name, size):
            row = Result("termination", name, verdict, method, detail, players=size, **more)
            self._found[name, size] = row

    def results(self) -> list[Result]:
        for name, detail in _NOTHING_KNOWN.items():
            for size in self.open(name):
                self.add(name, size, "unknown", "search", detail)
        return [self._found[name, size] for name, sizes in self.sizes.items() for size in sizes]


def _prove(lemmas: Lemmas, rows: _Rows) -> None:
    for size in rows.sizes[ROUND_CAN_END]:
        _prove_of_rounds(lemmas, rows, size)
    for size in rows.sizes[GAME_ENDS]:
        if rows.is_open(GAME_ENDS, size) and (moves := lemmas.longest_game(size)):
            rounds = _amount(lemmas.most_rounds(size) or 0, "round")
            detail = f"A game has at most {rounds}, and at most {_amount(moves, 'move')} in all."
            rows.add(GAME_ENDS, size, "proved", "lemma", detail, bound=moves)


def _prove_of_rounds(lemmas: Lemmas, rows: _Rows, size: int) -> None:
    if lemmas.needs_a_forfeit(size):
        detail = "Only a forfeit leaves so few players in, and these rows leave forfeits aside."
        for name in (ROUND_CAN_END, ROUND_IS_BOUNDED):
            rows.add(name, size, "vacuous", "z3", detail)
        rows.no_loops.add(size)
        return
    if lemmas.is_never_dealt_to(size):
        detail = (
            "No round is dealt to so few players. The row of the table that they began at counts."
        )
        rows.add(ROUND_IS_BOUNDED, size, "vacuous", "z3", detail)
    if lemmas.nothing_ends(size):
        rows.dead.add(size)
        # A table that is smaller than any that is dealt must first be shown to arise.
        for name in rows.sizes if size >= lemmas.rules.players.min else ():
            rows.add(name, size, "refuted", "z3", _NOTHING_ENDS)
        return
    if bound := lemmas.bound(size):
        detail = f"A round that is dealt to {size} players lasts at most {_amount(bound, 'move')}."
        rows.add(ROUND_IS_BOUNDED, size, "proved", "lemma", detail, bound=bound)
        rows.no_loops.add(size)
    if lemmas.can_end(size):
        detail = "From any position the players can end the round, however the cards fall."
        rows.add(ROUND_CAN_END, size, "proved", "lemma", detail)


def _amount(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class _Search:
    """Looks for real games that refute the rows that are still open."""

    def __init__(self, rules: Ruleset, rows: _Rows) -> None:
        self.rules, self.rows = rules, rows
        self._for_a_loop = min(_EFFORT_FOR_A_LOOP, _EFFORT_FOR_A_LOOP_BY_CARD * rules.deck_size)

    def for_endless_rounds(self, clock: Clock) -> None:
        sizes = [n for n in self.rows.open(ROUND_IS_BOUNDED) if n >= self.rules.players.min]
        for players, share in _shared_out(sizes, clock):
            with suppress(OutOfTime):
                share.check()
                if not self._loop_from(Sketch(self.rules, players), share):
                    self.rows.no_loops.add(players)

    def for_deadlocks(self, clock: Clock) -> None:
        rows, rules = self.rows, self.rules
        if not (sizes := rows.open(ROUND_CAN_END)):
            return
        effort, fewest = Effort(_EFFORT_FOR_A_SWEEP * len(sizes), clock), rules.players.min
        starts = deals(rules, range(max(sizes[-1], fewest), rules.players.max + 1), effort)
        if sizes[-1] < fewest:
            starts += self._smaller_tables(fewest, effort.share(1 / 2))
        deadlocks = Deadlocks(rules, effort)
        for sketch in sweep(starts, by_situation(rules), effort):
            if rows.is_open(ROUND_CAN_END, size := sketch.table.players_in):
                self._refute_all(sketch if size in rows.dead else deadlocks.dead_from(sketch))

    def at_smaller_tables(self, clock: Clock) -> None:
        """Looks for endless rounds once players have been put out, or sit out."""
        rows = self.rows
        for players, share in _shared_out(list(rows.sizes[GAME_ENDS]), clock):
            wanted = rows.is_open(GAME_ENDS, players) or rows.is_open(ROUND_IS_BOUNDED, players)
            is_way_down = any(size < players for size in rows.open(ROUND_IS_BOUNDED))
            if rows.no_loops.issuperset(range(2, players)) or not (wanted or is_way_down):
                continue
            with suppress(OutOfTime):
                for sketch in self._smaller_tables(players, Effort(_EFFORT_FOR_A_SWEEP, share)):
                    self._try_smaller_table(sketch, share)

    def for_endless_games(self, clock: Clock) -> None:
        points = self.rules.points
        sizes = [] if points and points.rounds else self.rows.open(GAME_ENDS)
        for players, share in _shared_out(sizes, clock):
            with suppress(OutOfTime):
                share.check()
                effort = Effort(self._for_a_loop / 4, share)
                if loop := find_endless_game(Sketch(self.rules, players), effort):
                    self._refute(GAME_ENDS, players, _tell("game", loop), loop.game)

    def try_ending_rounds(self, clock: Clock) -> None:
        rules = self.rules
        for size, share in _shared_out(self.rows.open(ROUND_CAN_END), clock):
            with suppress(OutOfTime):
                games = (_position(rules, size, seed, share) for seed in range(_POSITIONS))
                if all(_ends(game, seed, share) for seed, game in enumerate(games)):
                    detail = (
                        f"Not proved, but the round was ended from each of {_POSITIONS} positions."
                    )
                    self.rows.add(ROUND_CAN_END, size, "tested", "play", detail)
                else:
                    detail = (
                        f"Not proved, and {_MOST_MOVES:,} moves did not end a round that was tried."
                    )
                    self.rows.add(ROUND_CAN_END, size, "unknown", "play", detail)

    def _smaller_tables(self, players: int, effort: Effort) -> Iterator[Sketch]:
        """The first position found with each number of players dealt to, in and present."""
        seen = {(players, players, players)}
        for sketch in sweep(deals(self.rules, [players], effort), BY_HIGHEST_TOTAL, effort):
            table = sketch.table
            if (sizes := (sketch.dealt_to, table.players_in, table.players_present)) not in seen:
                seen.add(sizes)
                yield sketch

    def _try_smaller_table(self, sketch: Sketch, clock: Clock) -> None:
        rows, table = self.rows, sketch.table
        if rows.is_open(ROUND_IS_BOUNDED, sketch.dealt_to) or rows.is_open(
            GAME_ENDS, len(table.seats)
        ):
            if table.players_in in rows.dead:
                self._refute_all(sketch)
            elif table.players_present not in rows.no_loops:
                self._loop_from(sketch, clock)

    def _loop_from(self, start: Sketch, clock: Clock) -> bool:
        loop = find_endless_round(start, Effort(self._for_a_loop, clock))
        if loop:
            self._refute(ROUND_IS_BOUNDED, start.dealt_to, _tell("round", loop), loop.game)
            self._refute(GAME_ENDS, loop.game.players, _tell("round", loop), loop.game)
        return loop is not None

    def _refute_all(self, sketch: Sketch | None) -> None:
        """The sketch has come to a position from which no round ends."""
        if sketch and (game := sketch.realise()):
            when = f"After move {game.move_number}" if game.move_number else "From the deal"
            detail = (
                f"{when}, with {len(game.players_in)} players in and a total of {game.total}, "
                "the round can never end, whatever is played and however the cards fall."
            )
            self._refute(ROUND_CAN_END, len(game.players_in), detail, game)
            self._refute(ROUND_IS_BOUNDED, sketch.dealt_to, detail, game)
            self._refute(GAME_ENDS, game.players, detail, game)

    def _refute(self, name: str, size: int, detail: str, game: Game) -> None:
        self.rows.add(name, size, "refuted", "witness", detail, witness=game.copy())


def _shared_out(sizes: list[int], clock: Clock) -> Iterator[tuple[int, Clock]]:
    """A hard size may take more than an even share of the time, but never all that is left."""
    for done, size in enumerate(sizes):
        left = len(sizes) - done
        yield size, clock.share(1 if left == 1 else min(2 / 3, 4 / left))


def _tell(what: str, loop: Loop) -> str:
    length = counted(loop.game.move_number - loop.start, "move")
    back = "the whole position back" if loop.is_exact else "the cards back, with the end no nearer"
    if what == "game" and loop.game.rewind(loop.start).round != loop.game.round:
        back += ", in a later round"
    return (
        f"A {what} can go on for ever, if players and shuffles co-operate: after move "
        f"{loop.start}, {length} can bring {back}."
    )


def _position(rules: Ruleset, size: int, seed: int, clock: Clock) -> Game:
    """A game with that many players in, some way into its first round."""
    clock.check()
    game, random = Game(rules, max(size, rules.players.min), seed), Random(seed)
    for seat in range(size, game.players):
        if not game.over:
            game.play(Move(FORFEIT, target=seat), REFEREE)
    for _ in range(0 if game.over else seed * _MOVES_APART):
        clock.check()
        later = game.copy()
        later.play(random.choice(later.legal_moves()))
        if later.round > 1 or later.over or len(later.players_in) < size:
            break
        game = later
    return game


def _ends(game: Game, seed: int, clock: Clock) -> bool:
    """Plays to end the round: mostly the worst move, and now and then any."""
    random = Random(seed)
    for _ in range(_MOST_MOVES):
        if game.over or game.round > 1:
            return True
        clock.check()
        view = game.view(game.turn)
        harm = [
            (
                o.round_ends or o.game_ends or o.wins,
                o.eliminates or o.sits_out,
                o.lost + o.others_lost,
                o.total,
            )
            for o in view.outcomes
        ]
        worst = view.legal_moves[harm.index(max(harm))]
        game.play(worst if random.randrange(5) else random.choice(view.legal_moves))
    return False
