"""The words of the ruleset language, for the editor's completions and its reference.

Nothing is listed here: the keys and effects come from the schema, and the rest from `rules`.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypedDict

from ...rules import EFFECTS, OPERATORS, VARIABLES, Place, ruleset_schema, shipped_rulesets

Schema = dict[str, Any]

TOP, EFFECT = "Ruleset", "Effect"
# The top-level key under which each kind of expression stands.
_SECTIONS = {
    "cards": Place.CARD,
    "after_card": Place.CARD,
    "bust": Place.BUST,
    "claims": Place.CLAIM,
}
_EXPRESSIONS = ("condition", "expression")


class Key(TypedDict):
    """A key of a mapping, or an effect.

    Its value may be one of `words`, an expression, or a mapping with the keys of `shape`. A list
    holds several of those, and so does a mapping whose keys are names. A bare effect takes no
    value, and one that has company shares its list item with other keys, as `if` does.
    """

    name: str
    about: str
    default: str
    words: list[str]
    shape: str | None
    is_expression: bool
    is_list: bool
    is_named: bool
    is_bare: bool
    has_company: bool


class Word(TypedDict):
    """A variable or an operator, and the top-level keys under which it may be used."""

    name: str
    about: str
    sections: list[str]


class Vocabulary(TypedDict):
    shapes: dict[str, list[Key]]
    variables: list[Word]
    operators: list[Word]


@cache
def vocabulary() -> Vocabulary:
    schema = ruleset_schema()
    definitions = {TOP: schema, **schema["definitions"]}
    shapes = {name: list(_keys(each)) for name, each in definitions.items()}
    for form in _forms(definitions[EFFECT]):
        if shape := _referred(form):
            shapes[EFFECT] += shapes.pop(shape)
    for key in shapes[EFFECT]:
        key["has_company"] = key["name"] not in EFFECTS
    for key in shapes[TOP]:
        if key["name"] == "extends":
            key["words"] = list(shipped_rulesets())
    operators: list[Word] = [
        {"name": name, "about": about, "sections": list(_SECTIONS)}
        for name, about in OPERATORS.items()
    ]
    return {"shapes": shapes, "variables": list(_variables()), "operators": operators}


def _forms(schema: Schema) -> Iterator[Schema]:
    """The schema, and each of the alternatives that it is made of."""
    yield schema
    for each in (*schema.get("anyOf", ()), *schema.get("allOf", ())):
        yield from _forms(each)


def _referred(form: object) -> str | None:
    return form["$ref"].rpartition("/")[2] if isinstance(form, dict) and "$ref" in form else None


def _keys(schema: Schema) -> Iterator[Key]:
    keys: dict[str, Key] = {}
    for form in _forms(schema):
        if "const" in form:
            keys[form["const"]] = {**_key(form["const"], form), "words": [], "is_bare": True}
        for name, value in form.get("properties", {}).items():
            keys.setdefault(name, _key(name, value))
    yield from keys.values()


def _key(name: str, schema: Schema) -> Key:
    forms = list(_forms(schema))
    named = _referred(schema.get("additionalProperties"))
    fixed = [word for form in forms for word in form.get("enum", [form.get("const")])]
    truths: list[object] = [word for word in fixed if isinstance(word, bool)]
    words = truths or [word for word in fixed if isinstance(word, str)]
    return {
        "name": name,
        "about": schema.get("description", ""),
        "default": _spelled(schema["default"]) if schema.get("default") not in (None, "") else "",
        "words": [_spelled(word) for word in words],
        "shape": named or next(filter(None, map(_referred, forms)), None),
        "is_expression": any(form.get("$comment") in _EXPRESSIONS for form in forms),
        "is_list": any(_referred(form.get("items")) for form in forms),
        "is_named": named is not None,
        "is_bare": False,
        "has_company": False,
    }


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _variables() -> Iterator[Word]:
    for name, spec in VARIABLES.items():
        sections = [section for section, place in _SECTIONS.items() if place in spec.places]
        about = f"Whether {spec.words}." if spec.kind is bool else f"{spec.words.capitalize()}."
        # A variable with no place of its own is put in scope by a card's choices.
        yield {"name": name, "about": about, "sections": sections or ["cards", "claims"]}
