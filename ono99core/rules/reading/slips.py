"""Finds a missing space, an unpaired bracket or a wrong indent, by trying the edit that mends it.

A parser often notices such a slip only on a later line, and one slip can cause many problems.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from ...common import counted, printable
from ..errors import Fix, Problem
from ..models.outcome import EFFECTS
from .lines import PROSE_KEYS, QUOTED, code_of, indent_of, typed_lines
from .problems import in_order
from .source import Source, Spot

Attempt = Callable[[dict[str, Source]], Sequence[Problem]]

# In characters read. It allows about a hundred tries on a file of the usual size.
_MOST_WORK = 300_000
_LEAST_WORK_OF_A_TRY = 1_500
_UNREAD = {"yaml_syntax", "mixed_indentation"}
_OF_SLIPS = {
    *("yaml_syntax", "wrong_type", "unknown_key", "missing_key", "repeated_key", "repeated_card"),
    *("unknown_effect", "bad_effect", "bad_claim", "bad_name", "bad_expression"),
}
_UNSPACED = (
    r"(?P<colon>(?:^|(?<=[-\s\[{,]))[A-Za-z_]+:(?=[^\s:])|:(?=[\[{]))"
    rf"|(?P<dash>^\s*-(?=\{{|(?:if|{'|'.join(EFFECTS)})\b))"
)


def with_slips(
    problems: Sequence[Problem], sources: dict[str, Source], attempt: Attempt
) -> list[Problem]:
    """The problems, with those that one slip explains told as that slip, on the line to mend."""
    slips: list[Problem] = []
    work = 0
    while suspects := [p for p in problems if p.code in _OF_SLIPS and p.file in sources][:4]:
        cause = suspects[0]
        cost = max(_LEAST_WORK_OF_A_TRY, sum(sum(map(len, s.lines)) for s in sources.values()))
        best, source = None, sources[cause.file]
        for edit in _edits(source, [each for each in suspects if each.file == cause.file]):
            if (work := work + cost) > _MOST_WORK:
                break
            mended = {**sources, source.file: _mended(source, edit)}
            after = attempt(mended)
            is_best = best is None or _progress(after) > _progress(best[2])
            if is_best and _helps(edit, problems, after):
                best = (edit, mended, after)
                if not after:
                    break
        if best is None:
            break
        edit, sources, problems = best
        slips += (replace(each, code=cause.code, path=cause.path) for each in edit)
    return in_order([*slips, *problems])


def _mended(source: Source, edit: list[Problem]) -> Source:
    changed = {number: line for slip in edit if slip.fix for number, line in slip.fix.lines}
    return replace(source, lines=[changed.get(n, line) for n, line in enumerate(source.lines, 1)])


def _progress(problems: Sequence[Problem]) -> tuple[bool, int]:
    unread = [each.line for each in problems if each.code in _UNREAD]
    return (False, unread[0]) if unread else (True, -len(problems))


def _helps(edit: list[Problem], before: Sequence[Problem], after: Sequence[Problem]) -> bool:
    """Whether the reader gets further, with no new fault, and none on the line of the slip."""
    known = {(each.line, each.code) for each in before if each.code not in _UNREAD}
    new = {each.line for each in after if (each.line, each.code) not in known}
    if _progress(before)[0] and new:
        return False
    is_mended = len(edit) > 1 or all(each.line != edit[0].line for each in after)
    return is_mended and _progress(after) > _progress(before)


def _edits(source: Source, problems: list[Problem]) -> Iterator[list[Problem]]:
    """Each edit that is worth a try, the likeliest first. An edit is one or more slips."""
    code = {number: code_of(line) for number, line in typed_lines(source.lines)}
    if spaces := [slip for number in code for slip in _space(source, number, code[number])]:
        yield spaces
    near: list[int] = []
    for problem in problems:
        above = [number for number in reversed(code) if number < problem.line]
        below = [number for number in code if number >= problem.line]
        near += [] if problem.fix else [*above[:3], *below[:1]]
        for number in above if problem.code in _UNREAD else above[:1]:
            yield from ([slip] for slip in _brackets(source, number, code[number]))
    # A line with an odd number of spaces is the likeliest to be out of place.
    for number in sorted(dict.fromkeys(near), key=lambda n: indent_of(code[n]) % 2 == 0):
        if re.search(r"^\s*- |:( |$)", code[number]):
            yield from ([slip] for slip in _indents(source, number, code))


def _structure(code: str) -> str:
    """The line with what is in quotes blanked, and without the prose that ends it."""
    blanked = re.sub(QUOTED, lambda quoted: "_" * len(quoted[0]), code)
    prose = re.match(rf"(?i)[\s-]*(?:{'|'.join(PROSE_KEYS)}):.?", blanked)
    return prose[0] if prose else blanked


def _rewritten(source: Source, number: int, column: int, code: str, advice: str) -> Problem:
    line = source.lines[number]
    fix = Fix.of("Mend the line", {number: code + line[len(code_of(line)) :]})
    message = f"{advice}; write '{printable(code.strip())}'"
    return Spot(source, number, column).problem("", message, fix=fix)


def _space(source: Source, number: int, code: str) -> Iterator[Problem]:
    if marks := list(re.finditer(_UNSPACED, _structure(code))):
        for mark in reversed(marks):
            code = f"{code[: mark.end()]} {code[mark.end() :]}"
        advice = f"put a space after the {marks[0].lastgroup}"
        yield _rewritten(source, number, marks[0].end(), code, advice)


def _brackets(source: Source, number: int, code: str) -> Iterator[Problem]:
    """Each way to pair the line's brackets by adding one or taking one away."""
    structure = _structure(code)
    for opener, closer in ("[]", "{}"):
        surplus = structure.count(opener) - structure.count(closer)
        if surplus == 0:
            continue
        lacking, extra = (closer, opener) if surplus > 0 else (opener, closer)
        gaps = re.finditer(r"(?=[,\]}]|$)" if surplus > 0 else r"(?<=[-:,] )", structure)
        advice = f"a '{opener}' is not closed" if surplus > 0 else f"a '{opener}' is missing"
        for at in sorted((gap.start() for gap in gaps), reverse=surplus > 0):
            yield _rewritten(source, number, at, code[:at] + lacking + code[at:], advice)
        for at in (index for index, each in enumerate(structure) if each == extra):
            advice = f"this '{extra}' has no partner"
            yield _rewritten(source, number, at, code[:at] + code[at + 1 :], advice)


def _indents(source: Source, number: int, code: dict[int, str]) -> Iterator[Problem]:
    """The line, alone or with those under it, at each indent that the lines above allow."""
    lines, indent = source.lines, indent_of(code[number])
    later = (n for n in range(number + 1, len(lines)) if lines[n].strip())
    block = [number, *takewhile(lambda n: indent_of(lines[n]) > indent, later)]
    targets = _places_to_stand([(n, code[n]) for n in reversed(code) if n < number])
    for target in sorted(targets.keys() - {indent}, key=lambda each: abs(each - indent)):
        shift, spaces = target - indent, counted(abs(target - indent), "space")
        for moved in ([number], block)[: min(2, len(block))]:
            it = f"it and the {counted(len(moved) - 1, 'line')} under it" if moved[1:] else "it"
            how = f"indent {it} by {spaces}" if shift > 0 else f"move {it} left by {spaces}"
            message = f"the indentation of this line is wrong; {how}, {targets[target]}"
            mended = {n: " " * (indent_of(lines[n]) + shift) + lines[n].lstrip() for n in moved}
            fix = Fix.of("Mend the indentation", mended)
            yield Spot(source, number, indent).problem("", message, fix=fix)


def _places_to_stand(above: list[tuple[int, str]]) -> dict[int, str]:
    """Each indent that those lines allow, given from the nearest, and what it would mean."""
    targets: dict[int, str] = {}
    for number, code in above:
        key_column = len(re.sub(r"(\s*(?:- +)*).*", r"\1", code).expandtabs(2))
        if not targets and code.endswith(":"):
            targets[key_column + 2] = f"so that it is under line {number + 1}"
        for target in (key_column, indent_of(code)):
            if not targets or target < min(targets):
                targets[target] = f"to line it up with line {number + 1}"
    return targets or {0: "to the margin"}
