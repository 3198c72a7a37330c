"""Plays every combination of some settings, to find the game that a designer wants."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from ..common import OnoError, printable
from ..rules import RulesError, Ruleset
from .calls import Progress, play_plans
from .combinations import PLAYERS, Settings, as_text, as_yaml, changes_of, combinations
from .plan import Plan, Planner, Rules, check_positive, load_all, told_apart
from .report import Report, Run, as_data


@dataclass(frozen=True)
class Refused:
    """A combination that makes no valid ruleset, or none for this table."""

    ruleset: str
    settings: Settings
    reason: str


@dataclass(frozen=True)
class _Variant:
    source: Rules
    settings: Settings
    changes: dict[str, Any]
    rules: Ruleset

    def to_yaml(self) -> str:
        """A file that extends the source, or the whole ruleset if that is in no file."""
        if isinstance(self.source, Ruleset):
            return self.rules.to_yaml()
        return as_yaml({"extends": os.fspath(self.source)} | self.changes)


class Tuning(Report):
    """A run for each combination. With `minutes`, the nearest is first, and `best` is its YAML.

    `differences` sets the first run beside each of the others.
    """

    def __init__(
        self,
        runs: Sequence[Run],
        varied: Sequence[str],
        refused: Sequence[Refused],
        minutes: float | None,
        best: str | None,
    ) -> None:
        super().__init__(runs, pairs=[(0, other) for other in range(1, len(runs))])
        self.varied, self.refused = tuple(varied), tuple(refused)
        self.minutes, self.best = minutes, best
        self.names_rulesets = len({each.ruleset for each in (*runs, *refused)}) > 1  # type: ignore[attr-defined]
        self.labels = tuple(told_apart([self.label(run) for run in runs]))

    def label(self, each: Run | Refused) -> str:
        varied = as_text({key: each.settings[key] for key in self.varied})
        named = self.names_rulesets or not varied
        return ", ".join(part for part in (each.ruleset if named else "", varied) if part)

    def to_dict(self) -> dict[str, Any]:
        more = {"refused": as_data(self.refused), "minutes": self.minutes, "best": self.best}
        return super().to_dict() | more


def tune(
    rules: Rules | Sequence[Rules],
    *,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    minutes: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Tuning:
    """Plays the ruleset with the settings of `set`, and each combination of those of `vary`.

    A key is a path such as `cards.hold.count`, or `players` for the seats at the table. The other
    options are those of `compare`.
    """
    sources = list(rules) if isinstance(rules, list | tuple) else [rules]
    bases, planner = load_all(sources), Planner(**options)
    minutes = None if minutes is None else check_positive("minutes", minutes)
    each_of = combinations(set or {}, vary or {}, len(bases))
    variants, refused = [], []
    for source, base in zip(sources, bases, strict=True):
        for settings in each_of:
            changes = changes_of(base, settings)
            try:
                changed = base.extend({"name": base.name} | changes)
                variants.append(_Variant(source, settings, changes, changed))  # type: ignore[arg-type]
            except RulesError as error:
                refused.append(Refused(base.name, settings, error.problems[0].message))
    planned: list[tuple[_Variant, Plan]] = []
    for variant in variants:
        try:
            seats = variant.settings.get(PLAYERS)
            plan = planner.plan(variant.rules, [each.rules for each in variants], seats)
            planned.append((variant, replace(plan, settings=variant.settings)))
        except OnoError as error:
            refused.append(Refused(variant.rules.name, variant.settings, str(error)))
    if not planned:
        where = f"with {as_text(refused[0].settings)}, " if refused[0].settings else ""
        raise OnoError("bad_setting", printable(where + refused[0].reason))

    def report(runs: Sequence[Run]) -> Tuning:
        if minutes is None:
            return Tuning(runs, list(vary or ()), refused, None, None)
        order = sorted(range(len(runs)), key=lambda place: _minutes_off(runs[place], minutes))
        best = planned[order[0]][0].to_yaml() if runs[order[0]].minutes.value else None
        return Tuning([runs[place] for place in order], list(vary or ()), refused, minutes, best)

    return play_plans([plan for _, plan in planned], report, jobs, executor, progress)


def _minutes_off(run: Run, wanted: float) -> float:
    """Games that were stopped at the cap count too, as if they had ended there."""
    if run.games == run.unfinished:
        return inf
    return abs(run.moves / run.games * run.seconds_a_move / 60 - wanted)
