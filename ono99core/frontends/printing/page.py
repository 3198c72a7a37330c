"""The HTML page. It loads nothing and runs nothing."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from typing import NamedTuple

from ...common import listed, printable
from ...rules import Card, Ruleset, columns, explain_card, live_effects, rulebook_sections
from ..faces import Face, face_of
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
_GENERATOR = '<meta name="generator" content="ono99 print">'
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def printable_page(rules: Ruleset) -> str:
    """Every card at poker size, any tokens and score sheet, and the rulebook, for A4 or Letter."""
    cards = [html for card in rules.cards for html in [_card(rules, card)] * card.count]
    tokens, scores = _tokens_needed(rules), "score" in live_effects(rules)
    if tokens > _MOST_TOKENS:
        tokens, tallies = 0, ["Tokens"]
    else:
        tallies = []
    tallies += ["Points"] * scores
    contents = [f"{len(cards)} cards", *[f"{tokens} tokens"] * bool(tokens)]
    contents += [*(f"a sheet for {each.lower()}" for each in tallies), "the rulebook"]
    parts = [
        _head(rules),
        _advice(rules, listed(contents)),
        *_sheets(_CARDS, cards),
        *_sheets(_TOKENS, ['<div class="cut"><b class="token">1</b></div>'] * tokens),
        '<main class="book">',
        *_rulebook(rules),
        *(sheet for title in tallies for sheet in _score_sheets(rules, title)),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(parts)


def is_printable_page(text: str) -> bool:
    return _GENERATOR in text


def _text(text: str) -> str:
    return escape(printable(text))


def _head(rules: Ruleset) -> str:
    frontends = files("ono99core.frontends")
    sheets = (frontends / "web/static/cards.css", frontends / "printing/paper.css")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
{_GENERATOR}
<title>{_text(rules.name)}</title>
<style>
{"".join(sheet.read_text(encoding="utf-8") for sheet in sheets)}</style>
</head>
<body>"""


def _advice(rules: Ruleset, contents: str) -> str:
    return f"""<header class="advice">
<h1 dir="auto">{_text(rules.name)}</h1>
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
    rule = f'<p class="rule" dir="auto" style="font-size:{points}pt">{escape(text)}</p>'
    return f'<div class="cut">{_face(face_of(card))}{rule}</div>'


def _face(face: Face) -> str:
    name, width = _text(face.name), max(columns(face.name), 1)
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


def _rulebook(rules: Ruleset) -> Iterator[str]:
    for number, section in enumerate(rulebook_sections(rules)):
        heading = "h2" if number else "h1"
        yield f'<{heading} dir="auto">{escape(section.title)}</{heading}>'
        if section.cards:
            yield "<table><thead><tr><th>Card<th>Copies<th>What it does</thead>"
            for name, count, text in section.cards:
                yield f'<tr><th><bdi>{_text(name)}</bdi><td>{count}<td dir="auto">{escape(text)}'
            yield "</table>"
        yield from (f'<p dir="auto">{escape(paragraph)}</p>' for paragraph in section.paragraphs)


def _score_sheets(rules: Ruleset, title: str) -> Iterator[str]:
    for first in range(0, rules.players.max, _SCORE_COLUMNS):
        count = min(rules.players.max - first, _SCORE_COLUMNS)
        rows = f"<tr>{'<th>Name' * count}" + f"<tr>{'<td>' * count}" * _SCORE_ROWS
        yield f'<section class="scores"><h2>{title}</h2><table>{rows}</table></section>'
