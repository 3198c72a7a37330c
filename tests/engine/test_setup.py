import hashlib

import pytest

import ono99core as ono
from tests.support import CLASSIC, after, at, refusal, variant


def shuffle_by_the_book(cards, seed, number):
    stream = hashlib.shake_128(f"{seed}:{number}".encode()).digest(8 * len(cards))
    keyed = [(stream[8 * index : 8 * index + 8], index) for index in range(len(cards))]
    return [cards[index] for _, index in sorted(keyed)]


@pytest.mark.parametrize("seed", [0, -7, 2**200, "", "dé jà"])
def test_a_seed_picks_the_dealer_and_numbers_the_shuffles_from_zero(seed):
    game = ono.Game(CLASSIC, 5, seed)
    drawn = hashlib.shake_128(f"{seed}:dealer".encode()).digest(8)
    assert game.dealer == int.from_bytes(drawn, "big") % 5
    assert list(game.stock) == shuffle_by_the_book(CLASSIC.deck, seed, 0)[20:]


def test_later_shuffles_use_their_own_number_or_the_order_given():
    game = ono.Game(variant("after_card: [end_round]"), 2, 3, shuffles=[[], None, [99, "HOLD"]])
    assert game.stock == CLASSIC.deck[8:]
    game.play(game.legal_moves()[0])
    assert list(game.stock) == shuffle_by_the_book(CLASSIC.deck, 3, 1)[8:]
    game.play(game.legal_moves()[0])
    assert game.hands[game.turn][-1] == "99"
    game.play(game.legal_moves()[0])
    assert list(game.stock) == shuffle_by_the_book(CLASSIC.deck, 3, 3)[8:]


def test_a_seed_deals_the_same_as_its_text_and_no_seed_deals_anew():
    assert ono.Game(CLASSIC, 4, 7).position() == ono.Game(CLASSIC, 4, "7").position()
    assert ono.Game(CLASSIC, 4).stock != ono.Game(CLASSIC, 4).stock


@pytest.mark.parametrize("players", [1, 9, "4", 4.0, None, True])
def test_the_number_of_players_must_suit_the_ruleset(players):
    error = refusal(ono.Game, CLASSIC, players)
    assert (type(error), error.code) == (ono.SetupError, "bad_players")
    assert error.params == {"least": 2, "most": 8}
    assert str(error) == (
        f"the number of players for O'NO 99 must be a whole number from 2 to 8, not {players!r}"
    )


@pytest.mark.parametrize(
    "seed", [1.5, True, b"x", "\ud800", "x" * 1001, 10**1000, 1 << 20000], ids=type
)
def test_a_seed_is_an_integer_or_text(seed):
    error = refusal(ono.Game, CLASSIC, 2, seed)
    assert error.code == "bad_seed"
    assert str(error).startswith("a seed is an integer or text of up to 1000 characters, not ")


def test_the_longest_seeds_are_accepted():
    assert ono.Game(CLASSIC, 2, "9" * 1000).hands == ono.Game(CLASSIC, 2, 10**1000 - 1).hands


@pytest.mark.parametrize(
    ("keywords", "code", "message"),
    [
        ({"dealer": 2}, "bad_seat", "the dealer must be a whole number from 0 to 1, not 2"),
        ({"dealer": -1}, "bad_seat", "the dealer must be a whole number from 0 to 1, not -1"),
        ({"shuffles": "9"}, "bad_shuffle", "shuffles must be a list, not '9'"),
        ({"shuffles": ["9"]}, "bad_shuffle", "shuffle 0 must be a list, not '9'"),
        (
            {"shuffles": [[], ["hld"]]},
            "bad_shuffle",
            "shuffle 1 names 'hld', which is not a card of this game; did you mean 'hold'?",
        ),
        (
            {"shuffles": [["double"] * 3]},
            "bad_shuffle",
            "shuffle 0 has 3 of 'double', but the deck holds only 2",
        ),
    ],
)
def test_an_impossible_set_up_is_refused(keywords, code, message):
    error = refusal(ono.Game, CLASSIC, 2, **keywords)
    assert (error.code, str(error)) == (code, message)


def test_a_game_needs_a_loaded_ruleset():
    error = refusal(ono.Game, "classic", 2)
    assert error.code == "bad_ruleset"
    assert str(error) == "expected a ruleset from load_rules() or parse_rules(), not 'classic'"


def test_a_position_needs_only_hands_and_unplaced_cards_go_under_the_stock():
    game = ono.Game.at(variant("total: {start: 5}"), {"hands": [["HOLD", 2], [3]], "stock": ["99"]})
    position = game.position()
    assert position.pop("stock")[:4] == ["99", "2", "2", "3"]
    assert position == {
        **{"hands": [["2", "hold"], ["3"]], "discards": [], "total": 5, "tokens": [3, 3]},
        **{"players_in": [0, 1], "turn": 0, "direction": 1, "owed": 1, "round": 1, "starter": 0},
        **{"played": 0, "skip": 0, "force": 0, "picked": None},
    }
    assert len(game.stock) == 51


def test_a_position_keeps_every_field_and_its_defaults_follow_who_is_in():
    given = {"discards": ["9", "2"], "total": -4, "tokens": [0, 1, 0, 7], "turn": 3, "owed": 99}
    given |= {"direction": -1, "round": 6, "starter": 0, "played": 1, "skip": 3, "force": 100}
    position = at(CLASSIC, "- / 2 / 3 / 4", picked=0, **given).position()
    assert position.items() >= {**given, "picked": 0}.items()
    game = at(CLASSIC, "- / 2 / 3 / 4", players_in=[3, 1, 2])
    assert (game.turn, game.dealer, game.tokens) == (1, 3, (0, 3, 3, 3))
    assert (game.players_in, game.view(None).starter) == ((1, 2, 3), 1)


def test_a_game_does_not_share_lists_with_its_position():
    game = at(CLASSIC, "2 / 3")
    start = game.position()
    assert after(game, "2").rewind(0).position() == start


def between(field, least, most, value):
    return f"{field} must be a whole number from {least} to {most}, not {value}"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"totl": 1}, "a position has no field 'totl'; did you mean 'total'?"),
        ({"hands": "2"}, "'hands' must be a list, not '2'"),
        ({"hands": [["2"], "3"]}, "the hand of seat 1 must be a list, not '3'"),
        ({"hands": [[2, 3, 4, 5, 6], [3]]}, "seat 0 holds 5 cards, but a hand has at most 4"),
        (
            {"hands": [[2], [], [3]]},
            "seat 1 holds 0 cards; those in 'players_in' hold some, and the others none",
        ),
        (
            {"players_in": [0, 1]},
            "seat 2 holds 1 card; those in 'players_in' hold some, and the others none",
        ),
        ({"stock": 2}, "'stock' must be a list, not 2"),
        ({"discards": 2}, "'discards' must be a list, not 2"),
        (
            {"stock": [2], "discards": [2, 2]},
            "the position has 4 of '2', but the deck holds only 3",
        ),
        ({"total": 100}, between("'total'", -(10**9), 99, 100)),
        ({"turn": 3}, between("'turn'", 0, 2, 3)),
        ({"turn": None}, "'turn' must be a seat that is in 'players_in'"),
        ({"players_in": [1, 2], "turn": 0}, "'turn' must be a seat that is in 'players_in'"),
        ({"players_in": 0}, "'players_in' must be a list, not 0"),
        ({"players_in": [0]}, "'players_in' must list two or more seats, each once"),
        ({"players_in": [0, 1, 1]}, "'players_in' must list two or more seats, each once"),
        ({"players_in": [0, 3]}, between("a seat in 'players_in'", 0, 2, 3)),
        ({"direction": 0}, "'direction' must be 1 (clockwise) or -1"),
        ({"direction": 2}, between("'direction'", -1, 1, 2)),
        ({"owed": 0}, between("'owed'", 1, 100, 0)),
        ({"round": 0}, between("'round'", 1, 10**9, 0)),
        ({"starter": 3}, between("'starter'", 0, 2, 3)),
        ({"played": -1}, between("'played'", 0, 99, -1)),
        ({"skip": -1}, between("'skip'", 0, 10**9, -1)),
        ({"force": 101}, between("'force'", 0, 100, 101)),
        ({"picked": 3}, between("'picked'", 0, 2, 3)),
        ({"picked": 0}, "'picked' must be a seat other than the mover's"),
        ({"tokens": 3}, "'tokens' must be a list, not 3"),
        ({"tokens": [3, 3]}, "'tokens' must have one number for each of the 3 seats"),
        ({"tokens": [3, -1, 3]}, between("the tokens of seat 1", 0, 10**9, -1)),
    ],
)
def test_an_impossible_position_names_its_cause(changes, message):
    error = refusal(ono.Game.at, CLASSIC, {"hands": [["2"], ["3"], ["4"]], **changes})
    assert (type(error), error.code, str(error)) == (ono.SetupError, "bad_position", message)


@pytest.mark.parametrize("position", [{}, None, ["hands"]])
def test_a_position_is_a_mapping_with_hands(position):
    message = "a position is a mapping with 'hands': a list of cards for each seat"
    assert str(refusal(ono.Game.at, CLASSIC, position)) == message


def test_a_position_obeys_the_token_rule_and_the_floor():
    rules = variant("tokens: {eliminated: at_zero, max: 4}\ntotal: {floor: 0}")
    assert at(rules, "2 / - / 3", tokens=[1, 0, 4]).tokens == (1, 0, 4)
    assert str(refusal(at, rules, "2 / 3", tokens=[0, 1])) == between(
        "the tokens of seat 0", 1, 4, 0
    )
    assert str(refusal(at, rules, "2 / 3", total=-1)) == between("'total'", 0, 99, -1)


def test_a_position_deals_its_next_round_from_its_seed():
    game = after(at(CLASSIC, "9 / 2", seed=5, total=99), "9")
    assert list(game.stock) == shuffle_by_the_book(CLASSIC.deck, 5, 0)[8:]
