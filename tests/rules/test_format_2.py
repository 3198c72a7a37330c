import pickle
from itertools import product

import pytest

import ono99core as ono
from ono99core.rules import (
    Action,
    Place,
    constants_compared,
    rules_from_dict,
    variables_in,
)
from ono99core.rules.models.parser import parse_expression
from tests.support import CLASSIC, problems, refusal, variant

POINTS = "points: {goal: 50}\n"
# Each with the code that a reader of format 1 refuses it with.
NEW = [
    ("draw: never", "unknown_word"),
    ("reshuffle: false", "unknown_key"),
    ("hand_size: all\ndraw: never", "wrong_type"),
    ("turn_up: 1", "unknown_key"),
    ("turn_up: rest", "unknown_key"),
    ("total: {limit: none}", "wrong_type"),
    ("total: {floor: 0, below_floor: bust}", "unknown_key"),
    ("points: {}", "unknown_key"),
    ("after_card: [score: -1000]\n" + POINTS, "unknown_effect"),
    ("after_card: [draw: total - 2]", "unknown_effect"),
    *(
        (f"after_card: {word}", "unknown_effect")
        for word in ("refill", "swap_hands", "sit_out", "go_again", "reset_cards_laid")
    ),
    ("after_card: [{gain: 1, who: others}]", "bad_effect"),
    ("after_card: [{lose: 1, who: Previous}]", "bad_effect"),
    ("cards: {hold: {say: Wait.}}", "unknown_key"),
    ("after_card: [{if: true, then: [], say: Nothing.}]", "unknown_key"),
    ("after_card: [add: held]", "unknown_variable"),
    ("cards: {hold: {playable_if: last_card != 10}}", "unknown_variable"),
    ("bust: {effects: [lose: attempted_total - 99]}", "unknown_variable"),
    (
        "after_card: {if: true, then: {if: total lands on multiples of 5, then: []}}",
        "bad_expression",
    ),
]


@pytest.mark.parametrize(("text", "code"), NEW)
def test_each_new_construct_makes_format_2_and_format_1_refuses_it(text, code):
    rules = variant(text)
    assert rules.format == rules.to_dict()["format"] == 2
    assert rules_from_dict(rules.to_dict()) == rules == ono.parse_rules(rules.to_yaml())
    first = problems(f"format: 1\nextends: classic\n{text}")[0]
    assert (first.line, first.code) == (3, code)
    assert "change 'format: 1' to 'format: 2'" in first.to_dict()["message"]
    assert pickle.loads(pickle.dumps(first)) == first
    assert refusal(rules_from_dict, {**rules.to_dict(), "format": 1}).code == "invalid_ruleset"


def test_a_ruleset_with_nothing_new_left_is_format_1_and_has_no_new_key():
    old = variant("after_card: [others_lose: 1, {if: true, then: [gain: 1]}]")
    new = variant("""
        format: 2
        reshuffle: true
        turn_up: 0
        points: none
        total: {below_floor: stop}
        cards: {hold: {say: ''}, gone: {count: 0, effects: [sit_out]}}
        after_card: [{lose: 1, who: others}, {if: true, then: [{gain: 1, who: mover}], say: ''}]
    """)
    assert (new, hash(new), new.format) == (old, hash(old), 1)
    assert new.after_card[0] == Action("lose", new.after_card[0].amount, "others")
    assert new.to_dict()["after_card"] == [
        {"others_lose": 1},
        {"if": "true", "then": [{"gain": 1}], "else": []},
    ]
    assert not {"reshuffle", "turn_up", "points"} & new.to_dict().keys()
    assert new.to_dict()["total"] == {"start": 0, "limit": 99, "floor": None}


def test_format_1_holds_only_the_text_of_its_own_file(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: classic\nturn_up: 2")
    (tmp_path / "b.yaml").write_text("format: 1\nextends: a.yaml\nhand_size: 3")
    assert ono.load_rules(tmp_path / "b.yaml").format == 2


@pytest.mark.parametrize(
    "claim",
    [
        "never: winners > 1",
        "never: held > 4",
        "possible: total jumps over [50]",
        "{same: [hold, reverse], when: cards_laid == 0}",
    ],
)
def test_claims_never_raise_the_format(claim):
    assert variant(f"format: 1\nclaims:\n  a:\n    {claim}").format == 1


def test_points_merge_key_by_key_and_change_the_default_bust(tmp_path):
    (tmp_path / "a.yaml").write_text(
        "players: {min: 2, max: 2}\nhand_size: 1\ntotal: {limit: 9}\n"
        "cards: {a: {count: 5, effects: []}}\npoints: {goal: 9, winner: fewest}"
    )
    (tmp_path / "b.yaml").write_text("extends: a.yaml\npoints: {goal: none, rounds: 3}")
    (tmp_path / "c.yaml").write_text("extends: b.yaml\npoints: none")
    child, grandchild = (ono.load_rules(tmp_path / f"{name}.yaml").to_dict() for name in "bc")
    assert child["points"] == {"goal": None, "rounds": 3, "winner": "fewest"}
    assert child["bust"]["effects"] == ["end_round"]
    assert grandchild["bust"]["effects"] == [{"lose": 1}, "end_round"]
    assert variant(POINTS).bust == CLASSIC.bust


def test_a_deal_may_use_up_a_deck_that_is_never_refilled():
    table = "players: {max: 6}\nhand_size: 9\n"
    assert variant(table + "draw: never").hand_size == variant(table + "reshuffle: no").hand_size
    assert problems("extends: classic\n" + table)[0].code == "deck_too_small"
    shared = variant("hand_size: all\ndraw: never")
    assert [shared.hand_size_for(players) for players in (2, 4, 8)] == [27, 13, 6]


ALL = "hand_size: all\ndraw: never\n"


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("hand_size: all", "needs_setting", "draw: never"),
        ("hand_size: every", "wrong_type", "'all'"),
        ("turn_up: -1", "out_of_range", "at least 0"),
        ("turn_up: 10001", "limit_deck_size", "10,000"),
        ("total: {limit: }", "wrong_type", "'none'"),
        ("total: {below_floor: bust}", "needs_setting", "floor: 0"),
        ("points: {goal: 0}", "out_of_range", "at least 1"),
        ("points: {winner: least}", "unknown_word", "fewest"),
        ("points: 50", "wrong_type", "{goal: 50}"),
        ("after_card: [score: 1]", "needs_setting", "points: {goal: 50}"),
        (POINTS + "after_card: [score: 1001]", "out_of_range", "-1000 to 1000"),
        ("after_card: [draw: 101]", "out_of_range", "0 to 100"),
        ("after_card: [draw: 2, who: next]", "bad_effect", "{draw: 2, who: next}"),
        ("after_card: [{draw: 2, woh: next}]", "bad_effect", "did you mean 'who'"),
        ("after_card: [{draw: 2, who: nxt}]", "unknown_word", "did you mean 'next'"),
        ("after_card: [{add: 2, who: next}]", "bad_effect", "takes no 'who'"),
        ("after_card: [{others_lose: 2, who: next}]", "bad_effect", "takes no 'who'"),
        (ALL + "after_card: refill", "misplaced_effect", "draw: N"),
        ("players: {max: 2}\nhand_size: 28\ndraw: never", "deck_too_small", "need 56"),
        ("draw: never\ncards: {2: {count: 151}}\nhand_size: all", "limit_hand_size", "101 cards"),
        ("bust: {effects: swap_hands}", "misplaced_effect", "swap_hands"),
        ("bust: {effects: {draw: 1, who: chosen}}", "misplaced_effect", "names nobody"),
        ("after_card: [add: attempted_total]", "misplaced_variable", "attempted_total"),
        ("after_card: [add: points]", "misplaced_variable", "points"),
        (
            "cards: {2: {playable_if: total lands on multiples of 2}}",
            "misplaced_condition",
            "moved",
        ),
        ("claims: {a: {never: owed lands on multiples of 2}}", "bad_expression", "'total' alone"),
        ("claims: {a: {never: total lands on 50}}", "bad_expression", "[11, 22]"),
        ("claims: {a: {never: total lands 50}}", "bad_expression", "'lands on'"),
        ("claims: {a: {never: total lands on multiples of 0}}", "needs_constant", "above 0"),
        ("claims: {a: {never: total lands on multiples of owed}}", "needs_constant", "above 0"),
        ("claims: {a: {never: 'total jumps over [true]'}}", "type_mismatch", "numbers"),
        ("claims: {a: {never: 'total jumps over [1000001]'}}", "limit_number", "1,000,000"),
        ("claims: {a: {never: last_card == 'stuck'}}", "unknown_card", "stuck"),
        ("claims: {a: {never: last_card == none}}", "unknown_variable", "== ''"),
        ("claims: {a: {never: card == ''}}", "unknown_card", "no card"),
    ],
)
def test_a_fault_is_located_and_explained(text, code, said):
    (problem,) = problems(f"extends: classic\n{text}")
    assert (problem.code, problem.file) == (code, "<text>")
    assert said in problem.message
    assert problem.line >= 2


def test_a_child_that_takes_points_away_is_blamed_for_its_parents_score(tmp_path):
    (tmp_path / "a.yaml").write_text(f"extends: classic\n{POINTS}after_card: [score: 1]")
    (tmp_path / "b.yaml").write_text("extends: a.yaml\npoints: none")
    (problem,) = refusal(ono.load_rules, tmp_path / "b.yaml").problems
    assert (problem.file, problem.line) == (str(tmp_path / "b.yaml"), 2)


def holds(text, **values):
    return parse_expression(text).evaluate(values)


@pytest.mark.parametrize("step", range(1, 6))
def test_landing_and_jumping_agree_with_counting(step):
    marks = list(range(-4 * step * 3, 13, step))
    for before, total, where in product(
        range(-12, 13), range(-12, 13), (f"multiples of {step}", marks)
    ):
        lands = holds(f"total lands on {where}", total_before=before, total=total)
        jumps = holds(f"total jumps over {where}", total_before=before, total=total)
        assert lands == (total in marks and total != before)
        assert jumps == any(min(before, total) < number < max(before, total) for number in marks)


def test_the_new_conditions_bind_as_comparisons_do():
    assert holds("not total lands on [5] and total jumps over [2]", total_before=0, total=4)
    assert holds("last_card in [10, ''] and last_card != card", last_card="10", card="2")


CHOOSERS = {
    "A": {"count": 1, "choices": [1, 11], "effects": []},
    "B": {"count": 1, "choices": [2], "effects": []},
    "W": {"count": 1, "choices": ["up"], "effects": []},
}


@pytest.mark.parametrize(
    ("when", "always", "code"),
    [
        ("card == 'A'", "choice > 0", None),
        ("choice > 1 and (card == 'A' or card == 'B')", "true", None),
        ("not (card != 'W' or bust)", "choice == 'up'", None),
        ("card == 'W'", "choice == 'down'", "unknown_choice"),
        ("card == 'W'", "choice > 0", "type_mismatch"),
        ("card in ['A', 'W']", "choice > 0", "misplaced_variable"),
        ("card in ['A', 'hold']", "choice > 0", "misplaced_variable"),
        ("card == 'A' or bust", "choice > 0", "misplaced_variable"),
        (None, "choice > 0", "misplaced_variable"),
    ],
)
def test_a_claim_sees_the_choice_if_its_when_allows_only_choices_of_one_type(when, always, code):
    changes = {"cards": CHOOSERS, "claims": {"a": {"when": when, "always": always}}}
    if code:
        assert [each.code for each in refusal(CLASSIC.extend, changes).problems] == [code]
    else:
        (claim,) = CLASSIC.extend(changes).claims
        assert not claim.allows("hold")
        assert claim.allows("a") != claim.allows("w")


TRUTHS = """bust reversed picks_next turn_ends discards_copies eliminates wins round_ends game_ends
eliminated game_over new_round"""


@pytest.mark.parametrize("name", variables_in(Place.CLAIM))
def test_each_variable_is_a_number_a_truth_or_a_word_and_nothing_else(name):
    uses = {"number": f"{name} > 0", "truth": name, "word": f"{name} == 'hold'"}
    kind = "truth" if name in TRUTHS.split() else "word" if name.endswith("card") else "number"
    assert variant(f"claims: {{a: {{never: {uses.pop(kind)}}}}}").claims[0].variables == {name}
    for use in uses.values():
        assert [
            each.code for each in problems(f"extends: classic\nclaims: {{a: {{never: {use}}}}}")
        ] == ["type_mismatch"]


def test_a_variable_that_is_only_compared_with_constants_is_known_by_them():
    rules = variant("""
        cards: {hold: {playable_if: "0 < cards_laid <= 3 and last_card not in [10, 'Hold']"}}
        after_card:
          if: owed == 1 or held == played or total lands on multiples of 2
          then: [add: owed]
    """)
    assert constants_compared(rules) == {
        **{"cards_laid": {0, 3}, "last_card": {"10", "hold"}, "players_in": {2}},
        **dict.fromkeys(["owed", "held", "played", "total", "total_before"]),
    }
