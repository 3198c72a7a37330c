"""The methods, as plain functions. Each one's keyword parameters are its params."""

import json
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from ..common import OnoError, quote, suggest
from ..engine import REFEREE, Game, Move, SetupError, describe
from ..rules import FORFEIT, Ruleset, load_rules, parse_rules, rules_from_dict, shipped_rulesets
from .errors import INVALID_PARAMS, RpcError

VERSION = 1
FEATURES = (
    *("full_state", "legal_moves", "forfeits", "shuffles", "any_ruleset"),
    *("yaml", "views", "events", "saves", "errors", "format_2"),
)
MOST_GAMES = 10_000
LONGEST_KEY = 200

Json = dict[str, Any]
Games = dict[str, Game]


def hello(games: Games) -> Json:
    return {"protocol": VERSION, "rulesets": list(shipped_rulesets()), "features": list(FEATURES)}


def check(games: Games, *, ruleset: str | Json) -> Json:
    return _rules(ruleset).to_dict()


def setup(
    games: Games,
    *,
    ruleset: str | Json,
    position: Json,
    seed: int | str | None = None,
    shuffles: list[Any] | None = None,
    game: str = "",
) -> Json:
    return _keep(games, game, Game.at(_rules(ruleset), position, seed, shuffles=shuffles))


def new_game(
    games: Games,
    *,
    ruleset: str | Json,
    players: int,
    seed: int | str | None = None,
    dealer: int | None = None,
    shuffles: list[Any] | None = None,
    game: str = "",
) -> Json:
    dealt = Game(_rules(ruleset), players, seed, dealer=dealer, shuffles=shuffles)
    return _keep(games, game, dealt)


def play(
    games: Games,
    *,
    seat: int,
    card: str | None = None,
    choice: int | str | None = None,
    target: int | None = None,
    move: str | None = None,
    move_number: int | None = None,
    game: str = "",
) -> Json:
    if move is None and card is not None:
        move = Move(card, choice, target)
    elif move is None or (card, choice, target) != (None, None, None):
        message = "'play' needs either 'card', with any 'choice' and 'target', or 'move'"
        raise RpcError(INVALID_PARAMS, message)
    _find(games, game).play(move, seat, move_number)
    return state(games, game=game)


def forfeit(games: Games, *, seat: int, move_number: int | None = None, game: str = "") -> Json:
    return play(games, seat=seat, card=FORFEIT, target=seat, move_number=move_number, game=game)


def state(games: Games, *, game: str = "") -> Json:
    found = _find(games, game)
    return {**found.position(), "over": found.over, "winners": list(found.winners)}


def legal_moves(games: Games, *, game: str = "") -> Json:
    return {"moves": [str(move) for move in _find(games, game).legal_moves()]}


def view(games: Games, *, seat: int | None, game: str = "") -> Json:
    return _find(games, game).view(seat).to_dict()


def events(
    games: Games,
    *,
    since: int = 0,
    seat: int | str | None = None,
    names: list[Any] | None = None,
    language: str = "en",
    game: str = "",
) -> Json:
    if isinstance(seat, str) and seat != REFEREE.value:
        raise RpcError(INVALID_PARAMS, f"'seat' must be an integer, null or \"{REFEREE.value}\"")
    if not all(isinstance(name, str) and len(name) <= LONGEST_KEY for name in names or ()):
        message = f"each of 'names' must be a string of up to {LONGEST_KEY} characters"
        raise RpcError(INVALID_PARAMS, message)
    found = _find(games, game)
    seen = found.events(since, REFEREE if isinstance(seat, str) else seat)
    by_seat = dict(zip(range(found.players), names or (), strict=False))
    return {
        "events": [event.to_dict() for event in seen],
        "sentences": [describe(event, by_seat, language=language) for event in seen],
    }


def save(games: Games, *, game: str = "") -> Json:
    saved: Json = json.loads(_find(games, game).to_json())
    return saved


def load(games: Games, *, save: str | Json, game: str = "") -> Json:
    return _keep(games, game, Game.from_json(save if isinstance(save, str) else json.dumps(save)))


def close(games: Games, *, game: str = "") -> Json:
    _find(games, game)
    del games[game]
    return {}


METHODS: dict[str, Callable[..., Json]] = {
    method.__name__: method
    for method in (
        *(hello, check, setup, new_game, play, forfeit, state),
        *(legal_moves, view, events, save, load, close),
    )
}


def _rules(ruleset: str | Json) -> Ruleset:
    """Never takes a name as a path: the client may be someone who must not read our files."""
    if isinstance(ruleset, str):
        return _shipped(ruleset)
    if ruleset.keys() == {"yaml"}:
        return parse_rules(ruleset["yaml"])
    try:
        return _resolved(json.dumps(ruleset))
    except (TypeError, RecursionError):  # A caller in Python may pass what JSON cannot hold.
        return rules_from_dict(ruleset)


@lru_cache(maxsize=64)
def _resolved(text: str) -> Ruleset:
    """A client sends the same ruleset for game after game, and they can share its work."""
    return rules_from_dict(json.loads(text))


@cache
def _shipped(name: str) -> Ruleset:
    if name not in shipped_rulesets():
        message = f"there is no shipped ruleset {quote(name)}{suggest(name, shipped_rulesets())}"
        raise SetupError("bad_ruleset", message)
    return load_rules(name)


def _find(games: Games, key: str) -> Game:
    if key not in games:
        which = f"game {quote(key)}" if key else "game"
        raise OnoError("no_game", f"there is no {which}; call 'new_game', 'setup' or 'load' first")
    return games[key]


def _keep(games: Games, key: str, game: Game) -> Json:
    if len(key) > LONGEST_KEY:
        raise RpcError(INVALID_PARAMS, f"'game' must be at most {LONGEST_KEY} characters")
    if key not in games and len(games) >= MOST_GAMES:
        raise OnoError("too_many_games", f"{MOST_GAMES:,} games are open; 'close' some of them")
    games[key] = game
    return state(games, game=key)
