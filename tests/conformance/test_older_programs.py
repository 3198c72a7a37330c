"""A program is sent only what it said that it knows, and may write JSON in its language's way."""

import json

import pytest

from ono99core import load_rules, shipped_rulesets
from ono99core.conformance import conform, load_cases
from ono99core.protocol import FEATURES, Server
from tests.conformance.suite import CASE, named, recording, tampered


def rulesets_in(sent):
    for _, params in sent:
        saved = params.get("save")
        yield params.get("ruleset") or (saved.get("rules") if isinstance(saved, dict) else None)


@pytest.mark.parametrize("games", [[], list(shipped_rulesets())], ids=["by value", "by name"])
def test_a_program_without_format_2_is_sent_nothing_new(games):
    features = [each for each in FEATURES if not each.startswith("format_")]
    call = tampered("hello", lambda hello: {**hello, "rulesets": games, "features": features})
    sent = []
    cases = named("recorded-*/4-*", "views-events-saves", "format-2-*", "zero-and-empty")
    report = conform(recording(call, sent), cases)
    assert report.passed(strict=True), str(report)
    assert report.counts["skipped"] == sum("format_2" in case.needs for case in cases) > 0
    assert '"cards_laid"' not in json.dumps(sent)
    for each in rulesets_in(sent):
        if isinstance(each, str):
            assert load_rules(each).format == 1
        elif each and "yaml" not in each:
            assert each["format"] == 1


def test_a_program_is_sent_no_claims(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: classic\nclaims: {safe: {never: total > 99}}")
    (tmp_path / "mine.json").write_text(json.dumps({"ruleset": "mine.yaml", "cases": [CASE]}))
    sent = []
    assert conform(recording(Server().call, sent), load_cases(tmp_path)).passed()
    assert [each["claims"] for each in rulesets_in(sent) if each] == [[]]


def rewritten(value, empty):
    """Every number with a fraction, as Godot writes it, and every empty list as `empty`."""
    if isinstance(value, dict):
        return {key: rewritten(item, empty) for key, item in value.items()}
    if isinstance(value, list):
        return [rewritten(item, empty) for item in value] or empty
    return float(value) if type(value) is int else value


@pytest.mark.parametrize("empty", [None, {}], ids=["Go", "Lua"])
def test_fractions_and_other_empty_lists_are_taken_from_a_program(empty):
    server = Server()

    def call(method, params):
        result = server.call(method, rewritten(params, []))
        return rewritten(result, [] if method == "save" else empty)

    cases = named("views-events-saves", "zero-and-empty", "classic-busts", "format-2-views")
    report = conform(call, cases)
    assert report.counts["passed"] == len(cases), str(report)


@pytest.mark.parametrize("empty", [None, {}])
def test_no_features_may_be_written_so_too(empty):
    call = tampered("hello", lambda hello: {**hello, "features": empty})
    assert conform(call, named("hold-on-0")).passed()


def test_an_empty_list_is_not_taken_for_a_hidden_one():
    def emptied(result):
        return {"events": [{**event, "cards": []} for event in result["events"]]}

    assert not conform(tampered("events", emptied), named("a-deal-shows-each-seat-*")).passed()
