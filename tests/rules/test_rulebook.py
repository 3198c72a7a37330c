import json
import re

import pytest
from hypothesis import given

import ono99core as ono
from ono99core.rules import EFFECTS, NEWEST_FORMAT, WHO, settings_to_choose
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
        "A bust costs you one token and ends the round.",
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
        ("[lose: total - 90]", "Costs you as many tokens as (the total minus 90) (at least 0)."),
        (
            "[lose: players_in - 1]",
            "Costs you as many tokens as (the number of players in minus 1).",
        ),
        (
            "[{if: 0 < total <= 4, then: [{gain: 1, who: next}], else: [add: 1]}]",
            "If the total is from 1 to 4, gives the next player one token; "
            "otherwise adds 1 to the total.",
        ),
        ("[add: 1, lose: total - 200]", "Adds 1 to the total."),
        ("[{draw: 2, who: next}]", "Makes the next player draw two cards."),
        ("[{if: true, then: [reverse], else: [win]}]", "Reverses the direction of play."),
        (
            "[{if: total % 2 == 1, then: [], else: [add: 1]}]",
            "If the total is even, adds 1 to the total; otherwise does nothing.",
        ),
        (
            "[{if: held == 1, then: [win], else: [{if: card == last_card, then: [gain: 1]}]}]",
            "If this is your last card, wins you the game; otherwise, if this card matches the "
            "one played before it, gives you one token.",
        ),
        (
            "[add: 3, {if: not total jumps over multiples of 5, then: [go_again]}]",
            "Adds 3 to the total. Then, if the total does not jump over a multiple of 5, gives "
            "you another turn.",
        ),
        (
            "[add: 3, {if: total == 9, then: [gain: 1], say: Nine is lucky}]",
            "Adds 3 to the total. Nine is lucky.",
        ),
        ("[set: 100]", "Sets the total to 100. That always busts."),
        ("[lose: players_in]", "Costs you as many tokens as the number of players in."),
        (
            "[add: 1, {if: total % 11 == 0, then: [gain: 1], else: [end_round]}]",
            "Adds 1 to the total. Then, if the total is a multiple of 11, gives you one token; "
            "otherwise ends the round.",
        ),
        (
            "[{if: 5 < total and (total == 7 or total >= 9), then: [win]}]",
            "If the total is above 5 and (the total is 7 or is at least 9), "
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
    written += [f"[{{gain: 2, who: {who}}}]" for who in WHO if who != "mover"]
    texts = {ono.explain_card(with_card(each, "points: {}"), "x") for each in written}
    assert len(texts) == len(written)


@pytest.mark.parametrize(("name", "options"), settings_to_choose(NEWEST_FORMAT).items())
def test_each_word_of_a_setting_has_a_rulebook_of_its_own(name, options):
    books = {ono.rulebook(CLASSIC.extend({name: each})) for each in options}
    assert len(books) == len(options) > 1


def test_say_replaces_the_wording_of_a_card_but_not_its_description():
    rules = with_card("[add: choice]", choices="[1, 2]", say="One or two.", description="A fork.")
    assert ono.explain_card(rules, "x") == "A fork. One or two."


@pytest.mark.parametrize(
    ("text", "said", "unsaid"),
    [
        ("cards: {-10: {count: 0}}", [], ["below 0", "stops the total"]),
        ("total: {floor: 0}", ["never goes below 0"], ["No rule stops"]),
        (
            "total: {floor: -5, below_floor: bust}",
            ["above 99 or below -5, you go bust"],
            ["stops there"],
        ),
        ("total: {limit: none}", ["Nothing in these rules ends"], ["bust", "token", "round"]),
        ("bust: {effects: [lose: 1, end_game]}", ["everyone wins together"], ["last player"]),
        ("bust: {effects: [lose: 4, end_game]}", ["still in then wins"], ["last player"]),
        (
            "bust: {effects: [lose: total - 99, end_round]}  # as written",
            [],
            ["token", "last player"],
        ),
        ("bust: {effects: [lose: attempted_total - 99]}", ["The last player in wins"], []),
        ("bust: {effects: [gain: 1, end_game]}", ["only a tally"], ["try not to"]),
        ("bust: {effects: [win]}", ["If you go bust, the game ends at once"], ["try not to"]),
        ("bust: {voluntary: false, effects: []}", ["If you cannot, you pass"], ["bust"]),
        ("points: {rounds: 3}", ["ends after three rounds"], ["last player", "point"]),
        ("points: {rounds: 4}", ["The last player in wins"], []),
        ("after_card: [draw: 1]", ["Fill your hand before any swap of hands or extra draw"], []),
        ("after_card: [swap_hands, pick_next]", ["You choose only one player"], ["keep them"]),
        ("after_card: [add: 1]", ["above 99, it stops there"], ["does more"]),
        (
            "points: {goal: 5, winner: fewest}\nafter_card: [score: 1]",
            ["as soon as a player has five points", "still in, the player with the fewest points"],
            [],
        ),
    ],
)
def test_the_rulebook_says_only_what_is_so(text, said, unsaid):
    book = flat(variant(text))
    assert [each for each in said if each not in book] == []
    assert [each for each in unsaid if each in book.replace("ends the round", "")] == []


def test_names_in_wide_letters_keep_the_column_straight():
    lines = ono.rulebook(variant("cards: {\u86d9: {count: 1, effects: []}}")).splitlines()
    assert "\u86d9       1       Does nothing." in lines
    assert "hold     4       Does nothing." in lines


def test_an_unknown_card_is_refused():
    assert "did you mean 'hold'" in str(refusal(ono.explain_card, CLASSIC, "hld"))


def check_terms_are_explained_where_they_first_come_up(rules):
    title, *_ = ono.rulebook(rules).splitlines()
    book = flat(rules).replace(title, "", 1).replace(rules.description, "")
    for term in ("stock", "discards"):
        first = re.search(rf"the {term}\b(.)(.)", book)
        assert first is None or first[2] == "(", term
    first = re.search(r"[^.]*\bbust[^.]*", book.replace("Going bust", ""))
    assert first is None or re.search(r"If your card takes the total|you are stuck", first[0])


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_a_shipped_rulebook_explains_stock_discards_and_bust(name):
    check_terms_are_explained_where_they_first_come_up(ono.load_rules(name))


@given(rulesets(format=3))
def test_no_expression_shows_through(rules):
    assert not re.search(r"[=<>%*_]|//", ono.rulebook(rules, markdown=True))
    check_terms_are_explained_where_they_first_come_up(rules)


def test_users_text_stays_text():
    description = json.dumps("# \x1b[31m*red*\x9b \u202e")
    rules = variant(f"description: {description}\ncards: {{'<b>|[x]': {{count: 1, effects: []}}}}")
    assert "# \\x1b[31m*red*\\x9b \\u202e" in ono.rulebook(rules)
    assert "<b>|[x]" in ono.rulebook(rules)
    assert r"| \<b\>\|\[x\] | 1 | Does nothing. |" in ono.rulebook(rules, markdown=True)
    assert r"\# \\x1b\[31m\*red\*" in ono.rulebook(rules, markdown=True)
