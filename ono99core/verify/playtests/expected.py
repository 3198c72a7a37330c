"""What a move should do to the table: the referee's own statement of steps 3 to 7.

It follows the language's wording and shares no code with the engine's table. Playtests run it on
numbers and proofs on symbols, so it keeps to the Python that `proofs.interpreter` knows.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...engine import NO_CARD, NOBODY, Outcome
from ...rules import MOST_CARDS_LAID, MOST_HELD, Ruleset
from ..standing import Standing


class Laid(NamedTuple):
    """A move: its card's number, how many cards leave the hand, and the seat that it names."""

    card: int
    count: int  # type: ignore[assignment]
    target: int
    outcome: Outcome


class Luck(NamedTuple):
    """Should there be a deal: the total that cards turned up make, and the seat drawn to start."""

    opening: int
    starter: int


def after_move(rules: Ruleset, before: Standing, move: Laid, luck: Luck) -> Standing:
    mover, asked = before.turn, move.outcome
    now = _lay(before, move)
    whom = _Whom(mover, before.previous, _nearest(_active(now), mover, now.direction), move.target)
    drawn = _shares(now, whom, _by_who(asked, "drawn"))
    now = _settle(rules, now, whom, asked)
    if asked.game_ends or _is_decided(rules, now):
        return _finished(rules, now)
    if not asked.round_ends and _count_present(now) >= 2:
        now = _draw_and_swap(rules, now, move, drawn)
        if now.owed > 0 and now.held[mover] > 0:
            return now
        if rules.draw == "after_turn":
            now = _refill(rules, now, mover)
        if any(_active(now)):
            return _turn_of(now, _next_to_move(now), now.force if now.force > 0 else 1)
    return _round_ended(rules, now, luck)


def after_forfeit(rules: Ruleset, before: Standing, seat: int, luck: Luck) -> Standing:
    now = _eliminated(before, [other == seat for other in _seats(before)])
    if _is_decided(rules, now):
        return _finished(rules, now)
    if _count_present(now) < 2 or not any(_active(now)):
        return _round_ended(rules, now, luck)
    if seat == before.turn:
        return _turn_of(now, _nearest(_active(now), before.turn, now.direction), 1)
    return now


# Who is where


class _Whom(NamedTuple):
    """The seats that each `who` names. With no other active player, `next` is the mover's."""

    mover: int
    previous: int
    next: int
    chosen: int


def _seats(now: Standing) -> range:
    return range(len(now.is_in))


def _present(now: Standing) -> list[bool]:
    return [now.is_in[seat] and not now.sitting_out[seat] for seat in _seats(now)]


def _count_present(now: Standing) -> int:
    return sum(now.is_in) - sum(now.sitting_out)


def _active(now: Standing) -> list[bool]:
    present = _present(now)
    return [present[seat] and now.held[seat] > 0 for seat in _seats(now)]


def _nearest(among: Sequence[bool], start: int, direction: int) -> int:
    """The first of those seats after `start`, which is `start` itself if there is no other."""
    ahead = behind = lowest = highest = NOBODY
    for seat in range(len(among)):
        if among[seat]:
            highest, behind = seat, seat if seat < start else behind
    for seat in range(len(among) - 1, -1, -1):
        if among[seat]:
            lowest, ahead = seat, seat if seat > start else ahead
    if lowest == NOBODY:
        return start
    if direction == 1:
        return lowest if ahead == NOBODY else ahead
    return highest if behind == NOBODY else behind


def _changed(values: Sequence[Any], seat: int, value: Any) -> tuple[Any, ...]:
    return tuple([value if other == seat else values[other] for other in range(len(values))])


# Steps 1 to 3


def _lay(now: Standing, move: Laid) -> Standing:
    mover, asked = now.turn, move.outcome
    if asked.bust:
        now = now._replace(skip=0, force=0, picked=NOBODY)
    if move.card != NO_CARD:
        laid = min(now.cards_laid + 1, MOST_CARDS_LAID)
        now = now._replace(previous=mover, last_card=move.card, cards_laid=laid)
    return now._replace(
        total=asked.total,
        direction=-now.direction if asked.reversed else now.direction,
        skip=now.skip + asked.skipped,
        force=asked.forced if asked.forced > 0 else now.force,
        picked=mover if asked.goes_again else move.target if asked.picks_next else now.picked,
        cards_laid=0 if asked.resets_cards_laid else now.cards_laid,
        held=_changed(now.held, mover, now.held[mover] - move.count),
        discards=now.discards + move.count,
    )


def _by_who(asked: Outcome, field: str) -> list[int]:
    whos = ("", "others_", "previous_", "next_", "chosen_")
    return [getattr(asked, who + field) for who in whos]


def _shares(now: Standing, whom: _Whom, amounts: Sequence[int]) -> list[int]:
    """What the amounts for each `who` add up to, for each seat."""
    own, others, previous, following, chosen = amounts
    present = _present(now)
    return [
        (own if seat == whom.mover else others)
        + (previous if seat == whom.previous else 0)
        + (following if seat == whom.next and seat != whom.mover else 0)
        + (chosen if seat == whom.chosen else 0)
        if present[seat]
        else 0
        for seat in _seats(now)
    ]


def _settle(rules: Ruleset, now: Standing, whom: _Whom, asked: Outcome) -> Standing:
    mover, seats, most = whom.mover, _seats(now), rules.tokens.max
    scored = _shares(now, whom, _by_who(asked, "scored"))
    gained = _shares(now, whom, _by_who(asked, "gained"))
    lost = _shares(now, whom, _by_who(asked, "lost"))
    tokens = [now.tokens[seat] + gained[seat] for seat in seats]
    if most is not None:
        tokens = [min(count, most) for count in tokens]
    at_zero = rules.tokens.eliminated == "at_zero"
    too_few = [
        tokens[seat] <= lost[seat] if at_zero else tokens[seat] < lost[seat] for seat in seats
    ]
    is_out = [
        now.is_in[seat]
        and (
            (asked.eliminates if seat == mover else asked.wins)
            or (lost[seat] > 0 and too_few[seat])
        )
        for seat in seats
    ]
    is_last = not any(now.is_in[seat] and not is_out[seat] for seat in seats if seat != mover)
    now = now._replace(
        points=tuple([now.points[seat] + scored[seat] for seat in seats]),
        tokens=tuple([tokens[s] - (0 if s == mover and is_last else lost[s]) for s in seats]),
    )
    now = _eliminated(now, _changed(is_out, mover, is_out[mover] and not is_last))
    if asked.sits_out and now.is_in[mover]:
        return now._replace(
            sitting_out=_changed(now.sitting_out, mover, True),
            held=_changed(now.held, mover, 0),
            discards=now.discards + now.held[mover],
        )
    return now


def _eliminated(now: Standing, is_out: Sequence[bool]) -> Standing:
    seats = _seats(now)
    return now._replace(
        is_in=tuple([False if is_out[seat] else now.is_in[seat] for seat in seats]),
        sitting_out=tuple([False if is_out[seat] else now.sitting_out[seat] for seat in seats]),
        tokens=tuple([0 if is_out[seat] else now.tokens[seat] for seat in seats]),
        held=tuple([0 if is_out[seat] else now.held[seat] for seat in seats]),
        discards=now.discards + sum(now.held[seat] for seat in seats if is_out[seat]),
    )


# Steps 4 and 5


def _by_team(rules: Ruleset, values: Sequence[int]) -> Sequence[int]:
    """For each seat, the sum over its team. Without teams, a seat is a team by itself."""
    teams, seats = rules.teams, range(len(values))
    if not teams:
        return values
    return [
        sum(values[other] for other in range(seat % teams, len(seats), teams)) for seat in seats
    ]


def _is_decided(rules: Ruleset, now: Standing) -> bool:
    goal, points = rules.points.goal if rules.points else None, _by_team(rules, now.points)
    if goal is not None and any(points[s] >= goal for s in _seats(now) if now.is_in[s]):
        return True
    members_in = _by_team(rules, now.is_in)
    return sum(members_in[team] > 0 for team in range(rules.teams or len(members_in))) == 1


def _finished(rules: Ruleset, now: Standing) -> Standing:
    has_won, seats = tuple([count > 0 for count in _by_team(rules, now.is_in)]), _seats(now)
    if rules.points:
        merit = [p if rules.points.winner == "most" else -p for p in _by_team(rules, now.points)]
        is_best = [
            all(merit[s] >= merit[other] for other in seats if now.is_in[other]) for s in seats
        ]
        has_won = tuple([has_won[seat] and is_best[seat] for seat in seats])
    return _turn_of(now, NOBODY, 0)._replace(over=True, has_won=has_won)


def _round_ended(rules: Ruleset, now: Standing, luck: Luck) -> Standing:
    if rules.points and rules.points.rounds is not None and now.round >= rules.points.rounds:
        return _finished(rules, now)
    if rules.next_starter == "random" or rules.next_starter == "loser":
        first = luck.starter if rules.next_starter == "random" else now.turn
        starter = first if now.is_in[first] else _nearest(now.is_in, first, 1)
    else:
        starter = _nearest(
            now.is_in, now.starter if rules.next_starter == "rotate" else now.turn, 1
        )
    return dealt(rules, now, starter, luck.opening)


def dealt(rules: Ruleset, now: Standing, starter: int, opening: int) -> Standing:
    """The next round, as it begins."""
    size = rules.hand_size_for(sum(now.is_in))
    held = tuple([size if is_in else 0 for is_in in now.is_in])
    left = rules.deck_size - sum(held)
    turned = left if rules.turn_up == "rest" else min(rules.turn_up, left) if rules.turn_up else 0
    return _turn_of(now, starter, 1)._replace(
        round=now.round + 1,
        starter=starter,
        total=opening if turned > 0 else rules.total.start,
        direction=now.direction if rules.next_direction == "kept" else 1,
        previous=NOBODY,
        last_card=NO_CARD,
        cards_laid=0,
        sitting_out=tuple([False for _ in held]),
        held=held,
        stock=left - turned,
        discards=turned,
    )


# Steps 6 and 7


def _draw_and_swap(rules: Ruleset, now: Standing, move: Laid, drawn: Sequence[int]) -> Standing:
    mover, asked, seats = now.turn, move.outcome, _seats(now)
    now = now._replace(owed=0 if asked.turn_ends else now.owed - 1, played=now.played + 1)
    if rules.draw == "after_card":
        now = _refill(rules, now, mover)
    if asked.swaps_hands and _active(now)[mover] and _active(now)[move.target]:
        given = _changed(now.held, move.target, now.held[mover])
        now = now._replace(held=_changed(given, mover, now.held[move.target]))
    for seat in [(mover + place) % len(seats) for place in seats]:
        if asked.refills:
            now = _refill(rules, now, seat)
        now = _draw(rules, now, seat, drawn[seat])
    return now


def _refill(rules: Ruleset, now: Standing, seat: int) -> Standing:
    full = rules.refill_to or rules.hand_size_for(rules.players.max)
    return _draw(rules, now, seat, full - now.held[seat])


def _draw(rules: Ruleset, now: Standing, seat: int, wanted: int) -> Standing:
    if wanted <= 0 or not now.is_in[seat] or now.sitting_out[seat]:
        return now
    wanted = min(wanted, MOST_HELD - now.held[seat])
    kept = 0 if rules.reshuffle == "all" else 1
    if wanted > now.stock and rules.reshuffle and now.discards > kept:
        now = now._replace(stock=now.stock + now.discards - kept, discards=kept)
    taken = min(wanted, now.stock)
    return now._replace(
        stock=now.stock - taken, held=_changed(now.held, seat, now.held[seat] + taken)
    )


def _next_to_move(now: Standing) -> int:
    active = _active(now)
    if now.picked == NOBODY:
        seat = _nearest(active, now.turn, now.direction)
    else:
        seat = now.picked if active[now.picked] else _nearest(active, now.picked, now.direction)
    for _ in range(now.skip % sum(active)):
        seat = _nearest(active, seat, now.direction)
    return seat


def _turn_of(now: Standing, seat: int, owed: int) -> Standing:
    return now._replace(turn=seat, owed=owed, played=0, skip=0, force=0, picked=NOBODY)


# What must be so of any game, whatever move led there


def _stay_out(rules: Ruleset, before: Standing, now: Standing) -> bool:
    return all(
        before.is_in[seat] if now.is_in[seat] else now.held[seat] == 0 and now.tokens[seat] == 0
        for seat in _seats(now)
    )


def _tokens_fit(rules: Ruleset, before: Standing, now: Standing) -> bool:
    fewest, most = 1 if rules.tokens.eliminated == "at_zero" else 0, rules.tokens.max
    held = [now.tokens[seat] for seat in _seats(now) if now.is_in[seat]]
    return all(tokens >= fewest and (most is None or tokens <= most) for tokens in held)


def _total_fits(rules: Ruleset, before: Standing, now: Standing) -> bool:
    return now.total >= rules.total.lowest and now.total <= rules.total.highest


def _is_won_if_over(rules: Ruleset, before: Standing, now: Standing) -> bool:
    return any(now.has_won) == now.over


class Check(NamedTuple):
    """An invariant: these `fields` of the standing are as expected, and the game is `sound`."""

    name: str
    fields: tuple[str, ...]
    sound: Callable[[Ruleset, Standing, Standing], bool] | None = None


TOTAL = Check("total-stays-in-bounds", (), _total_fits)
ELIMINATED = Check("eliminated-stay-out", (), _stay_out)
TOKENS = Check("tokens-change-as-asked", ("is_in", "tokens"))
TOKEN_RULE = Check("token-rule", (), _tokens_fit)
POINTS = Check("points-change-as-asked", ("points",))
WINNER = Check("finished-game-has-a-winner", ("over", "has_won"), _is_won_if_over)
ROUNDS = Check(
    "rounds-go-as-asked",
    ("round", "starter", "total", "sitting_out", "previous", "last_card", "cards_laid"),
)
HANDS = Check("hands-have-their-size", ("held", "stock", "discards"))
PASSING = Check(
    "turn-passes-as-asked", ("direction", "turn", "owed", "played", "skip", "force", "picked")
)
# In the order of the steps, so that the first to fail is the cause.
CHECKS = (TOTAL, ELIMINATED, TOKENS, TOKEN_RULE, POINTS, WINNER, ROUNDS, HANDS, PASSING)
