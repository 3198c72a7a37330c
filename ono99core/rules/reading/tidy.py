"""Gives the models one spelling of every key and value, however it was typed."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ...common import fold, ordinary, plain, quote, read_integer
from ...common.typed import DOUBLE_QUOTES, SINGLE_QUOTES
from ..errors import Problem
from ..models.effects import EFFECT_LISTS
from ..models.outcome import EFFECTS
from .lines import INVISIBLE, PROSE_KEYS
from .problems import SECTIONS
from .source import Items, Pairs, Section, Text

_NAMED = ("cards", "claims")
_EMPTY_IF_NONE = ("players", "total", "tokens", "bust", *_NAMED)
_CONDITIONS = ("playable_if", "when", "always", "never", "possible")
# Elsewhere, a value that was left off is not taken for `none`: it would change the game.
_NONE_IF_BLANK = ("floor", "max", "choices", "points", "same", *_CONDITIONS)

_QUOTES = SINGLE_QUOTES + DOUBLE_QUOTES
_EXPRESSION_PART = (
    f"(?P<straight>'[^']*'|\"[^\"]*\")|[{_QUOTES}](?P<word>.{{0,99}}?)['\"{_QUOTES}](?!\\w)|[^ ]"
)


class Dropped(Section):
    """A claim that is written as `NAME: none`."""


def tidy(document: Pairs, problems: list[Problem]) -> Section:
    """Repeated keys are added to `problems`; whatever else is wrong is left for the models."""
    return _Tidier(problems).document(document)


class _Tidier:
    def __init__(self, problems: list[Problem]) -> None:
        self._problems = problems

    def document(self, mapping: Pairs) -> Section:
        section = Section(mapping.spot)
        for key, value in self._keys(mapping):
            if key == "claims" and _is_none(value):
                section[key] = None
            elif not key.startswith("x_"):
                is_empty = key in _EMPTY_IF_NONE and (_is_none(value) or value == "")
                given = Pairs(key.spot) if is_empty else value
                section[key] = (self._named if key in _NAMED else self._value)(key, given)
        return section

    def _section(self, mapping: Pairs, is_effect: bool = False) -> Section:
        pairs = ((key, self._value(key, value, is_effect)) for key, value in self._keys(mapping))
        return Section(mapping.spot, pairs)

    def _keys(self, mapping: Pairs) -> Iterator[tuple[Text, Any]]:
        for key, (written, value) in self._distinct(mapping, _keyword, "key").items():
            yield written.respelled(key), value

    def _distinct(
        self, mapping: Pairs, identity: Callable[[str], str], what: str
    ) -> dict[str, tuple[Text, Any]]:
        """The pairs by key, with merge keys applied; the mapping's own keys win over those."""
        pairs: dict[str, tuple[Text, Any]] = {}
        own: dict[str, Text] = {}
        for written, value in mapping.pairs:
            key, is_merge = identity(written), written == "<<" and not written.quoted
            if key in own:
                first = f"repeated {what} {quote(written)}, first on line {own[key].spot.line + 1}"
                advice = "keep only one"
                if is_merge:
                    advice = "merge both at once, as in '<<: [*a, *b]'"
                elif isinstance(value, Pairs | Items):
                    advice = "move what is under this one to the first"
                self._problems.append(
                    written.spot.problem(f"repeated_{what}", f"{first}; {advice}")
                )
            own.setdefault(key, written)
            if not is_merge:
                pairs[key] = (written, value) if own[key] is written else pairs[key]
                continue
            for merged in value if isinstance(value, Items) else [value]:
                if isinstance(merged, Pairs):
                    for inner, pair in self._distinct(merged, identity, what).items():
                        pairs.setdefault(inner, pair)
                else:
                    message = "'<<' merges a mapping, as in '<<: *other'"
                    self._problems.append(written.spot.problem("wrong_type", message))
        return pairs

    def _named(self, key: str, mapping: Any) -> Any:
        """Cards and claims become lists, in which each carries its name."""
        mapping = _by_name(mapping)
        if not isinstance(mapping, Pairs):
            return mapping if mapping == [] else Text("", mapping.spot)
        pairs = self._distinct(mapping, fold, key.removesuffix("s")).values()
        return Items(mapping.spot, (self._entry(str(key), name, value) for name, value in pairs))

    def _entry(self, key: str, name: Text, value: Any) -> Section:
        what, entry = key.removesuffix("s"), Section(name.spot)
        if isinstance(value, Pairs):
            entry.update(self._section(value))
        elif _is_none(value):
            entry = Section(name.spot, [("count", 0)]) if key == "cards" else Dropped(name.spot)
        else:
            message = f"the {what} {quote(name)} needs its keys, as in {SECTIONS[key][1]}"
            message += ", or 'none' to remove it"
            if value.spot.line > name.spot.line:
                message += f"; line {value.spot.line + 1} is not 'key: value'"
            self._problems.append(name.spot.problem("wrong_type", message, (key, str(name))))
        if "name" in entry:
            message = f"a {what} takes its name from its key; use 'description' for more"
            spot, path = getattr(entry.pop("name"), "spot", name.spot), (key, str(name), "name")
            self._problems.append(spot.problem("unknown_key", message, path, key="name"))
        spelling = plain(name) if key == "cards" else name.strip()
        entry[Text("name", name.spot)] = name.respelled(spelling)
        return entry

    def _value(self, key: str, value: Any, in_effect: bool = False) -> Any:
        if key in EFFECT_LISTS:
            return Items(value.spot, self._effects(value))
        if isinstance(value, Pairs):
            return self._section(value)
        if isinstance(value, Items):
            return Items(value.spot, (_list_item(key, item) for item in value))
        if key in (*PROSE_KEYS, "extends"):
            is_null = key != "name" and not value.quoted and value.lower() in ("null", "~")
            return value.respelled("" if is_null else value.strip())
        if _is_none(value) or (value == "" and key in _NONE_IF_BLANK):
            return None
        is_word = value[:1].isalpha() and key not in _CONDITIONS and (key == "who" or not in_effect)
        return value.respelled(_keyword(value) if is_word else _expression(value))

    def _effects(self, value: Any) -> Iterator[Any]:
        """A list within the list, such as an alias for shared effects, is spliced in."""
        if isinstance(value, Items):
            for item in value:
                yield from self._effects(item)
        elif isinstance(value, Pairs):
            yield self._section(value, is_effect=True)
        else:
            word = _keyword(value)
            yield value.respelled(word if word in EFFECTS else value.lower())


def _keyword(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", ordinary(text).strip().lower())


def _expression(text: Text) -> str:
    if text.isascii() and text.isprintable() and text == text.lower():
        return text.strip()
    # An invisible character leaves a word as it leaves the name that the word stands for.
    visible = text if text.quoted or text.isascii() else re.sub(INVISIBLE, "", text)
    return re.sub(_EXPRESSION_PART, _expression_part, plain(visible))


def _expression_part(part: re.Match[str]) -> str:
    if (word := part["word"]) is not None:
        return f'"{word}"' if "'" in word else f"'{word}'"
    return part["straight"] or (" " if part[0].isspace() else ordinary(part[0]).lower())


def _list_item(key: str, item: Any) -> Any:
    """A name keeps its spelling, but a choice that is a number may be in any script's digits."""
    if not isinstance(item, Text):
        return {} if isinstance(item, Pairs) else item
    digits = ordinary(item)
    is_number = key == "choices" and not item.quoted and read_integer(digits) is not None
    return item.respelled(digits if is_number else plain(item))


def _by_name(entries: Any) -> Any:
    """A list in which each entry has its `name`, as a resolved ruleset's has, as a mapping."""
    if not (isinstance(entries, Items) and entries):
        return entries
    mapping = Pairs(entries.spot)
    for entry in entries:
        pairs = entry.pairs if isinstance(entry, Pairs) else []
        names = [value for key, value in pairs if key == "name"]
        if len(names) != 1 or not isinstance(names[0], Text):
            return entries
        rest = Pairs(entry.spot, [pair for pair in pairs if pair[0] != "name"])
        mapping.pairs.append((names[0], rest))
    return mapping


def _is_none(value: Any) -> bool:
    return isinstance(value, Text) and value.strip().lower() in ("none", "null", "~")
