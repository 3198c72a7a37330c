import pytest

import ono99core as ono
from ono99core.verify.facts import last_facts
from tests.verify.exact import is_telling
from tests.verify.rows import claiming, judged, row

pytestmark = pytest.mark.slow

# Each claim on classic, with its verdict and the method behind it.
CLAIMS = {
    "deep": ({"never": "total <= -40"}, "refuted", "witness"),
    "through reshuffles": ({"never": "total < -100"}, "refuted", "witness"),
    "four rounds": ({"never": "eliminated"}, "refuted", "witness"),
    "out of eight": ({"never": "eliminated and players_in == 8"}, "refuted", "witness"),
    "off by one": ({"never": "bust and total_before <= 90"}, "refuted", "witness"),
    "reverse is no hold": ({"same": ["reverse", "hold"]}, "refuted", "witness"),
    "in a list": ({"never": "total in [-7, 1000]"}, "refuted", "witness"),
    "four of a kind": ({"possible": "copies == 4 and card == '99'"}, "proved", "witness"),
    "second card": ({"possible": "bust", "when": "played == 1"}, "proved", "witness"),
    "no third card": ({"never": "owed == 3"}, "proved", "z3"),
    "never stuck": ({"never": "card == 'stuck'"}, "proved", "z3"),
    "only three nines": ({"never": "card == '9' and copies == 4"}, "proved", "z3"),
    "any total": (
        {"always": "total - total_before == 9", "when": "card == 9 and not bust"},
        "proved",
        "z3",
    ),
    "rounds down": ({"always": "total // 7 * 7 + total % 7 == total"}, "proved", "z3"),
    "a third card": ({"possible": "owed == 3"}, "refuted", "z3"),
    "above the limit": ({"always": "bust", "when": "total_before > 99"}, "vacuous", "z3"),
    "nine players": ({"same": ["2", "3"], "when": "players_in == 9"}, "vacuous", "z3"),
    "fourth token": ({"possible": "bust", "when": "tokens_before == 4"}, "vacuous", "z3"),
}
RULES = claiming({name: claim for name, (claim, *_) in CLAIMS.items()})


@pytest.fixture(scope="module")
def report():
    return judged(RULES, effort=240_000)


def test_each_claim_gets_its_verdict(report):
    found = {name: (row(report, name).verdict, row(report, name).method) for name in CLAIMS}
    assert found == {name: tuple(expected) for name, (_, *expected) in CLAIMS.items()}


def test_a_witness_is_a_save_of_a_real_game_whose_last_move_shows_the_point(report):
    for claim in RULES.claims:
        result = row(report, claim.name)
        assert bool(result.witness) == (result.method == "witness")
        if result.witness:
            assert "position" not in result.to_dict()["witness"]["setup"]
            game = ono.Game.from_json(result.witness.to_json())
            assert is_telling(RULES, claim, last_facts(game)), claim.name


def test_witnesses_are_short_and_told_in_words(report):
    assert row(report, "deep").witness.moves == ("-10",) * 4
    assert row(report, "deep").detail.endswith("played -10: the total is -40.")
    assert row(report, "four rounds").witness.round == 4
    assert row(report, "four rounds").witness.move_number <= 12
    assert row(report, "reverse is no hold").witness.move_number == 1
    assert "with 'reverse' instead, the move reverses" in row(report, "reverse is no hold").detail


def test_a_solvers_candidate_that_no_game_reaches_settles_nothing():
    # No order of the three cards makes 100, but the prover does not go through the orders.
    rules = ono.parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 1
        total: {limit: 1000}
        cards:
          one: {count: 1, effects: [set: total * 2 + 3]}
          two: {count: 1, effects: [set: total * 3 + 5]}
          three: {count: 1, effects: [set: total * 5 + 9]}
          end: {count: 9, effects: [end_round]}
        claims:
          never: {never: total == 100}
          possible: {possible: total == 100}
    """)
    report = judged(rules, effort=3_000)
    assert [row(report, name).verdict for name in ("never", "possible")] == ["unknown"] * 2
    assert (report.answer(), report.answer(strict=True)) == ("undecided", "failed")


@pytest.mark.parametrize(
    ("changes", "claim"),
    [
        ("players: {max: 2}", {"never": "copies == 4 and card == '99' and total_before == 99"}),
        ("bust: {voluntary: false}", {"never": "bust"}),
        ("cards: {10: {playable_if: false}}", {"never": "card == 'stuck'"}),
        ("cards: {x: {count: 1, effects: [gain: 9]}}", {"always": "tokens < 30"}),
        ("cards: {x: {count: 2, effects: [force: owed + 2]}}", {"always": "owed <= 4"}),
        ("cards: {x: {count: 1, effects: [others_lose: 3]}}", {"never": "bust and tokens == 0"}),
        ("players: {min: 4}\nbust: {effects: [end_round]}", {"always": "players_in >= 4"}),
        (
            "total: {limit: 900000}\ncards: {x: {count: 30, effects: [set: total * 3]}}",
            {"never": "total > 500000"},
        ),
    ],
    ids=[
        "rare hand",
        "stuck busts",
        "unplayable",
        "tokens",
        "debts",
        "rivals",
        "forfeits",
        "huge totals",
    ],
)
def test_what_only_looks_bounded_is_refuted(changes, claim):
    result = row(judged(claiming({"claim": claim}, changes)), "claim")
    assert (result.verdict, result.method) == ("refuted", "witness")


def test_a_total_that_only_a_rule_keeps_down_is_known_to_stay_down():
    changes = """players: {max: 2}
total: {limit: none}
after_card: [{if: total > 300, then: [lose: 1, end_round]}]"""
    rules = claiming({"claim": {"never": "card == '5' and total > 305"}}, changes)
    assert row(judged(rules, effort=3_000), "claim").verdict == "proved"


def test_cards_are_the_same_however_far_over_the_limit_they_go():
    cards = "cards: {x: {count: 1, effects: [set: 100]}, y: {count: 1, effects: [set: 500]}}"
    rules = claiming({"alike": {"same": ["x", "y"]}}, f"players: {{max: 2}}\n{cards}")
    assert row(judged(rules), "alike").verdict == "proved"


def test_a_claim_reads_the_choice_of_its_own_card_only():
    cards = """cards:
      n: {count: 2, choices: [1, 11], effects: [add: choice]}
      w: {count: 2, choices: [Up, Down], effects: [{if: choice == 'up', then: [add: 1]}]}
    """
    claims = {
        "numbers": {"always": "total == total_before + choice", "when": "not bust and card == 'n'"},
        "words": {"always": "total == total_before", "when": "choice == 'down' and card == 'w'"},
        "false": {"always": "total == total_before", "when": "choice == 'up' and card == 'w'"},
        "high": {"never": "bust", "when": "choice > 5 and card == 'n'"},
    }
    report = judged(claiming(claims, f"players: {{max: 2}}\n{cards}"), effort=20_000)
    assert [row(report, name).verdict for name in claims] == ["proved"] * 2 + ["refuted"] * 2


def test_a_format_1_claim_sees_the_last_card():
    rules = claiming(
        {"claim": {"never": "last_card == '99' and cards_laid == 2"}}, "players: {max: 2}"
    )
    assert row(judged(rules), "claim").witness.move_number == 3
