"""A seat's own cards, each with what playing it would do."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ... import IllegalMove, Move, Outcome, View
from ...common import counted
from ...rules import STUCK
from .faces import Face

_MOST_SHOWN_SINGLY = 8


def hand_of(view: View, faces: Mapping[str, Face]) -> list[dict[str, Any]]:
    """In a large hand, the copies of a card lie in one stack."""
    is_large = view.rules.hand_size > _MOST_SHOWN_SINGLY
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
    """Each card's legal choices. One that `picks` a seat still needs `@SEAT` after its `move`."""
    options: dict[str, list[dict[str, Any]]] = {}
    outcomes = zip(view.legal_moves, view.outcomes, strict=True)
    for (card, choice), outcome in {(m.card, m.choice): o for m, o in outcomes}.items():
        option = {
            "move": str(Move(card, choice)),
            "choice": None if choice is None else str(choice),
            "picks": outcome.picks_next,
            "kind": "bust" if outcome.bust else "safe",
            "total": outcome.attempted_total if outcome.bust else outcome.total,
            "note": "" if outcome.bust else _side_effects(outcome),
        }
        options.setdefault(card, []).append(option)
    return options


def _result(view: View, card: str, options: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The label over a card: its `kind`, its `text`, a `note`, and the same as it is `spoken`."""
    if not view.legal_moves:
        return None
    if not options:
        return _refusal(view, card)
    safe = [option for option in options if option["kind"] == "safe"]
    totals = sorted({option["total"] for option in safe or options})
    text = str(totals[0])
    if len(totals) > 1:
        text += f" {'or' if len(totals) == 2 else 'to'} {totals[-1]}"
    if not safe:
        return {"kind": "bust", "text": text, "note": "bust", "spoken": f"makes {text}: bust"}
    notes = {option["note"] for option in safe}
    note = notes.pop() if len(notes) == 1 else ""
    spoken = ", ".join(filter(None, [f"makes {text}", note]))
    return {"kind": "safe", "text": text, "note": note, "spoken": spoken}


def _refusal(view: View, card: str) -> dict[str, Any]:
    choices = next(each.choices for each in view.rules.cards if each.name == card)
    text, note, spoken = "", "can't play", "cannot be played now"
    try:
        view.preview(Move(card, choices[0] if choices else None))
    except IllegalMove as refusal:
        if refusal.code == "would_bust" and not choices:
            text, note = str(refusal.params["attempted_total"]), "too high"
            spoken = f"cannot be played: it would make {text}"
    return {"kind": "barred", "text": text, "note": note, "spoken": spoken}


def _side_effects(outcome: Outcome) -> str:
    notes = [
        outcome.wins and "you win",
        outcome.eliminates and "you are out",
        outcome.lost and f"lose {counted(outcome.lost, 'token')}",
        outcome.gained and f"gain {counted(outcome.gained, 'token')}",
        outcome.others_lost and f"others lose {outcome.others_lost}",
        outcome.game_ends and "ends the game",
        outcome.round_ends and "ends the round",
        outcome.reversed and "reverses",
        outcome.skipped and f"skips {outcome.skipped}",
        outcome.forced > 1 and f"next owes {outcome.forced}",
        outcome.picks_next and "picks next",
        outcome.discards_copies and "with its copies",
    ]
    return ", ".join(note for note in notes if isinstance(note, str))


def is_stuck(view: View) -> bool:
    return view.legal_moves == (STUCK,)
