import json
import pickle
from pathlib import Path

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono
from ono99core.rules import parent_name, rules_from_dict
from ono99core.verify.strategies import rulesets
from tests.support import CLASSIC, at, problems, refusal, variant, with_card

FROZEN = Path(__file__).parent.parent / "frozen"
LEAST = """
players: {min: 2, max: 2}
hand_size: 1
total: {limit: 9}
cards: {a: {count: 3, effects: []}}
"""


def test_a_ruleset_of_every_released_format_still_means_the_same():
    resolved = json.loads((FROZEN / "ruleset-format-1.json").read_text())
    assert ono.load_rules(FROZEN / "ruleset-format-1.yaml").to_dict() == resolved


def test_the_defaults():
    assert (
        ono.parse_rules(LEAST).to_dict().items()
        >= {
            **{"format": 1, "name": "untitled", "description": "", "after_card": [], "claims": []},
            **{"draw": "after_card", "next_starter": "rotate"},
            "total": {"start": 0, "limit": 9, "floor": None},
            "tokens": {"start": 0, "max": None, "eliminated": "at_next_loss"},
            "bust": {"voluntary": True, "effects": [{"lose": 1}, "end_round"]},
        }.items()
    )


def test_a_name_is_text_whatever_it_looks_like():
    names = ["+10", "010", "no", "null", "1e3", "~", "1.0"]
    rules = variant(
        "cards:\n" + "".join(f"  {name}: {{count: 010, effects: []}}\n" for name in names)
    )
    assert [(card.name, card.count) for card in rules.cards[14:]] == [(name, 10) for name in names]


def test_a_ruleset_is_immutable_hashable_and_picklable():
    with pytest.raises(pydantic.ValidationError):
        CLASSIC.total.limit = 5
    assert {CLASSIC: 1}[pickle.loads(pickle.dumps(CLASSIC))] == 1


@given(rulesets(claims=2))
def test_a_resolved_ruleset_reads_back_the_same(rules):
    assert rules_from_dict(json.loads(json.dumps(rules.to_dict()))) == rules


def test_sections_and_cards_merge_key_by_key_and_other_values_are_replaced():
    rules = variant("""
        total: {floor: 0}
        bust: {effects: [eliminate]}
        cards:
          joker: {count: 1, effects: []}
          HOLD: {count: 9}
          2: {count: 0}
    """)
    assert (rules.total.limit, rules.total.floor, rules.bust.voluntary) == (99, 0, True)
    assert rules.to_dict()["bust"]["effects"] == ["eliminate"]
    assert [card.name for card in rules.cards][::3] == ["3", "6", "9", "hold", "99"]
    assert (rules.cards[9].count, rules.cards[-1].name) == (9, "joker")
    assert (rules.name, rules.description, rules.claims) == ("untitled", "", ())


def test_none_takes_back_what_a_parent_set():
    rules = variant("total: {floor: none}\ncards: {ono99: {playable_if: none}}", "ono99-2022")
    assert (rules.total.floor, rules.cards[-1].playable_if) == (None, None)


def test_a_parent_is_found_from_its_child_and_a_file_is_named_by_its_stem(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "base.yaml").write_text("extends: classic\ncards: {2: {count: 0}}")
    (tmp_path / "sub/house.yaml").write_text(
        "extends: ../base.yaml\ncards: {2: {count: 1, effects: []}}"
    )
    rules = ono.load_rules(tmp_path / "sub/house.yaml")
    assert (rules.name, rules.cards[-1].name) == ("house", "2")


def test_text_extends_only_shipped_games(tmp_path):
    (tmp_path / "base.yaml").write_text(LEAST)
    (problem,) = problems(f"extends: {tmp_path / 'base.yaml'}")
    assert "only a shipped game" in problem.message
    assert (parent_name("Extends: NEU"), parent_name(LEAST)) == ("neu", None)


@pytest.mark.parametrize("call", [ono.load_rules, ono.parse_rules])
def test_a_wrong_argument_is_an_ono_error(call):
    assert refusal(call, 5).problems[0].code == "wrong_type"


def holds(condition, total=0):
    rules = with_card("[]", playable_if=json.dumps(condition))
    return at(rules, "x / 2", total=total).legal_moves() == ("x",)


@pytest.mark.parametrize(
    "condition",
    [
        *("-3 % 11 == 8", "-7 // 2 == -4", "1 + 2 * 3 == 7", "(1 + 2) * 3 == 9", "9 - 3 - 2 == 4"),
        *("010 == 10", "- -2 == +2", "-1 < total < 1", "not 3 > 2 > 2", "true or false and false"),
        *("not 1 == 2", "total in [0, 1,]", "total not in []", "(1 < 2) == true", "card == 'X'"),
        *("card not in [10, -10, 'hold']", "10 != card", "TOTAL == 0 AND True", "yes"),
    ],
)
def test_expressions_read_as_in_python(condition):
    assert holds(condition)
    assert condition == "yes" or not holds(f"not ({condition})")


CONSTANT = st.integers(-9, 9).map(str)
NUMBER = st.recursive(
    CONSTANT | st.just("total"),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from("+-"), inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["*", "//", "%"]), st.integers(1, 5))
        | st.builds("-({})".format, inner)
    ),
    max_leaves=5,
)
RELATION = st.sampled_from(["<", "<=", "==", "!=", ">", ">="])
CONDITION = st.recursive(
    st.builds("{} {} {}".format, NUMBER, RELATION, NUMBER),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
        | st.builds("not {}".format, inner)
    ),
    max_leaves=3,
)


@given(CONDITION, st.integers(-50, 50))
def test_any_expression_has_the_value_that_python_gives_it(condition, total):
    assert holds(condition, total) == eval(condition, {"total": total})
