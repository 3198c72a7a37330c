"""The editor's jobs. Each runs in a process of its own, and reads its text with `parse_rules`."""

import json
import time
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ... import Game, OnoError, Problem, RulesError, Ruleset, load_rules, parse_rules
from ...common import fold, listed, quote
from ...common.compiled import why_not_compiled
from ...common.document import Block, Code, Heading, Paragraph
from ...common.files import for_a_shell
from ...rules import Claim, line_of_claim, parent_name, rules_of_play, shipped_rulesets
from ...simulate import Report, compare, get_bot
from ..balance import balance_document
from ..changes import answer, changes_document, title
from ..printing import book_of, printable_page
from ..verdicts import lines, summary
from .additions import Kind, with_added

if TYPE_CHECKING:
    from ... import verify

_GAMES, _FEWEST_GAMES = 20_000, 2
_SEED = 1
_TRIAL_MOVES = 50
_LEAST_KEPT_BY_A_COPY = 1 / 3
# For each process. One game's prover holds some 20 MB.
_GAMES_KEPT = 16
_UNSETTLED = "A quick look did not settle this; Verify searches for longer."


class Mark(NamedTuple):
    """What is said of a place in the text. `tone` is good, bad or doubt; `label` is a verdict."""

    line: int
    column: int
    tone: str
    message: str
    label: str = ""


class Checked(NamedTuple):
    """A valid ruleset, in brief. `play` is the same for two that differ only in name and claims."""

    sizes: tuple[int, ...]
    book: str
    warnings: tuple[Problem, ...]
    play: str


class Findings(NamedTuple):
    """What a long job found."""

    summary: str
    document: list[Block]


def check(text: str) -> Checked | tuple[Problem, ...]:
    try:
        rules = parse_rules(text)
    except RulesError as error:
        return error.problems
    return Checked(rules.table_sizes, book_of(rules), rules.warnings, _play_of(rules))


def _play_of(rules: Ruleset) -> str:
    return json.dumps(rules_of_play(rules))


def add(text: str, kind: Kind, name: str) -> tuple[str, int]:
    """As `with_added`, but refused unless the ruleset gains just that card or claim."""
    before, name = parse_rules(text).to_dict(), name.strip()
    added, line = with_added(text, kind, name)
    if any(fold(each["name"]) == fold(name) for each in before[f"{kind}s"]):
        raise OnoError("name_taken", f"The game has a {kind} {quote(name)}; choose another name.")
    try:
        after = parse_rules(added).to_dict()
    except RulesError as error:
        raise OnoError(
            "cannot_add", f"That cannot be added: {error.problems[0].message}."
        ) from None
    after[f"{kind}s"] = [each for each in after[f"{kind}s"] if each in before[f"{kind}s"]]
    if after != before:
        raise OnoError("cannot_add", f"That would change another {kind}; choose another name.")
    return added, line


def judge(text: str, seconds: float) -> list[Mark]:
    """The verdicts on the claims. Only those that this process has not met take any time."""
    rules = parse_rules(text)
    if not rules.claims:
        return []
    verifier, known = _prover_for(_play_of(rules))
    if new := tuple(claim for claim in rules.claims if claim not in known):
        asked = rules.model_copy(update={"name": "Draft", "description": "", "claims": new})
        results = verifier.verify(asked, budget=seconds, claims_only=True).results
        for claim, said in zip(new, lines(results), strict=False):  # The claims come first.
            tone = "bad" if said.fails() else "doubt" if said.fails(strict=True) else "good"
            known[claim] = tone, _UNSETTLED if tone == "doubt" else said.detail, said.label
    return [Mark(line_of_claim(rules, n), 1, *known[each]) for n, each in enumerate(rules.claims)]


@lru_cache(maxsize=_GAMES_KEPT)
def _prover_for(play: str) -> "tuple[verify.Verifier, dict[Claim, tuple[str, str, str]]]":
    from ... import verify

    return verify.Verifier(), {}


def page_to_print(text: str) -> str:
    return printable_page(parse_rules(text))


def try_out(text: str) -> None:
    """Plays a few moves, so that a ruleset too slow for a table meets the time limit here."""
    rules, bot, rng = parse_rules(text), get_bot("safe"), Random(0)
    game = Game(rules, rules.table_sizes[-1])
    while not game.over and game.move_number < _TRIAL_MOVES:
        game.play(bot(game.view(game.turn), rng))


def prove(text: str, seconds: float) -> Findings:
    """What fails comes first."""
    from ... import verify  # Z3, which a check of the text does not need.

    report = verify.verify(parse_rules(text), budget=seconds)
    verdicts = sorted(lines(report.results), key=lambda line: not line.fails())
    findings = (line.finding() for line in verdicts)
    return Findings(summary(report), [*_doubts(report.notes), *findings])


def changes(text: str, seconds: float) -> Findings:
    from ... import verify

    rules = parse_rules(text)
    if (parent := _parent(text, rules)) is None:
        message = (
            "This is no variant or copy of a shipped game, so it has no parent to compare with."
        )
        raise OnoError("no_parent", message)
    diff = verify.diff_rules(parent, rules, budget=seconds)
    return Findings(f"{title(diff)}.", [answer(diff), *changes_document(diff)])


def balance(text: str, file_name: str, players: int, seconds: float) -> Findings:
    """The ruleset beside its parent, if it has one, over as many games as the time allows."""
    rules, notes = parse_rules(text), []
    sources = {for_a_shell(Path(file_name)): rules}
    if (name := _parent(text, rules)) is None:
        notes.append("This game has no parent to stand beside.")
    elif players in (parent := load_rules(name)).table_sizes:
        sources = {name: parent, **sources}
    else:
        notes.append(f"{parent.name} is not for {players} players, so it is left out.")
    report = _as_many_as_fit(
        lambda games: compare([*sources.values()], games=games, players=players, seed=_SEED),
        seconds,
    )
    if (games := report.runs[0].games) < _GAMES:
        why = f" The core is not compiled: {reason}." if (reason := why_not_compiled()) else ""
        notes.append(f"{_GAMES:,} games would take too long here; the command can play more.{why}")
    options = f"--games {games} --players {players} --seed {_SEED}"
    document = [
        *_doubts(notes),
        *balance_document(report, told_last=report.labels[:-1]),
        Heading("To repeat this run"),
        Paragraph("Download the text, and run this in the folder that has it."),
        Code(f"ono99 simulate {' '.join(sources)} {options}"),
    ]
    played = f"{games:,} games each" if len(sources) > 1 else f"{games:,} games"
    return Findings(f"{played} of {listed(list(report.labels))}, with {players} players.", document)


def _doubts(notes: Iterable[str]) -> list[Block]:
    return [Paragraph(note, "doubt") for note in notes]


def _as_many_as_fit(play: Callable[[int], Report], seconds: float) -> Report:
    """Each run is whole, and times the next, which is up to ten times as long."""
    deadline, games = time.monotonic() + seconds, _FEWEST_GAMES
    while True:
        start = time.monotonic()
        report = play(games)
        now = time.monotonic()
        fitting = int(games * max(deadline - now, 0) / max(now - start, 1e-6))
        roundly = fitting - fitting % 10 ** (len(str(fitting)) - 1)
        if games == _GAMES or roundly < min(2 * games, _GAMES):
            return report
        games = min(roundly, 10 * games, _GAMES)


def _parent(text: str, rules: Ruleset) -> str | None:
    """The game that it extends; or, for a copy, the shipped game of which it keeps the most."""
    if name := parent_name(text):
        return name
    own, shipped = _parts(rules), _shipped_parts()
    name = max(shipped, key=lambda each: (len(own & shipped[each]), -len(shipped[each])))
    return name if len(own & shipped[name]) >= _LEAST_KEPT_BY_A_COPY * len(shipped[name]) else None


@cache
def _shipped_parts() -> dict[str, set[str]]:
    return {name: _parts(load_rules(name)) for name in shipped_rulesets()}


def _parts(rules: Ruleset) -> set[str]:
    """Each setting that it gives, each card and claim, and their names."""
    data = rules.model_dump(mode="json", exclude_defaults=True)
    entries = [*data.pop("cards"), *data.pop("claims", ())]
    return {*map(repr, [*data.items(), *entries]), *(each["name"] for each in entries)}
