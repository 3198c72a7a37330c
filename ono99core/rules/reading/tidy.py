"""Tolerance for how a ruleset was typed: gives the models one spelling of everything."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from ...common import DASHES, DOUBLE_QUOTES, SINGLE_QUOTES, fold, plain, quote
from ..errors import Problem
from ..models.effects import EFFECT_LISTS, EFFECTS
from .lines import PROSE_KEYS
from .source import Items, Pairs, Section, Text

_NAMED = {"cards": "card", "claims": "claim"}
_EXAMPLES = {"cards": "{count: 4, effects: [add: 5]}", "claims": "{never: total < 0}"}
_SECTIONS = ("players", "total", "tokens", "bust", *_NAMED)
_PROSE = (*PROSE_KEYS, "extends")
_NAME_LISTS = ("choices", "same")
_FIXED_WORDS = ("draw", "next_starter", "eliminated", "below_floor", "winner", "who")
_CLAIM_FORMS = ("always", "never", "possible", "same")
_OPTIONAL = (
    "teams",
    "refill_to",
    "color",
    "floor",
    "max",
    "choices",
    "playable_if",
    "when",
    "points",
    *_CLAIM_FORMS,
)
# A value that was left off is not taken for `none` here: it would change the game.
_NONE_IF_SAID = ("limit", "goal", "rounds")
_NULLS = ("null", "~", "")

_IN_CURLY_QUOTES = re.compile(
    "[\u201c\u201e]([^\u201c\u201d]*)[\u201c\u201d]|\u2018([^\u2018]*)\u2019"
)
# The full-width ones are left to `_ascii`.
_OTHER_QUOTES = re.sub("[\uff02\uff07]", "", SINGLE_QUOTES + DOUBLE_QUOTES)
_EXPRESSION_PART = re.compile(
    "(?P<straight>'[^']*'|\"[^\"]*\")"
    "|[\u2018\u2019\u201a](?P<single>.{0,99}?)[\u2018\u2019'](?!\\w)"
    '|[\u201c\u201d\u201e](?P<double>.{0,99}?)[\u201c\u201d"]'
    f"|[{_OTHER_QUOTES}](?P<other>.{{0,99}}?)[{_OTHER_QUOTES}](?!\\w)"
    f"|(?P<dash>[{DASHES}])|(?P<space>\\s)|[A-Z\uff01-\uff5e]+"
)


def tidy(document: Pairs, problems: list[Problem]) -> Section:
    """Repeated keys are added to `problems`; whatever else is wrong is left for the models."""
    return _Tidier(problems).section(document, top=True)


def _keyword(text: str) -> str:
    return re.sub(rf"[\s_{DASHES}-]+", "_", _ascii(_unquoted(text)))


def _ascii(text: str) -> str:
    """Lower case, and ordinary letters for the full-width ones of East Asian keyboards."""
    return unicodedata.normalize("NFKC", text).lower()


def _unquoted(text: str) -> str:
    match = _IN_CURLY_QUOTES.fullmatch(text.strip())
    return plain((match[1] or match[2] or "") if match else text)


def _expression_part(match: re.Match[str]) -> str:
    word = next(
        (match[kind] for kind in ("single", "double", "other") if match[kind] is not None), None
    )
    if word is not None:
        return f'"{word}"' if "'" in word else f"'{word}'"
    return match["straight"] or (
        "-" if match["dash"] else " " if match["space"] else _ascii(match[0])
    )


class _Tidier:
    def __init__(self, problems: list[Problem]) -> None:
        self._problems = problems

    def section(self, mapping: Pairs, top: bool = False) -> Section:
        section = Section(mapping.spot)
        for key, (written, value) in self._distinct(mapping, _keyword, "key").items():
            if top and written.lower().startswith("x-"):
                continue
            if top and key in _SECTIONS and _is_none(value):
                value = Pairs(written.spot)
            tidied = (
                self._named(key, value)
                if top and key in _NAMED
                else self._value(key, value, not top)
            )
            section.put(key, tidied, written.spot, written)
        return section

    def _distinct(
        self, mapping: Pairs, identity: Callable[[str], str], what: str
    ) -> dict[str, tuple[Text, Any]]:
        """The pairs by key, with merge keys applied; the mapping's own keys win over those."""
        pairs: dict[str, tuple[Text, Any]] = {}
        own: dict[str, Text] = {}
        for written, value in mapping.pairs:
            key = identity(written)
            if key in own:
                first = own[key].spot.line + 1
                message = f"repeated {what} {quote(written)}, first on line {first}; keep only one"
                self._problems.append(written.spot.problem(f"repeated_{what}", message))
                continue
            own[key] = written
            if written != "<<" or written.quoted:
                pairs[key] = (written, value)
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
        entries = Items(mapping.spot)
        pairs = self._distinct(mapping, lambda text: fold(_unquoted(text)), _NAMED[key])
        for name, value in pairs.values():
            entry = self.section(value) if isinstance(value, Pairs) else Section(name.spot)
            if not isinstance(value, Pairs):
                message = f"the {_NAMED[key]} {quote(name)} needs its keys, as in {_EXAMPLES[key]}"
                self._problems.append(name.spot.problem("wrong_type", message, (key, str(name))))
            if "name" in entry:
                message = f"a {_NAMED[key]} takes its name from its key; use 'description' for more"
                self._problems.append(
                    entry.key_spots["name"].problem(
                        "unknown_key", message, (key, str(name), "name"), key="name"
                    )
                )
            entry.spot = name.spot
            spelling = _unquoted(name) if key == "cards" else name.strip()
            entry.put("name", name.respelled(spelling), name.spot)
            entries.append(entry)
        return entries

    def _value(self, key: str, value: Any, in_effect: bool) -> Any:
        if key in EFFECT_LISTS:
            effects = value if isinstance(value, Items) else [value]
            return Items(value.spot, map(self._effect, effects))
        if isinstance(value, Pairs):
            return self.section(value)
        if isinstance(value, Items):
            return Items(value.spot, (self._scalar(key, item) for item in value))
        if _is_none(value) and (key in _OPTIONAL or (key in _NONE_IF_SAID and value)):
            return None
        return self._scalar(key, value, in_effect)

    def _effect(self, effect: Any) -> Any:
        if isinstance(effect, Text):
            word = _keyword(effect)
            return effect.respelled(word if word in EFFECTS else _unquoted(effect).lower())
        return self.section(effect) if isinstance(effect, Pairs) else effect

    def _scalar(self, key: str, text: Any, in_effect: bool = False) -> Any:
        if not isinstance(text, Text):
            return {} if isinstance(text, Pairs) else text
        if key in _PROSE:
            return text.respelled("" if key != "name" and _is_null(text) else text.strip())
        if key in _NAME_LISTS:
            return text.respelled(_unquoted(text))
        # `draw` is an effect as well as a setting.
        if key in _FIXED_WORDS and not (key == "draw" and in_effect):
            return text.respelled(_keyword(text))
        return text.respelled(_EXPRESSION_PART.sub(_expression_part, _unquoted(text)))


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


def _is_null(value: Any) -> bool:
    return isinstance(value, Text) and not value.quoted and value.lower() in _NULLS


def _is_none(value: Any) -> bool:
    return isinstance(value, Text) and _unquoted(value).lower() in ("none", *_NULLS)
