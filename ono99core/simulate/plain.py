"""The plain path: any bots, through `Game`."""

from collections.abc import Sequence
from random import Random

from ..common import quote
from ..engine import Game, GameOver, Played, Reshuffled, RoundStarted
from .bots import Bot
from .plan import Plan
from .roster import BotError, get_bot
from .tally import Record, Tally


def play_games(plan: Plan, numbers: range) -> Tally:
    bots, lineups, key = [get_bot(bot) for bot in plan.contenders], plan.lineups, plan.key
    tally = Tally()
    for number in numbers:
        lineup = lineups[number % len(lineups)]
        game = Game(plan.rules, plan.players, f"{key}:{number}", dealer=plan.players - 1)
        game.events()  # Starts the log now, which spares `count_game` a replay.
        try:
            _play(game, [bots[bot] for bot in lineup], Random(f"{key}:{number}"), plan.max_moves)
        except BotError as error:
            place = f"{quote(plan.rules.name)}, seed {plan.seed}, game {number + 1}"
            raise BotError(error.code, f"{place}: {error}", **error.params) from error
        count_game(tally, game, lineup)
    return tally


def _play(game: Game, bots: Sequence[Bot], rng: Random, max_moves: int) -> None:
    for _ in range(max_moves):
        seat = game.turn
        if seat is None:
            return
        game.play(bots[seat](game.view(seat), rng))


def count_game(tally: Tally, game: Game, lineup: Sequence[int]) -> None:
    rounds = round_moves = reshuffles = busts = 0
    for event in game.events():
        if isinstance(event, Played) and event.bust:
            tally.busts[event.card] += 1
            busts += 1
        elif isinstance(event, Reshuffled):
            reshuffles += 1
        elif isinstance(event, RoundStarted | GameOver) and event.move_number:
            tally.round_lengths[event.move_number - round_moves] += 1
            rounds, round_moves = rounds + 1, event.move_number
    moves, over = game.move_number, game.over
    tally.add_record(Record(1, over, moves, moves * over, rounds, round_moves, reshuffles, busts))
    if over:
        tally.game_lengths[moves] += 1
        tally.add_wins(lineup, game.winners)
