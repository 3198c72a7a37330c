import json
from typing import Annotated, get_args

import jsonschema
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

import ono99core as ono
from tests.support import CLASSIC, after, at, play_on, variant

FORMAT_2 = variant("""
    turn_up: 1
    points: {rounds: 9}
    total: {limit: 400}
    cards:
      A: {count: 4, choices: [1, 11], effects: [add: choice, score: 1, swap_hands]}
      B: {count: 4, choices: [Up, down], effects: [discard_copies]}
      C: {count: 1, effects: [sit_out, lose: 1]}
""")
GAMES = [
    after(play_on(ono.Game(rules, 4, seed=1), moves=moves), "forfeit@1", "forfeit@2", "forfeit@3")
    for rules, moves in ((CLASSIC, 20), (FORMAT_2, 150))
]
EVENTS = [event for game in GAMES for event in game.events(seat=0)]
VIEWS = [game.rewind(5).view(seat) for game in GAMES for seat in (game.rewind(5).turn, None)]
OUTCOMES = [outcome for view in VIEWS for outcome in view.outcomes]
MOVES = [move for game in GAMES for move in game.moves]
TAGGED = Annotated[ono.AnyEvent, Field(discriminator="type")]


def as_json(values):
    return [str(each) if isinstance(each, str) else each.to_dict() for each in values]


def served(values, annotation):
    """What a route gives, and its schema in the app's OpenAPI document."""
    app = FastAPI()
    app.get("/", response_model=annotation)(lambda: values)
    document = app.openapi()
    schema = document["paths"]["/"]["get"]["responses"]["200"]["content"]["application/json"]
    return TestClient(app).get("/").json(), schema["schema"] | {
        "components": document.get("components")
    }


def test_the_union_has_every_event_and_so_have_these_games():
    exported = {getattr(ono, name) for name in ono.__all__} & set(ono.Event.__subclasses__())
    assert set(get_args(ono.AnyEvent)) == exported == set(map(type, EVENTS))
    assert all(type(event).type == event.type for event in EVENTS)


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (ono.Event, EVENTS),
        (ono.AnyEvent, EVENTS),
        (TAGGED, EVENTS),
        (ono.Played, [event for event in EVENTS if event.type == "played"]),
        (ono.View, VIEWS),
        (ono.Outcome, OUTCOMES),
        (ono.Move, MOVES),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_typed_route_gives_what_to_dict_does_and_its_schema_says_so(kind, values):
    data, schema = served(values, list[kind])
    assert data == as_json(values) == TypeAdapter(list[kind]).dump_python(values)
    some = list({each.get("type") if kind is not ono.Move else "": each for each in data}.values())
    jsonschema.validate([data[0], *some], schema)
    wrong = 7 if kind is ono.Move else {key: data[0][key] for key in list(data[0])[:-1][:3]}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate([wrong], schema)


def test_openapi_names_each_record_and_tells_events_apart_by_type():
    _, schema = served([], list[ono.Event])
    assert schema["items"]["discriminator"]["mapping"]["played"] == "#/components/schemas/Played"
    outcome = schema["components"]["schemas"]["Outcome"]
    assert outcome["required"] == list(ono.Outcome(0, 0).to_dict())
    assert list(outcome["properties"]) == list(OUTCOMES[-1].to_dict())


def test_an_untyped_route_keeps_the_type_of_each_event():
    data, _ = served(EVENTS, None)
    assert [each["type"] for each in data] == [event.type for event in EVENTS]


@pytest.mark.parametrize(
    ("kind", "values"),
    [(ono.Event, EVENTS), (TAGGED, EVENTS), (ono.Outcome, OUTCOMES), (ono.Move, MOVES)],
)
def test_the_json_is_read_back(kind, values):
    assert TypeAdapter(list[kind]).validate_json(json.dumps(as_json(values))) == values


@pytest.mark.filterwarnings("error")
def test_records_are_fields_of_a_model():
    class Reply(BaseModel):
        view: ono.View | str
        move: ono.Move | None = None

    reply = Reply(view=VIEWS[0], move="A:11@2")
    assert (reply.move.card, reply.move.choice, reply.move.target) == ("A", 11, 2)
    assert reply.model_dump(include={"view": {"total"}}) == {"view": {"total": VIEWS[0].total}}
    assert Reply(view="wait").model_dump_json() == '{"view":"wait","move":null}'


@pytest.mark.parametrize(
    ("kind", "data", "said"),
    [
        (ono.Move, "A:@", "is not a move"),
        (ono.Event, {"type": "danced"}, "danced"),
        (ono.Played, ono.Forfeited(0, 1, 0), "dictionary"),
        (ono.View, at(CLASSIC, "9 / 2").view(0).to_dict(), r"only game.view\(\) can make"),
    ],
)
def test_what_cannot_be_read_is_a_validation_error(kind, data, said):
    with pytest.raises(ValidationError, match=said):
        TypeAdapter(kind).validate_python(data)
