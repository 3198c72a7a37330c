import json
import pickle

import pytest

import ono99core as ono
from tests.support import problems, refusal


def only(text):
    (problem,) = problems(f"extends: classic\n{text}")
    return problem


def test_an_error_says_where_what_and_what_to_do(tmp_path):
    path = tmp_path / "house.yaml"
    path.write_text("extends: classic\ncards:\n  skip:\n    count: 2\n    efects: [skip: 1]\n")
    assert str(refusal(ono.load_rules, path)) == (
        f"{path}:5:5: unknown key 'efects' in card 'skip'; did you mean 'effects'? [unknown_key]\n"
        "        efects: [skip: 1]\n"
        "        ^"
    )


def test_all_problems_come_at_once_in_order():
    found = problems("""\
        extends: classic
        hand_size: 0
        total: {start: 200}
        draw: after_crad
        draw: after_turn
        cards:
          x: {count: 2.5, effects: [add: totl, revers]}
          y: {count: 1, effects: [add: choice]}
        claims:
          a: {always: card == 'hld'}
    """)
    assert [(problem.line, problem.column, problem.code) for problem in found] == [
        *[(2, 12, "out_of_range"), (3, 9, "out_of_order"), (4, 7, "unknown_word")],
        *[(5, 1, "repeated_key"), (7, 14, "wrong_type"), (7, 34, "unknown_variable")],
        *[(7, 40, "unknown_effect"), (8, 32, "misplaced_variable"), (10, 23, "unknown_card")],
    ]


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("format: 99\nnovelty: 1", "unknown_format", "upgrade"),
        ("format: 0", "unknown_format", "format: 1"),
        ("cards: {x: {count: 1, effects: [take away 5]}}", "unknown_effect", "'add: -5'"),
        ("tokens: {start: 1}\ntokens: {max: 4}", "repeated_key", "move what is under this one"),
        ("handsize: 3", "unknown_key", "did you mean 'hand_size'"),
        ("limit: 50", "unknown_key", "belongs under 'total'"),
        ("total: 50", "wrong_type", "{limit: 50}"),
        ("total: {limit:50}", "unknown_key", "space after the colon"),
        ("total: {limit: 1,000}", "unknown_key", "without commas"),
        ("total: {floor: 1}", "out_of_order", "'floor' (1) is above 'start' (0)"),
        ("total: {floor: low}", "wrong_type", "or 'none'"),
        ("hand_size:", "wrong_type", "found nothing"),
        ("hand_size: 0x4", "wrong_type", "whole number"),
        ("hand_size: 7", "deck_too_small", "need more than 56"),
        ("Hand Size: 3\nhand-size: 3", "repeated_key", "first on line 2"),
        ("players: {min: 1}", "out_of_range", "at least 2"),
        ("players: {min: 9}", "out_of_order", "'min' (9)"),
        ("tokens: {max: 2}", "out_of_order", "'start' (3)"),
        ("tokens: {start: 0, eliminated: at_zero}", "no_tokens", "at least one token"),
        ("bust: {voluntary: maybe}", "wrong_type", "true or false"),
        ("bust: {effects: [pick_next]}", "misplaced_effect", "pick_next"),
        ("bust: {effects: [lose: copies]}", "misplaced_variable", "effects of a bust"),
        ("cards: [a, b]", "wrong_type", "with no dash"),
        ("cards: {x: 5}", "wrong_type", "needs its keys"),
        ("cards: {hold: {count: 1}, HOLD: {count: 2}}", "repeated_card", "'HOLD'"),
        ("cards: {hold: {count: -1}}", "out_of_range", "at least 0"),
        ("cards: {hold: {name: x}}", "unknown_key", "from its key"),
        ("cards: {revrse: {count: 0}}", "missing_key", "did you mean 'reverse'"),
        ("cards: {Stuck: {count: 1, effects: []}}", "bad_name", "name of a move"),
        ("cards: {a@b: {count: 1, effects: []}}", "bad_name", "'@'"),
        ('cards: {"a\\e": {count: 1, effects: []}}', "bad_name", "a\\x1b"),
        ("cards: {hold: {choices: []}}", "bad_choices", "one or more"),
        ("cards: {hold: {choices: [1, up]}}", "bad_choices", "all words"),
        ("cards: {hold: {choices: [1, 01]}}", "repeated_choice", "'1'"),
        ("cards: {hold: {choices: 1-5, effects: [add: choice]}}", "wrong_type", "{min: 0, max: 9}"),
        ("cards: {hold: {choices: {min: 2, max: 1}}}", "out_of_order", "'min' (2)"),
        ("cards: {hold: {choices: [up], playable_if: choice == 'upp'}}", "unknown_choice", "'up'"),
        ("cards: {hold: {choices: [up], effects: [add: choice]}}", "type_mismatch", "a word"),
        ("after_card:", "wrong_type", "[] for no effects"),
        ("after_card: [add]", "bad_effect", "'add: 1'"),
        ("after_card: [add 5]", "unknown_effect", "as in 'add: 5'"),
        ("after_card: [add:5]", "unknown_effect", "write 'after_card: [add: 5]'"),
        ("after_card: [reverse: true]", "bad_effect", "takes no value"),
        ("after_card: {add: 1, skip: 1}", "bad_effect", "item of its own"),
        ("after_card: [then: [win]]", "bad_effect", "belong with an 'if'"),
        ("after_card: [if: true]", "missing_key", "'then'"),
        ("after_card: [force: 0]", "out_of_range", "from 1 to 100"),
        ("after_card: [skip: 101]", "out_of_range", "from 0 to 100"),
        ("claims: {a: {when: bust}}", "bad_claim", "exactly one"),
        ("claims: {a: {always: bust, never: bust}}", "bad_claim", "exactly one"),
        ("claims: {a: {same: [hold]}}", "wrong_type", "two cards"),
        ("claims: {a: {same: [hold, hld]}}", "unknown_card", "'hold'"),
        ("claims: {a: {same: [hold, 2], when: bust}}", "misplaced_variable", "beside 'same'"),
        ("claims: {a: {never: bust}, A: {never: bust}}", "repeated_claim", "'A'"),
        ("description: one: two", "yaml_syntax", "double quotes"),
        ("description: 'open", "yaml_syntax", "never closed"),
        ("after_card: [win", "yaml_syntax", "'[' is not closed"),
        ("total:\n    limit: 5\n  start: 1", "yaml_syntax", "line it up"),
        ("hand_size 3\ndraw: after_turn", "yaml_syntax", "needs a colon"),
        ("name: !!python/object:os.system x", "yaml_tag", "tag"),
        ("x-a: &a {}\ntotal: {<<: *a, <<: *a}", "repeated_key", "'<<: [*a, *b]'"),
        ("cards:\n  hold:", "wrong_type", "'none' to remove it"),
        ("name: *x", "unknown_alias", "'&x'"),
        ("---\nhand_size: 3", "several_documents", "second document"),
        ("name: a\x1bb", "bad_character", "U+001B"),
    ],
)
def test_a_fault_has_a_code_and_a_message_that_helps(text, code, said):
    problem = only(text)
    assert (problem.code, problem.line > 1) == (code, True)
    assert said in problem.message


@pytest.mark.parametrize(
    ("condition", "code", "said"),
    [
        ("total = 5", "bad_expression", "write '=='"),
        ("total / 2 > 1", "bad_expression", "write '//'"),
        ("total > 2.5", "bad_expression", "not a whole number"),
        ("total >", "bad_expression", "ends too soon"),
        ("(total > 1", "bad_expression", "expected ')'"),
        ("total in (1, 2)", "bad_expression", "square brackets"),
        ("total in [owed]", "bad_expression", "a number or a word"),
        ("__import__('os')", "bad_expression", "no functions"),
        ("total", "type_mismatch", "expected a condition"),
        ("total == 'a'", "type_mismatch", "a number with a word"),
        ("card == total", "type_mismatch", "a word with a number"),
        ("card < 5", "type_mismatch", "numbers only"),
        ("true + 1 > 0", "type_mismatch", "expected a number"),
        ("total * owed > 1", "needs_constant", "'*'"),
        ("total % 0 == 1", "needs_constant", "above 0"),
        ("total // -2 == 1", "needs_constant", "above 0"),
        ("card == hold", "unknown_variable", "put it in quotes"),
        ("card == 11", "unknown_card", "'11'"),
        ("card == 'stuck'", "unknown_card", "'stuck'"),
        ("bust", "misplaced_variable", "cannot be used in a card"),
    ],
)
def test_a_faulty_expression_names_its_cause(condition, code, said):
    problem = only(f"cards:\n  hold:\n    playable_if: {json.dumps(condition)}")
    assert (problem.code, problem.line) == (code, 4)
    assert said in problem.message


@pytest.mark.parametrize(
    ("text", "code"),
    [("", "empty"), ("# hi", "empty"), ("hello", "wrong_type"), ("extend: neu", "unknown_key")],
)
def test_text_that_is_no_ruleset_gets_one_problem(text, code):
    assert [problem.code for problem in problems(text)] == [code]


def test_a_problem_points_into_the_file_that_causes_it(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: classic\n\ndraw: often")
    (tmp_path / "house.yaml").write_text("extends: base.yaml\ntotal: {limit: -1}")
    found = refusal(ono.load_rules, tmp_path / "house.yaml").problems
    assert [(problem.file[-9:], problem.line) for problem in found] == [
        ("base.yaml", 3),
        ("ouse.yaml", 2),
    ]
    assert found[0].source_line == "draw: often"


def test_a_missing_file_suggests_a_game_or_a_neighbour(tmp_path):
    (tmp_path / "house.yaml").touch()
    assert "did you mean 'classic'" in str(refusal(ono.load_rules, "clasic"))
    assert "did you mean 'house.yaml'" in str(refusal(ono.load_rules, tmp_path / "house"))


def test_columns_count_in_the_file_as_it_was_saved():
    assert only("total:\n\tlimit: x").column == 9


def test_a_rules_error_survives_pickling():
    error = refusal(ono.parse_rules, "hello")
    assert pickle.loads(pickle.dumps(error)).problems == error.problems
