"""The compiled loop, held move by move against `Game`, and its bots against the Python ones."""

import subprocess
import sys
from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ono99core as ono
from ono99core.rules.models import limits
from ono99core.simulate import Report, compiled, get_bot, layout, loop, plain, simulate
from ono99core.simulate.plan import Plan
from ono99core.simulate.tally import Tally
from ono99core.verify.strategies import rulesets
from tests.simulate.games import CLASSIC, HUGE, SHIPPED, options_of

ALL_BOTS = ("random", "safe", "greedy")


class Step(NamedTuple):
    move: str | None
    position: dict
    rounds: int
    reshuffles: int
    discards_copies: bool = False


def position_of(batch):
    table, names = batch.table, [card.name for card in batch.plan.rules.cards]
    seats = range(batch.plan.players)

    def cards(kinds):
        return [names[kind] for kind in sorted(kinds)]

    return {
        **{key: int(table[key]) for key in ("total", "owed", "played", "skip", "force", "starter")},
        **{key: None if table[key] == loop.NOBODY else table[key] for key in ("turn", "picked")},
        "direction": 1 if table["clockwise"] else -1,
        "tokens": [table["tokens"][seat] for seat in seats],
        "players_in": [seat for seat in seats if table["is_in"][seat]],
        "hands": [cards(table["hands"][seat, : table["hand_sizes"][seat]]) for seat in seats],
        "stock": cards(table["stock"][table["drawn"] : table["stock_size"]]),
    }


def last_move(batch):
    table, cards = batch.table, batch.plan.rules.cards
    if table["card"] == len(cards):
        return ono.Move("stuck")
    card, outcome = cards[table["card"]], batch.answers.outcomes[table["outcome"]]
    target = int(table["target"]) if outcome["picks_next"] else None
    return ono.Move(card.name, card.choices and card.choices[outcome["choice"]], target)


def watch_a_game(batch):
    """The deal, and then each move with the position after it."""
    table, answers = batch.table, batch.answers
    # Given a table that knows nothing, the loop deals and then stops to ask.
    nothing = np.zeros_like(answers.index)
    loop.play(
        batch.tables,
        nothing,
        answers.slots,
        answers.outcomes,
        batch.results,
        batch.round_lengths,
        1,
    )
    steps = [Step(None, position_of(batch), 0, 0)]
    while table["turn"] != loop.NOBODY:
        while table["moves"] < len(steps):
            batch.play(1)
        copies = batch.answers.outcomes[table["outcome"]]["discards_copies"]
        counts = table["rounds"], table["reshuffles"]
        steps.append(Step(last_move(batch), position_of(batch), *counts, copies))
    return steps


def shuffles_behind(steps):
    """Orders of the cards that give `Game` the same deals and draws as the loop had."""
    shuffles = []
    for before, step in zip([None, *steps], steps, strict=False):
        now = step.position
        if before is None or step.rounds > before.rounds:
            seats = sorted(now["players_in"], key=lambda seat: seat < now["starter"])
            hands = [now["hands"][seat] for seat in seats]
            shuffles.append([card for cards in zip(*hands, strict=False) for card in cards])
        elif step.reshuffles == before.reshuffles:
            shuffles[-1] += (Counter(before.position["stock"]) - Counter(now["stock"])).elements()
        else:
            old, seat = before.position["stock"], before.position["turn"]
            shuffles[-1] += old
            drawn = Counter(now["hands"][seat]) - Counter(old) - kept_by_mover(before, step)
            shuffles.append(list(drawn.elements()))
    return shuffles


def kept_by_mover(before, step):
    hand = Counter(before.position["hands"][before.position["turn"]])
    card = step.move.card
    return hand - Counter({card: hand[card] if step.discards_copies else 1})


def replay(plan, lineup, steps):
    """Plays the loop's moves in `Game`. Returns it, and each move's place among the options."""
    game = ono.Game(
        plan.rules, plan.players, 0, dealer=plan.players - 1, shuffles=shuffles_behind(steps)
    )
    picks = []
    for step in steps:
        if step.move:
            options = options_of(get_bot(plan.names[lineup[game.turn]]), game.view(game.turn))
            picks.append((options.index(step.move), len(options)))
            game.play(step.move)
        theirs, ours = game.position(), dict(step.position)
        theirs["stock"] = sorted(theirs["stock"], key=[c.name for c in plan.rules.cards].index)
        if game.over:  # The loop does not tidy the turn away.
            ours |= {"owed": 0, "played": 0, "skip": 0, "force": 0, "picked": None}
        elif game.move_number == plan.max_moves:
            theirs["turn"] = None
        assert ours == {key: theirs[key] for key in ours}
    return game, picks


def hold_against_game(rules, players, games, max_moves, bots=ALL_BOTS):
    plan = Plan(rules, players, games, bots, "1", max_moves, "compiled")
    batch, tally, picks = compiled.Batch(plan, range(games)), Tally(), []
    for number in range(games):
        lineup = plan.lineups[number % len(plan.lineups)]
        game, picked = replay(plan, lineup, watch_a_game(batch))
        plain.count_game(tally, game, lineup)
        picks += picked
    assert batch.tally() + Tally() == tally + Tally()
    assert compiled.play_games(plan, range(games)) + Tally() == tally + Tally()
    return picks


@pytest.mark.parametrize("name", SHIPPED)
def test_the_loop_plays_a_shipped_game_as_the_engine_does(name):
    rules = ono.load_rules(name)
    for players in (rules.players.min, rules.players.max):
        assert hold_against_game(rules, players, 3, 300)


@settings(max_examples=3 * settings().max_examples)
@given(rulesets(), st.data())
def test_the_loop_plays_a_generated_game_as_the_engine_does(rules, data):
    players = data.draw(st.integers(rules.players.min, rules.players.max))
    assert hold_against_game(rules, players, 3, 25)


def test_the_loop_has_room_for_the_largest_ruleset():
    sizes = (limits.PLAYERS, limits.HAND_SIZE, limits.CARD_KINDS, limits.DECK_SIZE)
    assert [each.most for each in sizes] == [layout.SEATS, layout.HAND, layout.KINDS, layout.DECK]
    assert hold_against_game(HUGE, 50, 1, 4)


@pytest.mark.parametrize("bot", ALL_BOTS)
def test_a_compiled_bot_is_even_among_its_options(bot):
    # Copies, choices and targets all differ in number, so that no weighting by card would pass.
    rules = ono.parse_rules("""
        players: {min: 4, max: 4}
        hand_size: 6
        total: {limit: 0}
        cards:
          common: {count: 30, effects: []}
          aim: {count: 12, effects: [pick_next]}
          either: {count: 12, choices: [1, 2, 3], effects: [{if: choice == 2, then: [pick_next]}]}
          rare: {count: 6, effects: []}
    """)
    picks = hold_against_game(rules, 4, 1, 1500, (bot,))
    sizes, seen = Counter(size for _, size in picks), Counter(picks)
    cells = [(seen[place, size], n / size) for size, n in sizes.items() for place in range(size)]
    freedom = len(cells) - len(sizes)
    chi_square = sum((count - due) ** 2 / due for count, due in cells)
    assert freedom > 20
    assert chi_square < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("name", ["classic", "ninety-eight", "ninety-nine-taiwan"])
def test_the_two_paths_differ_only_by_chance(name):
    runs = [
        simulate(name, games=games, bots=ALL_BOTS, seed=1, path=path)
        for path, games in (("plain", 300), ("compiled", 6000))
    ]
    assert [run.path for run in runs] == ["plain", "compiled"]
    assert all(each.p_value is not None for each in Report(runs).differences)
    assert not any(each.beyond_chance for each in Report(runs).differences)


@pytest.mark.parametrize(("size", "value"), [("_SLOTS", 300), ("_OUTCOMES", 40)])
def test_a_full_table_starts_again_and_changes_no_figure(size, value, monkeypatch):
    plan = Plan(CLASSIC, 4, 4, ALL_BOTS, "1", 1000, "compiled")
    roomy = compiled.play_games(plan, range(4))
    monkeypatch.setattr(compiled, size, value)
    monkeypatch.setattr(compiled, "_answers", lambda rules, thread: compiled.Answers(rules))
    assert compiled.play_games(plan, range(4)) == roomy


def test_a_second_process_does_not_compile_again():
    simulate(CLASSIC, games=1, path="compiled")
    code = (
        "from ono99core.simulate import simulate, loop;"
        "simulate('classic', games=1, path='compiled');"
        "print(len(loop.play.stats.cache_hits), len(loop.play.stats.cache_misses))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1 0\n"


def test_it_compiles_where_there_is_nowhere_to_cache():
    in_no_file = eval("lambda number: number + 1")
    assert loop._cached_on_disk(in_no_file)(1) == 2
