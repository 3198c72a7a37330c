import random

import pytest

import ono99core as ono
from tests.rules.slips import fault_of, slips_in
from tests.support import problems, refusal, variant


@pytest.mark.parametrize("game", ono.shipped_rulesets())
def test_a_slip_is_blamed_on_its_line_and_the_advice_mends_it(game):
    lines = ono.shipped_rulesets()[game].read_text("utf-8").split("\n")
    kinds = {}
    for slip in slips_in(game):
        kinds.setdefault(len(slip.line) - len(lines[slip.number - 1]), []).append(slip)
    chosen = [slip for kind in kinds.values() for slip in random.Random(game).sample(kind, 3)]
    assert len(chosen) >= 12
    assert [(slip, fault) for slip in chosen if (fault := fault_of(slip))] == []


FROG = "cards:\n  frog: {count: 4, effects: [add: 5]}"
LONG_FROG = "cards:\n  frog:\n    count: 4\n    effects: [add: 5]"


def frog(effects):
    return FROG.replace("[add: 5]", effects)


@pytest.mark.parametrize(
    ("typed", "meant", "line", "said"),
    [
        (FROG.replace("  frog", "frog"), FROG, 3, "indent it by 2 spaces"),
        (LONG_FROG.replace("\n  ", "\n"), FROG, 3, "indent it and the 2 lines under it"),
        (LONG_FROG.replace("    count", "     count"), FROG, 4, "move it left by 1 space"),
        (LONG_FROG.replace("    effects", "  effects"), FROG, 5, "line it up with line 4"),
        (LONG_FROG.replace("count: 4", "count:4"), FROG, 4, "space after the colon"),
        (LONG_FROG.replace(" [add: 5]", "\n      -add: 5"), FROG, 6, "space after the dash"),
        (FROG[:-1] + "\nhand_size: 3", FROG + "\nhand_size: 3", 3, "'{' is not closed"),
        (frog("[add: 5"), FROG, 3, "'[' is not closed"),
        (LONG_FROG.replace("[add", "add"), FROG, 5, "'[' is missing"),
        (FROG + "}", FROG, 3, "no partner"),
        (FROG.replace("count", "Cuont"), FROG, 3, "'Cuont' in card 'frog'; did you mean 'count'"),
        (frog("[add: TOTL]"), frog("[add: total]"), 3, "variable 'TOTL'; did you mean 'total'"),
        (frog("[add: total / 2]"), frog("[add: total // 2]"), 3, "write '//'"),
        ("draw: After Trun", "draw: after_turn", 2, "'After Trun'; did you mean 'after_turn'"),
        ("format: 1\nturn_up: 1", "turn_up: 1", 3, "'format: 2'"),
        ("cards:\n  \u0669\u0669: {count: 0}", "cards: {99: {count: 0}}", 3, "U+0669"),
        (
            "claims:\nA frog is safe:\n  never: bust",
            "claims: {A frog is safe: {never: bust}}",
            3,
            "under line 2",
        ),
    ],
)
def test_a_slip_is_one_problem_whose_fix_gives_what_was_meant(typed, meant, line, said):
    text = f"extends: classic\n{typed}"
    (problem,) = problems(text)
    assert problem.line == line
    assert said in problem.message
    assert ono.parse_rules(problem.fix.apply(text)) == variant(meant)


@pytest.mark.parametrize(
    ("typed", "line", "said"),
    [
        (LONG_FROG.replace("count: 4", "count = 4"), 5, "unexpected ':'"),
        (LONG_FROG.replace("[add: 5]", "add: 5"), 5, "unexpected ':'"),
        (FROG.replace("cards:", "cards"), 2, "needs a colon"),
        (FROG.replace("4,", "4"), 3, "lacks a comma"),
        (FROG.replace("  frog", "  - frog"), 2, "no dash"),
        ("name: Rule 1: win", 2, "double quotes"),
        ("claims:\n  a:\n    never bust", 3, "line 4 is not 'key: value'"),
        ("cards:\n  hold:\n    count:] 2", 3, "line 4 is not 'key: value'"),
        ("players: 3-6", 2, "{min: 2, max: 8}"),
        ("claims:\n  a: {never: total in [1, 2]}", 3, "quote any value with [ ]"),
    ],
)
def test_a_rarer_slip_is_located(typed, line, said):
    problem = problems(f"extends: classic\n{typed}")[0]
    assert (problem.line, said in problem.message) == (line, True)


def test_several_slips_come_at_once_and_each_fix_stands_alone():
    text = "\ufeffextends:classic\r\nhand_size:3\r\ntotal: {limt: 150}\r\n"
    found = problems(text.encode())
    assert [problem.line for problem in found] == [1, 2, 3]
    for problem in found:
        text = problem.fix.apply(text)
    assert text == "\ufeffextends: classic\r\nhand_size: 3\r\ntotal: {limit: 150}\r\n"


@pytest.mark.parametrize(
    ("text", "said", "unsaid"),
    [
        ("draw: before_card", "use one of", "did you mean"),
        ("after_card: [others_gain: 1]", "use one of", "did you mean"),
        ("total: {max: 150}", "use one of: start, limit", "did you mean"),
        ("draw: after_round", "use one of", "did you mean"),
        ("after_card: [end_hand]", "use one of", "did you mean"),
        (
            "A Frog is safe: {never: bust}",
            "'A Frog is safe'; if it is a claim, indent it",
            "a_frog",
        ),
        ("Big Frog: {count: 1, effects: []}", "if it is a card, indent it", "big_frog"),
        ("cards: {hold: {add: 5}}", "'effects: [add: 5]'", "did you mean"),
        ("hand_size: Many", "'Many'", "many"),
    ],
)
def test_a_message_offers_no_other_rule_and_quotes_what_was_typed(text, said, unsaid):
    (problem,) = problems(f"extends: classic\n{text}")
    assert said in problem.message
    assert unsaid not in problem.message
    assert problem.fix is None


def test_a_slip_in_a_parent_is_mended_there(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: classic\nhand_size:3\nname: x")
    (tmp_path / "house.yaml").write_text("extends: base.yaml")
    (problem,) = refusal(ono.load_rules, tmp_path / "house.yaml").problems
    assert (problem.file, problem.fix.lines) == (
        str(tmp_path / "base.yaml"),
        ((2, "hand_size: 3"),),
    )
