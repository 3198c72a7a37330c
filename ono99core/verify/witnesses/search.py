"""Looks for real games whose last move answers a question, and shortens what it finds.

Plain play and the directed search take turns by a count of moves, so a search finds the same on any
machine, and a larger budget only takes it further.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, count, product

from ...rules import Ruleset
from ..budget import Budget, OutOfTime
from ..facts import Facts, facts_of_the_table, last_facts
from ..standing import standing_of
from .chance import play_for
from .goals import Goal, Goals
from .sketch import Sketch, deals
from .sweep import FAR, MEASURES, Aim, Sweep, Visit

_SHORTENING, _SHORTENING_A_MOVE = 1_200, 20
_SHORT_ENOUGH = 8
_SWEPT_AT_ONCE = 3
# The facts that go by another name than the measure that leads to them.
_MEASURED_BY = {
    "total_before": "total",
    "attempted_total": "total",
    "tokens_before": "tokens",
    "eliminated": "tokens",
    "points_before": "points",
    "copies": "held",
    "players_in_after": "players_in",
    "game_over": "players_in",
    "winners": "players_in",
    "new_round": "round",
}

_Values = tuple[tuple[str, int], ...]


def find_witnesses(rules: Ruleset, goals: Sequence[Goal], budget: Budget) -> None:
    """Searches until each goal has a witness, or the budget is spent."""
    wanting = [goal for goal in goals if not goal.witness]
    with suppress(OutOfTime):
        search = Goals(rules, wanting, budget.share(9 / 10))
        _take_turns(search, play_for(search, rules.table_sizes))
    shorten_witnesses(rules, wanting, budget)


def shorten_witnesses(rules: Ruleset, goals: Sequence[Goal], budget: Budget) -> None:
    """Searches a little for shorter games, and then leaves out of long ones what moves it can."""
    long = [goal for goal in goals if goal.witness]
    moves = sum(goal.witness.move_number for goal in goals if goal.witness)
    effort = _SHORTENING * len(long) ** 0.5 + _SHORTENING_A_MOVE * moves
    with suppress(OutOfTime):
        search = Goals(rules, long, budget.up_to(effort), shortens=True)
        _take_turns(search)
        for goal, share in budget.among(long):
            _leave_out_moves(Goals(rules, [goal], share.up_to(_SHORTENING), shortens=True), goal)


def _take_turns(goals: Goals, *others: Iterator[None]) -> None:
    """Of the two directed searches and any others, the one that has spent the least goes on."""
    searches = (*others, _sweep_outwards(goals), _sweep_towards_aims(goals))
    budget, spent = goals.budget, dict.fromkeys(searches, 0.0)
    while goals.open and budget and spent:
        search, before = min(spent, key=spent.__getitem__), budget.spent
        try:
            next(search)
            spent[search] += budget.spent - before
        except StopIteration:
            del spent[search]


def _sweep_outwards(goals: Goals) -> Iterator[None]:
    """From each deal, and then from the smaller tables that forfeits leave."""
    rules, sizes = goals.rules, goals.rules.table_sizes
    yield from _follow(goals, Sweep(goals.reads, goals.budget), deals(rules, sizes))
    if goals.most_moves(goals.open) < FAR:
        return
    # Forfeits come late, since a witness is plainer without them.
    emptied = (Sketch(rules, sizes[0]).down_to(size) for size in range(2, sizes[0]))
    going_on = (sketch for sketch in emptied if not sketch.table.over)
    yield from _follow(goals, Sweep(goals.reads, goals.budget), going_on)


def _sweep_towards_aims(goals: Goals) -> Iterator[None]:
    """Each time round, more positions are kept. All the aims go on together, a position each."""
    for seed in count(1):
        wanted: dict[tuple[int, _Values], list[Goal]] = {}
        for goal in goals.open:
            for plan in _plans(goal, goals.rules, with_extremes=seed > 1 or not _lead_of(goal)):
                wanted.setdefault(plan, []).append(goal)
        # A short witness is left to the sweep outwards, which then ends.
        if not wanted or goals.most_moves(goals.open) <= _SWEPT_AT_ONCE:
            return
        running = []
        for (players, values), own in wanted.items():
            for pace in (None,) if dict(values).keys() == {"total"} else (FAR, -FAR, None):
                sweep = Sweep(goals.reads, goals.budget, Aim(values, pace, 2 ** (seed - 1)), seed)
                running.append(_follow(goals, sweep, deals(goals.rules, [players]), own))
        while running:
            for each in running[:]:
                if next(each, each) is each:
                    running.remove(each)
                yield


def _lead_of(goal: Goal) -> Facts | None:
    """A move like the one that is wanted."""
    return last_facts(goal.witness) if goal.witness else goal.candidate


def _plans(goal: Goal, rules: Ruleset, with_extremes: bool) -> Iterator[tuple[int, _Values]]:
    """Sizes of table, each with what to aim at there."""
    lead, sizes = _lead_of(goal) or {}, rules.table_sizes
    measures = {name: _MEASURED_BY.get(name, name) for name in sorted(goal.reads)}
    measures = {name: measure for name, measure in measures.items() if measure in MEASURES}
    # A move is made from the values before it. A new round can be had in any round.
    aimed_at = [measure for name, measure in measures.items() if name != "new_round"]
    before = {measure: lead.get(f"{measure}_before", lead.get(measure)) for measure in aimed_at}
    values = {measure: value for measure, value in before.items() if value is not None}
    aims = [tuple(values.items())] if values else []
    if rules.points and not goal.reads.isdisjoint({"game_over", "winners"}):
        aims.append((("points" if rules.points.goal else "round", FAR),))
    if with_extremes and not goal.witness:
        # Whatever a goal reads, the card that meets it may do so only at a far total.
        read = sorted(set(measures.values()) - {"total"})
        for group in (*combinations([*read, "total"], 1), *combinations(read, 2)):
            aims += product(*([(name, FAR), (name, -FAR)] for name in group))
    # A full table has the most tokens to spend, and the fewest cards to get through.
    fewest = lead.get("players_in", 0) if "players_in" in goal.reads else 0
    smallest = next((size for size in sizes if size >= fewest), sizes[-1])
    return product(dict.fromkeys((smallest, sizes[-1])), aims)


def _follow(
    goals: Goals, sweep: Sweep, starts: Iterator[Sketch], wanted: Sequence[Goal] | None = None
) -> Iterator[None]:
    """Puts the sweep's moves to all the goals, for as long as that is of use to those wanted."""
    for visit in sweep.visits(starts):
        if visit.sketch.table.move_number >= goals.most_moves(wanted or goals.open):
            return
        _examine(goals, visit)
        yield


def _examine(goals: Goals, visit: Visit) -> None:
    table = visit.sketch.table
    by_effect: dict[Hashable, Facts] = {}
    for step in visit.steps:
        lead = goals.lead(table, step.option, step.copies or 1)
        if not (wanting := goals.wanting(lead.goals, table.move_number + 1, len(table.seats))):
            continue
        if (effect := step.effect) not in by_effect:
            if (made := visit.after(step)) is None:
                continue
            busts = made.busts[table.mover.number]
            by_effect[effect] = facts_of_the_table(
                standing_of(table), standing_of(made.table), busts
            )
        if (met := goals.met(wanting, lead, by_effect[effect])) and (made := visit.after(step)):
            goals.offer(made.realise(), met)


def _leave_out_moves(goals: Goals, goal: Goal) -> None:
    """Tries the witness without each stretch of its moves, long stretches first."""
    assert goal.witness is not None
    length, start = goal.witness.move_number // 2, 0
    while length and goals.budget and goal.witness.move_number > _SHORT_ENOUGH:
        before, moves = goal.witness, goal.witness.moves
        sketch: Sketch | None = Sketch(goals.rules, before.players)
        for move in (*moves[:start], *moves[start + length :]):
            if sketch:
                goals.budget.spend(1 + sketch.cost)
                sketch = sketch.after_move(move)
        goals.offer(sketch.realise() if sketch else None, [goal])
        start += length if goal.witness is before else 0
        if start + length >= goal.witness.move_number:
            length, start = min(length, goal.witness.move_number) // 2, 0
