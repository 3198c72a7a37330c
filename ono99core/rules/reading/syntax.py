"""YAML text to located values, within the limits.

`yaml.safe_load` would read `010` as 8 and `no` as false, let a repeated key win, and recurse
without end. So only PyYAML's event stream is used. It always comes from the parser that is
written in Python: the one in C reads some text otherwise, and Pyodide does not have it.
"""

import re
from itertools import chain
from typing import Any

import yaml

from ..errors import Fault, RulesError
from ..models import limits
from .lines import WIDE_SPACE, margin_of
from .source import Items, Pairs, Source, Spot, Text

_MARGIN = re.compile(r"\s*(?:-\s+)*")
_TAB_WIDTHS = (2, 4, 6, 8)
_STANDARD_TAGS = {
    f"tag:yaml.org,2002:{tag}" for tag in ("str", "int", "bool", "null", "seq", "map")
}

_QUOTE_IT = "if it is part of the text, put the whole value in double quotes"
_BAD_ESCAPE = "a backslash inside double quotes starts a code; use single quotes"

# What the parser says, and what that means for an author; the first match counts.
_SYNTAX_ADVICE = (
    ("mapping values are not allowed", f"unexpected ':'; check the indentation, or {_QUOTE_IT}"),
    ("expected ':'", "this line needs a colon and a space after its key, as in 'hand_size: 4'"),
    ("escape", _BAD_ESCAPE),
    ("quoted scalar", "these quotes are never closed; add the closing quote"),
    ("flow sequence", "this '[' is not closed, or lacks a comma; quote any item with [ ] in it"),
    ("flow mapping", "this '{' is not closed, or lacks a comma; quote any value with [ ] in it"),
    ("flow node", "a value is missing here; check the commas and closing brackets"),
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


def read_yaml(source: Source) -> Pairs:
    document = _read_at_the_likely_tab_width(source)
    example = "start with a line such as 'extends: classic'"
    if document is None:
        raise Spot(source).error("empty", f"the ruleset is empty; {example}")
    if not isinstance(document, Pairs):
        raise document.spot.error("wrong_type", f"a ruleset is lines of 'key: value'; {example}")
    return document


def _read_at_the_likely_tab_width(source: Source) -> Any:
    """Among spaces a tab has no width of its own, so each is tried, and they must not disagree."""
    margins = [margin_of(line) if line.strip() else "" for line in source.lines]
    tabbed = [number for number, margin in enumerate(margins) if "\t" in margin]
    most_spaces = max(len(margin.strip("\t")) for margin in margins)
    if not (tabbed and most_spaces):
        return _Composer(source, _TAB_WIDTHS[0]).document()
    readings = {}
    for width in _TAB_WIDTHS:
        try:
            readings[width] = _Composer(source, width).document()
        except RulesError as error:
            if error.problems[0].code != "yaml_syntax":
                raise
    # The wrong width cuts a key off from what is indented under it. And an editor that mixes
    # the two writes spaces only for what is less than a tab.
    doubts = {w: (_blank_values(reading), w <= most_spaces) for w, reading in readings.items()}
    best = [reading for w, reading in readings.items() if doubts[w] == min(doubts.values())]
    if best and all(reading == best[0] for reading in best):
        return best[0]
    message = "with tabs and spaces mixed, it is unclear what lines up; indent with spaces only"
    raise Spot(source, tabbed[0]).error("mixed_indentation", message)


def _blank_values(value: Any) -> int:
    if isinstance(value, Pairs):
        return sum(_blank_values(item) for _, item in value.pairs)
    return sum(map(_blank_values, value)) if isinstance(value, Items) else int(value == "")


class _Parser(yaml.BaseLoader):
    """PyYAML's parser, which by itself refuses a tab between words, and a '?' inside brackets.

    YAML allows both. The scanner decides by `peek`, and takes its values from the true text.
    """

    def __init__(self, text: str) -> None:
        # Only where a key could start is a '?' left to mark a long key.
        seen = re.sub(r"(?m)((?:^|[{,]) *\? )|\?", lambda mark: mark[1] or "x", text)
        self._seen = seen.replace("\t", " ") + "\0"
        super().__init__(text)

    def peek(self, index: int = 0) -> str:
        return self._seen[self.pointer + index]


class _Composer:
    def __init__(self, source: Source, tab_width: int) -> None:
        def in_spaces(margin: re.Match[str]) -> str:
            return re.sub(WIDE_SPACE, " ", margin[0]).expandtabs(tab_width)

        typed = [line.rstrip() for line in source.lines]
        lines = [line if line.isprintable() else _MARGIN.sub(in_spaces, line, 1) for line in typed]
        self._shifts = [len(new) - len(old) for new, old in zip(lines, typed, strict=True)]
        self._parser: Any = _Parser("\n".join(lines))
        self._spot = Spot(source)
        self._anchors: dict[str | None, Any] = {}
        self._nodes = self._characters = 0

    def document(self) -> Any:
        """The one document in the text, or None."""
        try:
            return self._only_document()
        except Fault as fault:
            raise self._spot.refuse(fault) from None
        except (OverflowError, ValueError):  # An escape for a character that does not exist.
            raise self._locate(self._parser).error("yaml_syntax", _BAD_ESCAPE) from None
        except yaml.MarkedYAMLError as error:
            said = f"{error.context} {error.problem}"
            cue, advice = next((row for row in _SYNTAX_ADVICE if row[0] in said), ("", _MISALIGNED))
            mark = error.context_mark if cue in _POINTS_AT_ITS_START else error.problem_mark
            raise self._locate(mark).error("yaml_syntax", advice) from None

    def _only_document(self) -> Any:
        found = None
        while event := self._parser.get_event():
            if isinstance(event, yaml.NodeEvent) and (value := self._node(event, depth=0)) != "":
                if found is not None:
                    message = "a second document starts here; remove the '---', or split the file"
                    raise value.spot.error("several_documents", message)
                found = value
        return found

    def _node(self, event: Any, depth: int) -> Any:
        self._spot = self._locate(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", depth)
        if event.tag is not None and event.tag not in _STANDARD_TAGS:
            raise Fault("yaml_tag", f"'!' starts a tag, and rulesets have none; {_QUOTE_IT}")
        self._anchors[event.anchor] = None  # Until it is whole, an alias of it is a cycle.
        self._anchors[event.anchor] = value = self._value(event, depth)
        return value

    def _value(self, event: Any, depth: int) -> Any:
        spot = self._spot
        if isinstance(event, yaml.ScalarEvent):
            self._count(event.value, depth)
            value = event.value
            if event.style == '"':  # JSON writes an emoji as two escapes.
                value = value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
            return Text(value, spot, bool(event.style), self._locate(event.end_mark))
        self._count([], depth)
        children = []
        while not isinstance(child := self._parser.get_event(), yaml.CollectionEndEvent):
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
        if self._anchors[name] is None:
            raise Fault("alias_cycle", f"the alias '*{name[:60]}' includes itself; remove it")
        self._count(self._anchors[name], depth)
        return self._anchors[name]

    def _count(self, value: Any, depth: int) -> None:
        """Holds the value, and all that is in it so far, against the limits."""
        self._nodes += 1
        limits.NODES.check(self._nodes)
        if isinstance(value, str):
            self._characters += len(value)
            limits.EXPANDED_SIZE.check(self._characters)
            return
        limits.NESTING.check(depth + 1)
        for part in chain(*value.pairs) if isinstance(value, Pairs) else value:
            self._count(part, depth + 1)

    def _locate(self, mark: Any) -> Spot:
        return Spot(self._spot.source, mark.line, max(0, mark.column - self._shifts[mark.line]))
