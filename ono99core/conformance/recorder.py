"""Requests to send, legal and not, and steps made by noting this engine's answer to each."""

import json
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any, NamedTuple

from ..engine import FIELDS_OF_FORMAT_2, REFEREE, Event, Game, IllegalMove, Move
from ..rules import (
    FORFEIT,
    STUCK,
    Action,
    Card,
    Ruleset,
    Touch,
    all_effects,
    may_be_stuck,
    touched_by,
    variables_read,
)
from .casefile import bad_case
from .states import FULL_STATE, Json, without

_ALWAYS = ("total", "turn", "direction", "owed", "tokens", "players_in", "hands")
_NO_SUCH_CARD = "no card of this game, for its name is too long to be one"
_WITHIN_A_TURN = {"played": 0, "skip": 0, "force": 0, "picked": None}


class Request(NamedTuple):
    method: str
    params: Json

    @property
    def move(self) -> Move:
        """That of a `play` or a `forfeit`."""
        if self.method == "forfeit":
            return Move(FORFEIT, None, self.params["seat"])
        return Move(self.params["card"], self.params.get("choice"), self.params.get("target"))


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


def after_the_end(game: Game) -> Request:
    """A move in a game that is over."""
    seat = game.players_in[0]
    return play_request(seat, _first_move([*_held(game, seat), *game.rules.cards][0]))


def illegal_moves(game: Game) -> Iterator[tuple[str, str, int | None, Move]]:
    """One of each kind that this position allows: its name, its clause, the seat and the move.

    A three-method program need not read `choice` or `target` in a game that has none.
    """
    rules, mover, legal = game.rules, game.turn, game.legal_moves()
    held, others = _held(game, mover), [seat for seat in game.players_in if seat != mover]
    yield "the mover's card, from another seat", "L4.6", others[0], legal[0]
    for card in _held(game, others[-1])[:1]:
        yield "a card of their own, out of turn", "L4.6", others[-1], _first_move(card)
    yield "a move from a seat that the table lacks", "P4", game.players, legal[0]
    yield "a card that the game lacks", "P4", mover, Move(_NO_SUCH_CARD)
    names = {card.name for card in held}
    if other := next((card for card in rules.cards if card.name not in names), None):
        yield "a card that is not held", "L4.2", mover, _first_move(other)
    if legal != (STUCK,) and rules.derived(may_be_stuck):
        yield "stuck while a card is legal", "L4.4", mover, Move(STUCK)
    if chosen := next((move for move in legal if move.choice is not None), None):
        yield "a card without its choice", "L4.1", mover, Move(chosen.card, None, chosen.target)
    for name, most in [(card.name, max(card.choices)) for card in held if card.choices][:1]:
        wrong = most + 1 if isinstance(most, int) else f"not {most}"
        yield "a choice that the card lacks", "L4.1", mover, Move(name, wrong)
    if aimed := next((move for move in legal if move.target is not None), None):
        naming = partial(Move, aimed.card, aimed.choice)
        yield "naming no player", "L4.1", mover, naming(None)
        yield "naming oneself", "L2.6", mover, naming(mover)
        for seat in sorted({*range(game.players)} - {*game.players_in} | {*game.sitting_out})[:1]:
            yield "naming a seat that is out", "L2.6", mover, naming(seat)


def _first_move(card: Card) -> Move:
    return Move(card.name, card.choices[0] if card.choices else None)


def _held(game: Game, seat: int | None) -> list[Card]:
    hand = set(game.view(seat).hand)
    return [card for card in game.rules.cards if card.name in hand]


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
            *(FIELDS_OF_FORMAT_2 if "format_2" in features else rules.derived(_fields_in_use)),
        ]
        self._saved: Game | None = None
        self.events_seen = 0
        self.shuffled = False

    def step(self, request: Request) -> Json:
        method, params = request
        self.shuffled = False
        try:
            return {method: params, "expect": self._answer(request)}
        except IllegalMove as error:
            return {method: params, "error": error.code}

    def _answer(self, request: Request) -> Json:
        method, params = request
        match method:
            case "setup":
                return self.start(Game.at(self._rules, params["position"], params.get("seed", 0)))
            case "new_game":
                return self.start(Game(self._rules, **params))
            case "load":
                if self._saved is None:
                    raise bad_case("there is nothing to load")
                return self.start(self._saved.copy())
            case "play" | "forfeit":
                return self._move(request.move, params["seat"])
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
    return [
        field for field in FIELDS_OF_FORMAT_2 if used.get(field, field in variables_read(rules))
    ]
