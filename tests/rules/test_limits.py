import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono
from ono99core.rules import rules_from_dict
from tests.support import problems, refusal

TEXTS = [path.read_text() for path in ono.shipped_rulesets().values()]
BIG_DECK = "cards: {hold: {count: 9000}}\n"


def card(keys):
    return f"cards: {{hold: {{{keys}}}}}"


def cards(number, keys="count: 1"):
    return "cards:\n" + "".join(f"  c{n}: {{{keys}, effects: []}}\n" for n in range(number))


def amount(expression):
    return f"after_card:\n  - add: {expression}"


def nested_ifs(number):
    return "after_card: " + "{if: true, then: " * number + "win" + "}" * number


# Each gives a ruleset for a size, and the largest size allowed.
SIZED = {
    "limit_file_size": (lambda n: "#".ljust(n - len("extends: classic\n"), "x"), 2**20),
    "limit_nesting": (nested_ifs, 31),
    "limit_players": (lambda n: f"{BIG_DECK}players: {{max: {n}}}", 50),
    "limit_hand_size": (lambda n: f"{BIG_DECK}hand_size: {n}", 100),
    "limit_card_kinds": (lambda n: cards(n - 14), 200),
    "limit_deck_size": (lambda n: card(f"count: {n - 50}"), 10_000),
    "limit_card_choices": (lambda n: card(f"choices: {{min: 1, max: {n}}}"), 1000),
    "limit_ruleset_choices": (lambda n: cards(n, "count: 1, choices: {min: 1, max: 100}"), 20),
    "limit_effects": (lambda n: f"after_card: {{if: true, then: [{'win, ' * (n - 1)}]}}", 100),
    "limit_claims": (
        lambda n: "claims:\n" + "".join(f"  {k}: {{never: bust}}\n" for k in range(n)),
        200,
    ),
    "limit_name_length": (lambda n: f"cards: {{{'x' * n}: {{count: 1, effects: []}}}}", 40),
    "limit_number": (lambda n: amount(f"total + -{n}"), 1_000_000),
    "limit_expression_length": (lambda n: amount("1+" * 249 + "1" * (n - 498)), 500),
    "limit_expression_nesting": (lambda n: amount("(" * n + "total" + ")" * n), 32),
    "limit_magnitude": (lambda n: amount(f"total * 1000000 * {n} % 2"), 9),
}


@pytest.mark.parametrize("code", SIZED)
def test_a_ruleset_at_a_limit_plays_and_saves_and_one_past_it_is_refused_by_name(code):
    text, most = SIZED[code]
    game = ono.Game(ono.parse_rules(f"extends: classic\n{text(most)}"), 2)
    game.play(game.legal_moves()[0])
    assert ono.Game.from_json(game.to_json()).rules == game.rules
    assert "past the limit of" in problems(f"extends: classic\n{text(most + 1)}")[0].message
    assert problems(f"extends: classic\n{text(most + 1)}")[0].code == code


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (BOMB, "limit_nodes"),
        ("a: [" + "x," * 100_000 + "]", "limit_nodes"),
        (f"a: &a {'x' * 500_000}\nb: [{'*a,' * 50}]", "limit_expanded_size"),
        ("a: &a [*a]", "alias_cycle"),
        ("a: &a {<<: *a}", "alias_cycle"),
        ("[" * 500_000, "limit_nesting"),
        ("- " * 400_000, "limit_nesting"),
        (f"a: &a {'[' * 20}{']' * 20}\nb: {'[' * 20}*a{']' * 20}", "limit_nesting"),
        (f"extends: classic\nhand_size: {'9' * 9000}", "limit_number"),
        (f"extends: classic\n{amount('-' * 400 + 'total')}", "limit_expression_nesting"),
    ],
    ids=range(10),
)
def test_a_bomb_is_refused_by_name(text, code):
    assert problems(text.encode())[0].code == code


def test_extends_goes_sixteen_deep_and_never_round(tmp_path):
    for n in range(17):
        (tmp_path / f"{n}.yaml").write_text(f"extends: {n + 1}.yaml" if n < 16 else "extends: neu")
    assert ono.load_rules(tmp_path / "1.yaml").total.limit == 101
    assert refusal(ono.load_rules, tmp_path / "0.yaml").problems[0].code == "limit_extends"
    (tmp_path / "2.yaml").write_text("extends: ./0.yaml")
    assert refusal(ono.load_rules, tmp_path / "0.yaml").problems[0].code == "extends_cycle"


@pytest.mark.parametrize("make", [os.mkdir, getattr(os, "mkfifo", os.mkdir)])
def test_a_parent_must_be_a_regular_file(tmp_path, make):
    make(tmp_path / "parent")
    (tmp_path / "house.yaml").write_text("extends: parent")
    (problem,) = refusal(ono.load_rules, tmp_path / "house.yaml").problems
    assert (problem.code, problem.line) == ("not_a_file", 1)


def loads_or_is_refused(text):
    try:
        rules = ono.parse_rules(text)
    except ono.RulesError as error:
        found, shown = error.problems, str(error)
    else:
        return rules_from_dict(rules.to_dict()) == rules and bool(ono.rulebook(rules))
    return all(p.line and p.column and p.code for p in found) and "\x1b" not in shown


SCRAPS = st.sampled_from(
    [
        *"[]{}:,-#&*!|>'\"\n\t ?%@`\\",
        "<<: ",
        "&a ",
        "*a",
        "null",
        "if: ",
        "---",
        "[]",
        "{}",
        "\x1b",
        "? ",
    ]
)


@given(st.binary() | st.text() | st.lists(SCRAPS).map("".join))
def test_any_input_gives_a_ruleset_or_located_problems(text):
    assert loads_or_is_refused(text)


@given(
    st.sampled_from(TEXTS),
    st.randoms(use_true_random=True),
    st.lists(SCRAPS | st.text(max_size=2), max_size=3),
)
def test_any_damage_to_a_file_gives_a_ruleset_or_located_problems(text, rng, scraps):
    for scrap in scraps:
        start = rng.randrange(len(text))
        text = text[:start] + scrap + text[start + rng.choice([0, 1, 5, 30]) :]
    assert loads_or_is_refused(text)


WORDS = (
    "total card choice 1 -2 010 'hold' true not and or in ( ) [ ] , + - * // % == < = ' \u2018 \xb2"
)


@given(st.lists(st.sampled_from(WORDS.split()) | st.characters(), max_size=9).map(" ".join))
def test_any_expression_gives_a_ruleset_or_located_problems(expression):
    assert loads_or_is_refused(
        f"extends: classic\ncards:\n  2:\n    playable_if: |\n      {expression}"
    )
