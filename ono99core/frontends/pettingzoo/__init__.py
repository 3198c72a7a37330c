"""Any ruleset as a PettingZoo environment, in which agents take turns (the AEC API)."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from random import Random
from typing import Any, ClassVar

from ...common import OnoError, install_advice, printable, quote
from ...engine import Game, IllegalMove, Move, SetupError, describe, table_of
from ...rules import Ruleset, load_rules

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; {install_advice('rl')}", name=error.name) from error

from .encoding import Actions, Features

__all__ = ["Environment", "env"]

Observation = dict[str, NDArray[Any]]

_RENDER_MODES = ("ansi", "human")


def env(
    rules: Ruleset | str | os.PathLike[str] = "classic",
    players: int | None = None,
    *,
    max_moves: int = 10_000,
    render_mode: str | None = None,
    end_together: bool = False,
) -> "Environment":
    """`rules` is a ruleset, a shipped name or a path. A game is truncated after `max_moves`.

    With `end_together`, an eliminated agent is done only when all are, as some trainers require.
    """
    if isinstance(rules, str | os.PathLike):
        rules = load_rules(rules)
    if players is None and isinstance(rules, Ruleset):
        players = rules.usual_players
    if not isinstance(max_moves, int | np.integer) or max_moves < 1:
        message = f"max_moves must be a whole number, 1 or more, not {quote(max_moves)}"
        raise OnoError("bad_number", message)
    if render_mode not in (None, *_RENDER_MODES):
        message = f"render_mode is None, 'ansi' or 'human', not {quote(render_mode)}"
        raise OnoError("bad_render_mode", message)
    return Environment(Game(rules, players or 0), max_moves, render_mode, end_together)


class Environment(AECEnv):  # type: ignore[misc]
    """Made by `env`. The agent `player_N` has seat N of `game`.

    It is rewarded with 1 if it wins, and with -1 if it is eliminated or the game ends otherwise.
    In a game of teams, an agent that is out can still win until its whole team is.
    """

    agent_selection: str
    infos: dict[str, dict[str, Any]]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "ono99_v0",
        "render_modes": list(_RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(
        self, game: Game, max_moves: int, render_mode: str | None, end_together: bool = False
    ) -> None:
        self.max_moves, self.render_mode, self.end_together = max_moves, render_mode, end_together
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._actions = Actions(game.rules, game.players)
        self._features = Features(game.rules, game.players)
        self.action_spaces = {agent: spaces.Discrete(self._actions.count) for agent in self._seats}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}
        # None until it is seeded, so that copies of it, as in other processes, deal other games.
        self._seeds: Random | None = None
        self._begin(game)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed deals the game that `Game` deals from it, and fixes the games after it too.

        The option `position` starts this one game from a position. The cards that it does not
        place are shuffled.
        """
        position = _position_in(options or {})
        deal = self._seeds.getrandbits(128) if seed is None and self._seeds else seed
        if position is None:
            self._begin(Game(self.game.rules, self.game.players, deal))
        else:
            self._begin(self._fitting(_shuffled_at(self.game.rules, position, deal)))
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
        # The table has the number of players in, which is quicker to read than their seats.
        table = table_of(game)
        were_in = table.players_in
        game.play(self._actions.move(action, self._seats[agent]))
        turn = game.turn
        if turn is not None:
            self.agent_selection = self.possible_agents[turn]
        # Rewards go only to agents that are done, whose last steps clear them.
        if turn is None or table.move_number >= self.max_moves:
            self._retire_agents(is_end=True)
        elif table.players_in != were_in and not self.end_together:
            self._retire_agents(is_end=False)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        seat = self._seats[agent]
        view = self.game.view(seat)
        return {
            "observation": self._features.of(view, seat),
            "action_mask": self._actions.mask(view.legal_moves, seat),
        }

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
        seats = range(game.players) if self.end_together else _can_win(game)
        self.game, self.agents = game, [self.possible_agents[seat] for seat in seats]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[game.turn or 0]
        self._skip_agent_selection = None
        self._told = 0

    def _fitting(self, game: Game) -> Game:
        """A game from a position, if this environment's agents and spaces can serve it."""
        if game.players != self.game.players:
            message = f"the position has {game.players} hands for {self.game.players} agents"
            raise SetupError("bad_position", message)
        space = self._features.space()
        if not all(self._features.of(game.view(s), s) in space for s in range(game.players)):
            message = "the position gives a seat more tokens or cards than these rules ever can"
            raise SetupError("bad_position", f"{message}, which is outside the observation space")
        return game

    def _retire_agents(self, is_end: bool) -> None:
        game, can_win = self.game, _can_win(self.game)
        for agent in self.agents:
            seat = self._seats[agent]
            is_settled = game.over or seat not in can_win
            if is_settled:
                self.rewards[agent] = 1.0 if seat in game.winners else -1.0
            if game.over or (is_settled and not self.end_together):
                self.terminations[agent] = True
            elif is_end:
                self.truncations[agent] = True
        self._accumulate_rewards()
        self._deads_step_first()

    def _new_observation_space(self) -> spaces.Space[Any]:
        mask = spaces.Box(0, 1, (self._actions.count,), np.int8)
        return spaces.Dict({"observation": self._features.space(), "action_mask": mask})

    def _lines(self) -> list[str]:
        game, names = self.game, self.possible_agents
        events = [e for e in game.events(self._told) if e.move_number == game.move_number]
        self._told = events[0].seq if events else 0
        way = "clockwise" if game.direction == 1 else "anticlockwise"
        kind, counts = ("Points", game.points) if game.rules.points else ("Tokens", game.tokens)
        standings = ", ".join(f"{names[seat]} {counts[seat]}" for seat in game.players_in)
        lines = [describe(event, names) for event in events if event.type not in ("dealt", "drew")]
        lines.append(f"Round {game.round}, total {game.total}, {way}. {kind}: {standings}.")
        if game.turn is not None:
            lines.append(f"{names[game.turn]} holds {', '.join(game.view(game.turn).hand)}.")
        return lines


def _can_win(game: Game) -> list[int]:
    teams_in = {game.rules.team_of(seat) for seat in game.players_in}
    return [seat for seat in range(game.players) if game.rules.team_of(seat) in teams_in]


def _shuffled_at(rules: Ruleset, position: Any, seed: int | None) -> Game:
    """`Game.at` puts the cards that are not placed under the stock, in the ruleset's order."""
    stock = Game.at(rules, position, seed).stock
    placed = len(position.get("stock") or ())
    rest = list(stock[placed:])
    Random(None if seed is None else f"{seed}:stock").shuffle(rest)
    return Game.at(rules, {**position, "stock": [*stock[:placed], *rest]}, seed)


def _position_in(options: object) -> Any:
    """PettingZoo passes options of its own, so only a likely slip for `position` is refused."""
    if not isinstance(options, Mapping):
        raise SetupError("bad_position", f"options are a mapping, not {quote(options)}")
    for key in options.keys() - {"position"}:
        if get_close_matches(str(key).lower(), ["position", "hands"], cutoff=0.8):
            advice = 'write options={"position": {"hands": ...}}'
            raise SetupError("bad_position", f"there is no option {quote(key)}; {advice}")
    return options.get("position")
