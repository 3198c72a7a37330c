"""Makes steps of a case, by noting what this engine answers to each request."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from ..engine import REFEREE, Event, Game, IllegalMove, Move
from ..rules import FORFEIT, Action, Ruleset, Touch, all_effects, touched_by, variables_read
from .casefile import Json, bad_case
from .states import FORMAT_2, FULL_STATE, without

_ALWAYS = ("total", "turn", "direction", "owed", "tokens", "players_in", "hands")
_WITHIN_A_TURN = {"played": 0, "skip": 0, "force": 0, "picked": None}


class Request(NamedTuple):
    method: str
    params: Json


def play_request(seat: int | None, move: Move) -> Request:
    parts = {"seat": seat, "card": move.card, "choice": move.choice, "target": move.target}
    return Request("play", {key: value for key, value in parts.items() if value is not None})


def written_position(game: Game) -> Json:
    """The position, less the fields that say only that no turn is under way."""
    position = game.position()
    return {k: v for k, v in position.items() if k not in _WITHIN_A_TURN or v != _WITHIN_A_TURN[k]}


def set_up_request(game: Game, features: Collection[str], seed: int = 0) -> Request:
    position = written_position(game)
    if "full_state" not in features:  # Such a program takes the mover for the round's starter.
        del position["starter"]
    return Request(
        "setup", {"position": position, **({"seed": seed} if "shuffles" in features else {})}
    )


def is_between_turns(game: Game) -> bool:
    return not game.over and game.view(None).played == 0


class Recorder:
    """Expects no more than a program with those features can know.

    `shuffled` says whether the last move needed a shuffle that such a program makes in its own way.
    """

    game: Game

    def __init__(self, rules: Ruleset, features: Collection[str] = ()) -> None:
        self._rules, self._features = rules, features
        self._is_exact = "shuffles" in features
        self._fields = [
            *_ALWAYS,
            *(FULL_STATE if "full_state" in features else ()),
            *(FORMAT_2 if "format_2" in features else rules.derived(_fields_in_use)),
        ]
        self._saved: Game | None = None
        self.events_seen = 0
        self.shuffled = False

    def step(self, request: Request) -> Json:
        method, params = request
        self.shuffled = False
        try:
            return {method: params, "expect": self._answer(method, params)}
        except IllegalMove as error:
            return {method: params, "error": error.code}

    def _answer(self, method: str, params: Json) -> Json:
        match method:
            case "setup":
                return self.start(Game.at(self._rules, params["position"], params.get("seed", 0)))
            case "new_game":
                return self.start(Game(self._rules, **params))
            case "load":
                if self._saved is None:
                    raise bad_case("there is nothing to load")
                return self.start(self._saved.copy())
            case "play":
                move = Move(params["card"], params.get("choice"), params.get("target"))
                return self._move(move, params["seat"])
            case "forfeit":
                return self._move(Move(FORFEIT, None, params["seat"]), params["seat"])
            case "legal_moves":
                return {"moves": list(map(str, self.game.legal_moves()))}
            case "view":
                return self._view(params["seat"])
            case "events":
                seat = REFEREE if params["seat"] == REFEREE.value else params["seat"]
                return {"events": [e.to_dict() for e in self.game.events(params["since"], seat)]}
            case "check":
                return self._rules.to_dict()
        return self._save()

    def start(self, game: Game) -> Json:
        self.game, self.events_seen = game, len(game.events())
        return self._state(whole_stock=self._is_exact)

    def _move(self, move: Move, seat: int) -> Json:
        self.game.play(move, seat)
        events = self.game.events(self.events_seen)
        self.events_seen += len(events)
        types = [event.type for event in events]
        has_shuffle = "round_started" in types or "reshuffled" in types
        state = self._state(whole_stock=self._is_exact and has_shuffle)
        self.shuffled = has_shuffle and not self._is_exact
        if self.shuffled and not self.game.over:
            return _less_what_chance_decides(state, events, self.game)
        return state

    def _state(self, whole_stock: bool) -> Json:
        game = self.game
        if game.over:
            return {
                "over": True,
                "winners": list(game.winners),
                "players_in": list(game.players_in),
            }
        position = game.position()
        stock, discards = position["stock"], position["discards"]
        return {
            "over": False,
            **{field: position[field] for field in self._fields if field in position},
            **({"stock": stock} if whole_stock else {"stock_size": len(stock)}),
            **({"discards": discards} if self._is_exact else {"discards_top": discards[-1:]}),
        }

    def _view(self, seat: int | None) -> Json:
        view = self.game.view(seat).to_dict()
        if self.game.over and "full_state" not in self._features:
            return {key: view[key] for key in ("seat", "over", "winners", "legal_moves")}
        return {k: v for k, v in view.items() if k not in FULL_STATE or k in self._fields}

    def _save(self) -> Json:
        self._saved = self.game.copy()
        save = json.loads(self.game.to_json())
        # A program's own copy of a shipped game may have other words and claims.
        expected: Json = {key: save[key] for key in ("kind", "format", "moves")}
        setup = {key: value for key, value in save["setup"].items() if key != "position"}
        return {**expected, "setup": setup if self._is_exact else {"players": setup["players"]}}


def _less_what_chance_decides(state: Json, events: tuple[Event, ...], game: Game) -> Json:
    """For a program with its own shuffle: of the cards that it shuffled, only the numbers."""
    unknown: set[int] = set()
    is_shuffled = False
    for event in map(Event.to_dict, events):
        is_shuffled |= event["type"] in ("round_started", "reshuffled")
        if event["type"] == "round_started" and game.rules.next_starter == "random":
            state = without(("turn", "starter"), state)
        if is_shuffled and event["type"] in ("dealt", "drew"):
            unknown.add(event["seat"])
        if event["type"] == "hands_swapped" and event["seat"] in unknown:
            unknown ^= {event["seat"], event["target"]}
        if event["type"] == "turned_up":
            state.pop("total", None)
        if event["type"] in ("turned_up", "forfeited") or event.get("card") == "stuck":
            state.pop("discards_top", None)  # Or else it is the card that was laid.
    hands: list[Any] = [None if s in unknown else h for s, h in enumerate(state["hands"])]
    state.update(hands=hands, hand_sizes=list(map(len, game.hands)))
    if not any(hands):
        del state["hands"]
    return state


def _fields_in_use(rules: Ruleset) -> list[str]:
    """The fields of format 2 that a program for just this game has to keep."""
    actions = [effect for effect in all_effects(rules) if isinstance(effect, Action)]
    used = {
        "points": rules.points is not None,
        "sitting_out": Touch.PRESENCE in touched_by(rules),
        "previous": any(action.who == "previous" for action in actions),
    }
    return [field for field in FORMAT_2 if used.get(field, field in variables_read(rules))]
