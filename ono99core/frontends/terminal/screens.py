"""The table drawn for the eye, or told in plain lines for pipes and screen readers."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from textwrap import wrap

from rich import box
from rich.align import Align
from rich.columns import Columns
from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ...common import counted, printable
from ...engine import View
from ..faces import own_color
from ..hand import HeldCard, Option
from ..news import facts_of, hands_vary, team_of

MOST_LISTED = 4  # Of a card's choices.
_GLYPHS = {
    "0": ("█▀█", "█ █", "█▄█"),
    "1": ("▄█ ", " █ ", "▄█▄"),
    "2": ("▀▀█", "█▀▀", "█▄▄"),
    "3": ("▀▀█", " ▀█", "▄▄█"),
    "4": ("█ █", "▀▀█", "  █"),
    "5": ("█▀▀", "▀▀█", "▄▄█"),
    "6": ("█▀▀", "█▀█", "█▄█"),
    "7": ("▀▀█", "  █", "  █"),
    "8": ("█▀█", "█▀█", "█▄█"),
    "9": ("█▀█", "▀▀█", "▄▄█"),
    "-": ("   ", "▀▀▀", "   "),
}
_BORDERS = {
    "safe": (box.ROUNDED, "green"),
    "costly": (box.HEAVY, "yellow"),
    "bust": (box.DOUBLE, "red"),
    "barred": (box.DOUBLE, "red"),
    "untold": (box.ROUNDED, "blue"),
}
# A name is white on its card's colour, which can be read on any background.
_SHADES = {"yellow": "dark_goldenrod", "orange": "dark_orange3"}
_MOST_TOKENS_DRAWN = 6
_MOST_CARDS_DRAWN = 8
_WIDEST_CARD = 30
# The alternate screen has no scrollback in which a hand could be found again.
_ENTER_PRIVATE, _LEAVE_PRIVATE, _CLEAR = "\x1b[?1049h", "\x1b[?1049l", "\x1b[H\x1b[2J"


def open_screen(names: Sequence[str]) -> "PlainScreen":
    can_draw = sys.stdout.isatty() and "utf" in sys.stdout.encoding.lower()
    wants_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return DrawnScreen(names) if can_draw and not wants_plain else PlainScreen(names)


class PlainScreen:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self.is_terminal = sys.stdout.isatty()
        self._can_clear = self.is_terminal and os.environ.get("TERM") != "dumb"

    def say(self, text: str = "", important: bool = False) -> None:
        print(text, flush=True)

    def ask(self, prompt: str) -> str:
        """Raises EOFError at the end of input."""
        print(prompt, end=" ", flush=True)
        line = sys.stdin.readline(10_000) if sys.stdin else ""
        if not line:
            raise EOFError
        if not sys.stdin.isatty():
            print()
        return line.strip()

    @contextmanager
    def private(self) -> Iterator[None]:
        """What is shown inside is gone afterwards."""
        if self._can_clear:
            print(_ENTER_PRIVATE + _CLEAR, end="", flush=True)
        try:
            yield
        finally:
            if self._can_clear:
                print(_CLEAR + _LEAVE_PRIVATE, end="", flush=True)
            elif self.is_terminal:
                print("\n" * 100)

    def show_table(self, view: View, hand: Mapping[str, HeldCard]) -> None:
        bounds = "".join(f"{name.title()}: {value}. " for name, value in _bounds(view).items())
        self.say(f"\nTotal: {view.total}. {bounds}{_progress(view)}.")
        if facts := _facts(view):
            self.say(facts)
        seats = (
            f"{self._names[seat]}: {_standing(view, seat) or 'in'}"
            for seat in range(len(view.tokens))
        )
        self.say("; ".join(seats) + ".")
        self.say(f"{self._whose_turn(view)} Your cards:")
        for key, card in hand.items():
            self.say(f"  {_line(view, key, card).plain}")

    def _whose_turn(self, view: View) -> str:
        return f"{self._names[view.turn or 0]} to play {counted(view.owed, 'card')}."


class DrawnScreen(PlainScreen):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(names)
        self._console = Console(markup=False, emoji=False, highlight=False)

    def say(self, text: str = "", important: bool = False) -> None:
        self._console.print(Text(text, style="bold" if important else ""))

    def show_table(self, view: View, hand: Mapping[str, HeldCard]) -> None:
        top = Table.grid(padding=(0, 4))
        top.add_column(width=max(20, 4 * len(str(view.total))), justify="center")
        top.add_column(min_width=32)
        top.add_row(_large_total(view), self._seats(view))
        title, subtitle = Text(printable(view.rules.name), style="bold"), Text(_progress(view))
        table = Panel(top, title=title, subtitle=subtitle, expand=False, padding=(0, 2))
        turn = Text(self._whose_turn(view), style="bold yellow" if view.owed > 1 else "bold")
        if len(hand) > _MOST_CARDS_DRAWN:
            cards = Columns(
                (_line(view, *each) for each in hand.items()), (0, 3), column_first=True
            )
        else:
            cards = Columns((_card(view, *each) for each in hand.items()), (0, 1))
        self._console.print(Group(table, *map(Text, _facts(view).splitlines()), turn, cards))

    def _seats(self, view: View) -> Table:
        seats = Table.grid(padding=(0, 1))
        for seat, tokens in enumerate(view.tokens):
            is_in = seat in view.players_in
            drawn = "● " * tokens if is_in and tokens <= _MOST_TOKENS_DRAWN else ""
            marker = ("▼" if view.direction > 0 else "▲") if seat == view.turn else " "
            seats.add_row(
                *map(Text, (marker, self._names[seat], _standing(view, seat))),
                Text(drawn, style="yellow"),
                style="bold" if seat == view.turn else "" if view.hand_sizes[seat] else "dim",
            )
        return seats


def _progress(view: View) -> str:
    points, direction = view.rules.points, "clockwise" if view.direction > 0 else "anticlockwise"
    of_how_many = f" of {points.rounds}" if points and points.rounds else ""
    return f"Round {view.round}{of_how_many}, {direction}, {view.stock_size} in the stock"


def _bounds(view: View) -> dict[str, int]:
    """The totals past which a player busts."""
    total = view.rules.total
    bounds = {"floor": total.floor if total.below_floor == "bust" else None, "limit": total.limit}
    return {name: value for name, value in bounds.items() if value is not None}


def _facts(view: View) -> str:
    facts = "; ".join(facts_of(view))
    return facts and f"{facts[0].upper()}{facts[1:]}."


def _standing(view: View, seat: int) -> str:
    rules, is_in, team = view.rules, seat in view.players_in, team_of(view, seat).number
    sits_out = seat in view.sitting_out
    parts = {
        f"team {team}": team,
        "out": not is_in,
        counted(view.points[seat], "point"): is_in and rules.points,
        counted(view.tokens[seat], "token"): is_in and (rules.tokens.start or any(view.tokens)),
        "sitting out": sits_out,
        counted(view.hand_sizes[seat], "card"): is_in and not sits_out and hands_vary(view),
    }
    return ", ".join(part for part, applies in parts.items() if applies)


def _large_total(view: View) -> Group:
    start, limit = view.rules.total.start, view.rules.total.highest
    colour = "green" if 10 * (limit - view.total) > limit - start else "red"
    rows = zip(*(_GLYPHS[digit] for digit in str(view.total)), strict=True)
    digits = Text("\n".join(" ".join(row) for row in rows), style=f"bold {colour}", justify="left")
    words = [f"{name} {value}" for name, value in {"total": view.total, **_bounds(view)}.items()]
    return Group(Align.center(digits), Text(", ".join(words)))


def _line(view: View, key: str, card: HeldCard) -> Text:
    results = "; ".join(", ".join(parts) for parts in _results(card))
    return Text.assemble(f"{key}) ", _title(view, card), (f": {results}", _BORDERS[card.kind][1]))


def _card(view: View, key: str, card: HeldCard) -> Panel:
    """A card that is not safe differs in its words and its border, not only in colour."""
    lines = [
        line for parts in _results(card) for part in parts for line in wrap(part, _WIDEST_CARD)
    ]
    face = Text("\n", justify="center").join([_title(view, card), *map(Text, lines)])
    border, style = _BORDERS[card.kind]
    return Panel(face, border, title=Text(key, "bold"), border_style=style, expand=False)


def _title(view: View, card: HeldCard) -> Text:
    color = own_color(next(each for each in view.rules.cards if each.name == card.name))
    style = f"bold bright_white on {_SHADES.get(color, color)}" if color else "bold"
    return Text.assemble((card.name, style), "" if card.copies == 1 else f" (x{card.copies})")


def _results(card: HeldCard) -> Iterator[list[str]]:
    """What each choice would do; or the best of many, and a warning of the others."""
    if card.kind == "untold":
        yield list(card.notes)
    elif len(card.options) > MOST_LISTED:
        others = {option.kind for option in card.options} - {card.kind}
        warnings = {"costly": "some COST YOU", "bust": "some BUST", "barred": "some not allowed"}
        yield _result(card, card.totals) + [warnings[kind] for kind in warnings if kind in others]
    else:
        for option in card.options:
            first, *rest = _result(option, "" if option.total is None else str(option.total))
            yield [first if option.choice is None else f"as {option.choice}: {first}", *rest]


def _result(label: HeldCard | Option, totals: str) -> list[str]:
    """What is not safe is in capitals, so that it stands out without colour."""
    if label.kind == "barred":
        return [f"{totals} BUST", "not allowed"] if totals else ["not allowed now"]
    if label.kind == "bust":
        return [f"{totals} BUST", *label.notes]
    return [
        f"makes {totals}",
        *(label.notes if label.kind == "safe" else map(str.upper, label.notes)),
    ]
