"""What sets each game of a later format apart."""

import pytest

import ono99core as ono
from tests.support import after, play_on

GAMES = {name: ono.load_rules(name) for name in ono.shipped_rulesets()}


def at(name, hands, **position):
    """`hands` is text such as "black 9, joker / / red 2". A player with no cards is still in."""
    cards = [
        [card.strip() for card in hand.split(",") if card.strip()] for hand in hands.split("/")
    ]
    return ono.Game.at(GAMES[name], {"hands": cards, **position}, seed=0)


def finished(name):
    """A game at each table size, played to its end."""
    players = GAMES[name].players
    for size in range(players.min, players.max + 1):
        game = play_on(ono.Game(GAMES[name], size, seed=size), seed=size, moves=5000)
        assert game.over
        yield game


def test_hundert_has_six_deals_and_its_points_sum_to_zero():
    for game in finished("hundert"):
        assert (game.round, sum(game.points)) == (6, 0)
        assert any(game.points)


@pytest.mark.parametrize("players", range(3, 7))
def test_hundert_pays_each_opponent_the_overshoot_or_collects_three(players):
    others, hands = players - 1, "A, K" + " / 7" * 2 + " / 8" * (players - 3)
    assert after(at("hundert", hands, total=96), "A").points == (-7 * others, *[7] * others)
    game = after(at("hundert", hands, total=96), "K")
    assert (game.points, game.round) == ((3 * others, *[-3] * others), 2)


def test_hundert_opens_with_the_cards_left_over():
    order = [*["7", "8", "9", "10", "J", "Q"] * 4, *["K", "A"] * 4]
    game = ono.Game(GAMES["hundert"], 5, shuffles=[order])
    assert (game.total, game.discards, len(game.hands[0])) == (15, ("K", "A"), 6)


@pytest.mark.parametrize(
    ("total", "move", "points"),
    [
        (45, "10", 1),
        (50, "10", -1),
        (58, "Q:-3", 1),
        (56, "Q:-3", -1),
        (55, "10", 0),
        (110, "10", 4),
    ],
)
def test_obstacle_race_scores_landings_and_jumps_both_ways(total, move, points):
    game = after(at("obstacle-race", "10, Q / 7 / 7", total=total), move)
    assert (game.points[0], game.round) == (points, 2 if total == 110 else 1)


def test_obstacle_race_ends_at_fifteen_even_in_mid_round():
    assert after(at("obstacle-race", "A, 7 / 7 / 7", total=54, points=[14, 0, 0]), "A").winners == (
        0,
    )


def test_jubilee_ends_with_the_count_at_189():
    for game in finished("jubilee"):
        assert (game.total, game.round, len(game.discards)) == (189, 1, 61)


@pytest.mark.parametrize(
    ("total", "card", "points"),
    [(20, "black 5", 10), (105, "red 5", 20), (24, "black 5", -5), (51, "red 5", -5),
     (5, "red 5", 0), (25, "joker", 0)],
)  # fmt: skip
def test_jubilee_scores_multiples_of_25(total, card, points):
    assert after(at("jubilee", f"{card} / joker", total=total), card).points == (points, 0)


def test_jubilee_opens_with_no_red_card_and_lets_a_player_pass():
    assert at("jubilee", "red 2, joker, club A / joker").legal_moves() == ("joker", "club A")
    game = after(at("jubilee", "red 2 / joker", total=1), "stuck")
    assert (game.turn, game.total, game.points, game.over) == (1, 1, (0, 0), False)


def test_twenty_nine_takes_the_pile_and_starts_again():
    game = after(at("twenty-nine", "10, 2 / 10, 2 / 9, 2"), "10", "10", "9")
    assert (game.points, game.total, game.turn) == ((0, 0, 3), 0, 0)
    assert game.view(0).cards_laid == 0


def test_twenty_nine_ends_when_someone_cannot_play():
    assert after(at("twenty-nine", "5 / K / K", total=25, points=[0, 4, 9]), "stuck").winners == (
        2,
    )


@pytest.mark.parametrize(
    ("points", "winners"), [([9, 7, 0, 3], (1, 3)), ([9, 7, 1, 3], (0, 1, 2, 3))]
)
def test_twenty_nine_in_pairs_adds_up_the_points_of_partners(points, winners):
    game = at("twenty-nine-pairs", "5 / K / K / K", total=25, points=points)
    assert after(game, "stuck").winners == winners


def test_twenty_one_gives_the_pile_to_the_last_card_and_the_lead_to_the_stuck():
    game = after(at("twenty-one", "10, 2 / 9, 2 / 5 / 2"), "10", "9", "stuck")
    assert (game.points, game.total, game.turn) == ((0, 2, 0, 0), 0, 2)


def test_twenty_one_hands_out_every_card_that_is_dealt():
    game = ono.Game(GAMES["twenty-one"], 5, seed=1)
    while game.round == 1:
        game.play(game.legal_moves()[0])
    assert sum(game.points) == 50


def test_fifty_one_turns_up_a_card_and_has_one_loser_in_one_round():
    assert len(ono.Game(GAMES["fifty-one"], 4, seed=1).discards) == 1
    assert after(at("fifty-one", "7, 9 / 9 / 9", total=44), "7:7").winners == (1, 2)
    for game in finished("fifty-one"):
        assert (len(game.winners), game.round) == (game.players - 1, 1)


def test_knockout_sits_players_out_until_the_last_one_scores():
    game = after(at("knockout-99", "5 / 9 / 5", total=99, stock=["9"]), "stuck")
    assert (game.sitting_out, game.total, game.points) == ((0,), 99, (0, 0, 0))
    after(game, "9", "stuck")
    assert (game.sitting_out, game.round, game.points) == ((), 2, (0, 1, 0))


@pytest.mark.parametrize(("total", "made"), [(50, 25), (48, 96), (49, 98), (21, 42)])
def test_playroom_halves_or_doubles_with_a_two(total, made):
    assert after(at("playroom-99", "2 / 3", total=total), "2").total == made


@pytest.mark.parametrize(
    ("total", "move", "tokens", "round"),
    [(23, "10:10", (9, 8), 1), (60, "10:10", (8, 9), 1), (76, "10:-10", (9, 9), 1),
     (70, "10:-10", (9, 9), 1), (89, "10:10", (9, 7), 2), (90, "K", (7, 9), 2)],
)  # fmt: skip
def test_playroom_charges_only_on_the_way_up(total, move, tokens, round):
    game = after(at("playroom-99", "10, K / 3", total=total), move)
    assert (game.tokens, game.round) == (tokens, round)


def test_playroom_bars_the_high_choices_near_the_top():
    assert at("playroom-99", "A, 10 / 3", total=88).legal_moves() == (
        "A:1",
        "A:11",
        "10:-10",
        "10:10",
    )
    assert at("playroom-99", "A, 10 / 3", total=90).legal_moves() == ("A:1", "10:-10")


def test_boom_o_charges_the_others_for_a_last_card_and_tops_up_every_hand():
    game = after(at("boom-o", "5 / 10, 10 / hold", total=30), "5")
    assert (game.tokens, game.total, game.view(0).hand_sizes) == ((3, 2, 2), 0, (7, 7, 7))


def test_boom_o_clears_the_total_for_a_player_who_is_stuck():
    game = after(at("boom-o", "5, 5 / 10", total=60), "stuck")
    assert (game.tokens, game.total, game.turn, game.hands[0]) == ((2, 3), 0, 1, ("5", "5"))


def test_boom_o_deals_to_the_others_and_trades():
    game = after(at("boom-o", "draw 2, 5 / trade, hold / 10"), "draw 2", "trade@0")
    assert (game.view(0).hand_sizes, game.hands[1]) == ((3, 1, 3), ("5",))


def test_integers_is_won_on_exactly_25_and_dealt_again_if_nobody_does():
    assert after(at("integers-25", "red K, red A / red 2", total=38), "red K").winners == (0,)
    game = after(at("integers-25", "black K / ", total=13), "black K")
    assert (game.round, game.total, len(game.hands[1])) == (2, 0, 26)
