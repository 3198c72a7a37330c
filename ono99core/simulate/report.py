"""The figures of each ruleset's games, and which of their differences are beyond chance."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

from .plan import Path, Plan, told_apart
from .roster import bot_name
from .statistics import Estimate, Share, holm, mean, median, quantile, share, share_of_each
from .tally import Tally

# A card is dead if it is played less than this part as readily as the deck's cards together.
_DEAD = 0.1
_FEWEST_PLAYS_DUE = 100


@dataclass(frozen=True)
class CardFigures:
    """`dealt_win_share` is how often the player who is first dealt it wins, or their team does.

    It is `beyond_chance` if it differs from `fair`. `moves_held` counts its holder's moves with a
    copy in hand, for each time that it is played: None if it never was.
    """

    name: str
    dealt_win_share: Estimate
    fair: float
    beyond_chance: bool
    plays_per_game: float | None
    moves_held: float | None
    dead: bool


@dataclass(frozen=True)
class Wins:
    """How a seat or a bot did, over the finished games.

    `wins` counts the games in which it was among the winners. In `share`, several winners split a
    game, so shares add up to 1. `fair` is the share that its seats would get by luck alone.
    """

    name: str
    wins: int
    share: Estimate
    fair: float
    beyond_chance: bool


@dataclass(frozen=True)
class Lengths:
    """In moves. `histogram` pairs each length with its count."""

    mean: Estimate
    min: int | None
    p10: int | None
    median: float | None
    p90: int | None
    max: int | None
    histogram: tuple[tuple[int, int], ...]


@dataclass(frozen=True, repr=False)
class Run:
    """`games` and `moves` count all that was played, with the `unfinished` games that hit the cap.

    Those have no winner and no length. Seats count from the one that starts the game. `settings`
    are those that tuning laid over the ruleset. Of the finished games, `shared_wins` is the share
    with several winners, or several teams of them, and `all_tied` counts those that every player
    won. `wins_by_team` is empty in a game without teams.
    """

    ruleset: str
    players: int
    bots: tuple[str, ...]
    seed: str
    path: Path
    max_moves: int
    interrupted: bool
    games: int
    moves: int
    unfinished: int
    rounds: int
    busts: int
    reshuffles: int
    wins_by_seat: tuple[Wins, ...]
    wins_by_team: tuple[Wins, ...]
    wins_by_bot: tuple[Wins, ...]
    game_length: Lengths
    round_length: Lengths
    rounds_per_game: Estimate
    busts_per_game: Estimate
    reshuffles_per_game: Estimate
    unfinished_share: Estimate
    busts_by_card: dict[str, int]
    cards: tuple[CardFigures, ...]
    shared_wins: Estimate
    all_tied: int
    seconds_a_move: float
    minutes: Estimate
    settings: dict[str, Any]

    @property
    def measures(self) -> dict[str, Estimate]:
        """What is compared between runs, by name."""
        bots = self.wins_by_bot if len(self.wins_by_bot) > 1 else ()
        sides = self.wins_by_team or self.wins_by_seat
        return {
            "moves a game": self.game_length.mean,
            "moves a round": self.round_length.mean,
            "rounds a game": self.rounds_per_game,
            "busts a game": self.busts_per_game,
            "reshuffles a game": self.reshuffles_per_game,
            "unfinished games": self.unfinished_share,
            **{f"wins of {each.name}": each.share for each in (*sides, *bots)},
        }

    def to_dict(self) -> dict[str, Any]:
        return {each.name: as_data(getattr(self, each.name)) for each in fields(self)}

    def __repr__(self) -> str:
        return f"<Run of {self.ruleset!r}: {self.games} games, {self.moves} moves>"


@dataclass(frozen=True)
class Difference:
    """One measure in two runs, given by their places. `p_value` is that of this test alone."""

    runs: tuple[int, int]
    measure: str
    values: tuple[float | None, float | None]
    p_value: float | None
    beyond_chance: bool


class Report:
    """`beyond_chance` allows for the number of `differences`: all of them share one risk.

    After an `interruption`, `note` names a user's bot that was then choosing a move.
    """

    interruption: KeyboardInterrupt | None = None
    note: str | None = None

    def __init__(self, runs: Iterable[Run], pairs: Iterable[tuple[int, int]] | None = None) -> None:
        self.runs = tuple(runs)
        self.labels = tuple(told_apart([run.ruleset for run in self.runs]))
        every_pair = combinations(range(len(self.runs)), 2)
        self.differences = _differences(self.runs, every_pair if pairs is None else pairs)

    def to_dict(self) -> dict[str, Any]:
        return {"runs": as_data(self.runs), "differences": as_data(self.differences)}

    def __repr__(self) -> str:
        return f"<Report of {', '.join(map(repr, self.labels))}>"


def as_data(value: Any) -> Any:
    if isinstance(value, Estimate):
        return value.to_dict()
    if is_dataclass(value):
        return {each.name: as_data(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, tuple):
        return [as_data(item) for item in value]
    return dict(value) if isinstance(value, dict) else value


def summarise(plan: Plan, tally: Tally) -> Run:
    games, finished = tally.total("games"), tally.total("finished")
    seats = [f"seat {seat}" for seat in range(plan.players)]
    teams = [f"team {team + 1}" for team in range(plan.rules.teams or 0)]
    size = plan.players // plan.teams
    # A team wins whenever its first seat does.
    team_wins = {(s, size, n): won for (s, _, n), won in tally.seat_wins.items() if s < len(teams)}
    taken = tally.bot_seats or Counter(bot for lineup in plan.lineups for bot in lineup)
    fair_for_bots = [taken[bot] / taken.total() for bot in range(len(plan.names))]
    moves_a_game = mean(tally, "finished_moves", "finished")
    return Run(
        ruleset=plan.rules.name,
        players=plan.players,
        bots=tuple(map(bot_name, plan.bots)),
        seed=plan.seed,
        path=plan.path,
        max_moves=plan.max_moves,
        interrupted=games < plan.games,
        games=games,
        moves=tally.total("moves"),
        unfinished=games - finished,
        rounds=tally.total("rounds"),
        busts=tally.total("busts"),
        reshuffles=tally.total("reshuffles"),
        wins_by_seat=_wins(seats, [1 / plan.players] * plan.players, tally.seat_wins, finished),
        wins_by_team=_wins(teams, [1 / plan.teams] * len(teams), team_wins, finished),
        wins_by_bot=_wins(plan.names, fair_for_bots, tally.bot_wins, finished),
        game_length=_lengths(moves_a_game, tally.game_lengths),
        round_length=_lengths(mean(tally, "round_moves", "rounds"), tally.round_lengths),
        rounds_per_game=mean(tally, "rounds", "games"),
        busts_per_game=mean(tally, "busts", "games"),
        reshuffles_per_game=mean(tally, "reshuffles", "games"),
        unfinished_share=share({Fraction(1): games - finished}, games),
        busts_by_card=dict(sorted(tally.busts.items(), key=lambda item: (-item[1], item[0]))),
        cards=_card_figures(plan, tally),
        shared_wins=share({Fraction(1): finished - tally.winners[size]}, finished),
        all_tied=tally.winners[plan.players],
        seconds_a_move=plan.seconds_a_move,
        minutes=moves_a_game.times(plan.seconds_a_move / 60),
        settings=plan.settings,
    )


def _wins(
    names: Sequence[str], fair: Sequence[float], won: Mapping[tuple[int, int, int], int], games: int
) -> tuple[Wins, ...]:
    parts: list[Counter[Fraction]] = [Counter() for _ in names]
    for (who, seats, winners), count in won.items():
        parts[who][Fraction(seats, winners)] += count
    shares = [share(each, games) for each in parts]
    beyond = holm([each.chance_if(due) for each, due in zip(shares, fair, strict=True)])
    return tuple(map(Wins, names, (each.total() for each in parts), shares, fair, beyond))


def _lengths(average: Estimate, counts: Mapping[int, int]) -> Lengths:
    least, p10, p90, most = (quantile(counts, part) for part in (0, 0.1, 0.9, 1))
    return Lengths(average, least, p10, median(counts), p90, most, tuple(sorted(counts.items())))


def _card_figures(plan: Plan, tally: Tally) -> tuple[CardFigures, ...]:
    names, games = [card.name for card in plan.rules.cards], tally.total("games")
    shares, fair = _dealt_win_shares(names, tally, plan.players // plan.teams), 1 / plan.teams
    beyond = holm([each.chance_if(fair) for each in shares])
    usual_rate = sum(tally.plays[name] for name in names) / (tally.held.total() or 1)
    figures = []
    for name, won, is_beyond in zip(names, shares, beyond, strict=True):
        plays, held = tally.plays[name], tally.held[name]
        due = held * usual_rate
        is_dead = due >= _FEWEST_PLAYS_DUE and plays < _DEAD * due
        per_game, moves_held = plays / games if games else None, held / plays if plays else None
        figures.append(CardFigures(name, won, fair, is_beyond, per_game, moves_held, is_dead))
    return tuple(figures)


def _dealt_win_shares(names: list[str], tally: Tally, team_size: int) -> list[Share]:
    # Several winning teams split a game, so a sum is divided by them for each `winning` in it.
    powers = {"winning": 1, "winning_squared": 2, "winning_by_holders": 1}
    sums: dict[str, Counter[str]] = {name: Counter() for name in names}
    for (name, winners, field), value in tally.card_sums.items():
        teams = winners // team_size
        sums[name][field] += Fraction(value, teams ** powers.get(field, 0))  # type: ignore[assignment]
    return [
        share_of_each(
            games=int(each["games"]),
            won=(each["winning"], each["winning_squared"]),
            players=(each["holders"], each["holders_squared"]),
            products=each["winning_by_holders"],
        )
        for each in sums.values()
    ]


def _differences(runs: Sequence[Run], pairs: Iterable[tuple[int, int]]) -> tuple[Difference, ...]:
    found, measures = [], [run.measures for run in runs]
    for first, second in pairs:
        one, other, theirs = runs[first], runs[second], measures[second]
        for name, ours in measures[first].items():
            # Shares of the wins at tables of two sizes differ for no reason of interest.
            if name in theirs and (one.players == other.players or not name.startswith("wins")):
                values = (ours.value, theirs[name].value)
                found.append(((first, second), name, values, ours.chance_of_gap(theirs[name])))
    beyond = holm([chance for *_, chance in found])
    return tuple(
        Difference(*each, is_beyond) for each, is_beyond in zip(found, beyond, strict=True)
    )
