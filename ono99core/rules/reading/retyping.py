"""A file's lines as a plain keyboard would have typed them. Names and prose keep their letters."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...common import DASHES, character_name, counted, is_invisible, ordinary
from ..errors import Fix, Problem
from .lines import LONGEST_TYPED_LINE, PROSE_KEYS, end_of_value, in_quotes, margin_of, to_write
from .source import Source, Spot

_BULLETS = (
    "\u2022\u2023\u2043\u2219\u00b7\u25a0\u25aa\u25cb\u25cf\u25e6\u25ba\u30fb\uff65\uf0b7\uf0a7"
)
_BULLET = re.compile(rf"^(\s*)(?:[{_BULLETS}]\s*|[*+{DASHES}\u30fc]\s+|[{DASHES}](?=[a-z]))(?=\S)")
# Joiners, selectors and the tags of flags shape an emoji, or a word of some scripts.
_SHAPING = re.compile("[\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e01ef]")
_OPENING = re.compile(r"\s*(?:-\s+)*")
_PROSE_KEY = re.compile(rf"(?:{'|'.join(PROSE_KEYS)})\s*", re.IGNORECASE)
_ENDS_IN_PROSE_KEY = re.compile(rf"(?:^|[,{{]|-\s)\s*{_PROSE_KEY.pattern}$", re.IGNORECASE)
_PART = re.compile(
    r"""(?P<comment>(?<!\S)\#.*)
    | (?<![^\s\[{(,:=])(?P<quote>["']).*?(?P=quote)(?P<closes>(?=\s*(?:[,:\]}]|\s\#|$)))?(?!\w)
    | (?P<number>-?[0-9]+(?!\w)) | (?P<word>\w+) | (?P<colon>:\s*) | (?P<comma>,\s*) | .""",
    re.VERBOSE,
)


def retyped(source: Source) -> Source | None:
    """The source with ordinary punctuation and a warning for each change, if there is any."""
    lines = list(_retyped_lines(source.lines))
    by_character: dict[str, dict[int, str]] = {}
    for number, (old, new) in enumerate(zip(source.lines, lines, strict=True)):
        if old != new:
            by_character.setdefault(old[_first_change(old, new)], {})[number] = new
    warnings = [_warning(source, each, changed) for each, changed in by_character.items()]
    return (
        replace(source, lines=lines, warnings=(*source.warnings, *warnings)) if warnings else None
    )


def without_stray_marks(text: str) -> str:
    """The text less each invisible character that has no part in shaping its neighbours."""

    def is_stray(index: int) -> bool:
        beside = text[max(0, index - 1) : index] + text[index + 1 : index + 2]
        shapes = _SHAPING.match(text[index]) and not "".join(map(ordinary, beside)).isascii()
        return is_invisible(text[index]) and not (shapes or _is_in_a_flag(text[index]))

    return "".join(each for index, each in enumerate(text) if not is_stray(index))


def _is_in_a_flag(character: str) -> bool:
    return "\U000e0020" <= character <= "\U000e007f"


def _first_change(old: str, new: str) -> int:
    return next((n for n, each in enumerate(old) if each != new[n : n + 1]), len(old) - 1)


def _warning(source: Source, character: str, changed: dict[int, str]) -> Problem:
    number, line = next(iter(changed.items()))
    column = _first_change(source.lines[number], line)
    reading = "passed over" if is_invisible(character) else f"read as '{line[column : column + 1]}'"
    more = f", here and on {counted(len(changed) - 1, 'more line')}" if len(changed) > 1 else ""
    message = f"{character_name(character)} was {reading}{more}{to_write(line) or '; delete it'}"
    fix = Fix.of("Use plain punctuation", changed)
    return Spot(source, number, column).warning("odd_character", message, (), fix, value=character)


def _retyped_lines(lines: list[str]) -> Iterator[str]:
    prose_margin = None
    for line in lines:
        goes_on = prose_margin is not None and len(margin_of(line)) > prose_margin
        if goes_on or not line.strip() or len(line) > LONGEST_TYPED_LINE:
            yield line
            continue
        plain = line
        if not line.lstrip().startswith("#") and (not line.isascii() or _BULLET.match(line)):
            plain = _retyped_line(_BULLET.sub(r"\1- ", without_stray_marks(line)))
        start = _end_of(_OPENING, plain)
        prose_margin = start if _PROSE_KEY.fullmatch(plain[start:].partition(":")[0]) else None
        yield plain


def _end_of(pattern: re.Pattern[str], line: str) -> int:
    found = pattern.match(line)
    return found.end() if found else 0


def _retyped_line(line: str) -> str:
    # The line with an ordinary character for each of its own, so that places in both agree.
    shadow = "".join(each if len(ordinary(each)) != 1 else ordinary(each) for each in line)
    place = _end_of(_OPENING, shadow)
    if shadow[place : place + 1] not in "{[\"'#":
        # The first key may be a card's name, which any colon but an ordinary one can be part of.
        key = re.compile(r"[^:\[{\uff5b\uff3b]*(?=:(?:\s|$))").match(line, place)
        key = key or re.compile(r"[^:]*(?=:)").match(shadow, place)
        place = key.end() if key else place
    parts, depth = [line[:place]], 0
    while part := _PART.match(shadow, place):
        typed, text = line[place : part.end()], part[0]
        depth += (text in ("[", "{")) - (text in ("]", "}"))
        if part["comment"]:
            text = "#" + typed[1:]
        elif part["quote"]:
            follows_a_mark = shadow[:place].rstrip()[-1:] in ":,[{-"
            is_whole_value = follows_a_mark and part["closes"] is not None
            text = _straightened(typed) if is_whole_value else typed
        elif part["colon"] or (part["comma"] and depth):
            text = typed if typed[0].isascii() else f"{text[0]} "
        elif part["word"] or part["comma"] or text in "\"'":
            text = typed
        parts.append(text)
        start, place = place, part.end()
        if part["colon"] and _ENDS_IN_PROSE_KEY.search(shadow[:start]):
            end = max(place, end_of_value(shadow, place))
            quoted = re.fullmatch(r"""((["']).*\2)(\s+#.*)?""", shadow[place:end])
            cut = place + quoted.end(1) if quoted else place
            parts += [_straightened(line[place:cut]) if quoted else "", line[cut:end]]
            place = end
    return "".join(parts).rstrip() if "".join(parts) != line else line


def _straightened(quoted: str) -> str:
    return quoted if (quoted[0] + quoted[-1]).isascii() else in_quotes(quoted[1:-1].strip())
