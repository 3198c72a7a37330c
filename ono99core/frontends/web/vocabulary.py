"""The words of the ruleset language, for the editor's completions and its reference.

Nothing is listed here: the keys and effects come from the schema, and the rest from `rules`.
"""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from ...common import listed
from ...rules import EFFECTS, OPERATORS, VARIABLES, Place, ruleset_schema, shipped_rulesets

Schema = dict[str, Any]
Rows = list[tuple[str, str]]

_TOP, _EFFECT = "Ruleset", "Effect"
# The top-level key under which each kind of expression stands.
_SECTIONS = {
    "cards": Place.CARD,
    "after_card": Place.CARD,
    "bust": Place.BUST,
    "claims": Place.CLAIM,
}


class Key(NamedTuple):
    """A key of a mapping, or an effect.

    Its value may be one of `words`, an expression, or a mapping with the keys of `shape`. A list
    holds several of those, and so does a mapping whose keys are names. A bare effect takes no
    value, and one that has company shares its list item with other keys, as `if` does.
    """

    name: str
    about: str
    words: list[str]
    shape: str | None
    is_expression: bool
    is_list: bool
    is_named: bool
    is_bare: bool
    has_company: bool


@cache
def vocabulary() -> dict[str, Any]:
    """For completion: the keys of each shape, and the words of expressions under each section."""
    words = [*_variables(), *((list(_SECTIONS), *each) for each in OPERATORS.items())]
    shapes = {name: [key._asdict() for key in keys] for name, keys in _shapes().items()}
    return {"shapes": shapes, "words": words}


@cache
def reference() -> list[tuple[str, Rows]]:
    """Headings, and under each its words with their meanings."""
    named = (key for key in _shapes()[_TOP] if key.is_named)
    widest_first = sorted(_variables(), key=lambda variable: (-len(variable[0]), variable[0]))
    return [
        ("Settings", _rows(_TOP)),
        *((f"Each of the {key.name}", _rows(key.shape)) for key in named),
        ("Effects", _rows(_EFFECT)),
        ("Operators", list(OPERATORS.items())),
        *(
            (f"Variables under {listed(sections)}", [(name, about) for _, name, about in alike])
            for sections, alike in groupby(widest_first, lambda variable: variable[0])
        ),
    ]


def _rows(shape: str | None, within: str = "") -> Rows:
    rows = []
    for key in _shapes().get(shape or "", ()):
        amount = ": N" if key.is_expression and key.name in EFFECTS else ""
        rows.append((within + key.name + amount, key.about))
        if not key.is_list and not key.is_named:
            rows += _rows(key.shape, f"{key.name} ▸ ")
    return rows


@cache
def _shapes() -> dict[str, list[Key]]:
    schema = ruleset_schema()
    schema["properties"]["extends"] = {
        "description": "The shipped game to start from.",
        "enum": list(shipped_rulesets()),
    }
    definitions = {_TOP: schema, **schema["definitions"]}
    shapes = {}
    for shape, definition in definitions.items():
        values: dict[str, Schema] = {}
        for form in _forms(definition):
            fields = definitions.get(_referred(form), form).get("properties", {})
            values |= {form["const"]: form} if "const" in form else fields
        shapes[shape] = [_key(name, value, shape == _EFFECT) for name, value in values.items()]
    return shapes


def _key(name: str, schema: Schema, is_effect: bool) -> Key:
    forms, is_bare = list(_forms(schema)), is_effect and "const" in schema
    fixed = [
        word for form in forms for word in form.get("enum", [form.get("const")]) if not is_bare
    ]
    truths = [_spelled(word) for word in fixed if isinstance(word, bool)]
    others = [word for word in fixed if isinstance(word, str)]
    words = truths + [word for word in others if word not in ("yes", "no", "on", "off")]
    about = schema.get("description", "")
    if any(word not in about for word in words):
        about += f" It may be {listed(words, 'or')}."
    if schema.get("default") not in (None, "") and "default" not in about:
        about += f" By default: {_spelled(schema['default'])}."
    named = _referred(schema.get("additionalProperties"))
    return Key(
        name,
        about,
        words,
        shape=named or next(filter(None, map(_referred, forms)), None),
        is_expression=any(form.get("$comment") in ("condition", "expression") for form in forms),
        is_list=any(_referred(form.get("items")) for form in forms),
        is_named=named is not None,
        is_bare=is_bare,
        has_company=is_effect and name not in EFFECTS,
    )


def _forms(schema: Schema) -> Iterator[Schema]:
    """The schema, and each of the alternatives that it is made of."""
    yield schema
    for each in (*schema.get("anyOf", ()), *schema.get("allOf", ())):
        yield from _forms(each)


def _referred(form: object) -> str | None:
    return form["$ref"].rpartition("/")[2] if isinstance(form, dict) and "$ref" in form else None


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _variables() -> Iterator[tuple[list[str], str, str]]:
    """The top-level keys under which each may be used, its name and its meaning."""
    for name, spec in VARIABLES.items():
        sections = [section for section, place in _SECTIONS.items() if place in spec.places]
        about = f"Whether {spec.words}." if spec.kind is bool else f"{spec.words.capitalize()}."
        # A variable with no place of its own is put in scope by a card's choices.
        yield sections or ["cards", "claims"], name, about
