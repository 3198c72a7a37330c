import copy
import json
import pickle
from decimal import Decimal

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono
from ono99core.rules import make_rules, parent_of
from ono99core.verify.strategies import rulesets
from tests.support import CLASSIC, refusal, variant


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_a_ruleset_comes_back_from_each_of_its_forms(name):
    rules = ono.load_rules(name)
    assert make_rules(rules.to_dict()) == rules
    assert make_rules(yaml.safe_load(ono.shipped_rulesets()[name].read_text("utf-8"))) == rules
    assert ono.parse_rules(rules.to_yaml()) == rules
    kept = {key: rules.to_dict()[key] for key in ("name", "description", "claims")}
    assert rules.extend(kept) == rules


@given(rulesets(claims=2))
def test_any_ruleset_comes_back_from_its_data_and_its_file(rules):
    assert make_rules(rules.to_dict()) == rules == ono.parse_rules(rules.to_yaml())


def test_changes_are_laid_over_a_ruleset_as_extends_lays_them():
    text = """
        total: {limit: 120}
        draw: never
        cards: {99: {count: 0}, HOLD: {count: 1}, x: {count: 2, effects: {draw: 1, who: next}}}
    """
    assert CLASSIC.extend(yaml.safe_load(text)) == variant(text)


def test_data_may_come_as_a_form_or_a_database_gives_it():
    given = {"name": None, "hand_size": "3", "total": {"limit": Decimal(120), "floor": 0.0}}
    assert CLASSIC.extend(given) == variant("hand_size: 3\ntotal: {limit: 120, floor: 0}")
    edited = {**CLASSIC.to_dict(), "hand_size": 3.0, "after_card": "reverse"}
    assert make_rules(edited).hand_size == 3
    edited = CLASSIC.to_dict()
    edited["cards"][1]["count"] = -1
    assert refusal(make_rules, edited).problems[0].path == ("cards", 1, "count")


def test_the_file_is_clean():
    card = {"count": 1, "choices": list(range(10)), "effects": {"add": "choice"}}
    text = CLASSIC.extend({"cards": {"A": card}}).to_yaml()
    assert "  A: {count: 1, choices: {min: 0, max: 9}, effects: [{add: choice}]}\n" in text
    assert "    effects:\n      - if: players_in > 2\n        then: [reverse]\n" in text
    assert not any(word in text for word in ("null", "else", "description", "claims"))


@given(
    st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from(" #:'\"[,-"), max_size=12)
)
def test_any_text_survives_being_written_and_read(text):
    rules = CLASSIC.extend({"name": text, "cards": {"hold": {"description": text, "say": text}}})
    assert ono.parse_rules(rules.to_yaml()) == rules


@pytest.mark.parametrize(
    ("changes", "code", "path", "params"),
    [
        ({"hand_size": 0}, "out_of_range", ("hand_size",), {"least": 1, "value": "0"}),
        ({"hand_size": 14}, "deck_too_small", ("hand_size",), {"cards": 54, "least": 113}),
        ({"hand_size": 2.5}, "wrong_type", ("hand_size",), {"value": "2.5"}),
        ({"hand_size": 10**5000}, "limit_number", ("hand_size",), {"most": 10**6}),
        ({"hand_size": {3}}, "wrong_type", ("hand_size",), {}),
        ({"total": {"limt": 5}}, "unknown_key", ("total", "limt"), {"suggestion": "limit"}),
        ({"total": {"start": 100}}, "out_of_order", ("total", "start"), {"high": 99}),
        ({"cards": {"x": {"count": 1}}}, "missing_key", ("cards", "x", "effects"), {}),
        ({"cards": {"x": 3}}, "wrong_type", ("cards", "x"), {}),
        ({"cards": {False: {}}}, "wrong_type", ("cards",), {}),
        (
            {"cards": {2: {"effects": [{"add": 1}, "revers"]}}},
            "unknown_effect",
            ("cards", "2", "effects", 1),
            {"value": "revers", "suggestion": "reverse"},
        ),
    ],
)
def test_a_refusal_has_a_path_and_params(changes, code, path, params):
    for make in (CLASSIC.extend, lambda data: make_rules({"extends": "classic", **data})):
        (problem,) = refusal(make, changes).problems
        assert (problem.code, problem.path) == (code, path)
        assert params.items() <= problem.params.items()
        assert json.loads(json.dumps(problem.to_dict()))["path"] == list(path)


def test_data_opens_no_file_and_cannot_go_on_for_ever(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: classic")
    loop = {}
    loop["total"] = loop
    for data, code in [
        ({"extends": str(tmp_path / "a.yaml")}, "not_found"),
        (loop, "limit_nesting"),
        ({"cards": [loop]}, "limit_nesting"),
        ("classic", "wrong_type"),
    ]:
        assert refusal(make_rules, data).problems[0].code == code
    assert refusal(CLASSIC.extend, {"extends": "neu"}).problems[0].path == ("extends",)


def test_no_copy_of_a_ruleset_is_invalid():
    assert CLASSIC.model_copy(update={"hand_size": 3}).hand_size == 3
    assert CLASSIC.model_copy(update={"draw": "never"}).format == 2
    assert CLASSIC.model_copy(update={"total": {"limit": 50}}).total.limit == 50
    bad_total = CLASSIC.total.model_copy(update={"start": 100})
    for update in ({"hand_size": 14}, {"total": bad_total}, {"cards": CLASSIC.cards[:11]}):
        assert refusal(CLASSIC.model_copy, update=update).code == "invalid_ruleset"
    with pytest.raises(ValueError, match="is above"):
        ono.Ruleset(**{**dict(CLASSIC), "total": bad_total})


def test_what_is_derived_is_worked_out_once_and_stays_with_the_object():
    calls, rules = [], variant("")
    rules.derived(calls.append), rules.derived(calls.append)
    for twin in (copy.copy(rules), copy.deepcopy(rules), pickle.loads(pickle.dumps(rules))):
        assert (twin, hash(twin)) == (rules, hash(rules))
        twin.derived(calls.append)
    assert len(calls) == 4


def test_variants_that_share_a_name_have_different_hashes():
    assert len({hash(CLASSIC.extend({"cards": {2: {"count": n}}})) for n in range(1, 31)}) == 30


def test_the_parent_of_a_file_can_be_loaded(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: Classic")
    (tmp_path / "b.yaml").write_text("extends: a.yaml")
    found = [parent_of(each) for each in (tmp_path / "b.yaml", tmp_path / "a.yaml", "classic")]
    assert found == [tmp_path / "a.yaml", "classic", None]
