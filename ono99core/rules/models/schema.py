"""JSON Schemas, made from the models: of a ruleset file, and of a resolved ruleset."""

from typing import Any

from pydantic.json_schema import models_json_schema

from . import limits
from .cards import COLORS, ChoiceRange
from .declarations import WHO, EffectSpec
from .effects import Branch
from .formats import NEW_KEYS
from .outcome import EFFECTS
from .ruleset import Ruleset

Schema = dict[str, Any]

_NUMBER = {"type": "integer", "minimum": -limits.NUMBER.most, "maximum": limits.NUMBER.most}
_EXPRESSION = {"type": "string", "minLength": 1, "maxLength": limits.EXPRESSION_LENGTH.most}
_CONDITION = {**_EXPRESSION, "$comment": "condition"}
_AMOUNT = {**_EXPRESSION, "$comment": "expression"}
_NAME = {
    "type": "string",
    "maxLength": limits.NAME_LENGTH.most,
    "pattern": r"^[^:@\u0000-\u001f]+$",
    "not": {"enum": ["stuck", "forfeit"]},
}
_CLAIM_FORMS = ("always", "never", "possible", "same")
_EXTENDS = {
    "type": "string",
    "description": "The ruleset to start from: a shipped name, or a path relative to this file.",
}


def ruleset_schema(resolved: bool = False) -> Schema:
    """The schema of a file in its usual spelling, or of what `Ruleset.to_dict` gives.

    A schema cannot check expressions or compare settings: only loading does.
    """
    _, generated = models_json_schema([(m, "validation") for m in (Ruleset, Branch, ChoiceRange)])
    models = _expand(generated["$defs"], _resolved_kinds() if resolved else _file_kinds())
    root = models.pop("Ruleset")
    if resolved:
        del models["ChoiceRange"]
        for model in (root, *models.values()):
            model["required"] = [k for k in model["properties"] if k not in (*NEW_KEYS, "color")]
        models["Points"]["required"] = list(models["Points"]["properties"])
        root["allOf"] = [
            _keys_of_format(root, later) for later in range(2, limits.NEWEST_FORMAT + 1)
        ]
    else:
        _as_written(root, models)
    title = "resolved ruleset" if resolved else "ruleset"
    return {
        # Draft 7 is the newest that yaml-language-server reads in full.
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"ono99core {title}, formats 1 to {limits.NEWEST_FORMAT}",
        **root,
        "definitions": {**models, "Effect": _effect()},
    }


def _keys_of_format(root: Schema, format: int) -> Schema:
    keys = [key for key in root["properties"] if key in NEW_KEYS and NEW_KEYS[key][0] == format]
    return {"if": {"properties": {"format": {"minimum": format}}}, "then": {"required": keys}}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _expand(schema: Any, kinds: dict[str, Schema]) -> Any:
    """Fills in the kinds of value that `fields.read_by` only named."""
    if isinstance(schema, list):
        return [_expand(item, kinds) for item in schema]
    if not isinstance(schema, dict):
        return schema
    rest = {k: _expand(v, kinds) for k, v in schema.items() if k not in ("title", "use", "$ref")}
    if "$ref" in schema:
        # In draft 7, whatever stands beside a $ref is ignored.
        return {"allOf": [_ref(schema["$ref"].rpartition("/")[2])], **rest}
    return {**kinds[schema["use"]], **rest} if "use" in schema else rest


def _list_of(items: Schema, fewest: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": fewest, "maxItems": most}


def _choice_lists() -> list[Schema]:
    most = limits.CARD_CHOICES.most
    return [{**_list_of(item, 1, most), "uniqueItems": True} for item in (_NUMBER, _NAME)]


def _resolved_kinds() -> dict[str, Schema]:
    return {
        "integer": _NUMBER,
        "format": {"enum": list(range(1, limits.NEWEST_FORMAT + 1))},
        "truth": {"type": "boolean"},
        "truth_or_all": {"enum": [True, False, "all"]},
        "color": {"enum": list(COLORS)},
        "text": {"type": "string"},
        "name": _NAME,
        "none": {"type": "null"},
        "condition": _CONDITION,
        "effect": _ref("Effect"),
        "choices": {"anyOf": [*_choice_lists(), {"type": "null"}]},
        "pair": {"anyOf": [_list_of(_NAME, 2, 2), {"type": "null"}]},
    }


def _file_kinds() -> dict[str, Schema]:
    """An editor's YAML parser types scalars itself, so a name may come as a number."""
    none = {"enum": ["none", None]}
    return {
        **_resolved_kinds(),
        "truth": {"enum": [True, False, "yes", "no", "on", "off"]},
        "truth_or_all": {"enum": [True, False, "all", "yes", "no", "on", "off"]},
        "color": {"enum": [*COLORS, "none", None]},
        "text": {"type": ["string", "number", "null"]},
        "none": none,
        "condition": {"anyOf": [_CONDITION, {"type": "boolean"}]},
        "choices": {"anyOf": [*_choice_lists(), _ref("ChoiceRange"), none]},
        "pair": _list_of({"type": ["string", "integer"]}, 2, 2),
    }


def _effect() -> Schema:
    words = [
        {"const": name, "description": spec.meaning}
        for name, spec in EFFECTS.items()
        if not spec.takes_amount
    ]
    with_amount = {
        "type": "object",
        "properties": {name: _amount(spec) for name, spec in EFFECTS.items() if spec.takes_amount},
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    }
    who = {
        "description": "Whom the effect reaches.",
        "anyOf": [{"const": word, "description": meaning} for word, meaning in WHO.items()],
    }
    with_who = {
        **with_amount,
        "properties": {
            **{name: _amount(spec) for name, spec in EFFECTS.items() if spec.takes_who},
            "who": who,
        },
        "required": ["who"],
        "minProperties": 2,
        "maxProperties": 2,
    }
    return {"anyOf": [*words, with_amount, with_who, _ref("Branch")]}


def _amount(spec: EffectSpec) -> Schema:
    bounds = {} if spec.least is None else {"minimum": spec.least, "maximum": spec.most}
    return {"description": spec.meaning, "anyOf": [{**_NUMBER, **bounds}, _AMOUNT]}


def _as_written(root: Schema, models: dict[str, Schema]) -> None:
    """Cards and claims go under their names, and `extends` makes everything optional."""
    for model in (root, *models.values()):
        for field in model["properties"].values():
            if field.get("items") == _ref("Effect"):
                field["anyOf"] = [{"type": field.pop("type"), "items": field.pop("items")}]
                field["anyOf"].append(_ref("Effect"))
    fields = root["properties"]
    for key, name in (("cards", "Card"), ("claims", "Claim")):
        del models[name]["properties"]["name"]
        models[name]["required"].remove("name")
        fields[key] = {
            "description": fields[key]["description"],
            "type": ["object", "null"],
            "additionalProperties": _ref(name),
        }
    fields["cards"]["propertyNames"] = {k: v for k, v in _NAME.items() if k != "type"}
    fields["extends"] = _EXTENDS
    root["patternProperties"] = {"^x-": {"description": "Passed over; it may hold anchors."}}
    fields["points"]["anyOf"] = [_ref("Points"), _file_kinds()["none"]]
    del fields["format"]["default"]
    del models["Claim"]["required"]
    models["Claim"]["oneOf"] = [{"required": [form]} for form in _CLAIM_FORMS]
    root["if"] = {"not": {"required": ["extends"]}}
    root["then"] = {
        "required": root.pop("required"),
        "properties": {
            "players": {"required": models["Players"].pop("required")},
            "total": {"required": models["Total"].pop("required")},
            "cards": {"additionalProperties": {"required": models["Card"].pop("required")}},
        },
    }
