"""Any ruleset as a PettingZoo environment, in which agents take turns (the AEC API)."""

import operator
import os
from bisect import bisect_right
from collections.abc import Iterable
from random import Random
from typing import Any, ClassVar

from ..common import OnoError, install_advice, printable, quote
from ..engine import Game, IllegalMove, Move, View, describe, lowest_total
from ..rules import (
    MOST_PER_EFFECT,
    STUCK,
    Action,
    Choice,
    Effect,
    Ruleset,
    all_effects,
    load_rules,
    usual_players,
    walk_effects,
)

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; {install_advice('rl')}", name=error.name) from error

__all__ = ["Environment", "env"]

Observation = dict[str, NDArray[Any]]

_RENDER_MODES = ("ansi", "human")
_NO_BOUND = 1e12  # For a count that the rules let grow: more than any game could reach.


def env(
    rules: Ruleset | str | os.PathLike[str] = "classic",
    players: int | None = None,
    *,
    max_moves: int = 10_000,
    render_mode: str | None = None,
) -> "Environment":
    """`rules` is a ruleset, a shipped name or a path. A game is truncated after `max_moves`."""
    if isinstance(rules, str | os.PathLike):
        rules = load_rules(rules)
    if players is None and isinstance(rules, Ruleset):
        players = usual_players(rules.players.min, rules.players.max)
    if not isinstance(max_moves, int | np.integer) or max_moves < 1:
        message = f"max_moves must be a whole number, 1 or more, not {quote(max_moves)}"
        raise OnoError("bad_number", message)
    if render_mode not in (None, *_RENDER_MODES):
        message = f"render_mode is None, 'ansi' or 'human', not {quote(render_mode)}"
        raise OnoError("bad_render_mode", message)
    return Environment(Game(rules, players or 0), max_moves, render_mode)


class Environment(AECEnv):  # type: ignore[misc]
    """Made by `env`. The agent `player_N` has seat N of `game`.

    It is rewarded with -1 when it is eliminated, or 1 when the game ends and it is still in.
    """

    agent_selection: str
    infos: dict[str, dict[str, Any]]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "ono99_v0",
        "render_modes": list(_RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(self, game: Game, max_moves: int, render_mode: str | None) -> None:
        self.max_moves, self.render_mode = max_moves, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._actions = _Actions(game.rules, game.players)
        self._features = _Features(game.rules, game.players)
        self.action_spaces = {agent: spaces.Discrete(self._actions.count) for agent in self._seats}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}
        self._seeds = Random()
        self._begin(game)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed deals the game that `Game` deals from it, and fixes the games after it too."""
        deal = self._seeds.getrandbits(128) if seed is None else seed
        self._begin(Game(self.game.rules, self.game.players, deal))
        if seed is not None:
            self._seeds = Random(str(seed))
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        """An action that the mask forbids raises `IllegalMove`, and changes nothing."""
        agent, game = self.agent_selection, self.game
        if not self.agents:
            raise IllegalMove("game_over", "The game is over; call reset().")
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        were_in = game.players_in
        game.play(self.move_of(action))
        if game.turn is not None:
            self.agent_selection = self.possible_agents[game.turn]
        # Rewards go only to agents that are done, whose last steps clear them.
        if game.over or game.players_in != were_in or game.move_number >= self.max_moves:
            self._retire_agents()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        seat = self._seats[agent]
        view = self.game.view(seat)
        mask = np.zeros(self._actions.count, np.int8)
        for move in view.legal_moves:
            mask[self._actions.number(move, seat)] = 1
        return {"observation": self._features.of(view, seat), "action_mask": mask}

    def action_of(self, move: Move) -> int:
        """The action for one of the mover's legal moves, such as a bot's."""
        return self._actions.number(move, self._seats[self.agent_selection])

    def move_of(self, action: Any) -> Move:
        """The move that the action stands for, if the agent to move takes it."""
        return self._actions.move(action, self._seats[self.agent_selection])

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def render(self) -> str | None:
        """The last move, the table and the mover's hand: returned for `ansi`, else printed."""
        text = "\n".join(map(printable, self._lines()))
        if self.render_mode == "human":
            print(text, end="\n\n")
            return None
        return text

    def close(self) -> None:
        """There is nothing to release."""

    def _begin(self, game: Game) -> None:
        self.game, self.agents = game, self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[game.turn or 0]
        self._skip_agent_selection = None
        self._told = 0

    def _retire_agents(self) -> None:
        game = self.game
        for agent in self.agents:
            is_in = self._seats[agent] in game.players_in
            if game.over or not is_in:
                self.terminations[agent], self.rewards[agent] = True, 1.0 if is_in else -1.0
            elif game.move_number >= self.max_moves:
                self.truncations[agent] = True
        self._accumulate_rewards()
        self._deads_step_first()

    def _new_observation_space(self) -> spaces.Space[Any]:
        mask = spaces.Box(0, 1, (self._actions.count,), np.int8)
        return spaces.Dict({"observation": self._features.space(), "action_mask": mask})

    def _lines(self) -> list[str]:
        game, names = self.game, self.possible_agents
        events = [e for e in game.events(self._told) if e.move_number == game.move_number]
        self._told = events[0].seq
        way = "clockwise" if game.direction == 1 else "anticlockwise"
        tokens = [f"{names[seat]} {game.tokens[seat]}" for seat in game.players_in]
        lines = [describe(event, names) for event in events if event.type not in ("dealt", "drew")]
        lines.append(f"Round {game.round}, total {game.total}, {way}. Tokens: {', '.join(tokens)}.")
        if game.turn is not None:
            lines.append(f"{names[game.turn]} holds {', '.join(game.view(game.turn).hand)}.")
        return lines


class _Actions:
    """Numbers the moves: each card and choice in ruleset order, and then `stuck`.

    A move that may pick a player has one number for picking nobody, then one for each other seat,
    clockwise from the mover. So an action means the same to every agent.
    """

    def __init__(self, rules: Ruleset, players: int) -> None:
        self.players, self.count = players, 0
        self.firsts: dict[tuple[str, Choice | None], int] = {}
        for card in rules.cards:
            may_pick = _has("pick_next", walk_effects(card.effects + rules.after_card))
            for choice in card.choices or (None,):
                self.firsts[card.name, choice] = self.count
                self.count += players if may_pick else 1
        self.firsts[STUCK, None] = self.count
        self.count += 1
        self.numbers, self.moves = list(self.firsts.values()), [Move(*key) for key in self.firsts]

    def number(self, move: Move, seat: int) -> int:
        first = self.firsts[move.card, move.choice]
        return first if move.target is None else first + (move.target - seat) % self.players

    def move(self, action: Any, seat: int) -> Move:
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self.count:
            message = (
                f"An action is a whole number from 0 to {self.count - 1}, not {quote(action)}."
            )
            raise IllegalMove("garbled_move", message)
        place = bisect_right(self.numbers, number) - 1
        move, ahead = self.moves[place], number - self.numbers[place]
        return Move(move.card, move.choice, (seat + ahead) % self.players) if ahead else move


class _Features:
    """A view as numbers. Seats count clockwise from the viewer, so one policy serves them all."""

    def __init__(self, rules: Ruleset, players: int) -> None:
        self.rules, self.players = rules, players
        self.places = {card.name: place for place, card in enumerate(rules.cards)}

    def of(self, view: View, seat: int) -> NDArray[np.float32]:
        places, kinds = self.places, len(self.places)
        values = [0] * (3 * kinds)
        for card in view.hand:
            values[places[card]] += 1
        for card in view.discards:
            values[kinds + places[card]] += 1
        if view.discards:
            values[2 * kinds + places[view.discards[-1]]] = 1
        values += view.total, view.direction, view.stock_size
        values += view.owed, view.played, view.skip, view.force
        tokens, sizes, players_in = view.tokens, view.hand_sizes, view.players_in
        turn, picked, starter = view.turn, view.picked, view.starter
        for other in (*range(seat, self.players), *range(seat)):
            values += other in players_in, tokens[other], sizes[other]
            values += other == turn, other == picked, other == starter
        return np.array(values, np.float32)

    def space(self) -> spaces.Box:
        rules, most = self.rules, MOST_PER_EFFECT
        counts = [card.count for card in rules.cards]
        tokens: float = rules.tokens.start
        if _has("gain", all_effects(rules)):
            tokens = _NO_BOUND if rules.tokens.max is None else rules.tokens.max
        bounds = [
            *((0, min(count, rules.hand_size)) for count in counts),
            *((0, count) for count in counts),
            *((0, 1) for _ in counts),
            *((lowest_total(rules), rules.total.limit), (-1, 1), (0, sum(counts))),
            *((0, most), (0, most), (0, _NO_BOUND), (0, most)),
            *[(0, 1), (0, tokens), (0, rules.hand_size), (0, 1), (0, 1), (0, 1)] * self.players,
        ]
        low, high = np.array(bounds, np.float32).T
        return spaces.Box(low, np.maximum(high, low + 1))  # PettingZoo wants no bounds that meet.


def _has(name: str, effects: Iterable[Effect]) -> bool:
    return any(isinstance(effect, Action) and effect.name == name for effect in effects)
