"""A seat's own cards, each with what playing it would do."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ... import IllegalMove, Move, Outcome, View
from ...engine import label_moves
from ...rules import STUCK
from ..faces import Face

_MOST_SHOWN_SINGLY = 8


def hand_of(view: View, faces: Mapping[str, Face]) -> list[dict[str, Any]]:
    """In a large hand, the copies of a card lie in one stack."""
    dealt = view.rules.hand_size_for(max(len(view.players_in), 2))
    is_large = max(dealt, len(view.hand)) > _MOST_SHOWN_SINGLY
    options = _options(view)
    return [
        {
            "id": f"{name}:{copy}",
            "face": faces[name]._asdict(),
            "copies": count if is_large else 1,
            "options": options.get(name, []),
            "result": _result(view, name, options.get(name, [])),
        }
        for name, count in Counter(view.hand).items()
        for copy in range(1 if is_large else count)
    ]


def _options(view: View) -> dict[str, list[dict[str, Any]]]:
    """Each card's legal choices. One with a `question` still needs `@SEAT` after its `move`."""
    options: dict[str, list[dict[str, Any]]] = {}
    for move, label in label_moves(view).items():
        option = {
            "move": str(move),
            "choice": None if move.choice is None else str(move.choice),
            "question": _question(label.outcome),
            "kind": "bust" if label.outcome.bust else "safe" if label.safe else "costly",
            "total": label.total,
            "note": "" if label.outcome.bust else ", ".join(label.notes),
        }
        options.setdefault(move.card, []).append(option)
    return options


def _question(outcome: Outcome) -> str | None:
    if not outcome.names_player:
        return None
    if outcome.swaps_hands:
        return "Swap hands with whom?"
    return "Who plays next?" if outcome.picks_next else "Choose a player"


def _result(view: View, card: str, options: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The label over a card: its `kind`, its `text`, a `note`, and the same as it is `spoken`.

    It tells of the card's best choices; each of the others is labelled when the card asks.
    """
    if not view.legal_moves:
        return None
    if not options:
        return _refusal(view, card)
    kind = min((option["kind"] for option in options), key=("safe", "costly", "bust").index)
    best = [option for option in options if option["kind"] == kind]
    totals = sorted({option["total"] for option in best})
    text = str(totals[0])
    if len(totals) > 1:
        text += f" {'or' if len(totals) == 2 else 'to'} {totals[-1]}"
    if kind == "bust":
        return {"kind": kind, "text": text, "note": "bust", "spoken": f"makes {text}: bust"}
    notes = {option["note"] for option in best}
    note = notes.pop() if len(notes) == 1 else "at a cost" if kind == "costly" else ""
    spoken = ", ".join(filter(None, [f"makes {text}", note]))
    return {"kind": kind, "text": text, "note": note, "spoken": spoken}


def _refusal(view: View, card: str) -> dict[str, Any]:
    choices = next(each.choices for each in view.rules.cards if each.name == card)
    text, note, spoken = "", "can't play", "cannot be played now"
    try:
        view.preview(Move(card, choices[0] if choices else None))
    except IllegalMove as refusal:
        if refusal.code == "would_bust" and not choices:
            total = refusal.params["attempted_total"]
            text, note = str(total), "too high" if total > refusal.params["limit"] else "too low"
            spoken = f"cannot be played: it would make {text}"
    return {"kind": "barred", "text": text, "note": note, "spoken": spoken}


def is_stuck(view: View) -> bool:
    return view.legal_moves == (STUCK,)
