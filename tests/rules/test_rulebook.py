import json
import re

import pytest
from hypothesis import given

import ono99core as ono
from ono99core.rules import EFFECTS
from ono99core.verify.strategies import rulesets
from tests.support import CLASSIC, refusal, variant, with_card


def flat(rules):
    return " ".join(ono.rulebook(rules).split())


def test_classic_is_told_as_a_family_needs_it():
    for fact in (
        "For 2 to 8 players, with a deck of 54 cards.",
        "Give each player three tokens.",
        "deals four cards to each player",
        "With more than two players in, reverses the direction of play",
        "It costs you one token and ends the round.",
        "With no tokens, you still play on.",
        "The last player in wins.",
    ):
        assert fact in flat(CLASSIC)


def test_only_what_applies_is_told():
    text = flat(ono.load_rules("ono99-2022"))
    assert "token" not in text
    assert "new round" not in text
    assert "You may not play a card that takes the total above 98" in text


@pytest.mark.parametrize(
    ("effects", "text"),
    [
        ("[add: -3, skip: 1]", "Takes 3 off the total and skips one player."),
        ("[set: total * 2]", "Doubles the total."),
        ("[set: (total + 1) * 2]", "Sets the total to (the total plus 1) times 2."),
        ("[set: total + 1 * 2]", "Sets the total to the total plus (1 times 2)."),
        ("[lose: players_in]", "Costs you as many tokens as the number of players in."),
        (
            "[add: 1, {if: total % 11 == 0, then: [gain: 1], else: [end_round]}]",
            "Adds 1 to the total. Then, if the total is a multiple of 11, wins you one token; "
            "otherwise ends the round.",
        ),
        (
            "[{if: 5 < total and (total == 7 or total >= 9), then: [win]}]",
            "If the total is above 5 and (the total is 7 or the total is at least 9), "
            "wins you the game; otherwise does nothing.",
        ),
    ],
)
def test_a_card_is_told_in_words(effects, text):
    assert ono.explain_card(with_card(effects), "X") == text


def test_each_effect_has_a_sentence_of_its_own():
    written = [
        f"[{name}: 2]" if spec.takes_amount else f"[{name}]" for name, spec in EFFECTS.items()
    ]
    assert len({ono.explain_card(with_card(each), "x") for each in written}) == len(EFFECTS)


def test_an_unknown_card_is_refused():
    assert "did you mean 'hold'" in str(refusal(ono.explain_card, CLASSIC, "hld"))


@given(rulesets())
def test_no_expression_shows_through(rules):
    assert not re.search(r"[=<>%*_]|//", ono.rulebook(rules, markdown=True))


def test_users_text_stays_text():
    description = json.dumps("# \x1b[31m*red*\x9b \u202e")
    rules = variant(f"description: {description}\ncards: {{'<b>|[x]': {{count: 1, effects: []}}}}")
    assert "# \\x1b[31m*red*\\x9b \\u202e" in ono.rulebook(rules)
    assert "<b>|[x]" in ono.rulebook(rules)
    assert r"| \<b\>\|\[x\] | 1 | Does nothing. |" in ono.rulebook(rules, markdown=True)
    assert r"\# \\x1b\[31m\*red\*" in ono.rulebook(rules, markdown=True)
