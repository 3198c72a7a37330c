"""Events in English. Past tenses only, so that "You" fits as a name."""

from collections.abc import Callable, Mapping, Sequence

from ..common import counted, listed, printable
from ..rules import STUCK
from . import events

Names = Sequence[str] | Mapping[int, str]


def describe(event: events.Event, names: Names | None = None) -> str:
    """The event as a sentence. `names` gives a name for each seat; the default is "Seat 0"."""
    known = names if isinstance(names, Mapping) else dict(enumerate(names or ()))
    return _sentence(event, lambda seat: printable(str(known.get(seat, f"Seat {seat}"))))


def _sentence(event: events.Event, name: Callable[[int], str]) -> str:
    match event:
        case events.RoundStarted(round=number, dealer=dealer, total=total):
            return f"Round {number}: {name(dealer)} dealt, and the total is {total}."
        case events.Dealt(seat=seat, cards=cards, count=count):
            return f"{name(seat)} got {listed(list(cards)) if cards else counted(count, 'card')}."
        case events.TurnStarted(seat=seat, owed=owed):
            return f"{name(seat)} to play{'' if owed == 1 else f' {owed} cards'}."
        case events.Played():
            return _move(event, name)
        case events.CopiesDiscarded(seat=seat, card=card, count=count):
            return f"{name(seat)} discarded {count} more of {card}."
        case events.TokensChanged(seat=seat, change=change, tokens=tokens):
            verb = "gained" if change > 0 else "lost"
            return (
                f"{name(seat)} {verb} {counted(abs(change), 'token')}, leaving {tokens or 'none'}."
            )
        case events.Forfeited(seat=seat):
            return f"{name(seat)} forfeited."
        case events.Eliminated(seat=seat):
            return f"{name(seat)} went out of the game."
        case events.Reshuffled(count=count):
            return f"The discards were shuffled into a new stock of {counted(count, 'card')}."
        case events.Drew(seat=seat, card=card):
            return f"{name(seat)} drew {card or 'a card'}."
        case events.GameOver(winners=winners):
            return f"{listed([name(seat) for seat in winners])} won the game."
    raise TypeError(f"not an event: {event!r}")


def _move(event: events.Played, name: Callable[[int], str]) -> str:
    outcome = event.outcome
    card = event.card if event.choice is None else f"{event.card} as {event.choice}"
    if event.card == STUCK:
        said = f"{name(event.seat)} had no card to play at {event.total_before}: bust"
    elif event.bust:
        said = f"{name(event.seat)} played {card}, making {outcome.attempted_total}: bust"
    else:
        verb = "stays at" if event.total == event.total_before else "is"
        said = f"{name(event.seat)} played {card}: the total {verb} {event.total}"
    if event.bust and event.total != event.total_before:
        said += f"; the total is {event.total}"
    if outcome.round_ends or outcome.game_ends or outcome.wins:
        return f"{said}."
    also = [
        outcome.reversed and "play reversed",
        event.target is not None and f"picked {name(event.target)}",
        outcome.skipped and f"{counted(outcome.skipped, 'player')} to be skipped",
        outcome.forced > 1 and f"the next player owes {outcome.forced} cards",
    ]
    return "; ".join([said, *(part for part in also if isinstance(part, str))]) + "."
