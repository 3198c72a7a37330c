"""The methods, as plain functions. Each one's keyword parameters are its params."""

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
_UNSET = object()  # Null is a value that notes may have.

Json = dict[str, Any]
Games = dict[str, Game]
Name = Annotated[str, Field(max_length=200)]


@dataclass(slots=True)
class Client:
    """Whoever makes a request: their games, and the language that they asked for."""

    games: Games
    language: Language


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
    game: Name = "",
) -> Json:
    return _keep(
        client, game, Game.at(_rules(ruleset), position, seed, shuffles=shuffles, starters=starters)
    )


def new_game(
    client: Client,
    *,
    ruleset: str | Json,
    players: int,
    seed: int | str | None = None,
    dealer: int | None = None,
    shuffles: list[Any] | None = None,
    starters: list[Any] | None = None,
    game: Name = "",
) -> Json:
    dealt = Game(
        _rules(ruleset), players, seed, dealer=dealer, shuffles=shuffles, starters=starters
    )
    return _keep(client, game, dealt)


def play(
    client: Client,
    *,
    seat: int,
    card: str | None = None,
    choice: int | str | None = None,
    target: int | None = None,
    move: str | None = None,
    move_number: int | None = None,
    game: Name = "",
) -> Json:
    if move is None and card is not None:
        move = Move(card, choice, target)
    elif move is None or (card, choice, target) != (None, None, None):
        message = "'play' needs either 'card', with any 'choice' and 'target', or 'move'"
        raise RpcError(INVALID_PARAMS, message)
    _find(client, game).play(move, seat, move_number)
    return state(client, game=game)


def forfeit(client: Client, *, seat: int, move_number: int | None = None, game: Name = "") -> Json:
    return play(client, seat=seat, card=FORFEIT, target=seat, move_number=move_number, game=game)


def state(client: Client, *, game: Name = "") -> Json:
    found = _find(client, game)
    return {**found.position(), "over": found.over, "winners": list(found.winners)}


def legal_moves(client: Client, *, game: Name = "") -> Json:
    return {"moves": [str(move) for move in _find(client, game).legal_moves()]}


def view(client: Client, *, seat: int | None, game: Name = "") -> Json:
    return _find(client, game).view(seat).to_dict()


def events(
    client: Client,
    *,
    since: int = 0,
    seat: int | Literal["referee"] | None = None,
    names: list[Name] | None = None,
    game: Name = "",
) -> Json:
    found = _find(client, game)
    seen = found.events(since, REFEREE if isinstance(seat, str) else seat)
    by_seat = dict(zip(range(found.players), names or (), strict=False))
    return {
        "events": [event.to_dict() for event in seen],
        "sentences": [describe(event, by_seat, language=client.language) for event in seen],
    }


def suggest(
    client: Client,
    *,
    seat: int,
    bot: str = "search",
    seed: int | str | None = None,
    game: Name = "",
) -> Json:
    seen = _find(client, game).view(seat)
    move = built_in(bot)(seen, Random(None if seed is None else ascii(str(seed))))
    return {"move": str(move), "sentence": describe(seen.preview(move), language=client.language)}


def rewind(client: Client, *, moves: int, game: Name = "") -> Json:
    return _keep(client, game, _find(client, game).rewind(moves))


def rulebook(client: Client, *, ruleset: str | Json, markdown: bool = False) -> Json:
    return {"text": write_rulebook(_rules(ruleset), markdown)}


def notes(client: Client, *, set: Any = _UNSET, game: Name = "") -> Json:
    found = _find(client, game)
    if set is not _UNSET:
        found.notes = set
    return {"notes": deepcopy(found.notes)}


def save(client: Client, *, game: Name = "") -> Json:
    saved: Json = json.loads(_find(client, game).to_json())
    return saved


def load(client: Client, *, save: str | Json, game: Name = "") -> Json:
    return _keep(client, game, Game.from_json(save if isinstance(save, str) else json.dumps(save)))


def close(client: Client, *, game: Name = "") -> Json:
    _find(client, game)
    del client.games[game]
    return {}


METHODS: dict[str, Callable[..., Json]] = {
    method.__name__: method
    for method in (
        *(hello, check, setup, new_game, play, forfeit, state),
        *(legal_moves, view, events, save, load, close),
        *(suggest, rewind, rulebook, notes),
    )
}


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


def _find(client: Client, key: str) -> Game:
    if key not in client.games:
        which = f"game {quote(key)}" if key else "game"
        raise OnoError("no_game", f"there is no {which}; call 'new_game', 'setup' or 'load' first")
    return client.games[key]


def _keep(client: Client, key: str, game: Game) -> Json:
    if key not in client.games and len(client.games) >= MOST_GAMES:
        raise OnoError("too_many_games", f"{MOST_GAMES:,} games are open; 'close' some of them")
    client.games[key] = game
    return state(client, game=key)
