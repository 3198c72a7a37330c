"""The verdicts on endings: a row for each question, and each number of players."""

from typing import Any

from ...common import counted
from ...engine import Dealt, Game, RoundStarted
from ...rules import Ruleset
from ..report import GAME_ENDS, ROUND_CAN_END, ROUND_IS_BOUNDED, Result, Verdict
from .loops import Loop

_NOTHING_KNOWN = {
    ROUND_CAN_END: "There was too little time to find out whether a round can get stuck.",
    ROUND_IS_BOUNDED: "No bound was proved, and no endless round was found.",
    GAME_ENDS: "No bound was proved, and no endless game was found.",
}


class Rows:
    """The first verdict that is given stands. Without `bounds`, only `round-can-end` is asked."""

    def __init__(self, rules: Ruleset, bounds: bool) -> None:
        in_play = range(2, rules.table_sizes[-1] + 1)
        self.sizes = {ROUND_CAN_END: tuple(in_play)}
        if bounds:
            self.sizes |= {ROUND_IS_BOUNDED: tuple(in_play), GAME_ENDS: rules.table_sizes}
        self._found: dict[tuple[str, int], Result] = {}

    def is_open(self, name: str, size: int) -> bool:
        return size in self.sizes.get(name, ()) and (name, size) not in self._found

    def open(self, *names: str) -> list[int]:
        """The sizes at which one of these rows is open, or any row, from the smallest."""
        sizes = self.sizes[ROUND_CAN_END]
        return [n for n in sizes if any(self.is_open(name, n) for name in names or self.sizes)]

    def longest_round(self, size: int) -> int | None:
        row = self._found.get((ROUND_IS_BOUNDED, size))
        return row.bound if row else None

    def add(
        self, name: str, size: int, verdict: Verdict, method: str, detail: str, **more: Any
    ) -> None:
        if self.is_open(name, size):
            row = Result("termination", name, verdict, method, detail, players=size, **more)
            self._found[name, size] = row

    def results(self) -> list[Result]:
        for name in self.sizes:
            for size in self.open(name):
                self.add(name, size, "unknown", "search", _NOTHING_KNOWN[name])
        return [self._found[name, size] for name, sizes in self.sizes.items() for size in sizes]

    # What is proved

    def can_end(self, size: int, method: str) -> None:
        detail = "From any position the players can end the round, however the cards fall."
        self.add(ROUND_CAN_END, size, "proved", method, detail)

    def bound_round(self, size: int, moves: int, method: str) -> None:
        detail = f"A round that is dealt to {size} players lasts at most {_amount(moves, 'move')}."
        self.add(ROUND_IS_BOUNDED, size, "proved", method, detail, bound=moves)

    def bound_game(self, size: int, moves: int, method: str, rounds: int | None = None) -> None:
        detail = f"A game lasts at most {_amount(moves, 'move')}"
        detail += f", and has at most {_amount(rounds, 'round')}." if rounds else "."
        self.add(GAME_ENDS, size, "proved", method, detail, bound=moves)

    def needs_a_forfeit(self, size: int, method: str) -> None:
        detail = f"No game has just {size} players in, unless someone forfeits."
        for name in (ROUND_CAN_END, ROUND_IS_BOUNDED):
            self.add(name, size, "vacuous", method, detail)

    def never_dealt_to(self, size: int, method: str) -> None:
        detail = f"No round is dealt to {size} players: see the table that they began at."
        self.add(ROUND_IS_BOUNDED, size, "vacuous", method, detail)

    # What a game shows

    def stuck(self, game: Game, needs_bad_luck: bool = False) -> None:
        """The round cannot be ended from the game's last position."""
        size, moves = len(game.players_in), game.move_number
        when = f"after {counted(moves, 'move')}" if moves else "with the hands that it deals"
        why = (
            "bad luck in the draws can keep the round from ever ending, whatever is played"
            if needs_bad_luck
            else "the round can never end, whatever is played or drawn"
        )
        detail = (
            f"In the example game, {when}, {size} players are in and the total is {game.total}. "
            f"From there {why}."
        )
        for row in ((ROUND_CAN_END, size), (ROUND_IS_BOUNDED, _dealt_to(game))):
            self.add(*row, "refuted", "witness", detail, witness=game)
        self.add(GAME_ENDS, game.players, "refuted", "witness", detail, witness=game)

    def endless(self, loop: Loop) -> None:
        game = loop.game
        is_one_round = game.rewind(loop.start).round == game.round
        back = "the same position" if loop.is_exact else "the same cards, with the end no nearer"
        detail = (
            f"A {'round' if is_one_round else 'game'} can go on for ever, if the players and the "
            f"shuffles allow: after move {loop.start} of the example game, "
            f"{counted(game.move_number - loop.start, 'more move')} can bring back {back}"
            f"{'.' if is_one_round else ', in a later round.'}"
        )
        if is_one_round:
            size = _dealt_to(game)
            self.add(ROUND_IS_BOUNDED, size, "refuted", "witness", detail, witness=game)
        self.add(GAME_ENDS, game.players, "refuted", "witness", detail, witness=game)


def _amount(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _dealt_to(game: Game) -> int:
    """The number of players who were dealt into the game's last round."""
    hands = 0
    for event in game.copy().events():
        hands = 0 if isinstance(event, RoundStarted) else hands + isinstance(event, Dealt)
    return hands
