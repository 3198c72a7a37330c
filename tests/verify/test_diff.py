import json
import sys

import pytest

import ono99core as ono
from ono99core.verify import budget, diff_rules
from ono99core.verify.diff import compare
from tests.support import CLASSIC, refusal, variant, with_card

pytestmark = pytest.mark.slow

AMPLE = 3600


@pytest.fixture(autouse=True)
def a_short_search(monkeypatch):
    """With time to spare, no verdict depends on the machine."""
    monkeypatch.setattr(budget, "_MOVES_A_SECOND", 12_000 / AMPLE)


def for_three(text=""):
    """A variant of classic for small tables, which are quicker to prove."""
    return variant(f"players: {{max: 3}}\n{text}")


FOR_THREE = for_three()


def diff(text):
    return diff_rules(FOR_THREE, for_three(text), budget=AMPLE)


def told(found):
    return [(each.subject, each.when, each.before, each.after) for each in found.differences]


@pytest.mark.parametrize(
    "text",
    [
        "name: Another\ndescription: Only words.\nclaims: {a: {never: bust}}",
        "cards: {5: {effects: [add: 2, add: 3], say: Five.}}",
        "cards: {reverse: {effects: [reverse]}}",
        "cards: {hold: {effects: [reverse, reverse, set: total]}}",
        "cards: {double: {effects: [force: 5, force: 2]}}",
        "cards: {10: {effects: [add: 10, {if: total > 99, then: [win]}]}}",
        "cards: {hold: {effects: [{if: owed == 3 or players_in > 3, then: [win]}]}}",
        "bust: {effects: [end_round, skip: 2, set: 0, lose: 1]}",
        "after_card: [{if: last_card == 'hold' and cards_laid == 0 and held > 4, then: [win]}]",
    ],
)
def test_rulesets_that_are_written_differently_but_play_alike_are_proved_the_same(text):
    found = diff(text)
    assert (found.same, found.differences, found.notes) == (True, (), ())


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("tokens: {max: 9}", "tokens.max was none, and is now 9. That changes no game."),
        ("cards: {-10: {effects: [add: -20, add: 10]}}", "After more than 1,000,000 moves"),
    ],
)
def test_a_note_tells_what_the_proof_passed_over(text, note):
    found = diff(text)
    assert (found.same, found.differences) == (True, ())
    assert note in found.notes[0]


def test_a_floor_that_no_game_comes_to_changes_nothing():
    rising = for_three("cards: {-10: {count: 0}}")
    found = diff_rules(rising, rising.extend({"total": {"floor": -5}}), budget=AMPLE)
    assert (found.same, found.notes) == (
        True,
        ("total.floor was none, and is now -5. That changes no game.",),
    )


def test_a_total_that_can_double_may_reach_the_languages_bound_in_a_short_round():
    cards = "cards:\n  x: {count: 4, effects: [set: total * 2]}\n  -10: {effects: %s}"
    found = diff_rules(
        for_three(cards % "[add: -10]"), for_three(cards % "[add: -20, add: 10]"), budget=AMPLE
    )
    assert found.same is not True
    assert "at most -999999981" in " ".join(each.when for each in found.differences)


def test_the_order_and_the_case_of_cards_change_no_game():
    data = CLASSIC.to_dict()
    cards = [{**card, "name": card["name"].upper()} for card in reversed(data["cards"])]
    turned = ono.make_rules({**data, "cards": cards})
    assert "another order" in diff_rules(CLASSIC, turned).notes[0]
    assert diff_rules(CLASSIC, turned).same is True
    assert diff_rules(CLASSIC, turned.extend({"next_starter": "loser"}), budget=AMPLE).same is False


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "cards: {5: {effects: [add: 6]}}",
            [
                ("5", None, "adds 5 to the total", "adds 6 to the total"),
                ("5", "when the total before this card is 94", "does not bust", "busts"),
            ],
        ),
        (
            "cards: {hold: {effects: [reverse]}}",
            [
                (
                    "hold",
                    "when the number of players in is 3",
                    "does not reverse play",
                    "reverses play",
                )
            ],
        ),
        (
            "after_card: [{if: total == 50, then: [gain: 1]}]",
            [
                (
                    "any card",
                    "when the total that the card makes is 50",
                    "earns no tokens",
                    "earns 1 token",
                )
            ],
        ),
        (
            "bust: {effects: [lose: 2, end_round]}",
            [("a bust", None, "costs 1 token", "costs 2 tokens")],
        ),
        (
            "cards: {99: {playable_if: total > 50}}",
            [
                (
                    "99",
                    "when the total before this card is at most 50",
                    "may be played",
                    "may not be played",
                )
            ],
        ),
    ],
)
def test_each_situation_is_told_once_with_a_game_that_shows_it(text, expected):
    found = diff(text)
    assert found.same is False
    assert told(found) == expected
    for each in found.differences:
        game = ono.Game.from_json(json.dumps(each.to_dict()["witness"]))
        position, move = game.rewind(game.move_number - 1).position(), game.moves[-1]
        old, new = (ono.Game.at(rules, position) for rules in (FOR_THREE, for_three(text)))
        assert move not in new.legal_moves() or old.preview(move) != new.preview(move)


def test_settings_and_counts_are_listed_with_their_values():
    found = diff("hand_size: 3\npoints: {goal: 5}\ncards: {99: {count: 0}, 2: {count: 9}}")
    rows = {row["subject"]: (row["before"], row["after"]) for row in found.to_dict()["differences"]}
    assert found.same is False
    assert rows["hand_size"] == (4, 3)
    assert rows["points"] == (None, {"goal": 5, "rounds": None, "winner": "most"})
    assert (rows["99"], rows["2"]) == ((4, 0), (3, 9))


@pytest.mark.parametrize(
    ("text", "aspect"),
    [
        ("next_starter: loser", "whose turn it is"),
        ("draw: after_turn", "the hands"),
        ("tokens: {eliminated: at_zero}", "whether the game is over"),
        ("hand_size: 3", "the hands"),
        ("next_starter: random", "whose turn it is"),
        ("next_direction: kept", "the direction of play"),
        ("refill_to: 2", "the hands"),
    ],
)
def test_a_setting_is_shown_to_matter_by_a_game(text, aspect):
    found = diff(text)
    assert (found.same, len(found.differences)) == (False, 1)
    assert aspect in found.detail
    assert found.witness is not None


def test_what_is_neither_shown_nor_ruled_out_is_undecided():
    two = "players: {max: 2}"
    found = diff_rules(with_card("[gain: 1, lose: 1]", two), with_card("[]", two), budget=AMPLE)
    assert (found.same, found.witness) == (None, None)
    assert found.differences[0].subject == "x"


def test_the_first_choice_counts_only_for_a_card_that_is_turned_up():
    def with_choices(choices, more):
        return with_card("[add: choice]", more, choices=choices)

    assert diff_rules(*(with_choices(each, "") for each in ([1, 11], [11, 1]))).same is True
    found = diff_rules(
        *(with_choices(each, "turn_up: 5") for each in ([1, 11], [11, 1])), budget=AMPLE
    )
    assert found.same is False
    assert "turned up" in found.differences[0].when


def test_without_z3_it_compares_what_it_can_and_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    assert diff("name: Another").same is True
    changed, alike = diff("cards: {5: {effects: [add: 6]}}"), diff("after_card: [add: 0]")
    assert (changed.same, alike.same) == (False, None)
    assert told(changed) == [("5", None, "Adds 5 to the total.", "Adds 6 to the total.")]
    assert "Z3" in alike.notes[0]


def test_what_runs_out_of_time_is_never_the_same():
    found = diff_rules(CLASSIC, variant("cards: {5: {effects: [add: 2, add: 3]}}"), budget=1e-9)
    assert found.same is None
    assert any("ran out of time" in note for note in found.notes)


def test_one_ruleset_is_compared_with_its_parent(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: classic\nname: A\nhand_size: 3")
    (tmp_path / "b.yaml").write_text("extends: a.yaml\nname: B")
    found = diff_rules(tmp_path / "b.yaml")
    assert (found.before, found.after, found.same) == ("A", "B", True)
    assert {refusal(diff_rules, each).code for each in ("classic", CLASSIC)} == {"no_parent"}


@pytest.mark.parametrize(
    "condition",
    [
        "copies == 2",
        "last_card == 'hold'",
        "cards_laid == 9",
        "held == 3",
        "played == 1",
        "stock_size == 40",
    ],
)
def test_what_only_the_old_game_reads_is_not_ruled_out_in_the_new(monkeypatch, condition):
    monkeypatch.setattr(compare, "_QUICK_SEARCH", 0)
    new = for_three("draw: after_turn")
    old = new.extend({"after_card": [{"if": condition, "then": [{"gain": 1}]}]})
    assert diff_rules(old, new, budget=AMPLE).same is False


@pytest.mark.parametrize(
    "condition",
    [
        "card == 'reverse' and total_before == 48 and last_card == 'hold'",
        "card == '6' and total_before == 81 and players_in == 6",
        "total_before == -9 and owed == 2 and players_in == 8",
    ],
)
def test_a_rare_difference_is_found_and_shortened(monkeypatch, condition):
    monkeypatch.setattr(budget, "_MOVES_A_SECOND", 100_000 / AMPLE)
    rare = variant(f"after_card: [{{if: {condition}, then: [add: -1]}}]")
    found = diff_rules(CLASSIC, rare, budget=AMPLE)
    assert found.same is False
    assert found.witness.move_number <= 12


def test_a_setting_that_seldom_matters_is_shown_by_plain_play():
    found = diff_rules(CLASSIC, variant("reshuffle: all"), budget=AMPLE)
    assert found.same is False
    assert found.witness.discards == ()


def test_teams_change_who_wins():
    four = variant("players: {min: 4, max: 4}")
    assert diff_rules(four, four.extend({"teams": 2}), budget=AMPLE).witness.over


@pytest.mark.parametrize(("direction", "same"), [("clockwise", True), ("kept", False)])
def test_a_reverse_that_ends_the_round_counts_if_the_direction_is_kept(direction, same):
    plain = for_three(f"next_direction: {direction}")
    turning = plain.extend({"bust": {"effects": [{"lose": 1}, "reverse", "end_round"]}})
    assert diff_rules(plain, turning, budget=AMPLE).same is same


def test_a_color_is_no_part_of_play():
    found = diff("cards: {5: {color: red}}")
    assert (found.same, found.notes) == (True, ())


@pytest.mark.parametrize(("old", "new", "side"), [(20, 21, "new"), (21, 20, "old")])
def test_the_verdict_cites_a_move_that_only_one_of_them_allows(old, new, side):
    rules = {n: for_three(f"total: {{limit: {n}}}\nbust: {{voluntary: false}}") for n in (old, new)}
    found = diff_rules(rules[old], rules[new], budget=AMPLE)
    game, move = found.witness, found.witness.moves[-1]
    assert f"whether '{move}' may be played. In the {side} game" in found.detail
    assert game.total == 21
    assert (
        move
        not in ono.Game.at(rules[20], game.rewind(game.move_number - 1).position()).legal_moves()
    )


def test_a_claim_that_was_removed_is_named_unless_it_was_a_shipped_games():
    claiming = variant("claims: {safe: {never: total > 99}, kept: {possible: bust}}")
    found = diff_rules(claiming, variant("claims: {kept: {possible: bust}}"))
    assert (found.same, found.notes) == (True, ("The claim 'safe' was removed.",))
    assert diff_rules("classic", claiming).notes == ()


def test_a_floor_that_one_total_meets_is_told_as_a_floor():
    rules = "players: {min: 2, max: 2}\nhand_size: 1\ntotal: {limit: 30%s}\ncards:\n"
    rules += "  up: {count: 6, effects: [set: 40]}\n  down: {count: 1, effects: [set: -10]}"
    found = diff_rules(ono.parse_rules(rules % ""), ono.parse_rules(rules % ", floor: 0"))
    assert found.differences[-1].after == "sets the total to 0"
