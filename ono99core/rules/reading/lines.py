"""The one pass over a file's lines, which gives them the punctuation of a plain keyboard.

It changes only what has a part in YAML's structure. Prose, names, and whatever is in straight
quotes keep their own marks.
"""

import json
import re
from collections.abc import Iterator

from ...common.text import DASHES
from ...common.typed import COLONS, COMMAS, DOUBLE_QUOTES, SINGLE_QUOTES, ordinary
from ..errors import LINE_END
from ..models.effects import EFFECT_LISTS
from ..models.outcome import EFFECTS
from .source import Source, Spot

PROSE_KEYS = ("name", "description", "say")
# No person types a longer line, and so the patterns for typed lines need not be linear.
LONGEST_TYPED_LINE = 1_000
QUOTED = r"""(?<![^\s\[{,:(=])(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')"""
WIDE_SPACE = "[\u00a0\u2000-\u200a\u202f\u3000]"

_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
_WRAPPER = re.compile(r"(```+|~~~+) ?\w*|---|\.\.\.")
_PROSE_KEY = rf"(?i:{'|'.join(PROSE_KEYS)})"
_STARTS_PROSE = re.compile(rf"(\s*(?:-\s+)*){_PROSE_KEY}\s*[:{COLONS}]")

# Most files need none of these, so they are compiled on first use.
_BULLETS = (
    "\u2022\u2023\u2043\u2219\u00b7\u25a0\u25aa\u25cb\u25cf\u25e6\u25ba\u30fb\uff65\uf0b7\uf0a7"
)
_BULLET = (
    rf"^(\s*)(?:[{_BULLETS}{DASHES}*+\u30fc]\s*(?<![*+])(?=\{{|(?i:if|{'|'.join(EFFECTS)})\b)"
    rf"|[{_BULLETS}]\s+(?=[^:]+$))"
)
# Joiners and selectors shape an emoji, or a word of some scripts, but do nothing in ASCII.
INVISIBLE = (
    "[\u00ad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\u3164\ufeff]"
    r"|(?<![^\0-~])[\u200c\u200d\ufe00-\ufe0f](?![^\0-~])"
)
_CURLY_OR_STRAIGHT = '"\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u201f'
_IN_OTHER_QUOTES = (
    f'["{DOUBLE_QUOTES}][^"{DOUBLE_QUOTES}]*["{DOUBLE_QUOTES}]'
    rf"|[{SINGLE_QUOTES}](?:[^'{SINGLE_QUOTES}]|\b['{SINGLE_QUOTES}]\b)*['{SINGLE_QUOTES}]"
)
# The first key may be a card's name, of which any colon but an ordinary one can be a part.
_FIRST_KEY = (
    rf"""(\s*(?:-\s+)*)(?:({QUOTED}|(?!["'#])[^:\[{{\uff3b\uff5b]+?)\s*:(?:\s+|$)"""
    rf"""|([^"'#:\[{{\uff3b\uff5b]+?)\s*[{COLONS}]\s*)?"""
)
_LIST_KEY = "|".join([*EFFECT_LISTS, "choices", "same"])
_LIST_IN_OTHER_BRACKETS = rf"(\b(?:{_LIST_KEY})[:{COLONS}]\s*)\u3010(.*?)\u3011"
_END_OF_ITEM = rf"\s*(?:[,:\]}}{COMMAS}{COLONS}\uff3d\uff5d]|\s\#|$)"
_PART_OF_VALUE = rf"""
    (?P<kept>{QUOTED} | (?<!\S)\#.*)
    | \b(?P<key>{_PROSE_KEY})\s*[:{COLONS}]\s*(?P<prose>{QUOTED} | {_IN_OTHER_QUOTES} | .*?)
      (?=\s*[,{COMMAS}]\s*[a-z_ ]+[:{COLONS}] | \s*[}}\uff5d] | $)
    | (?P<quoted>{_IN_OTHER_QUOTES})(?P<ends_item>(?={_END_OF_ITEM}))?
    | (?P<separator>[{COMMAS}{COLONS}])\s*
    | (?P<mark>[\uff3b\uff3d\uff5b\uff5d\uff03] | (?<=[:,\[{{])\s | \s(?=\#))
    | {INVISIBLE}
"""


def source_of(text: str, file: str, generation: int = 0) -> Source:
    lines = LINE_END.split(text.lstrip("\ufeff").rstrip("\x1a"))
    source = Source(file, lines, generation)
    if " " not in text:  # Some web pages and word processors leave no ordinary space at all.
        lines[:] = (re.sub(WIDE_SPACE, " ", line) for line in lines)
    for number, line in enumerate(lines):
        if not line.isprintable() and (found := re.search(_CONTROL, line)):
            message = f"the control character U+{ord(found[0]):04X} cannot be used; delete it"
            raise Spot(source, number, found.start()).error("bad_character", message)
    _unwrap(lines)
    for number, line in typed_lines(lines):
        if not line.isascii() or line.lstrip()[0] in "*+":
            lines[number] = _plain_line(line)
    return source


def typed_lines(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line that holds more than a comment, or the rest of the prose above it."""
    prose_margin = None
    for number, line in enumerate(lines):
        if line.lstrip()[:1] in ("", "#") or len(line) > LONGEST_TYPED_LINE:
            continue
        if prose_margin is None or indent_of(line) <= prose_margin:
            prose = _STARTS_PROSE.match(line)
            prose_margin = len(prose[1].expandtabs(2)) if prose else None
            yield number, line


def indent_of(line: str) -> int:
    return len(margin_of(line).expandtabs(2))


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def code_of(line: str) -> str:
    """The line up to its comment."""
    for match in re.finditer(rf"{QUOTED}|(?P<comment>(?<!\S)#)", line[:LONGEST_TYPED_LINE]):
        if match["comment"]:
            return line[: match.start()].rstrip()
    return line.rstrip()


def in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _unwrap(lines: list[str]) -> None:
    """Blanks a Markdown fence or `---` round the text; blanking keeps the line numbers."""
    content = [number for number, line in enumerate(lines) if line.lstrip()[:1] not in ("", "#")]
    margin = indent_of(lines[content[0]]) if content else 0
    for numbers in (content, content[::-1]):
        for number in numbers:
            if indent_of(lines[number]) > margin or not _WRAPPER.fullmatch(lines[number].strip()):
                break
            lines[number] = ""


def _plain_line(line: str) -> str:
    line = re.sub(rf"^(?:\s|{INVISIBLE})*\uff03?", _plain_start, line)
    line = re.sub(rf"(?<=:)(?:{INVISIBLE})+(?=\s)", "", line)
    line = re.sub(_BULLET, r"\1- ", line)
    line = re.sub(_LIST_IN_OTHER_BRACKETS, r"\1[\2]", line)
    start = re.match(_FIRST_KEY, line)
    assert start is not None
    key, value = start[2] or start[3] or "", line[start.end() :]
    if not re.fullmatch(QUOTED, key):
        key = _straightened(re.sub(INVISIBLE, "", key))
    if re.fullmatch(_PROSE_KEY, key):
        value = _straightened(value, is_prose=True)
    else:
        value = re.sub(_PART_OF_VALUE, _plain_part, value, flags=re.VERBOSE)
    return f"{start[1]}{key}: {value}" if key else start[1] + value


def _plain_start(start: re.Match[str]) -> str:
    return re.sub(INVISIBLE, "", start[0]).replace("\uff03", "#")


def _plain_part(part: re.Match[str]) -> str:
    before = part.string[: part.start()].rstrip()
    if part["key"]:
        return f"{part['key']}: {_straightened(part['prose'], is_prose=True)}"
    if part["quoted"]:
        is_whole_item = part["ends_item"] is not None and ordinary(before[-1:]) in "[{,:"
        return _straightened(part[0]) if is_whole_item else part[0]
    if part["separator"]:
        is_in_brackets = any(ordinary(each) in ("[", "{") for each in before)
        return f"{ordinary(part['separator'])} " if is_in_brackets else part[0]
    return part["kept"] or ordinary(part["mark"] or "")


def _straightened(value: str, is_prose: bool = False) -> str:
    """A value with typographic quotes round all of it gets straight ones in their place.

    Prose keeps any but curly ones, inside the straight ones: they may mark a title.
    """
    found = re.fullmatch(rf"({_IN_OTHER_QUOTES})(\s+#.*|\s*)", value)
    if found is None or (found[1][0] + found[1][-1]).isascii():
        return value
    keeps_them = is_prose and found[1][0] not in _CURLY_OR_STRAIGHT
    return in_quotes(found[1] if keeps_them else found[1][1:-1].strip()) + found[2]
