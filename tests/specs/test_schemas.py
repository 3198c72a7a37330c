import json
import re
from itertools import product

import pytest
from jsonschema import Draft7Validator
from referencing import Registry, Resource

from ono99core import REFEREE, Game, load_rules, parse_rules, shipped_rulesets
from ono99core.common import data_folder
from ono99core.conformance import conform, load_cases
from ono99core.conformance.casefile import METHODS, WrittenCase, WrittenStep
from tests.support import after, play_on

SPECS = data_folder("specs")
SCHEMAS = {path.name: json.loads(path.read_bytes()) for path in (SPECS / "schemas").glob("*.json")}
REGISTRY = Registry().with_resources((n, Resource.from_contents(s)) for n, s in SCHEMAS.items())
EXAMPLE = re.search(r"```json\n(.*?)```", (SPECS / "cases.md").read_text("utf-8"), re.DOTALL)[1]


def errors(name, data):
    validator = Draft7Validator(SCHEMAS[f"{name}.json"], registry=REGISTRY)
    return [error.message for error in validator.iter_errors(data)]


@pytest.mark.parametrize("name", [file.removesuffix(".json") for file in SCHEMAS])
def test_each_schema_is_a_schema(name):
    Draft7Validator.check_schema(SCHEMAS[f"{name}.json"])
    assert errors(name, [])


@pytest.mark.parametrize("name", shipped_rulesets())
def test_real_positions_and_saves_fit(name):
    game = Game(load_rules(name), 4, seed=1, shuffles=[None, []])
    for move in ("forfeit@1", None, None):
        game.play(move or game.legal_moves()[-1], REFEREE)
    assert errors("position", game.position()) == []
    assert errors("save", json.loads(game.to_json())) == []
    assert errors("save", json.loads(Game.at(game.rules, game.position()).to_json())) == []


BUSY = """
extends: classic
hand_size: 3
turn_up: 1
points: {goal: 2}
tokens: {start: 0}
bust: {effects: [lose: 1]}
cards:
  x: {count: 9, choices: [a, b], effects: [swap_hands, score: 1, gain: 1, discard_copies]}
  y: {count: 9, effects: [sit_out, {draw: 99, who: next}]}
"""


def test_real_views_outcomes_and_events_fit():
    dealt = [["y", "x", "2", "3", "4", "x", "5", "6", "7", "8", "9", "10"]]
    first = Game(parse_rules(BUSY), 4, seed=1, dealer=3, shuffles=dealt)
    games = [
        play_on(after(first, "y", "x:a@2", "forfeit@3", "forfeit@2")),
        play_on(Game(load_rules(), 2, seed=1)),
    ]
    examples = {}
    for game in games:
        for moves, seat in product({0, 1, game.move_number}, (None, 0)):
            assert errors("view", game.rewind(moves).view(seat).to_dict()) == []
        for event in (*game.events(), *game.events(seat=REFEREE)):
            data = event.to_dict()
            examples[game.rules.format, event.type, None in data.values()] = data
    for data in examples.values():
        assert errors("event", data) == []
        assert errors("event", {**data, "seed": "1"})
        assert errors("event", dict(list(data.items())[:-1]))
    assert {kind for _, kind, _ in examples} == set(
        SCHEMAS["event.json"]["properties"]["type"]["enum"]
    )


def test_a_view_with_a_secret_or_a_missing_field_does_not_fit():
    view = Game(load_rules(), 2, dealer=1).view(0).to_dict()
    assert errors("view", {**view, "stock": []})
    assert errors("view", {**view, "points": [0, 0]})
    assert errors("outcome", {**view["outcomes"][0], "bust": 0})


@pytest.mark.parametrize("wrong", [{"direction": 0}, {"owed": 0}, {"stock": [9]}, {"totl": 1}])
def test_a_wrong_position_does_not_fit(wrong):
    assert errors("position", {"hands": [["2"], ["3"]], **wrong})


@pytest.mark.parametrize(
    "wrong",
    [
        {"format": 2},
        {"rules": {}},
        {"moves": [9]},
        {"setup": {"players": 2, "seed": "", "shuffles": []}},
    ],
)
def test_a_wrong_save_does_not_fit(wrong):
    assert errors("save", {**json.loads(Game(load_rules(), 2).to_json()), **wrong})


@pytest.mark.parametrize(
    "path", sorted((SPECS / "cases").glob("*.json")), ids=lambda path: path.stem
)
def test_the_shipped_cases_fit(path):
    assert errors("case", json.loads(path.read_bytes())) == []


@pytest.mark.parametrize(
    "wrong",
    [
        {"steps": []},
        {"steps": [{"play": {"seat": 0, "card": 9}}]},
        {"steps": [{"hello": {}, "save": {}}]},
        {"position": {"hands": [None, None], "direction": 2}},
        {"clauses": ["five"]},
    ],
)
def test_a_wrong_case_does_not_fit(wrong):
    assert errors("case", {"cases": [{**json.loads(EXAMPLE)["cases"][0], **wrong}]})


def test_the_schema_of_cases_has_the_keys_that_the_loader_reads():
    definitions = SCHEMAS["case.json"]["definitions"]
    assert definitions["case"]["properties"].keys() == WrittenCase.model_fields.keys()
    assert definitions["step"]["properties"].keys() == {*WrittenStep.model_fields, *METHODS}


def test_the_example_case_fits_and_passes(tmp_path):
    (tmp_path / "example.json").write_text(EXAMPLE)
    assert errors("case", json.loads(EXAMPLE)) == []
    assert conform(cases=load_cases(tmp_path)).passed()
