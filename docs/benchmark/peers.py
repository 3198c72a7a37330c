"""The peers' side of each race: their nearest games, for four players, driven as ours is."""

import random
from itertools import count

import pyspiel
import rlcard
from rlcard.games.uno.game import UnoGame

PLAYERS = 4

_EIGHTS = pyspiel.load_game("crazy_eights", {"players": PLAYERS})
_BOTS = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(PLAYERS)]
_UNO = UnoGame(num_players=PLAYERS)
_UNO_ENVIRONMENT = rlcard.make("uno")
# Its UNO environment ignores the setting for the number of players.
_UNO_ENVIRONMENT.game.num_players = _UNO_ENVIRONMENT.num_players = PLAYERS

_seeds = count()


def open_spiel(observe: bool = False) -> int:
    """Deals and draws are chance nodes: they cost time, as ours do, and are not decisions."""
    state, decisions = _EIGHTS.new_initial_state(), 0
    while (player := state.current_player()) != -4:  # The end of the game.
        if player >= 0:
            decisions += 1
            if observe:
                state.observation_tensor(player)
        state.apply_action(random.choice(state.legal_actions()))
    return decisions


def open_spiel_by_chance_outcomes() -> int:
    """The general loop. `open_spiel` is quicker, since it knows that the chances are equal."""
    state, decisions = _EIGHTS.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(random.choice(state.chance_outcomes())[0])
        else:
            state.apply_action(random.choice(state.legal_actions()))
            decisions += 1
    return decisions


def open_spiel_bulk() -> pyspiel.State:
    state = _EIGHTS.new_initial_state()
    pyspiel.evaluate_bots(state, _BOTS, next(_seeds))
    return state


def decisions_in(state: pyspiel.State) -> int:
    return sum(step.player >= 0 for step in state.full_history())


def rlcard_game() -> int:
    _UNO.init_game()
    decisions = 0
    while not _UNO.is_over():
        _UNO.step(random.choice(_UNO.get_legal_actions()))
        decisions += 1
    return decisions


def rlcard_environment() -> int:
    (state, _), decisions = _UNO_ENVIRONMENT.reset(), 0
    while not _UNO_ENVIRONMENT.is_over():
        state, _ = _UNO_ENVIRONMENT.step(random.choice(list(state["legal_actions"])))
        decisions += 1
    return decisions
