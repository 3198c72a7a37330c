"""The HTML page. It loads nothing and runs nothing."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...common import listed
from ...common.document import columns
from ...rules import Card, Ruleset, explain_card, live_effects, rulebook_document
from ..faces import face_of
from ..pages import as_html, escaped, signature, whole_page
from .icons import icon_svg


class _Grid(NamedTuple):
    """How pieces lie on a sheet. Their size is in millimetres."""

    kind: str
    across: int
    down: int
    width: float
    height: float


_CARDS = _Grid("cards", 3, 3, 63.5, 88.9)
_TOKENS = _Grid("tokens", 9, 12, 21, 21)
_SHEET_PADDING = 3  # As in paper.css.
_MOST_TOKENS = 300
_SPARE_TOKENS_EACH = 3
_SCORE_COLUMNS, _SCORE_ROWS = 8, 24
# The size in points for a card's text, by the most letters that fit at that size.
_TEXT_SIZES = {50: 11, 110: 9.5, 200: 8, 320: 7, 440: 6.2}


def printable_page(rules: Ruleset) -> str:
    """Every card at poker size, any tokens and score sheet, and the rulebook, for A4 or Letter."""
    cards = [html for card in rules.cards for html in [_card(rules, card)] * card.count]
    tokens, tallies = _tokens_needed(rules), []
    if tokens > _MOST_TOKENS:
        tokens, tallies = 0, ["Tokens"]
    if "score" in live_effects(rules):
        tallies.append("Points")
    contents = [f"{len(cards)} cards", *[f"{tokens} tokens"] * bool(tokens)]
    contents += [*(f"a sheet for {each.lower()}" for each in tallies), "the rulebook"]
    parts = [
        _advice(rules, listed(contents)),
        *_sheets(_CARDS, cards),
        *_sheets(_TOKENS, ['<div class="cut"><b class="token">1</b></div>'] * tokens),
        '<main class="book document">',
        as_html(rulebook_document(rules, {})),
        *(sheet for title in tallies for sheet in _score_sheets(rules, title)),
        "</main>",
    ]
    styles = ("web/static/cards.css", "printing/paper.css")
    return whole_page(rules.name, "print", "\n".join(parts), *styles)


def is_printable_page(text: str) -> bool:
    return signature("print") in text


def book_of(rules: Ruleset) -> str:
    """The rulebook for a page of the browser's, with each card's face beside what it does."""
    faces = {card.name: f'<span aria-hidden="true">{_face(card)}</span>' for card in rules.cards}
    return as_html(rulebook_document(rules, faces), top_level=3)


def _advice(rules: Ruleset, contents: str) -> str:
    return f"""<header class="advice">
<h1 dir="auto">{escaped(rules.name)}</h1>
<p>This page has {contents}. Print it on one side of A4 or Letter paper, at a scale of 100%,
and cut along the marks. A card is then 63.5 by 88.9 mm (2.5 by 3.5 inches), which fits a standard
sleeve.</p>
<label><input type="checkbox" id="save-ink"> Save ink: black on white</label>
</header>"""


def _sheets(grid: _Grid, pieces: Sequence[str]) -> Iterator[str]:
    size = grid.across * grid.down
    style = f"grid:auto-flow {grid.height}mm/repeat({grid.across},{grid.width}mm)"
    for start in range(0, len(pieces), size):
        some = pieces[start : start + size]
        marks = _cut_marks(grid, math.ceil(len(some) / grid.across))
        yield f'<section class="sheet {grid.kind}" style="{style}">{marks}{"".join(some)}</section>'


def _cut_marks(grid: _Grid, rows: int) -> str:
    """A cross at every corner, since a printer may not reach those in the margin."""
    xs = [_SHEET_PADDING + column * grid.width for column in range(grid.across + 1)]
    ys = [_SHEET_PADDING + row * grid.height for row in range(rows + 1)]
    path = "".join(f"M{x - 2.5:g} {y:g}h5m-2.5-2.5v5" for x in xs for y in ys)
    width, height = f"{xs[-1] + _SHEET_PADDING:g}", f"{ys[-1] + _SHEET_PADDING:g}"
    size = f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"'
    return f'<svg class="marks" {size}><path d="{path}"/></svg>'


def _card(rules: Ruleset, card: Card) -> str:
    text = explain_card(rules, card.name)
    if columns(text) > max(_TEXT_SIZES):
        text = "See the rulebook for what this card does."
    points = next(size for most, size in _TEXT_SIZES.items() if columns(text) <= most)
    rule = f'<p class="rule" dir="auto" style="font-size:{points}pt">{escaped(text)}</p>'
    return f'<div class="cut">{_face(card)}{rule}</div>'


def _face(card: Card) -> str:
    face = face_of(card)
    name, width = escaped(face.name), max(columns(face.name), 1)
    # The longest word should fit on a line, and the whole name in the middle of the card.
    longest = max(map(_breadth, face.name.split(" ")))
    line = max(min(longest, 16), math.sqrt(_breadth(face.name) or 1) * 1.9)
    size = min(0.3 if face.icon else 0.48, 1.18 / line)
    # The corner is all that shows of a card in a fanned hand.
    corner = "index" if width <= 3 else "index long"
    parts = [
        f'<span class="{corner}" dir="auto">{name}</span>' * (width <= 16),
        icon_svg(face.icon) if face.icon and width <= 16 else "",
        f'<span class="name" dir="auto">{name}</span>',
        f'<span class="hint">{face.hint}</span>' * bool(face.hint),
    ]
    return f'<div class="card {face.colour}" style="--name:{size:.3f}">{"".join(parts)}</div>'


def _breadth(text: str) -> float:
    """Roughly, in the width of an ordinary letter."""
    return columns(text) + sum(0.6 if c in "MWmw@%" else 0.15 * c.isupper() for c in text)


def _tokens_needed(rules: Ruleset) -> int:
    """Enough for the largest table. Where gains have no cap, a few spares stand for them."""
    tokens, effects = rules.tokens, live_effects(rules)
    if "gain" in effects:
        each = tokens.start + _SPARE_TOKENS_EACH if tokens.max is None else tokens.max
    else:
        each = tokens.start if "lose" in effects else 0
    return each * rules.players.max


def _score_sheets(rules: Ruleset, title: str) -> Iterator[str]:
    for first in range(0, rules.players.max, _SCORE_COLUMNS):
        count = min(rules.players.max - first, _SCORE_COLUMNS)
        rows = f"<tr>{'<th>Name' * count}" + f"<tr>{'<td>' * count}" * _SCORE_ROWS
        yield f'<section class="scores"><h2>{title}</h2><table>{rows}</table></section>'
