"""The figures of one ruleset's games."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from typing import Any

from .cards import CardFigures, card_figures
from .plan import SECONDS_A_MOVE, Path, Plan
from .roster import bot_name
from .statistics import Estimate, holm, mean, quantile, share
from .tally import Tally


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
    median: int | None
    p90: int | None
    max: int | None
    histogram: tuple[tuple[int, int], ...]


@dataclass(frozen=True, repr=False)
class Run:
    """`games` and `moves` count all that was played, with the `unfinished` games that hit the cap.

    Those have no winner and no length. Seats count from the one that starts the game. `settings`
    are those that tuning laid over the ruleset. Of the finished games, `shared_wins` is the share
    with several winners, and `all_tied` counts those that every player won.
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
    wins_by_bot: tuple[Wins, ...]
    game_length: Lengths
    round_length: Lengths
    rounds_per_game: Estimate
    busts_per_game: Estimate
    reshuffles_per_game: Estimate
    unfinished_share: Estimate
    busts_by_card: dict[str, int]
    # With defaults, for programs that make a run of their own from the fields above.
    cards: tuple[CardFigures, ...] = ()
    shared_wins: Estimate = field(default_factory=Estimate)
    all_tied: int = 0
    seconds_a_move: float = SECONDS_A_MOVE
    minutes: Estimate = field(default_factory=Estimate)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def measures(self) -> dict[str, Estimate]:
        """What is compared between runs, by name."""
        bots = self.wins_by_bot if len(self.wins_by_bot) > 1 else ()
        return {
            "moves a game": self.game_length.mean,
            "moves a round": self.round_length.mean,
            "rounds a game": self.rounds_per_game,
            "busts a game": self.busts_per_game,
            "reshuffles a game": self.reshuffles_per_game,
            "unfinished games": self.unfinished_share,
            **{f"wins of {each.name}": each.share for each in (*self.wins_by_seat, *bots)},
        }

    def to_dict(self) -> dict[str, Any]:
        return {each.name: as_data(getattr(self, each.name)) for each in fields(self)}

    def __repr__(self) -> str:
        return f"<Run of {self.ruleset!r}: {self.games} games, {self.moves} moves>"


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
        wins_by_bot=_wins(plan.names, fair_for_bots, tally.bot_wins, finished),
        game_length=_lengths(moves_a_game, tally.game_lengths),
        round_length=_lengths(mean(tally, "round_moves", "rounds"), tally.round_lengths),
        rounds_per_game=mean(tally, "rounds", "games"),
        busts_per_game=mean(tally, "busts", "games"),
        reshuffles_per_game=mean(tally, "reshuffles", "games"),
        unfinished_share=share({Fraction(1): games - finished}, games),
        busts_by_card=dict(sorted(tally.busts.items(), key=lambda item: (-item[1], item[0]))),
        cards=card_figures(plan, tally),
        shared_wins=share({Fraction(1): finished - tally.winners[1]}, finished),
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
    least, p10, median, p90, most = (quantile(counts, part) for part in (0, 0.1, 0.5, 0.9, 1))
    return Lengths(average, least, p10, median, p90, most, tuple(sorted(counts.items())))
