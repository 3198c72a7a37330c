"""From a document and its ancestors to a checked ruleset, with every problem met on the way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from ...common import printable, quote, suggest
from ..errors import Fault, Problem, RulesError
from ..models import limits
from ..models.fields import check_format, expected
from ..models.formats import beyond_its_format
from ..models.ruleset import Ruleset
from .extends import lay_over, without
from .files import bytes_of, decode, read_file
from .lines import source_of
from .misreadings import look_alike_cards, misreadings
from .pitfalls import total_in_bust
from .problems import MOST_PROBLEMS, explain, in_order, locate, meant_word, unknown_key
from .shipped import shipped_path, shipped_rulesets
from .source import OLDEST, Pairs, Section, Source, Spot, follow
from .syntax import read_yaml
from .tidy import tidy

_R = TypeVar("_R", bound=Ruleset)


class Written(NamedTuple):
    """What a ruleset was made from: the `data` that was checked, and the file that it extends."""

    data: Any
    parent: Path | None = None
    is_shipped: bool = False
    warnings: tuple[Problem, ...] = ()


class Resolver:
    """Reads one ruleset and its ancestors. `sources` keeps each of the author's files by name."""

    def __init__(
        self, sources: dict[str, Source], read: Callable[[Path], bytes] = read_file
    ) -> None:
        self._sources, self._read = sources, read
        self._problems: list[Problem] = []
        self._chain: list[Path | None] = []

    def resolve(
        self, model: type[_R], start: Path | Source | Pairs, parent: dict[str, Any] | None = None
    ) -> tuple[_R, Written]:
        """`start` is a file, text or data. `parent` stands in for its `extends`."""
        path = start if isinstance(start, Path) else None
        try:
            if isinstance(start, Path):
                own = self._file(start, Spot(Source(str(start))))
            else:
                own = self._tidied(start)
            data = self._with_ancestors(own, path, parent)
        except RulesError as error:
            raise RulesError(in_order([*self._problems, *error.problems])) from None
        if path is not None and not data.get("name"):
            data["name"] = printable(path.stem)
        if isinstance(data.get("cards"), list):
            self._problems += islice(look_alike_cards(data["cards"]), MOST_PROBLEMS)
        warnings: tuple[Problem, ...] = ()
        try:
            rules = validate(model, data, self._problems)
        except RulesError as error:
            if not (warnings := _leave_out_misfit_claims(data, error.problems)):
                raise
            rules = validate(model, data, self._problems)
        if misread := [each for each in total_in_bust(rules, data) if each.severity == "error"]:
            raise RulesError(misread)
        parent_file = self._chain[1] if len(self._chain) > 1 else None
        return rules, Written(data, parent_file, path is not None and is_shipped(path), warnings)

    def _file(self, path: Path, asked: Spot) -> Section:
        if is_shipped(path):
            return _shipped_file(path, bytes_of(path, read_file, asked))
        if (file := str(path)) not in self._sources:
            text = decode(bytes_of(path, self._read, asked), file)
            self._sources[file] = source_of(text, file, len(self._chain))
        return self._tidied(self._sources[file])

    def _tidied(self, document: Source | Pairs) -> Section:
        pairs = document if isinstance(document, Pairs) else read_yaml(document)
        data = tidy(pairs, self._problems)
        try:
            check_format(data.get("format", 1))
        except Fault as fault:  # Nothing else in a file of an unknown format can be judged.
            raise RulesError([locate(fault, data, ("format",))]) from None
        self._problems += held_to_its_format(data)
        self._problems += islice(misreadings(data), MOST_PROBLEMS)
        return data

    def _with_ancestors(
        self, own: Section, path: Path | None, parent: dict[str, Any] | None = None
    ) -> Section:
        self._chain.append(path)
        if "extends" in own and parent is not None:
            message = "these changes are laid over a ruleset already; remove 'extends'"
            raise own.spot.error("unknown_key", message, ("extends",), key="extends")
        if "extends" in own:
            parent = self._parent(own["extends"], path)
        elif parent is None:
            # Or all that the parent would have given would be reported as missing.
            for key in islice(own, MOST_PROBLEMS):
                if meant_word(key, ["extends"]):
                    raise RulesError([unknown_key(own, (str(key),))])
        return lay_over(parent or {}, own, self._problems)

    def _parent(self, name: Any, child: Path | None) -> dict[str, Any]:
        asked: Spot = name.spot
        if not isinstance(name, str) or not name:
            raise asked.refuse(expected("one ruleset's name or path", name), ("extends",))
        path = shipped_path(name) or (child and child.parent / name)
        if path is None:
            games = shipped_rulesets()
            message = "text that is not in a file can extend only a shipped game, not "
            message += quote(name) + suggest(name, games)
            fix = asked.rewriting(name, meant) if (meant := meant_word(name, games)) else None
            raise asked.error("not_found", message, ("extends",), fix=fix, value=str(name))
        own = self._file(path, asked)
        if any(each and each.resolve() == path.resolve() for each in self._chain):
            message = f"{quote(name)} extends itself, directly or through others; break the cycle"
            raise asked.error("extends_cycle", message)
        if len(self._chain) > limits.EXTENDS.most:
            raise asked.refuse(limits.EXTENDS.fault())
        data = self._with_ancestors(own, path)
        return without(data, "claims") if is_shipped(path) else data


def is_shipped(path: Path) -> bool:
    return path == shipped_path(path.stem)


@lru_cache(maxsize=64)
def _shipped_file(path: Path, data: bytes) -> Section:
    """Read once, for every variant that extends it. The tests hold it free of problems."""
    return tidy(read_yaml(source_of(decode(data, str(path)), str(path), OLDEST)), [])


def held_to_its_format(data: dict[str, Any]) -> list[Problem]:
    """What one file, or one resolved ruleset, uses that its own `format` does not have."""
    declared = follow(data, ("format",)).spot
    problems = []
    for fault in islice(beyond_its_format(data), MOST_PROBLEMS):
        assert fault.rewrite is not None
        fix = declared.rewriting(*fault.rewrite)
        fix = fix and replace(fix, label=f"Write format: {fault.rewrite[1]}")
        problems.append(replace(locate(fault, data, ()), fix=fix))
    return problems


def validate(model: type[_R], data: Any, problems: list[Problem]) -> _R:
    """The ruleset, unless it or what came before it has problems."""

    def place(problem: Problem) -> tuple[object, ...]:
        return problem.file, problem.line, problem.column, problem.path[:2]

    try:
        rules = model.model_validate(data)
    except ValidationError as error:
        # A card that is not a mapping, or is misnamed, has been reported, and lacks keys as well.
        reported = {place(each) for each in problems}
        fresh = [each for each in explain(error, data) if place(each) not in reported]
        raise RulesError(in_order(problems + fresh)) from None
    if problems:
        raise RulesError(in_order(problems))
    return rules


def _leave_out_misfit_claims(data: Section, problems: Sequence[Problem]) -> tuple[Problem, ...]:
    """An inherited claim may speak of a card that is gone. That is no fault of the variant."""
    faults = {each.path[1:2]: each.message for each in problems if each.path[:1] == ("claims",)}
    warnings = []
    for claim in list(data["claims"]) if faults and isinstance(data["claims"], list) else ():
        is_own = isinstance(claim, Section) and claim.spot.source is data.spot.source
        if not is_own and (fault := faults.get((claim["name"],))):
            data["claims"] = [each for each in data["claims"] if each is not claim]
            message = (
                f"an inherited claim is left out ({fault.partition(';')[0]}); "
                "under 'claims', give it anew, or give it the value 'none'"
            )
            warning = data.spot.problem("claim_left_out", message, ("claims", str(claim["name"])))
            warnings.append(replace(warning, severity="warning"))
    return tuple(warnings)
