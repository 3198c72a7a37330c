"""From a name, a file or text to a `Ruleset`."""

import os
from dataclasses import replace
from pathlib import Path

from ..errors import RulesError
from ..loading import Ruleset
from ..models.fields import expected
from .encoding import Decoded, check_plain, decode, source_of
from .files import read_source, shipped_path
from .mending import read_as_meant, with_fixes
from .origin import origin_of
from .resolving import Resolver
from .source import Source, Spot


def load_rules(source: str | os.PathLike[str] = "classic") -> Ruleset:
    """The shipped ruleset of that name, or else the one in that file."""
    if not isinstance(source, str | os.PathLike):
        raise Spot(Source("<ruleset>")).refuse(expected("a ruleset's name or path", source))
    path = shipped_path(source) or Path(source)
    return _load(read_source(path, Spot(Source(str(source)))), path)


def parse_rules(text: str | bytes) -> Ruleset:
    """The ruleset in this YAML. It may extend shipped rulesets only, so it reads no other file."""
    file = "<text>"
    if not isinstance(text, str | bytes):
        raise Spot(Source(file)).refuse(expected("YAML text", text))
    if isinstance(text, str):
        check_plain(text.encode(errors="replace"), file)
    decoded = decode(text, file) if isinstance(text, bytes) else Decoded(text)
    return _load(source_of(decoded, file), None)


def parent_name(text: str) -> str | None:
    """The shipped game that this valid ruleset extends, which a `Ruleset` does not remember."""
    parent = _parent_file(parse_rules(text))
    return parent.stem if parent else None


def parent_of(source: str | os.PathLike[str]) -> str | Path | None:
    """What a valid ruleset's file extends, in a form that `load_rules` takes."""
    parent = _parent_file(load_rules(source))
    return parent.stem if parent and shipped_path(parent.stem) == parent else parent


def _parent_file(rules: Ruleset) -> Path | None:
    return next((Path(each.spot.source.file) for each in origin_of(rules).files[1:]), None)


def _load(source: Source, path: Path | None) -> Ruleset:
    resolver = Resolver(source.file, path)
    attempt = read_as_meant(resolver, resolver.attempt({source.file: source}))
    if attempt.rules is not None:
        return attempt.rules
    problems = with_fixes(resolver, attempt)
    # Text that was read in the wrong encoding may be why the rest makes no sense.
    garbled = {each.file for each in problems if not each.source_line.isascii()}
    problems += [
        replace(warning, code="bad_encoding", severity="error")
        for file in garbled & attempt.sources.keys()
        for warning in attempt.sources[file].warnings
        if warning.code == "not_utf_8"
    ]
    raise RulesError(problems)
