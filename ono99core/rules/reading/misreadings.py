"""Warnings of text that is valid, but is read otherwise than its author is likely to have meant."""

import re
from collections.abc import Iterator
from typing import Any

from ...common import (
    DOUBLE_QUOTES,
    SINGLE_QUOTES,
    character_name,
    counted,
    loosely,
    odd_character,
    ordinary,
    quote,
)
from ..errors import Fix, KeyPath, Problem
from ..models.cards import Card
from ..models.ruleset import Ruleset
from .encoding import as_utf_8
from .lines import LONGEST_TYPED_LINE, PROSE_KEYS, in_quotes, margin_of, split_comment, to_write
from .retyping import without_stray_marks
from .source import Items, Section, Spot, Text

_KEYS = "|".join([*Ruleset.model_fields, *Card.model_fields, "extends", "then", "else"])
_SETTING = re.compile(rf"\s*(?:{_KEYS}):")
# A comment has a space after its '#', or stands well off; "Rules #2" and "Rules # 2" do neither.
_PART_OF_TEXT = re.compile(r" +#[0-9]| #[^\s#]| # [0-9]+$")
_IN_OTHER_QUOTES = re.compile(
    f"[{DOUBLE_QUOTES}]([^{DOUBLE_QUOTES}]+)[{DOUBLE_QUOTES}]"
    f"|[{SINGLE_QUOTES}]((?:[^{SINGLE_QUOTES}]|(?<=\\w)[{SINGLE_QUOTES}](?=\\w))+)[{SINGLE_QUOTES}]"
)
_NUMBERS = re.compile(r"\[[-+0-9, ]+\]")
_THOUSANDS = re.compile(r"(?<![0-9])[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])")


def misreadings(file: Section) -> Iterator[Problem]:
    """The warnings about one file's own text."""
    lines_seen = set()
    for path, text in {id(text): (path, text) for path, text in _texts(file, ())}.values():
        is_choice = path[-2:-1] == ("choices",)
        is_key = path[0] in ("cards", "claims") and path[2:] == ("name",)
        if len(text.spot.text) > LONGEST_TYPED_LINE:
            continue
        if is_choice or (is_key and path[0] == "cards"):
            yield from _stray_marks(text, path)
        if is_choice:
            yield from _joined_choices(text, path)
        if is_choice or path[-1] in PROSE_KEYS:
            yield from _kept_quotes(text, path)
            yield from _garbled(text, path)
        if path[-1] in PROSE_KEYS:
            yield from () if is_key else (*_cut_short(text, path), *_swallowed(text, path))
        elif (is_choice or "[" in text) and text.spot.line not in lines_seen:
            lines_seen.add(text.spot.line)
            yield from _thousands(text.spot, path)


def look_alike_cards(data: Any) -> Iterator[Problem]:
    """Cards whose names differ only in what cannot be seen, as one that was to change another."""
    seen: dict[str, Text] = {}
    for name in (card["name"] for card in data["cards"] if isinstance(card["name"], Text)):
        first = seen.setdefault(loosely(name), name)
        if first is not name and (odd := odd_character(name, first)):
            message = (
                f"{quote(name)} is another card than {quote(first)}, though they differ only by "
                f"{character_name(odd)}; to mean that card write {quote(first)}"
            )
            is_inherited = first.spot.source is not name.spot.source
            fix = _everywhere(name, first) if is_inherited else None
            message += "" if is_inherited else " once, or else rename one"
            yield name.spot.warning(
                "look_alike", message, ("cards", str(name)), fix, name=str(first)
            )


def _texts(value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Text]]:
    if isinstance(value, Text):
        yield path, value
    elif isinstance(value, Section):
        for key in value:
            yield from _texts(value[key], (*path, key))
    elif isinstance(value, Items):
        for index, item in enumerate(value):
            is_named = len(path) == 1 and path[0] in ("cards", "claims")
            yield from _texts(item, (*path, str(item["name"]) if is_named else index))


def _everywhere(text: Text, new: str) -> Fix | None:
    """A name is mended wherever it stands, so that what refers to it still does."""
    lines = enumerate(text.spot.source.lines)
    changed = {n: line.replace(text.typed, new) for n, line in lines if text.typed in line}
    return Fix.of(f"Write {new}", changed) if changed else None


def _in_place_of(text: Text, new: str, end: int | None = None) -> tuple[Fix | None, str]:
    """The fix that writes a scalar anew, and the end of a message that says so."""
    line, spot = text.spot.text, text.spot
    if not line or (end is None and text.end.line != spot.line):
        return None, f"; write {new}"
    mended = line[: spot.column] + new + line[text.end.column if end is None else end :]
    return Fix.of("Mend the line", {spot.line: mended}), to_write(mended)


def _stray_marks(text: Text, path: KeyPath) -> Iterator[Problem]:
    plain = without_stray_marks(text)
    if plain not in ("", text) and (odd := odd_character(text, plain)):
        message = f"the name {quote(plain)} holds {character_name(odd)}; type it again without"
        yield text.spot.warning("odd_character", message, path, _everywhere(text, plain), value=odd)


def _joined_choices(text: Text, path: KeyPath) -> Iterator[Problem]:
    marks = [each for each in text if ordinary(each) in (",", ";")]
    words = re.split("|".join(map(re.escape, marks)), text) if marks else text.split()
    is_meant = text.quoted or len(words) < 2
    if not is_meant and (marks or all(word.lstrip("+-").isdecimal() for word in words)):
        fix, advice = _in_place_of(text, ", ".join(word.strip() for word in words))
        mark = character_name(marks[0]) if marks else "a space"
        message = f"{quote(text)} is one choice, since {mark} is not a comma{advice}"
        yield text.spot.warning("joined_choices", message, path, fix)


def _kept_quotes(text: Text, path: KeyPath) -> Iterator[Problem]:
    if not text.quoted and (found := _IN_OTHER_QUOTES.fullmatch(text)):
        fix, advice = _in_place_of(text, in_quotes((found[1] or found[2]).strip()))
        message = f"the quotation marks stay in {quote(text)}, since only straight ones are quotes"
        yield text.spot.warning("kept_quotes", message + advice, path, fix)


def _garbled(text: Text, path: KeyPath) -> Iterator[Problem]:
    if any(each.code == "not_utf_8" for each in text.spot.source.warnings):
        return
    if meant := as_utf_8(text):
        message = f"{quote(text)} was garbled by a wrong encoding; write {quote(meant)}"
        yield text.spot.warning("garbled_text", message, path, _everywhere(text, meant))
    elif "\ufffd" in text:
        message = f"{quote(text)} has lost letters to a wrong encoding; type it again"
        yield text.spot.warning("garbled_text", message, path)


def _cut_short(text: Text, path: KeyPath) -> Iterator[Problem]:
    line = text.end.text.rstrip()
    start = len(line[: text.end.column].rstrip())
    if text.quoted or not _PART_OF_TEXT.match(line, start):
        return
    fix, advice = None, "; put the whole text in double quotes"
    if text.end.line == text.spot.line and "{" not in line[:start].removesuffix(text):
        whole = in_quotes(line[text.spot.column :].strip())
        fix, advice = _in_place_of(text, whole if text else f" {whole}", len(line))
    read = f"is just {quote(text)}" if text else "is left empty"
    what = "text" if path[-1] == "say" else path[-1]
    message = f"'#' starts a comment, so the {what} {read}{advice}"
    spot = text.end._replace(column=line.index("#", start))
    yield spot.warning("cut_by_comment", message, path, fix)


def _swallowed(text: Text, path: KeyPath) -> Iterator[Problem]:
    spot, line = text.spot, text.spot.text
    # A block of text ends at the start of the line after it.
    rest = spot.source.lines[spot.line + 1 : text.end.line + (text.end.column > 0)]
    settings = [each for each in rest if _SETTING.match("".join(map(ordinary, each[:40])))]
    if not settings:
        return
    taken = f"the {path[-1]} takes in {counted(len(rest), 'more line')}"
    message = f"{taken}, so {quote(settings[0].strip())} does nothing"
    opener = line[spot.column : spot.column + 1]
    if opener not in ("'", '"') or len(margin_of(settings[0])) > len(margin_of(line)):
        yield spot.warning("swallowed_lines", f"{message}; if it is a key, move it left", path)
        return
    meant = line[spot.column + (opener == '"') :].rstrip()
    fix, advice = _in_place_of(text, in_quotes(meant), len(line))
    cause = "this apostrophe opens quotes" if opener == "'" else "these quotes are not closed here"
    yield spot.warning("swallowed_lines", f"{cause}: {message}{advice}", path, fix)


def _thousands(spot: Spot, path: KeyPath) -> Iterator[Problem]:
    for numbers in _NUMBERS.finditer(split_comment(spot.text)[0]):
        # [100,200] is two numbers. A leading zero, or a space after other commas, tells otherwise.
        found = _THOUSANDS.search(numbers[0])
        if found and (", " in numbers[0] or re.search(r",0[0-9]{2}", found[0])):
            mended = _THOUSANDS.sub(lambda match: match[0].replace(",", ""), numbers[0])
            here = spot._replace(column=numbers.start())
            read, meant = found[0].replace(",", " and "), found[0].replace(",", "")
            message = (
                f"{quote(found[0])} is read as {read}; write {meant}, or a space after the comma"
            )
            here, fix = (
                here._replace(column=numbers.start() + found.start()),
                here.rewriting(numbers[0], mended),
            )
            yield here.warning("split_number", message, path, fix)
