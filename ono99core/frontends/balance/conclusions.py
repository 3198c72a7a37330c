"""What one run shows, in sentences that claim no more than its games bear out."""

from collections.abc import Iterator, Sequence
from math import ceil, floor

from ...common import counted, listed, quote
from ...simulate import CardFigures, Run, Wins

NOTHING = "-"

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
    if run.unfinished > finished:
        yield "Most games do not end. See if tokens or points come back as fast as they go."
    if not finished:
        yield "No game finished, so this run cannot tell who wins, or how long a game lasts."
    else:
        which = "A game that finishes" if run.unfinished else "A game"
        low, high = map(minutes, usual_minutes(run))
        most = f" (most take {low} to {high})" if low != high else ""
        yield f"{which} lasts about {minutes(run.minutes.value)} minutes{most}, {pace(run)}."
        if run.all_tied == finished:
            yield "Everyone ties: all the players shared the win of every game that finished."
        else:
            yield from _about_winning(run, finished)
    if dead := [quote(card.name) for card in run.cards if card.dead]:
        yield f"Dead cards, which are held but hardly ever played: {_some(dead)}."


def sides(run: Run) -> Sequence[Wins]:
    return run.wins_by_team or run.wins_by_seat


def side_of(*runs: Run) -> str:
    return " or ".join(sorted({"team" if run.wins_by_team else "seat" for run in runs}))


def pace(run: Run) -> str:
    return f"if a move takes {run.seconds_a_move:g} second{'' if run.seconds_a_move == 1 else 's'}"


def usual_minutes(run: Run) -> tuple[float, float]:
    """One game in ten is shorter than these, and one in ten longer."""
    lengths, per_move = run.game_length, run.seconds_a_move / 60
    return (lengths.p10 or 0) * per_move, (lengths.p90 or 0) * per_move


def bounds(wins: Sequence[Wins]) -> tuple[str, str] | None:
    """The least and the most that any of these could win. None if the games cannot tell."""
    lows, highs = [each.share.low or 0 for each in wins], [each.share.high or 1 for each in wins]
    for each, low, high in zip(wins, lows, highs, strict=True):
        if max(high - each.fair, each.fair - low) > _WIDEST_USEFUL_EDGE * each.fair:
            return None
    return percent(floor(min(lows) * 1000) / 1000), percent(ceil(max(highs) * 1000) / 1000)


def percent(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.1%}"


def number(value: float | None) -> str:
    return (
        NOTHING
        if value is None
        else f"{value:,.{1 if value >= 100 else 2 if value >= 0.1 else 3}f}"
    )


def minutes(value: float | None) -> str:
    return (
        NOTHING if value is None else f"{value:,.{0 if value >= 100 else 1 if value >= 1 else 2}f}"
    )


def _about_winning(run: Run, finished: int) -> Iterator[str]:
    if run.shared_wins.value:
        shared = round(run.shared_wins.value * finished)
        some = "all" if run.all_tied == shared else f"{run.all_tied:,}"
        ties = f", and in {some} of them everyone ties" if run.all_tied else ""
        who = "teams" if run.wins_by_team else "players"
        yield f"Several {who} share the win in {shared:,} of {finished:,} games{ties}."
    side = side_of(run)
    yield _who_wins(sides(run), side, f"The {side}s are not equal", finished)
    if run.wins_by_bot[1:]:
        yield _who_wins(run.wins_by_bot, "bot", "Skill counts", finished)
    yield _cards(run.cards, "their team wins" if run.wins_by_team else "they win")


def _who_wins(wins: Sequence[Wins], kind: str, if_unequal: str, games: int) -> str:
    if unequal := [each for each in wins if each.beyond_chance]:
        name = "the {} bot" if kind == "bot" else "{}"
        parts = [f"{name.format(each.name)} wins {percent(each.share.value)}" for each in unequal]
        fair = [percent(each.fair) for each in unequal]
        due = fair[0] if len(set(fair)) == 1 else listed(fair)
        return f"{if_unequal}: {listed(parts)} of the games, where luck alone would give {due}."
    if ends := bounds(wins):
        share = f"each wins between {ends[0]} and {ends[1]} of the games"
        return f"No {kind} stands out: allowing for luck, {share}."
    return f"From only {counted(games, 'game')}, this run cannot tell whether a {kind} wins more."


def _cards(cards: Sequence[CardFigures], who_wins: str) -> str:
    def lead(card: CardFigures) -> float:
        return (card.dealt_win_share.value or 0) - card.fair

    def named(sign: int) -> list[str]:
        side = [card for card in cards if card.beyond_chance and sign * lead(card) > 0]
        side.sort(key=lambda card: -sign * lead(card))
        return [f"{quote(card.name)} ({percent(card.dealt_win_share.value)})" for card in side]

    kinds = {"Strong": named(1), "Weak": named(-1)}
    said = [f"{title} cards: {_some(names)}." for title, names in kinds.items() if names]
    if not said:
        return "These games show no card that helps or harms the player who starts with it."
    meaning = f"When a player starts with the card, that is how often {who_wins}"
    return " ".join([*said, f"{meaning}; {percent(cards[0].fair)} would be fair."])


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_CARDS_NAMED
    return listed([*names[:_MOST_CARDS_NAMED], f"{more} more"] if more > 1 else names)
