"""What a browser is told of a game. It is built from one seat's view and the public events."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from ...common import counted, listed
from ...engine import (
    Eliminated,
    Event,
    Forfeited,
    Game,
    HandsSwapped,
    Played,
    RoundStarted,
    SatOut,
    TokensChanged,
    TurnedUp,
    View,
    is_free_pass,
)
from ...rules import STUCK, Ruleset
from ..faces import face_of
from ..hand import ENDS_THE_ROUND, HeldCard, Option, is_stuck, label_hand
from ..news import Line, by_move, facts_of, hands_vary, team_of, teams_in, tell
from .records import OWN_NAME

# What a viewer calls whoever held each seat as the move with that number was made.
NamesAt = Callable[[int], Sequence[str]]

_LINES_KEPT = 60
_DISCARDS_SHOWN = 3
_LONGEST_NOTE = 52
_CONSEQUENCES_SHOWN = 3
# Where all cannot be told, the first of these matter most.
_CONSEQUENCES = ("eliminated", "sat_out", "points_changed", "tokens_changed", "hands_swapped")


def scene_of(
    game: Game,
    seat: int | None,
    names: Sequence[str],
    names_at: NamesAt | None = None,
    *,
    hides_totals: bool = False,
) -> dict[str, Any]:
    """`names` are those of the seats now; and throughout, unless there is `names_at`."""
    view, rules, events = game.view(seat), game.rules, game.events()
    number, names_at = view.move_number, names_at or (lambda _: names)
    moves = {move[0].move_number: move for move in by_move(_from(number - _LINES_KEPT, events))}
    told = {each: _lines(move, *names_at(each)) for each, move in moves.items()}
    log = [(each, line) for each, lines in told.items() for line in lines][-_LINES_KEPT:]
    latest, laid = told.get(number, []), _laid_this_round(events)
    # Before the first move, the last card turned up tells the total.
    headline = latest[:1] if number else latest[-1:]
    if len(scores := [line for line in latest if line.kind == "points_changed"]) == 1:
        headline += scores
    hand = label_hand(view, names, hides_totals=hides_totals)
    return {
        "seat": view.seat,
        "turn": view.turn,
        "moveNumber": number,
        "round": view.round,
        "total": view.total,
        "rounds": rules.points and rules.points.rounds,
        "start": rules.total.start,
        "limit": rules.total.limit,
        "floor": rules.total.floor if rules.total.below_floor == "bust" else None,
        "facts": " · ".join(facts_of(view)),
        "direction": view.direction,
        "owed": view.owed,
        "stock": view.stock_size,
        "discards": [
            {"id": event.seq, "seat": _who_laid(event), "face": _face(rules, event.card)}
            for event in reversed(laid[: min(len(view.discards), _DISCARDS_SHOWN)])
        ],
        "seats": [_seat(view, each, name, laid) for each, name in enumerate(names)],
        "hand": [_card(view, hand, place) for place in range(len(hand))],
        "stuck": is_stuck(view),
        "prompt": _prompt(view, names),
        "log": [{"move": each, **line._asdict()} for each, line in log],
        "latest": " ".join(line.text for line in headline),
        "moment": _moment(rules, moves[number], names_at(number)) if number else None,
        "ending": _ending(view, names_at(number)),
    }


def has_a_moment(game: Game) -> bool:
    """Whether the last move deserves a pause."""
    last = game.move_number
    return last > 0 and _title_of_moment(_from(last, game.events()), str) is not None


def _from(move: int, events: Sequence[Event]) -> Sequence[Event]:
    return events[bisect_left(events, move, key=lambda event: event.move_number) :]


# Wording is most of a scene's cost, and each scene repeats all but one move of the last.
@lru_cache(maxsize=8192)
def _lines(move: tuple[Event, ...], *names: str) -> list[Line]:
    return list(tell(move, names))[-_LINES_KEPT:]


def _laid_this_round(events: Sequence[Event]) -> list[Played | TurnedUp]:
    """The latest first."""
    since = takewhile(lambda event: not isinstance(event, RoundStarted), reversed(events))
    return [each for each in since if isinstance(each, Played | TurnedUp) and each.card != STUCK]


def _who_laid(event: Played | TurnedUp) -> int | None:
    return event.seat if isinstance(event, Played) else None


def _faces(rules: Ruleset) -> dict[str, dict[str, str]]:
    return {card.name: face_of(card)._asdict() for card in rules.cards}


def _face(rules: Ruleset, card: str | None) -> dict[str, str] | None:
    return rules.derived(_faces).get(card or "")


def _card(view: View, hand: Sequence[HeldCard], place: int) -> dict[str, Any]:
    card = hand[place]
    return {
        "id": f"{card.name}:{sum(each.name == card.name for each in hand[:place])}",
        "face": _face(view.rules, card.name),
        "copies": card.copies,
        "options": [_option(option) for option in card.options if option.kind != "barred"],
        "result": _result(view, card) if card.options else None,
    }


def _seat(view: View, seat: int, name: str, laid: Sequence[Played | TurnedUp]) -> dict[str, Any]:
    return {
        "number": seat,
        "name": name,
        "team": team_of(view, seat).number,
        "tokens": view.tokens[seat],
        "spent": max(0, view.rules.tokens.start - view.tokens[seat]),
        "cards": view.hand_sizes[seat],
        "countsCards": seat in view.players_in and hands_vary(view),
        "points": view.points[seat] if view.rules.points else None,
        "sitsOut": seat in view.sitting_out,
        "isIn": seat in view.players_in,
        "won": seat in view.winners,
        "lastCard": _face(view.rules, next((e.card for e in laid if _who_laid(e) == seat), None)),
    }


def _moment(rules: Ruleset, move: tuple[Event, ...], names: Sequence[str]) -> dict[str, Any] | None:
    if (title := _title_of_moment(move, names.__getitem__)) is None:
        return None
    play, lines = move[0] if isinstance(move[0], Played) else None, list(tell(move, names))
    gravest = [line for kind in _CONSEQUENCES for line in lines if line.kind == kind]
    return {
        "title": title,
        "isBust": lines[0].kind == "bust",
        "total": play and play.outcome.attempted_total,
        "face": play and _face(rules, play.card),
        "lines": [line.text for line in [lines[0], *sorted(gravest[:_CONSEQUENCES_SHOWN])]],
    }


def _option(option: Option) -> dict[str, Any]:
    choice = None if option.choice is None else str(option.choice)
    notes = "" if option.kind == "untold" else _note(option)
    return option._asdict() | {"choice": choice, "notes": notes}


def _note(label: HeldCard | Option) -> str:
    """Room is short, and a bust that ends the round surprises nobody."""
    return ", ".join(n for n in label.notes if label.kind != "bust" or n != ENDS_THE_ROUND)


def _result(view: View, card: HeldCard) -> dict[str, str]:
    """The label over a card: its `kind`, its `text`, a `note`, and the same as it is `spoken`."""
    text, note = card.totals, _note(card)
    if card.kind == "untold":
        note, spoken = note if len(note) <= _LONGEST_NOTE else "Choose it to read its rule.", note
    elif card.kind != "barred":
        made = f"makes {text}: bust" if card.kind == "bust" else f"makes {text}"
        spoken = f"{made}, {note}" if note else made
    elif len(card.options) == 1 and (total := card.options[0].total) is not None:
        note = "too high" if total > view.total else "too low"
        spoken = f"cannot be played: it would make {text}"
    else:
        text, note, spoken = "", "can't play", "cannot be played now"
    return {"kind": card.kind, "text": text, "note": note, "spoken": spoken}


def _title_of_moment(move: Sequence[Event], name_of: Callable[[int], str]) -> str | None:
    """What a move did that deserves a pause. It names whoever it befell, but for the mover."""
    if isinstance(play := move[0], Played) and play.bust and not is_free_pass(play):
        return "Stuck!" if play.card == STUCK else "Bust!"

    def befell(seats: Sequence[int], own: str, one: str, many: str) -> str:
        if isinstance(play, Played | Forfeited) and play.seat in seats:
            return own
        name = name_of(seats[0]) if len(seats) == 1 else f"{len(seats)} players"
        return f"{name} {one if len(seats) == 1 and name != OWN_NAME else many}"

    if out := [event.seat for event in move if isinstance(event, Eliminated)]:
        return befell(out, "Out!", "is out", "are out")
    for kind, title in (
        (RoundStarted, "Round over"),
        (SatOut, "Sitting out"),
        (HandsSwapped, "Swap!"),
    ):
        if any(isinstance(event, kind) for event in move):
            return title
    if changes := [event for event in move if isinstance(event, TokensChanged)]:
        # The mover's change is the last.
        is_gain = changes[-1].change > 0
        seats = [event.seat for event in changes if (event.change > 0) == is_gain]
        words = ("Token won", "gains", "gain") if is_gain else ("Token lost", "pays", "pay")
        return befell(seats, *words)
    return None


def length_of_game(rounds: int, moves: int) -> str:
    return f"{counted(rounds, 'round')} and {counted(moves, 'move')}"


def paused(scene: dict[str, Any], prompt: str) -> dict[str, Any]:
    """The same table, with nobody to move."""
    hand: list[dict[str, Any]] = [{**card, "options": [], "result": None} for card in scene["hand"]]
    return {**scene, "turn": None, "hand": hand, "stuck": False, "prompt": prompt}


def _prompt(view: View, names: Sequence[str]) -> str:
    if view.turn is None:
        return "The game is over."
    if view.turn != view.seat:
        owed = f" {view.owed} cards" if view.owed > 1 else ""
        return f"{_why_no_turns(view)}{names[view.turn]} to play{owed}."
    if is_stuck(view):
        return "Your turn, but you have no card to play."
    if view.played:
        return f"Your turn: play {counted(view.owed, 'more card')}."
    return "Your turn." if view.owed == 1 else f"Your turn: play {view.owed} cards."


def _why_no_turns(view: View) -> str:
    if view.seat is None or view.hand:
        return ""
    if view.seat not in view.players_in:
        return "You are out. "
    return "You sit out this round. " if view.seat in view.sitting_out else "You have no cards. "


def _ending(view: View, names: Sequence[str]) -> dict[str, Any] | None:
    if not view.over:
        return None
    winners = [names[seat] for seat in view.winners]
    won = OWN_NAME in winners
    verb = "win" if won or len(winners) > 1 else "wins"
    return {
        "title": f"{listed(winners)} {verb}{'!' if won else ''}",
        "text": f"After {length_of_game(view.round, view.move_number)}.",
        "icon": "emoji_events",
        "won": won,
        "standings": _standings(view, names),
    }


def _standings(view: View, names: Sequence[str]) -> list[dict[str, Any]]:
    """The points of the players or teams that are still in, the best first."""
    if (points := view.rules.points) is None:
        return []
    teams = sorted(teams_in(view), key=lambda team: team.points, reverse=points.winner == "most")
    return [
        {"name": listed([names[s] for s in each.seats]), "points": each.points} for each in teams
    ]
