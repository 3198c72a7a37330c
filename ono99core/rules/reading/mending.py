"""Finds the line to mend in a ruleset that was refused, by trying small edits on it.

A parser often notices a slip only on a later line, and one slip can cause many problems. An edit
after which they are gone shows where it was. No problem keeps a fix that has not been tried.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from ..errors import Fix, Problem
from .lines import to_write
from .problems import in_order
from .resolving import Attempt, Resolver, Stage
from .retyping import retyped
from .slips import Layout, Slip
from .source import Source, Spot

# In nodes read. It allows some hundreds of tries on a file of the usual size.
_MOST_WORK = 150_000
_LEAST_WORK_OF_A_TRY = 200
_WORK_OF_A_PROBLEM = 50
# In characters. No person typed a longer file, and it would be slow to search.
_LONGEST_TYPED_FILE = 100_000
_LINES_TO_LOOK_BACK = 60
# The problems that a slip in typing, and not in thinking, can cause.
_OF_SLIPS = {
    *("yaml_syntax", "yaml_tag", "unknown_alias", "mixed_indentation", "not_found", "wrong_type"),
    *("unknown_key", "missing_key", "repeated_key", "repeated_card", "repeated_claim", "bad_name"),
    *("unknown_effect", "bad_effect", "bad_claim", "bad_choices", "unknown_word"),
    *("bad_expression", "unknown_variable"),
}


def read_as_meant(resolver: Resolver, attempt: Attempt) -> Attempt:
    """The attempt again with plain punctuation in each file at fault, where that gets further."""
    tried = set()
    while attempt.problems and (file := attempt.problems[0].file) not in tried:
        tried.add(file)
        if _is_typed(attempt.sources.get(file)) and (source := retyped(attempt.sources[file])):
            again = resolver.attempt({**attempt.sources, file: source})
            attempt = again if _progress(again) > _progress(attempt) else attempt
    return attempt


def with_fixes(resolver: Resolver, attempt: Attempt) -> list[Problem]:
    """The problems of the attempt, each slip among them as one problem on the line to mend."""
    return _Mender(resolver, attempt).problems()


def _is_typed(source: Source | None) -> TypeGuard[Source]:
    return source is not None and sum(len(line) + 1 for line in source.lines) <= _LONGEST_TYPED_FILE


def _progress(attempt: Attempt) -> tuple[int, int, int]:
    return attempt.stage, -len(attempt.problems), min((p.line for p in attempt.problems), default=0)


def _identity(problem: Problem) -> tuple[object, ...]:
    return problem.file, problem.line, problem.code, problem.path


class _Mender:
    def __init__(self, resolver: Resolver, attempt: Attempt) -> None:
        self._resolver = resolver
        self._now = attempt
        self._work = attempt.work
        self._at_first = {_identity(problem): problem for problem in attempt.problems}

    def problems(self) -> list[Problem]:
        stops: list[Problem] = []
        others: list[Problem] = []
        given_up = set()
        while self._work < _MOST_WORK:
            waiting = [p for p in self._now.problems if _identity(p) not in given_up]
            if not waiting:
                break
            found = self._mend(waiting[0])
            if found is None:
                given_up.add(_identity(waiting[0]))
                continue
            (others if self._now.stage is Stage.CHECKED else stops).append(found[0])
            self._now = found[1]
        others += [replace(self._as_at_first(each), fix=None) for each in self._now.problems]
        return stops + in_order(others)

    def _mend(self, problem: Problem) -> tuple[Problem, Attempt] | None:
        source = self._now.sources.get(problem.file)
        if not _is_typed(source) or not (problem.fix or problem.code in _OF_SLIPS):
            return None
        best = None
        for slip in self._slips(problem, source):
            if self._work >= _MOST_WORK:
                break
            after = self._resolver.attempt(
                {**self._now.sources, source.file: source.mended(slip.fix)}
            )
            self._work += max(
                after.work, _LEAST_WORK_OF_A_TRY, _WORK_OF_A_PROBLEM * len(after.problems)
            )
            if not self._helps(problem, slip, after):
                continue
            if best is None or _progress(after) > _progress(best[1]):
                best = (self._reported(problem, slip, source), after)
            if slip.is_plain or not after.problems or self._now.stage is Stage.CHECKED:
                break
        return best

    def _slips(self, problem: Problem, source: Source) -> Iterator[Slip]:
        """Every edit that is worth a try, the likeliest first."""
        at_fault = [p for p in self._now.problems if p.file == source.file][:4]
        own = [_own_slip(p, p.fix) for p in dict.fromkeys([problem, *at_fault]) if p.fix]
        if problem.code not in _OF_SLIPS:
            yield from own
            return
        layout = Layout(source.lines)
        self._work += len(source.lines)
        is_unread = self._now.stage is Stage.UNREAD
        suspects = [
            number
            for each in (problem, *at_fault)
            for number in layout.near(each.line - 1, int(is_unread), int(each.code == "wrong_type"))
        ]
        if problem.code == "missing_key":
            suspects += layout.with_key(problem.params["key"], problem.line - 1)
        neighbours = layout.near(problem.line - 1, 3, 2)
        further = layout.near(problem.line - 1, _LINES_TO_LOOK_BACK, 8) if is_unread else neighbours
        odd = [number for number in dict.fromkeys([*further, *suspects]) if layout.is_odd(number)]
        numbers = dict.fromkeys(
            [*sorted(odd[:4]), *suspects, *neighbours, *layout.parent(problem.line - 1)]
        )
        for number in sorted(numbers):
            yield from layout.plain_slips(number)
        yield from own
        for number in numbers:
            yield from layout.slips(number, number in suspects or number in odd)

    def _helps(self, problem: Problem, slip: Slip, after: Attempt) -> bool:
        before = self._now
        if not after.problems:
            return True
        known = set(map(_identity, before.problems))
        new = [each for each in after.problems if _identity(each) not in known]
        if after.stage < before.stage or _identity(problem) in map(_identity, after.problems):
            return False
        edited = {(problem.file, number) for number, _ in slip.fix.lines}
        # A key that the whole ruleset lacks is reported on its first line, for want of a better.
        placed = [p for p in new if (p.code, len(p.path)) != ("missing_key", 1)]
        spoils = any((each.file, each.line) in edited for each in placed)
        if after.stage is Stage.UNREAD:
            first = after.problems[0]
            passed = slip.line + 1 if slip.is_plain else max(problem.line, slip.line + 1)
            return first.file != problem.file or first.line > passed
        if after.stage > before.stage:
            return slip.is_plain or not spoils
        return not spoils if slip.is_plain else not new

    def _reported(self, problem: Problem, slip: Slip, source: Source) -> Problem:
        """The slip as a problem. It has the code of the problem that it caused."""
        problems = (problem, *self._now.problems)
        if own := next((each for each in problems if each.fix is slip.fix), None):
            return self._as_at_first(own) if self._as_at_first(own).fix else own
        on_line = [p for p in problems if (p.file, p.line) == (source.file, slip.line + 1)]
        cause = on_line[0] if on_line else problem
        spot = Spot(source, slip.line, slip.column)
        message = slip.message
        if on_line and cause.code in ("yaml_tag", "unknown_alias"):  # It may be meant as that.
            message = cause.message + to_write(slip.fix.lines[0][1])
        return spot.problem(cause.code, message, cause.path, slip.fix, **cause.params)

    def _as_at_first(self, problem: Problem) -> Problem:
        """The problem as it stands in the author's own line, before any other was mended."""
        first = self._at_first.get(_identity(problem), problem)
        return problem if first.source_line == problem.source_line else first


def _own_slip(problem: Problem, fix: Fix) -> Slip:
    return Slip(problem.line - 1, problem.column - 1, problem.message, fix, is_plain=True)
