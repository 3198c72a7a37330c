"""The small edits that might undo a slip in typing a line. Only trying one tells if it does."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from ...common import counted, quote
from ..errors import Fix
from ..models.effects import EFFECT_LISTS, EFFECTS
from .lines import (
    LONGEST_TYPED_LINE,
    PROSE_KEYS,
    end_of_value,
    in_quotes,
    margin_of,
    split_comment,
    to_write,
)

_CONDITION_KEYS = ("if", "playable_if", "when", "always", "never", "possible")
_TEXT_KEY = re.compile(rf"\b({'|'.join((*PROSE_KEYS, 'extends', *_CONDITION_KEYS))}): +", re.I)
_PROSE = re.compile(rf"\b(?:{'|'.join(PROSE_KEYS)}):", re.IGNORECASE)
_LIST_KEY = re.compile(rf"\b(?:{'|'.join((*EFFECT_LISTS, 'choices', 'same'))}): +(?![\[ ])", re.I)
_FIRST_KEY = re.compile(r"\s*(?:- +)*[^:]+: +(?![\[{ ])")
_DASHES = re.compile(r"\s*(?:- +)*")
_CLOSERS = {"[": "]", "{": "}", "(": ")"}

# A pattern, what to write for it, and what was wrong. Each is a slip wherever it helps to mend it.
_PLAIN_SLIPS = (
    (r"(?<=[^\s:]):(?=[^\s:])", ": ", "put a space after the colon"),
    (rf"^(\s*)-(?=\{{|(?i:if|{'|'.join(EFFECTS)})\b)", r"\1- ", "put a space after the dash"),
    (r"(?<=[0-9])[,.'_ ](?=[0-9]{3}\b)", "", "a number has no mark between its thousands"),
    (r"^(\s*)//", r"\1#", "a comment starts with '#'"),
    (r"(?<=[0-9] )//(?= *[^\W\d])", "#", "a comment starts with '#'"),
    (r"(?<=[^\s])#(?= )", " #", "a comment needs a space before its '#'"),
)
_OTHER_SLIPS = (
    (r"(?<=: )\((.*)\)", r"[\1]", "a list goes in square brackets"),
    (r"(?<=: )\((.*)\)", r"{\1}", "keys on one line go in curly brackets"),
    (r"(?<=: )\[(.*)\]", r"{\1}", "keys on one line go in curly brackets"),
    (r"(?<=\w) *(?<![=!<>])=(?!=) *", ": ", "a colon follows a key, not '='"),
    (r" *; *", ", ", "a comma goes between items, not ';'"),
    (r"(?<=[\w\]]) +(?=\w+: )", ", ", "a comma is missing"),
    (r"(?<=[0-9]) +(?=[-+]?[0-9])", ", ", "a comma is missing"),
    (r",(\s*,)+", ",", "there is a comma too many"),
    (r"[,;.]$", "", "the line needs no mark at its end"),
    (r"^total: ([0-9]+)$", r"total: {limit: \1}", "say which of the total's numbers this is"),
    (r"^tokens: ([0-9]+)$", r"tokens: {start: \1}", "say which number of tokens this is"),
    (r"^points: ([0-9]+)$", r"points: {goal: \1}", "say which number of points this is"),
    (r"^players: ([0-9]+)$", r"players: {min: \1, max: \1}", "give the fewest and the most"),
    (r"^players: ([0-9]+)\D+([0-9]+)$", r"players: {min: \1, max: \2}", "give each its key"),
    (r"^((limit|floor): .*)", r"total: {\1}", "this belongs under 'total'"),
)


class Slip(NamedTuple):
    """What may have gone wrong on a line, counted from 0, and the fix for it.

    One that `is_plain` is taken as soon as it helps, even if the line has other problems too.
    """

    line: int
    column: int
    message: str
    fix: Fix
    is_plain: bool = False


class Layout:
    """The lines of a file that hold more than a comment, and how each is indented."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        typed = ((n, line) for n, line in enumerate(lines) if len(line) <= LONGEST_TYPED_LINE)
        self._code = {n: code for n, line in typed if (code := split_comment(line)[0]).strip()}
        self._numbers = list(self._code)
        self._places = {number: place for place, number in enumerate(self._numbers)}
        steps = Counter(
            self._indent(second) - self._key_column(first)
            for first, second in pairwise(self._numbers)
            if self._code[first].endswith(":")
        )
        self._step = next((step for step, _ in steps.most_common() if step > 0), 2)

    def near(self, number: int, before: int, after: int) -> list[int]:
        """That line if it holds anything, then its nearest neighbours."""
        earlier = [n for n in reversed(self._numbers) if n < number][:before]
        later = [n for n in self._numbers if n > number][:after]
        return [*([number] if number in self._code else []), *earlier, *later]

    def with_key(self, key: str, after: int) -> list[int]:
        """The next line that starts with this key, if there is one."""
        later = (n for n in self._numbers if n > after and self._code[n].lstrip().startswith(key))
        return list(islice(later, 1))

    def parent(self, number: int) -> list[int]:
        """The line that this one is indented under, if there is one."""
        earlier = reversed(self._numbers[: self._places.get(number, 0)])
        return list(islice((n for n in earlier if self._indent(n) < self._indent(number)), 1))

    def is_odd(self, number: int) -> bool:
        """Whether the line looks wrong by itself, or beside the one above it."""
        code = _structure(self._code[number])
        if _unpaired(code) or re.search(_PLAIN_SLIPS[0][0], code):
            return True
        place, indent = self._places[number], self._indent(number)
        if place == 0:
            return indent > 0
        above = self._numbers[place - 1]
        deeper = indent - self._key_column(above)
        if self._code[above].endswith(":"):
            return deeper != self._step and not (deeper == 0 and code.lstrip().startswith("-"))
        return deeper > 0 or indent % min(self._step, 2) > 0

    def plain_slips(self, number: int) -> Iterator[Slip]:
        code = self._code[number]
        structure = _structure(code)
        for pattern, new, advice in _PLAIN_SLIPS:
            # With a prose key, the character after its colon says whether the space is there.
            head = code[: len(structure) + 1]
            if (mended := re.sub(pattern, new, head)) != head:
                yield self._slip(number, mended + code[len(head) :], advice)._replace(
                    is_plain=not _unpaired(structure)
                )

    def slips(self, number: int, is_suspect: bool) -> Iterator[Slip]:
        """The likeliest first. A line that `is_suspect` is tried in more ways."""
        code = self._code[number]
        if is_suspect:
            yield from self._unquoted_text(number)
        for new, advice in _unpaired_marks(code):
            yield self._slip(number, new, advice)
        yield from self._indents(number)
        yield from self._dashes(number)
        if is_suspect:
            for new, advice in (*_other_slips(code), *_colons(code), *_spaces(code)):
                yield self._slip(number, new, advice)
            yield from self._unquoted_key(number)
            yield from self._more_text(number)

    def _slip(self, number: int, code: str, advice: str, comment: str | None = None) -> Slip:
        old = self._lines[number]
        line = code + (split_comment(old)[1] if comment is None else comment)
        column = next((n for n, each in enumerate(old) if each != line[n : n + 1]), len(old))
        return Slip(
            number,
            column,
            advice + to_write(code, with_comment=True),
            Fix.of("Mend the line", {number: line}),
        )

    def _unquoted_text(self, number: int) -> Iterator[Slip]:
        for line in dict.fromkeys([self._code[number], self._lines[number].rstrip()]):
            comment = self._lines[number][len(line) :]
            for key in _TEXT_KEY.finditer(line):
                start, end = key.end(), end_of_value(line, key.end())
                text = line[start:end]
                if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
                    text = text[1:-1]
                elif text.count('"') == 1:
                    text = text.removeprefix('"')
                is_prose = key[1].lower() not in _CONDITION_KEYS
                if text and (is_prose or not _unpaired(text)):
                    code = line[:start] + in_quotes(text) + line[end:]
                    yield self._slip(number, code, _why_quotes(line[start:end], is_prose), comment)

    def _unquoted_key(self, number: int) -> Iterator[Slip]:
        key = re.match(r"""(\s+)([^\s"'].*?):(?= *$| +[{#])""", self._lines[number])
        if key and re.search(r"^[*&!%|>?`\[{]|: | #", key[2]):
            line = key[1] + in_quotes(key[2]) + self._lines[number][key.end(2) :]
            yield self._slip(number, line, "a name with such a mark in it needs quotes", "")

    def _more_text(self, number: int) -> Iterator[Slip]:
        for above in self.near(number, 1, 0)[1:]:
            if _PROSE.search(self._code[above]) and ":" not in self._code[number]:
                line = " " * (self._key_column(above) + self._step) + self._lines[number].lstrip()
                message = f"if this goes on with the text of line {above + 1}, indent it further"
                yield Slip(number, 0, message, Fix.of("Indent it", {number: line}))

    def _dashes(self, number: int) -> Iterator[Slip]:
        """A dash too many, or one too few, on this line or on all that line up with it."""
        indent = self._indent(number)
        later = self._numbers[self._places[number] :]
        run = takewhile(lambda each: self._indent(each) >= indent, later)
        siblings = [each for each in run if self._indent(each) == indent]
        if re.match(rf"\s*- +(?:if|{'|'.join(EFFECTS)})\b", self._code[number], re.IGNORECASE):
            return
        for lines in ([number], siblings)[: 1 + (len(siblings) > 1)]:
            also = ", here and on the lines below" * (len(lines) > 1)
            if self._code[number].lstrip().startswith("- "):
                moved = {n: self._lines[n].replace("- ", "  ", 1) for n in lines}
                message = f"this is no item of a list, so put a space in place of its dash{also}"
            else:
                moved = {n: " " * indent + "- " + self._lines[n].lstrip() for n in lines}
                message = f"an item of a list starts with a dash and a space{also}"
                message += to_write(moved[number])
            yield Slip(number, indent, message, Fix.of("Mend the dashes", moved))

    def _indent(self, number: int) -> int:
        return len(margin_of(self._code[number]).expandtabs(2))

    def _key_column(self, number: int) -> int:
        dashes = _DASHES.match(self._code[number])
        return len(dashes[0].expandtabs(2)) if dashes else 0

    def _indents(self, number: int) -> Iterator[Slip]:
        place, indent = self._places[number], self._indent(number)
        block = [number]
        for later in self._numbers[place + 1 :]:
            if self._indent(later) <= indent:
                break
            block.append(later)
        targets = self._places_to_stand(place)
        is_in_line = indent in targets and indent > 0
        for target in sorted(targets.keys() - {indent}, key=lambda each: abs(each - indent)):
            # A line that is in step with others was not meant to be two levels away.
            if is_in_line and abs(target - indent) > self._step + 1:
                continue
            shift, spaces = target - indent, counted(abs(target - indent), "space")
            for lines in ([number], block)[: 1 + (len(block) > 1)]:
                it = (
                    "it"
                    if len(lines) == 1
                    else f"it and the {counted(len(lines) - 1, 'line')} under it"
                )
                how = f"indent {it} by {spaces}" if shift > 0 else f"move {it} left by {spaces}"
                message = f"the indentation of this line is wrong; {how}, {targets[target]}"
                moved = {
                    n: " " * (self._indent(n) + shift) + self._lines[n].lstrip() for n in lines
                }
                yield Slip(number, indent, message, Fix.of("Mend the indentation", moved))

    def _places_to_stand(self, place: int) -> dict[int, str]:
        """Each indentation that the lines above allow, and what it would mean."""
        targets: dict[int, str] = {}
        above = self._numbers[:place][::-1]
        if above and self._code[above[0]].endswith(":"):
            column, key = self._key_column(above[0]), self._code[above[0]].strip(" \t-")
            below = [self._indent(n) for n in self._numbers[place + 1 : place + 2]]
            for target in (column + self._step, *below, *(each - 2 for each in below)):
                if target > column:
                    targets[target] = f"so that it is under {quote(key)} on line {above[0] + 1}"
        least = LONGEST_TYPED_LINE
        for number in above:
            for target in (self._key_column(number), self._indent(number)):
                if target < least:
                    least = target
                    targets[target] = f"to line it up with line {number + 1}"
        return targets or {0: "to the margin"}


def _structure(code: str) -> str:
    """The line up to any prose, in which every mark is welcome."""
    prose = _PROSE.search(code)
    is_in_braces = prose and "{" in code[: prose.start()]
    return code[: prose.end()] if prose and not is_in_braces else code


def _unpaired(code: str) -> str:
    brackets = (pair for pair in _CLOSERS.items() if code.count(pair[0]) != code.count(pair[1]))
    return "".join(map("".join, brackets)) + "".join(q for q in "'\"" if code.count(q) % 2)


def _why_quotes(text: str, is_prose: bool) -> str:
    if text.startswith('"') and text.count('"') == 1:
        return "these quotes are never closed"
    if text.startswith("'") and text.count("'") == 1:
        return "this apostrophe opens quotes that are never closed"
    if is_prose and text.startswith("'"):
        return "an apostrophe opens or closes quotes here, so the text needs double quotes round it"
    marks = re.search(r":(?= |$)|(?<= )#|^[^\w\s]|[\[\]{},]", text)
    return (
        f"the {quote(marks[0])} makes this text need double quotes"
        if marks
        else "this text needs double quotes"
    )


def _unpaired_marks(code: str) -> Iterator[tuple[str, str]]:
    """Each way to pair the line's brackets or quotes by adding one or taking one away."""
    starts = [match.end() for match in re.finditer(r"[:,-] +|[\[{(]|\bin +|on +|over +|= *", code)]
    ends = [match.start() for match in re.finditer(r"(?<=\S)(?:[,\]})]|$| )", code)]
    ends.sort(key=lambda end: (code[end : end + 1] == " ", -end))
    unpaired = _unpaired(_structure(code))
    for opener, closer in (*_CLOSERS.items(), ("'", "'"), ('"', '"')):
        if opener not in unpaired:
            continue
        surplus = code.count(opener) - code.count(closer)
        name = "quote" if opener == closer else quote(opener)
        if surplus > 0:
            yield from ((code[:n] + closer + code[n:], f"a {name} is not closed") for n in ends)
        extra = opener if surplus > 0 else closer
        said = f"this {'quote' if opener == closer else quote(extra)} has no partner"
        yield from (
            (code[:n] + code[n + 1 :], said) for n, each in enumerate(code) if each == extra
        )
        if surplus == 0:
            yield from ((code[:n] + closer + code[n:], "a quote is not closed") for n in ends)
        if surplus <= 0:
            yield from (
                (code[:n] + opener + code[n:], f"an opening {name} is missing") for n in starts
            )


def _other_slips(code: str) -> Iterator[tuple[str, str]]:
    if _unpaired(code):
        return
    for pattern, new, advice in _OTHER_SLIPS:
        if (mended := re.sub(pattern, new, code)) != code:
            yield mended, advice
    if re.search(r"\bchoices: [^,]*$", code):  # In brackets, it would pass for a single word.
        return
    for keys, brackets, advice in (
        (_LIST_KEY.finditer(code), "[]", "a list on one line goes in square brackets"),
        (filter(None, [_FIRST_KEY.match(code)]), "{}", "keys on one line go in curly brackets"),
    ):
        for key in keys:
            start = key.end()
            for end in dict.fromkeys(
                [len(code), len(code.removesuffix("}")), end_of_value(code, start)]
            ):
                yield (
                    f"{code[:start]}{brackets[0]}{code[start:end]}{brackets[1]}{code[end:]}",
                    advice,
                )


def _colons(code: str) -> Iterator[tuple[str, str]]:
    for gap in re.finditer(r"(?<=[^\s:,\[{-])(?= |$)", code):
        yield f"{code[: gap.start()]}:{code[gap.start() :]}", "a key needs a colon after it"
    # Without the colon of its only key, a line would be taken for more of the one above.
    for colon in re.finditer(":" if code.count(":") > 1 else r":(?! +\S)|(?<!\w):", code):
        yield code[: colon.start()] + code[colon.end() :], "there is a colon too many"


def _spaces(code: str) -> Iterator[tuple[str, str]]:
    for gap in re.finditer(r"(?:(?<=[\w=<>!/])|(?<=: -)) (?=[\w=/])", _structure(code)):
        yield code[: gap.start()] + code[gap.end() :], "there is a space too many"
