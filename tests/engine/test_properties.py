import copy
import pickle
import subprocess
import sys
from collections import Counter

from hypothesis import assume, given
from hypothesis import strategies as st

import ono99core as ono
from ono99core.verify.strategies import games, rulesets
from tests.support import CLASSIC, after, play_on, variant

SHIPPED = st.sampled_from([ono.load_rules(name) for name in ono.shipped_rulesets()])
ANY_GAME = games(SHIPPED | rulesets())


def all_cards(game):
    return Counter(card for pile in (*game.hands, game.stock, game.discards) for card in pile)


@given(ANY_GAME, st.data())
def test_a_move_is_accepted_just_if_it_is_listed_and_a_refusal_changes_nothing(game, data):
    before = (game.to_json(), game.position(), game.events(seat=ono.REFEREE), game.legal_moves())
    card = data.draw(st.sampled_from(game.rules.cards))
    choice = data.draw(st.sampled_from([None, 1000, *(card.choices or ())]))
    target = data.draw(st.none() | st.integers(-1, 5))
    move = data.draw(st.sampled_from([ono.Move(card.name, choice, target), "stuck", "?"]))
    try:
        game.play(str(move))
    except ono.IllegalMove:
        now = (game.to_json(), game.position(), game.events(seat=ono.REFEREE), game.legal_moves())
        assert now == before
        assert move not in before[-1]
    else:
        assert move in before[-1]


@given(ANY_GAME, st.data())
def test_games_that_differ_only_in_what_a_seat_cannot_see_look_the_same_to_it(game, data):
    assume(not game.over)
    seat = data.draw(st.none() | st.sampled_from(range(game.players)))
    twin = ono.Game.sample(game.view(seat), data.draw(st.integers()))
    assert vars(twin.view(seat)) == vars(game.view(seat)) | {"move_number": 0}
    assert all_cards(twin) == Counter(game.rules.deck)
    assert ono.Game.from_json(twin.to_json()).position() == twin.position()


@given(st.permutations(CLASSIC.deck), st.data())
def test_swapping_hidden_cards_changes_no_event_that_a_seat_is_told(deck, data):
    # Seat 0 gets every other card of the first eight, and then draws the ninth.
    hidden = [1, 3, 5, 7, *range(9, 54)]
    other = list(deck)
    for place, card in zip(
        hidden, data.draw(st.permutations([deck[n] for n in hidden])), strict=True
    ):
        other[place] = card
    one, two = (after(ono.Game(CLASSIC, 2, dealer=1, shuffles=[d]), deck[0]) for d in (deck, other))
    for seat in (0, None):
        assert (one.view(seat), one.events(seat=seat)) == (two.view(seat), two.events(seat=seat))


@given(ANY_GAME, st.integers())
def test_a_save_a_copy_and_a_rewind_go_on_as_the_original_does(game, seed):
    start, position = game.move_number, game.position()
    twins = [game.copy(), copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    twins.append(ono.Game.from_json(game.to_json()))
    play_on(game, seed, moves=30)
    for twin in (*twins, game.rewind(start)):
        assert twin.position() == position
        play_on(twin, seed, moves=30)
        assert (twin.position(), twin.moves) == (game.position(), game.moves)
        assert twin.events(seat=ono.REFEREE) == game.events(seat=ono.REFEREE)


def test_a_very_long_game_is_copied_pickled_and_dropped_without_recursion():
    game = play_on(ono.Game(variant("bust: {effects: [end_round]}"), 2, 0), moves=30_000)
    assert pickle.loads(pickle.dumps(copy.deepcopy(game))).move_number == 30_000


def test_importing_the_package_loads_only_pydantic_and_pyyaml():
    heavy = "{'click', 'rich', 'hypothesis', 'z3', 'numpy', 'nicegui'}"
    code = f"import sys, ono99core; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
