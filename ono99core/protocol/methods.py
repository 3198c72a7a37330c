"""The methods. The keyword parameters of each are its params, besides `game` and `language`."""

import json
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from ..common import OnoError, quote
from ..common import suggest as advise
from ..common.languages import Language
from ..engine import REFEREE, Game, Move, SetupError, describe
from ..play import built_in
from ..rules import FORFEIT, Ruleset, load_rules, parse_rules, rules_from_dict, shipped_rulesets
from ..rules import rulebook as write_rulebook
from .errors import INVALID_PARAMS, RpcError

VERSION = 1
FEATURES = (
    *("full_state", "legal_moves", "forfeits", "shuffles", "any_ruleset"),
    *("yaml", "views", "events", "saves", "errors", "format_2", "format_3"),
)
MOST_GAMES = 10_000
LONGEST_NAME = 200
_UNSET = object()  # Null is a value that notes may have.

Json = dict[str, Any]
Name = Annotated[str, Field(max_length=LONGEST_NAME)]


@dataclass(slots=True)
class Client:
    """Whoever makes a request: their games, the `key` of the one meant, and their language."""

    games: dict[str, Game]
    key: str
    language: Language

    @property
    def game(self) -> Game:
        if self.key not in self.games:
            which = f"game {quote(self.key)}" if self.key else "game"
            message = f"there is no {which}; call 'new_game', 'setup' or 'load' first"
            raise OnoError("no_game", message)
        return self.games[self.key]

    def keep(self, game: Game) -> Json:
        """Returns its state."""
        if self.key not in self.games and len(self.games) >= MOST_GAMES:
            raise OnoError("too_many_games", f"{MOST_GAMES:,} games are open; 'close' some of them")
        self.games[self.key] = game
        return state(self)


def hello(client: Client) -> Json:
    return {"protocol": VERSION, "rulesets": list(shipped_rulesets()), "features": list(FEATURES)}


def check(client: Client, *, ruleset: str | Json) -> Json:
    return _rules(ruleset).to_dict()


def setup(
    client: Client,
    *,
    ruleset: str | Json,
    position: Json,
    seed: int | str | None = None,
    shuffles: list[Any] | None = None,
    starters: list[Any] | None = None,
) -> Json:
    rules = _rules(ruleset)
    return client.keep(Game.at(rules, position, seed, shuffles=shuffles, starters=starters))


def new_game(
    client: Client,
    *,
    ruleset: str | Json,
    players: int,
    seed: int | str | None = None,
    dealer: int | None = None,
    shuffles: list[Any] | None = None,
    starters: list[Any] | None = None,
) -> Json:
    dealt = Game(
        _rules(ruleset), players, seed, dealer=dealer, shuffles=shuffles, starters=starters
    )
    return client.keep(dealt)


def play(
    client: Client,
    *,
    seat: int,
    card: str | None = None,
    choice: int | str | None = None,
    target: int | None = None,
    move: str | None = None,
    move_number: int | None = None,
) -> Json:
    if move is None and card is not None:
        move = Move(card, choice, target)
    elif move is None or (card, choice, target) != (None, None, None):
        message = "'play' needs either 'card', with any 'choice' and 'target', or 'move'"
        raise RpcError(INVALID_PARAMS, message)
    client.game.play(move, seat, move_number)
    return state(client)


def forfeit(client: Client, *, seat: int, move_number: int | None = None) -> Json:
    return play(client, seat=seat, card=FORFEIT, target=seat, move_number=move_number)


def state(client: Client) -> Json:
    game = client.game
    return {**game.position(), "over": game.over, "winners": list(game.winners)}


def legal_moves(client: Client) -> Json:
    return {"moves": [str(move) for move in client.game.legal_moves()]}


def view(client: Client, *, seat: int | None) -> Json:
    return client.game.view(seat).to_dict()


def events(
    client: Client,
    *,
    since: int = 0,
    seat: int | Literal["referee"] | None = None,
    names: list[Name] | None = None,
) -> Json:
    seen = client.game.events(since, REFEREE if isinstance(seat, str) else seat)
    by_seat = dict(zip(range(client.game.players), names or (), strict=False))
    return {
        "events": [event.to_dict() for event in seen],
        "sentences": [describe(event, by_seat, language=client.language) for event in seen],
    }


def suggest(
    client: Client, *, seat: int, bot: str = "search", seed: int | str | None = None
) -> Json:
    seen = client.game.view(seat)
    move = built_in(bot)(seen, Random(None if seed is None else ascii(str(seed))))
    return {"move": str(move), "sentence": describe(seen.preview(move), language=client.language)}


def rewind(client: Client, *, moves: int) -> Json:
    return client.keep(client.game.rewind(moves))


def rulebook(client: Client, *, ruleset: str | Json, markdown: bool = False) -> Json:
    return {"text": write_rulebook(_rules(ruleset), markdown)}


def notes(client: Client, *, set: Any = _UNSET) -> Json:
    if set is not _UNSET:
        client.game.notes = set
    return {"notes": deepcopy(client.game.notes)}


def save(client: Client) -> Json:
    saved: Json = json.loads(client.game.to_json())
    return saved


def load(client: Client, *, save: str | Json) -> Json:
    return client.keep(Game.from_json(save if isinstance(save, str) else json.dumps(save)))


def close(client: Client) -> Json:
    _ = client.game  # It is refused if there is none.
    del client.games[client.key]
    return {}


METHODS: dict[str, Callable[..., Json]] = {
    method.__name__: method
    for method in (
        *(hello, check, setup, new_game, play, forfeit, state),
        *(legal_moves, view, events, save, load, close),
        *(suggest, rewind, rulebook, notes),
    )
}
WITHOUT_A_GAME = ("hello", "check", "rulebook")


def _rules(ruleset: str | Json) -> Ruleset:
    """Never takes a name as a path: the client may be someone who must not read our files."""
    if isinstance(ruleset, str):
        return _shipped(ruleset)
    try:
        return _sent(json.dumps(ruleset))
    except (TypeError, RecursionError):  # A caller in Python may pass what JSON cannot hold.
        return rules_from_dict(ruleset)


@lru_cache(maxsize=64)
def _sent(text: str) -> Ruleset:
    """A client sends the same ruleset for game after game, and they can share its work."""
    ruleset = json.loads(text)
    return parse_rules(ruleset["yaml"]) if ruleset.keys() == {"yaml"} else rules_from_dict(ruleset)


@cache
def _shipped(name: str) -> Ruleset:
    if name not in shipped_rulesets():
        message = f"there is no shipped ruleset {quote(name)}{advise(name, shipped_rulesets())}"
        raise SetupError("bad_ruleset", message)
    return load_rules(name)
