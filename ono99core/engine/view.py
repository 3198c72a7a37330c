"""All that one seat may know."""

from collections.abc import Iterator
from typing import Any, get_type_hints

from ..common import fold
from ..common.json_schemas import object_shape, schema_of
from ..rules import Ruleset
from .containers import Pile
from .deck import Deck
from .errors import SetupError
from .events import as_json
from .kernel import Outcome, Situation
from .legality import find_move
from .moves import LegalMove
from .position import FIELDS_OF_FORMAT_2, position_fields
from .refusals import refusal
from .setup import unplaced
from .shuffle import SeededDealer


class View:
    """A snapshot that holds no secret, nor any way back to the game. Read it by field name.

    `legal_moves` is empty out of turn. `safe_moves` are those of them that do not bust, and cost
    the mover neither a token nor the game.
    """

    rules: Ruleset
    seat: int | None
    hand: tuple[str, ...]
    hand_sizes: tuple[int, ...]
    stock_size: int
    discards: tuple[str, ...]
    total: int
    tokens: tuple[int, ...]
    players_in: tuple[int, ...]
    turn: int | None
    direction: int
    owed: int
    round: int
    starter: int
    played: int
    skip: int
    force: int
    picked: int | None
    over: bool
    winners: tuple[int, ...]
    move_number: int
    legal_moves: tuple[LegalMove, ...]
    points: tuple[int, ...]
    sitting_out: tuple[int, ...]
    previous: int | None
    last_card: str | None
    cards_laid: int
    safe_moves: tuple[LegalMove, ...]

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """The outcome of each legal move."""
        return tuple([move.outcome_at(self.total) for move in self.legal_moves])

    def preview(self, move: str) -> Outcome:
        """The outcome of a legal move; `IllegalMove` for any other."""
        return legal_move(self, move).outcome_at(self.total)

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON data, less the ruleset."""
        left_out = ("rules", *(FIELDS_OF_FORMAT_2 if self.rules.format == 1 else ()))
        names = (*vars(self), "outcomes")
        return as_json({name: getattr(self, name) for name in names if name not in left_out})

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        """FastAPI writes an object that it does not know as `dict()` of it."""
        return iter(self.to_dict().items())

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("a View cannot be changed")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: total {self.total}, hand {self.hand}>"

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        def refuse(data: object) -> View:
            raise ValueError("a view's JSON has no ruleset, so only game.view() can make a View")

        fields = get_type_hints(cls) | {"outcomes": tuple[Outcome, ...]}
        del fields["rules"]
        return schema_of(cls, handler, object_shape(cls, fields, FIELDS_OF_FORMAT_2), refuse)


def legal_move(view: View, text: object) -> LegalMove:
    """The seat's legal move that the text spells; `IllegalMove` if there is none."""
    try:
        return view.legal_moves[view.legal_moves.index(text)]
    except ValueError:
        check_turn(view)
    return find_move(view.rules, text, view.legal_moves, view.hand, situation_in(view, copies=0))


def check_turn(view: View) -> None:
    """Raises `IllegalMove` unless the view is the mover's."""
    if view.turn is None:
        raise refusal("game_over")
    if view.seat != view.turn:
        raise refusal("not_your_turn", turn=view.turn)


def situation_in(view: View, copies: int) -> Situation:
    """What a card can know, if the mover holds that many of it. All of it is public."""
    assert view.turn is not None
    return Situation(
        total=view.total,
        players_in=len(view.players_in),
        owed=view.owed,
        played=view.played,
        copies=copies,
        held=view.hand_sizes[view.turn],
        players_present=len(view.players_in) - len(view.sitting_out),
        players_active=sum(size > 0 for size in view.hand_sizes),
        cards_laid=view.cards_laid,
        last_card=fold(view.last_card or ""),
        stock_size=view.stock_size,
    )


def sample_position(deck: Deck, view: View, seed: str) -> dict[str, Any]:
    """A guess at the hidden cards that fits what the seat knows."""
    if view.over:
        raise SetupError("bad_position", "the game is over, so there is nothing to sample")
    unseen = Pile(deck.rules.deck_size)
    seen = view.hand + view.discards
    unseen.set_cards(deck.numbered(unplaced(deck, "the view", seen, "bad_position")))
    SeededDealer(f"{seed}:sample").shuffle(unseen)
    hidden = [deck.names[card] for card in reversed(unseen.cards)]
    hands = [
        list(view.hand) if seat == view.seat else deck.in_order(hidden.pop() for _ in range(size))
        for seat, size in enumerate(view.hand_sizes)
    ]
    fields = [field for field in position_fields(deck.rules) if field in vars(view)]
    return {"hands": hands, "stock": hidden, **as_json({f: getattr(view, f) for f in fields})}
