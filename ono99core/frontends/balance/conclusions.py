"""What one run shows, in sentences that claim no more than its games bear out."""

from collections.abc import Iterator, Sequence
from math import ceil

from ...common import counted, listed, quote
from ...simulate import CardFigures, Run, Wins
from .numbers import minutes, percent

_MOST_CARDS_NAMED = 4
# If even an edge of this part of a fair share is not ruled out, the games say too little.
_WIDEST_USEFUL_EDGE = 0.5


def conclusions(run: Run) -> Iterator[str]:
    finished = run.games - run.unfinished
    if run.interrupted:
        yield f"Interrupted: these figures are of the {run.games:,} games that had been played."
    if run.unfinished:
        stopped = f"{run.unfinished:,} of {run.games:,} games"
        yield f"{stopped} had no winner after {run.max_moves:,} moves, and were stopped."
    if not finished:
        yield "No game finished, so this run cannot tell who wins, or how long a game lasts."
    else:
        yield _length(run)
        if run.all_tied == finished:
            yield "Everyone ties: all the players shared the win of every game that finished."
        else:
            yield from _about_winning(run, finished)
    if dead := [quote(card.name) for card in run.cards if card.dead]:
        yield f"Dead, held but hardly ever played: {_some(dead)}."


def largest_edge(wins: Sequence[Wins]) -> float | None:
    """How far from its fair share any of these could be. None if the games cannot tell."""
    edges = [_edge(each) for each in wins]
    is_wide = any(e > _WIDEST_USEFUL_EDGE * each.fair for e, each in zip(edges, wins, strict=True))
    return None if is_wide else max(edges)


def _edge(wins: Wins) -> float:
    low, high = wins.share.low, wins.share.high
    return 1.0 if low is None or high is None else max(high - wins.fair, wins.fair - low)


def _length(run: Run) -> str:
    lengths, per_move = run.game_length, run.seconds_a_move / 60
    which = "A game that finishes" if run.unfinished else "A game"
    low, high = (minutes((moves or 0) * per_move) for moves in (lengths.p10, lengths.p90))
    return (
        f"{which} lasts about {minutes(run.minutes.value)} minutes"
        + (f" (most take {low} to {high})" if low != high else "")
        + f", if a move takes {run.seconds_a_move:g} s."
    )


def _about_winning(run: Run, finished: int) -> Iterator[str]:
    if run.shared_wins.value:
        ties = f", and in {run.all_tied:,} of them everyone ties" if run.all_tied else ""
        shared = round(run.shared_wins.value * finished)
        who = "teams" if run.wins_by_team else "players"
        yield f"Several {who} share the win in {shared:,} of {finished:,} games{ties}."
    too_few = f"From {counted(finished, 'game')}, this run cannot tell whether"
    side, sides = ("team", run.wins_by_team) if run.wins_by_team else ("seat", run.wins_by_seat)
    if unequal := _standing_out(sides):
        yield f"The {side}s are not equal: {unequal}."
    elif (edge := largest_edge(sides)) is not None:
        yield f"No {side} is favoured by more than {_points(edge)}."
    else:
        yield f"{too_few} a {side} is favoured."
    if bots := _standing_out(run.wins_by_bot):
        yield f"The choice of moves counts: {bots}."
    elif len(run.wins_by_bot) > 1:
        edge = largest_edge(run.wins_by_bot)
        unknown = f"{too_few} a bot is ahead."
        yield unknown if edge is None else f"No bot is ahead by more than {_points(edge)}."
    yield _cards(run.cards)


def _points(edge: float) -> str:
    """Rounded up, since it is a bound."""
    return f"{ceil(edge * 1000) / 10:g} percentage points"


def _standing_out(wins: Sequence[Wins]) -> str:
    """Those whose share is beyond chance, and what was due to them."""
    unfair = [each for each in wins if each.beyond_chance]
    parts = [f"{each.name} wins {percent(each.share.value)}" for each in unfair]
    fair = [percent(each.fair) for each in unfair]
    due = f"{fair[0]}" if len(set(fair)) == 1 else listed(fair)
    return f"{listed(parts)}, where luck alone would give {due}" if unfair else ""


def _cards(cards: Sequence[CardFigures]) -> str:
    def lead(card: CardFigures) -> float:
        return (card.dealt_win_share.value or 0) - card.fair

    def named(sign: int) -> list[str]:
        side = [card for card in cards if card.beyond_chance and sign * lead(card) > 0]
        side.sort(key=lambda card: -sign * lead(card))
        return [f"{quote(card.name)} ({percent(card.dealt_win_share.value)})" for card in side]

    sides = {"Strong": named(1), "Weak": named(-1)}
    said = [f"{title} cards: {_some(names)}." for title, names in sides.items() if names]
    if not said:
        return "These games show no card to be strong or weak in the first deal."
    meaning = (
        f"That is how often whoever is dealt one wins, where {percent(cards[0].fair)} is fair."
    )
    return " ".join([*said, meaning])


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_CARDS_NAMED
    return listed([*names[:_MOST_CARDS_NAMED], f"{more} more"] if more > 1 else names)
