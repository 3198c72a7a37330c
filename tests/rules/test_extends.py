"""What a variant inherits, by `extends` and by `extend()` alike."""

import pickle

import pytest
import yaml

import ono99core as ono
from ono99core.rules import load_through
from tests.support import CLASSIC, refusal, variant

PARENT = """
players: {min: 2, max: 3}
hand_size: 1
total: {limit: 12}
cards:
  two: {count: 9, effects: [add: 2], say: Two more.}
  rest: {count: 2, effects: []}
claims:
  low: {always: total <= 12}
  rests are safe: {never: bust, when: card == 'rest'}
"""


@pytest.fixture
def child(tmp_path):
    """Loads a file that extends PARENT, and holds `extend()` to the same ruleset."""

    def load(text, parent=PARENT):
        (tmp_path / "parent.yaml").write_text(parent)
        (tmp_path / "child.yaml").write_text(f"extends: parent.yaml\n{text}")
        rules, base = (ono.load_rules(tmp_path / name) for name in ("child.yaml", "parent.yaml"))
        changes = {"name": "child", **(yaml.safe_load(text) or {})}
        assert base.extend(changes) == pickle.loads(pickle.dumps(base)).extend(changes) == rules
        return rules

    return load


def claims(rules):
    return [claim.name for claim in rules.claims]


def test_a_default_follows_the_variant_and_what_was_given_stays(child):
    def bust(*texts):
        return child(*texts).to_dict()["bust"]["effects"]

    given = PARENT + "bust: {effects: [lose: 1, end_round]}"
    assert bust("points: {rounds: 3}") == ["end_round"]
    assert bust("points: {rounds: 3}", given) == [{"lose": 1}, "end_round"]
    assert bust("points: none", PARENT + "points: {goal: 5}") == [{"lose": 1}, "end_round"]


@pytest.mark.parametrize(
    ("change", "say"),
    [
        ("count: 5", "Two more."),
        ("effects: [set: 0]", ""),
        ("playable_if: total > 0", ""),
        ("choices: [1, 2]", ""),
        ("effects: [set: 0], say: Zero.", "Zero."),
    ],
)
def test_an_inherited_say_goes_with_what_it_told(child, change, say):
    assert child(f"cards: {{two: {{{change}}}}}").cards[0].say == say


def test_the_authors_own_claims_are_passed_on_replaced_and_dropped(child):
    assert claims(child("")) == claims(child("claims: {}")) == ["low", "rests are safe"]
    rules = child("claims: {new: {possible: bust}, LOW: {never: total > 12}}")
    assert (claims(rules), rules.claims[0].always) == (["LOW", "rests are safe", "new"], None)
    assert claims(child("claims: {low: none}")) == ["rests are safe"]
    assert claims(child("claims: none")) == []
    (problem,) = refusal(child, "claims: {lows: none}").problems
    assert (problem.code, problem.line) == ("unknown_claim", 2)
    assert "did you mean 'low'" in problem.message


def test_a_shipped_games_claims_are_not_passed_on(child):
    assert CLASSIC.claims
    assert claims(child("", "extends: classic\nclaims: {a: {possible: bust}}")) == ["a"]
    saved = ono.Game.from_json(ono.Game(CLASSIC, 2).to_json()).rules
    assert variant("").claims == CLASSIC.extend({}).claims == saved.extend({}).claims == ()


def test_an_inherited_claim_about_a_removed_card_is_left_out_and_named(child):
    rules = child("cards: {rest: {count: 0}}")
    (warning,) = rules.warnings
    assert (claims(rules), warning.code) == (["low"], "claim_left_out")
    assert "left out (in claim 'rests are safe': there is no card 'rest')" in warning.message
    assert child("cards: {rest: none}\nclaims: {rests are safe: none}").warnings == ()


def test_a_file_and_its_parents_can_come_from_elsewhere(tmp_path):
    files = {"a.yaml": b"extends: b.yaml", "b.yaml": b"extends: classic\nhand_size: 3"}
    assert load_through(tmp_path / "a.yaml", lambda path: files[path.name]).hand_size == 3
