"""YAML text to located values, within the limits.

`yaml.safe_load` would read `010` as 8 and `no` as false, and let a repeated key win. So only
PyYAML's event stream is used. That never recurses, which makes the fast C parser safe too: it is
PyYAML's composer that crashes on deep nesting.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import yaml

from ..errors import Fault, RulesError
from ..models import limits
from .source import Items, Pairs, Source, Spot, Text

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_STANDARD_TAGS = {
    f"tag:yaml.org,2002:{tag}" for tag in ("str", "int", "bool", "null", "seq", "map")
}

_CHARACTERS_PER_NODE = 16

_QUOTE_IT = "if it is part of the text, put the whole value in double quotes"

# What the parser says, and what that means for an author; the first match counts.
_SYNTAX_ADVICE = (
    ("mapping values are not allowed", f"unexpected ':'; check the indentation, or {_QUOTE_IT}"),
    ("expected ':'", "this line needs a colon and a space after its key, as in 'hand_size: 4'"),
    ("escape", "a backslash inside double quotes starts a code; use single quotes"),
    ("quoted scalar", "these quotes are never closed; add the closing quote"),
    ("flow sequence", "this '[' is not closed, or lacks a comma; quote any item with [ ] in it"),
    ("flow mapping", "this '{' is not closed, or lacks a comma; quote any value with [ ] in it"),
    ("flow node", "a value is missing here; check the commas and closing brackets"),
    ("unexpected ':'", f"a value must follow this ':'; {_QUOTE_IT}"),
    ("tab character", "a tab cannot stand here; use spaces"),
    ("any token", f"a value cannot start with this character; {_QUOTE_IT}"),
    ("alias", f"'*' starts an alias, which needs a name; {_QUOTE_IT}"),
    ("anchor", f"'&' starts an anchor, which needs a name; {_QUOTE_IT}"),
    ("block scalar", f"'>' and '|' start a block of text on the next line; {_QUOTE_IT}"),
    ("entries are not allowed", "a list starts on a line of its own, or goes in [ ]"),
)
_POINTS_AT_ITS_START = ("expected ':'", "quoted scalar", "flow sequence", "flow mapping")
_MISALIGNED = (
    "this does not fit with what is above it; line it up with its neighbours, "
    "and if a value starts with a quote, put quotes round all of it"
)


class _Anchored(NamedTuple):
    value: Any
    nodes: int
    characters: int
    height: int


def read_yaml(text: str, source: Source, shifts: Sequence[int]) -> Any:
    """The one document in `text`, or None. `shifts` says how far each line has been moved right."""
    composer = _Composer(source, shifts, yaml.parse(text, Loader=_LOADER))
    try:
        return composer.document()
    except Fault as fault:
        raise composer.spot.error(fault.code, fault.message) from None
    except yaml.MarkedYAMLError as error:
        raise composer.syntax_error(error) from None
    finally:
        source.work = composer.work + len(text) // _CHARACTERS_PER_NODE


class _Composer:
    def __init__(self, source: Source, shifts: Sequence[int], events: Iterator[Any]) -> None:
        self.spot = Spot(source)
        self._shifts = shifts
        self._events = events
        self._anchors: dict[str, _Anchored | None] = {}
        self._nodes = self._characters = self._deepest = 0

    @property
    def work(self) -> int:
        return self._nodes + self._characters // _CHARACTERS_PER_NODE

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                value = self._node(event, depth=0)
                if found is not None and value != "":
                    message = "a second document starts here; remove the '---', or split the file"
                    raise value.spot.error("several_documents", message)
                found = found if value == "" else value
        return found

    def _node(self, event: Any, depth: int) -> Any:
        self.spot = self._locate(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", depth)
        if event.tag is not None and event.tag not in _STANDARD_TAGS:
            raise Fault("yaml_tag", f"'!' starts a tag, and rulesets have none; {_QUOTE_IT}")
        if event.anchor is None:
            return self._value(event, depth)
        self._anchors[event.anchor] = None
        nodes, characters, deepest = self._nodes, self._characters, self._deepest
        self._deepest = depth
        value = self._value(event, depth)
        self._anchors[event.anchor] = _Anchored(
            value, self._nodes - nodes, self._characters - characters, self._deepest - depth
        )
        self._deepest = max(deepest, self._deepest)
        return value

    def _value(self, event: Any, depth: int) -> Any:
        spot = self.spot
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, len(event.value), depth)
            return Text(event.value, spot, bool(event.style), self._locate(event.end_mark))
        self._count(1, 0, depth + 1)
        children = []
        while not isinstance(child := next(self._events), yaml.CollectionEndEvent):
            children.append(self._node(child, depth + 1))
        if isinstance(event, yaml.SequenceStartEvent):
            return Items(spot, children)
        for key in children[::2]:
            if not isinstance(key, Text):
                raise key.spot.error("yaml_syntax", "a key must be plain text; put it in quotes")
        return Pairs(spot, list(zip(children[::2], children[1::2], strict=True)))

    def _alias(self, name: str, depth: int) -> Any:
        if name not in self._anchors:
            message = f"the alias '*{name[:60]}' has no anchor '&{name[:60]}' above it; add one, or"
            raise Fault("unknown_alias", f"{message} {_QUOTE_IT}")
        anchored = self._anchors[name]
        if anchored is None:
            raise Fault("alias_cycle", f"the alias '*{name[:60]}' includes itself; remove it")
        self._count(anchored.nodes, anchored.characters, depth + anchored.height)
        return anchored.value

    def _count(self, nodes: int, characters: int, depth: int) -> None:
        self._nodes += nodes
        self._characters += characters
        self._deepest = max(self._deepest, depth)
        limits.NODES.check(self._nodes)
        limits.EXPANDED_SIZE.check(self._characters)
        limits.NESTING.check(depth)

    def _locate(self, mark: Any) -> Spot:
        shift = self._shifts[mark.line] if mark.line < len(self._shifts) else 0
        return Spot(self.spot.source, mark.line, max(0, mark.column - shift))

    def syntax_error(self, error: yaml.MarkedYAMLError) -> RulesError:
        said = f"{error.context} {error.problem}"
        if "nesting depth" in said:  # libyaml looks ahead, and may meet its own limit before ours.
            return self.spot.error(limits.NESTING.code, limits.NESTING.fault().message)
        cue, advice = next((row for row in _SYNTAX_ADVICE if row[0] in said), ("", _MISALIGNED))
        mark = error.context_mark if cue in _POINTS_AT_ITS_START else error.problem_mark
        return (self._locate(mark) if mark else self.spot).error("yaml_syntax", advice)
