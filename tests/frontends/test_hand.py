import pytest

import ono99core as ono
from ono99core.frontends.hand import label_hand
from ono99core.frontends.practice import Sum, summary
from tests.support import CLASSIC, at, variant, with_card

NAMES = ["You", "B", "C", "D"]


def labels(game, **how):
    return {card.name: card for card in label_hand(game.view(0), NAMES, **how)}


def option(effects, more="", hands="x 4 5 6 / 2 / 3", **position):
    return labels(at(with_card(effects, more), hands, **position))["x"].options[0]


def test_a_label_has_the_total_that_the_card_makes():
    found = labels(at(CLASSIC, "9 double / 2", total=95)).values()
    assert [(card.totals, card.kind, card.notes) for card in found] == [
        ("104", "bust", ("lose 1 token", "ends the round")),
        ("95", "safe", ("next owes 2",)),
    ]


def test_out_of_turn_there_are_no_labels():
    assert labels(at(CLASSIC, "9 / 2", turn=1))["9"].options == ()


@pytest.mark.parametrize(
    ("effects", "tokens", "kind", "notes"),
    [
        ("[lose: 1]", [2, 2, 2], "costly", ("lose 1 token",)),
        ("[lose: 1]", [0, 2, 2], "costly", ("you are out",)),
        ("[eliminate]", [2, 2, 2], "costly", ("you are out",)),
        ("[gain: 1, lose: 1]", [2, 2, 2], "safe", ()),
        ("[others_lose: 1]", [2, 2, 2], "safe", ("others lose 1 token",)),
        ("[others_lose: 1]", [2, 0, 2], "safe", ("B is out", "C loses 1 token")),
        # The last player in is charged nothing.
        ("[others_lose: 1, lose: 1]", [0, 0, 0], "safe", ("you win",)),
        ("[end_game]", [2, 2, 2], "safe", ("you win",)),
        ("[discard_copies, pick_next]", [2, 2, 2], "safe", ("picks next",)),
        ("[{draw: 2, who: others}]", [2, 2, 2], "safe", ("others draw 2",)),
    ],
)
def test_a_label_tells_what_comes_of_a_move_and_not_what_it_asks_for(effects, tokens, kind, notes):
    found = option(effects, tokens=tokens)
    assert (found.kind, found.notes) == (kind, notes)


def test_a_total_that_a_rule_then_changes_is_told_after_the_one_made():
    rules = variant("after_card: [{if: total == 29, then: [gain: 1, set: 0]}]")
    card = labels(game := at(rules, "9 / 2", total=20))["9"]
    assert (card.totals, card.kind, card.notes) == ("29", "safe", ("gain 1 token", "then total 0"))
    assert [Sum.of(game.view(0), "9", said).is_right for said in (29, 0, 9)] == [True, True, False]
    game.play("9")
    told = "Ann played 9, making 29; the total starts again at 0."
    assert ono.describe(game.events()[0], ["Ann"]) == told


@pytest.mark.parametrize(
    ("effects", "rule", "position", "kind", "notes"),
    [
        ("[score: -3]", "goal: 9", {}, "costly", ["score -3"]),
        ("[score: 3]", "goal: 9", {}, "safe", ["score 3"]),
        ("[score: 3]", "goal: 9, winner: fewest", {}, "costly", ["score 3"]),
        ("[score: -3]", "goal: 9, winner: fewest", {}, "safe", ["score -3"]),
        ("[score: 4]", "goal: 9", {}, "safe", ["you win", "score 4"]),
        ("[score: 4]", "goal: 9, winner: fewest", {}, "costly", ["you lose the game", "score 4"]),
        ("[end_round]", "rounds: 2", {}, "safe", ["ends the round"]),
        ("[end_round]", "rounds: 2", {"round": 2}, "costly", ["you lose the game"]),
        (
            "[{score: 1, who: chosen}]",
            "goal: 9",
            {},
            "costly",
            ["maybe you lose the game", "chosen scores 1"],
        ),
        ("[{lose: 1, who: previous}]", "goal: 9", {"previous": 1}, "safe", ["B loses 1 token"]),
        ("[{lose: 1, who: previous}]", "goal: 9", {"previous": 0}, "costly", ["lose 1 token"]),
    ],
)
def test_a_move_that_costs_points_or_comes_back_on_its_player_is_not_safe(
    effects, rule, position, kind, notes
):
    found = option(effects, f"points: {{{rule}}}", points=[5, 8, 0], **position)
    assert (found.kind, list(found.notes)) == (kind, notes)


@pytest.mark.parametrize(
    ("effects", "hands", "question", "move"),
    [
        ("[pick_next]", "x / 2 / 3", "Who goes next?", "x"),
        ("[swap_hands]", "x / 2 / 3", "Swap hands with whom?", "x"),
        ("[pick_next, go_again, {lose: 1, who: chosen}]", "x / 2 / 3", "Which player?", "x"),
        ("[pick_next, go_again]", "x / 2 / 3", None, "x@1"),
        ("[swap_hands, end_round]", "x / 2 / 3", None, "x@1"),
        ("[swap_hands]", "x / - / 3", None, "x@2"),
    ],
)
def test_a_seat_is_asked_for_only_if_it_makes_a_difference(effects, hands, question, move):
    found = option(effects, hands=hands)
    assert (found.question, found.move) == (question, move)


def test_the_last_card_of_boom_o_swaps_nothing():
    (found,) = labels(at(ono.load_rules("boom-o"), "trade / 5 / 5 10"))["trade"].options
    assert found.question is None
    assert found.notes == ("others lose 1 token", "draw 7", "others draw 5 to 6")


def test_a_bust_in_hundert_gives_its_cost():
    card = labels(at(ono.load_rules("hundert"), "A 7 / 7 / 7 / 7", total=95))["A"]
    assert card.notes == ("score -18", "others score 6", "ends the round")


@pytest.mark.parametrize("name", ["classic", "ono99-2022", "lobo-77"])
def test_for_a_player_who_says_the_total_a_hand_looks_the_same_at_any_total(name):
    rules = ono.load_rules(name)
    low, high = (at(rules, "2 9 / 3", total=total) for total in (1, rules.total.limit - 3))
    assert labels(low) != labels(high)
    assert labels(low, hides_totals=True) == labels(high, hides_totals=True)


@pytest.mark.parametrize(
    ("effects", "total", "working"),
    [
        ("[add: 9]", 95, "95 + 9 = 104"),
        ("[add: -10]", 12, "12 - 10 = 2"),
        ("[add: -10]", 4, "x turns 4 into 0"),
        ("[set: 99]", 95, "x turns 95 into 99"),
        ("[add: total]", 40, "x turns 40 into 80"),
        ("[reverse]", 7, "x leaves the total at 7"),
    ],
)
def test_a_missed_sum_is_shown_as_the_card_works_it(effects, total, working):
    rules = with_card(effects, "total: {floor: 0, below_floor: stop}")
    missed = Sum.of(at(rules, "x / 2", total=total).view(0), "x", -1)
    assert missed.verdict == f"Not quite: {working}. You said -1."
    assert summary([missed]) == ["0 of 1 right. To practise:", f"{working} (you said -1)"]
