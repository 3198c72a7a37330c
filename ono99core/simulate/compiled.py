"""The compiled path: sets the loop up, answers its questions from the kernel, and tallies."""

import threading
from collections import Counter
from functools import lru_cache
from hashlib import shake_128
from typing import Any

import numpy as np

from ..engine import Outcome, Situation, legal_outcome, resolve
from ..rules import STUCK, Ruleset, variables_read
from . import layout, loop
from .bots import RANKS, ways_out
from .plan import Plan
from .tally import Record, Tally

_SLOTS = 2**18
_OUTCOMES = 2**18
_MOVES_A_CALL = 2_000_000  # Python sees Ctrl-C only between calls.
_SALTS = np.frombuffer(shake_128(b"salts").digest(8 * (layout.KINDS + 1)), "<u8") | np.uint64(1)
_NO_LIMIT = 2**62


def play_games(plan: Plan, numbers: range) -> Tally:
    batch = Batch(plan, numbers)
    while batch.play(_MOVES_A_CALL):
        pass
    return batch.tally()


class Answers:
    """What the kernel has said of one ruleset. When it is full, it starts again."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.ways_out = rules, ways_out(rules)
        self.shelf_size = len(rules.cards) + 1
        self._start_again()

    def _start_again(self) -> None:
        self.index, self.slots = np.zeros(loop.ENTRIES, layout.ENTRY), np.zeros(_SLOTS, layout.SLOT)
        self.outcomes = np.zeros(_OUTCOMES, layout.OUTCOME)
        self.entries_used = self.outcomes_used = 0
        self.slots_used = self.shelf_size  # Shelf 0 stays empty.

    def answer(self, table: Any) -> None:
        if table["asked"] < self.shelf_size:
            self._add_shelf(table)
        else:
            self._fill_slot(table)

    def _add_shelf(self, table: Any) -> None:
        shelf = self.slots_used
        self.slots_used += self.shelf_size
        self.entries_used += 1
        if self.slots_used > len(self.slots) or 2 * self.entries_used > len(self.index):
            self._start_again()
        else:
            self.index[table["free_entry"]] = (table["asked_key"], table["total"], shelf)

    def _fill_slot(self, table: Any) -> None:
        rank, moves = self._best_moves(table)
        first = self.outcomes_used
        self.outcomes_used += len(moves)
        if self.outcomes_used > len(self.outcomes):
            self._start_again()
            return
        moves.sort(key=lambda move: move[1].picks_next)
        picking = sum(outcome.picks_next for _, outcome in moves)
        self.outcomes[first : self.outcomes_used] = [(place, *outcome) for place, outcome in moves]
        # Ranks are made odd, so that none is UNKNOWN.
        rank = 2 * rank + 1 if moves else loop.NO_MOVE
        salt, several = _SALTS[table["card"]], len(moves) > 1 or picking > 0
        self.slots[table["asked"]] = (rank, salt, first, several, len(moves) - picking, picking)

    def _best_moves(self, table: Any) -> tuple[int, list[tuple[int, Outcome]]]:
        """The best rank of the card's moves, and the choice's place and outcome of each such."""
        seat, kind = int(table["turn"]), int(table["card"])
        hand = table["hands"][seat, : table["hand_sizes"][seat]].tolist()
        turn = {name: int(table[name]) for name in ("total", "players_in", "owed", "played")}
        situation = Situation(**turn, copies=hand.count(kind))
        if kind == table["stuck"]:
            return 0, [(0, resolve(self.rules, None, None, situation))]
        card = self.rules.cards[kind]
        rank_of = list(RANKS.values())[table["lineups"][table["lineup"], seat]]
        ranked = [
            (rank_of(outcome, card.name in self.ways_out), place, outcome)
            for place, choice in enumerate(card.choices or (None,))
            if (outcome := legal_outcome(self.rules, card, choice, situation))
        ]
        best = max((rank for rank, _, _ in ranked), default=0)
        return best, [(place, outcome) for rank, place, outcome in ranked if rank == best]


@lru_cache(maxsize=16)
def _answers(rules: Ruleset, thread: int) -> Answers:
    """Kept from batch to batch. Each thread has its own, since the loop runs without a lock."""
    return Answers(rules)


class Batch:
    def __init__(self, plan: Plan, numbers: range) -> None:
        self.plan, self.answers = plan, _answers(plan.rules, threading.get_ident())
        self.tables = np.zeros(1, layout.TABLE)
        self.table = self.tables[0]
        self.results = np.zeros(len(numbers), layout.RESULT)
        self.round_lengths = np.zeros(plan.max_moves + 1, np.int64)
        _set_up(self.table, plan, numbers.start)

    def play(self, moves: int) -> bool:
        """Plays up to that many moves, or asks the kernel one thing. False once all are played."""
        known = self.answers.index, self.answers.slots, self.answers.outcomes
        status = loop.play(self.tables, *known, self.results, self.round_lengths, moves)
        if status == loop.MISSED:
            self.answers.answer(self.table)
        return status != loop.DONE

    def tally(self) -> Tally:
        results, lineups = self.results, self.plan.lineups
        finished = results[results["winners"] != 0]
        names = [*(card.name for card in self.plan.rules.cards), STUCK]
        busts = _counted(self.table["busts_by_card"])
        tally = Tally(
            products=_products(results),
            game_lengths=_counted(np.bincount(finished["moves"])),
            round_lengths=_counted(self.round_lengths),
            busts=Counter({names[card]: count for card, count in busts.items()}),
        )
        endings = finished["winners"] * len(lineups) + finished["lineup"]
        for ending, games in zip(*np.unique(endings, return_counts=True), strict=True):
            bits, lineup = divmod(int(ending), len(lineups))
            winners = [seat for seat in range(self.plan.players) if bits >> seat & 1]
            tally.add_wins(lineups[lineup], winners, int(games))
        return tally


def _set_up(table: Any, plan: Plan, first_game: int) -> None:
    rules, read, lineups = plan.rules, variables_read(plan.rules), plan.lineups
    counts = [card.count for card in rules.cards]
    settings = {
        "players": plan.players,
        "hand_size": rules.hand_size,
        "draws_after_card": rules.draw == "after_card",
        "next_starter": loop.NEXT_STARTERS.index(rules.next_starter),
        "start_total": rules.total.start,
        "deck_size": sum(counts),
        "stuck": len(counts),
        "start_tokens": rules.tokens.start,
        "most_tokens": _NO_LIMIT if rules.tokens.max is None else rules.tokens.max,
        "fewest_to_stay": rules.tokens.eliminated == "at_zero",
        "max_moves": plan.max_moves,
        "lineup_count": len(lineups),
        **{f"reads_{name}": name in read for name in Situation._fields[1:]},
        "key": plan.key,
        "first_game": first_game,
        "turn": loop.NOBODY,
    }
    for name, value in settings.items():
        table[name] = value
    table["deck"][: sum(counts)] = np.repeat(np.arange(len(counts)), counts)
    kinds_of_bot = np.array([list(RANKS).index(name) for name in plan.names])
    table["lineups"][: len(lineups), : plan.players] = kinds_of_bot[np.array(lineups)]


def _products(results: Any) -> Counter[tuple[str, str]]:
    finished = results["winners"] != 0
    columns = {name: results[name] for name in results.dtype.names} | {
        "games": np.ones(len(results), np.int64),
        "finished": finished,
        "finished_moves": results["moves"] * finished,
    }
    records = np.array([columns[name] for name in Record._fields], np.int64)
    pairs = [(first, second) for first in Record._fields for second in Record._fields]
    return Counter(dict(zip(pairs, (records @ records.T).ravel().tolist(), strict=True)))


def _counted(counts: Any) -> Counter[int]:
    (places,) = np.nonzero(counts)
    return Counter(dict(zip(places.tolist(), counts[places].tolist(), strict=True)))
