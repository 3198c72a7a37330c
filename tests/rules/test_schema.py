import json

import pytest
import yaml
from hypothesis import given
from jsonschema import Draft7Validator

import ono99core as ono
from ono99core.common import data_folder
from ono99core.rules import ruleset_schema, starter_text
from ono99core.verify.strategies import rulesets
from tests.support import problems

FILE, RESOLVED = (Draft7Validator(ruleset_schema(resolved)) for resolved in (False, True))


def as_an_editor_reads(text):
    return json.loads(json.dumps(yaml.safe_load(text)))


@pytest.mark.parametrize(("name", "validator"), [("ruleset", FILE), ("resolved-ruleset", RESOLVED)])
def test_the_published_schemas_are_what_ono99_schema_prints(name, validator):
    Draft7Validator.check_schema(validator.schema)
    published = data_folder("specs") / "schemas" / f"{name}.json"
    assert json.loads(published.read_text()) == validator.schema


def test_every_field_is_described():
    for model in (FILE.schema, *FILE.schema["definitions"].values()):
        for name, field in model.get("properties", {}).items():
            assert field.get("description"), name


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_each_shipped_game_and_its_starter_fit(name):
    FILE.validate(as_an_editor_reads(ono.shipped_rulesets()[name].read_text()))
    FILE.validate(as_an_editor_reads(starter_text(name, "house")))
    RESOLVED.validate(ono.load_rules(name).to_dict())


@given(rulesets(claims=2))
def test_any_resolved_ruleset_fits(rules):
    assert RESOLVED.is_valid(rules.to_dict())


@pytest.mark.parametrize(
    "text",
    [
        "name: no parent",
        *(
            f"extends: classic\n{line}"
            for line in (
                *("hand_sise: 3", "hand_size: 0", "hand_size: 2.5", "draw: often", "format: 99"),
                *("players: {max: 51}", "total: {floor: low}", "bust: {voluntary: 3}"),
                *("cards: {x: {efects: []}}", "cards: {a@b: {count: 1, effects: []}}"),
                *("cards: {hold: {choices: []}}", "after_card: [fly]", "after_card: [add]"),
                *("after_card: [force: 0]", "after_card: [if: true]", "claims: {a: {when: bust}}"),
            )
        ),
    ],
)
def test_the_schema_and_the_loader_both_refuse(text):
    assert not FILE.is_valid(as_an_editor_reads(text))
    assert problems(text)
