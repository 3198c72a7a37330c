"""The rows about rounds and games ending, for the shipped games and for faulty ones."""

import re

import pytest

import ono99core as ono
from ono99core.verify import Report
from ono99core.verify.budget import Budget
from ono99core.verify.endings import check_termination
from tests.support import ROOT, play_on, variant
from tests.verify.exact import Solved
from tests.verify.rows import failures, row, studied, verdicts, verified

pytestmark = pytest.mark.slow

CAN_END, BOUNDED, GAME_ENDS = "round-can-end", "round-is-bounded", "game-ends"
PAGE = (ROOT / "docs" / "verification.md").read_text(encoding="utf-8")


def endings(rules, has_prover=True, moves=60_000, bounds=True):
    rules = ono.parse_rules(rules) if isinstance(rules, str) else rules
    prover = studied(rules, play=False, table=bounds).prover if has_prover else None
    return Report(rules.name, tuple(check_termination(rules, prover, Budget(moves=moves), bounds)))


def as_on_the_page(report):
    def cell(name):
        rows = [row(report, name, size) for size in verdicts(report, GAME_ENDS)]
        signs = {"refuted": "∞", "unknown": "?"}
        return ", ".join(signs.get(each.verdict, str(each.bound)) for each in rows)

    said = {size: v for size, v in verdicts(report, CAN_END).items() if v != "vacuous"}
    can_end, *others = dict.fromkeys(said.values())
    if others:
        proved = max(size for size, verdict in said.items() if verdict == can_end)
        can_end = f"{can_end} up to {proved}, then {' or '.join(others)}"
    return [can_end, cell(BOUNDED), cell(GAME_ENDS)]


def decided(name):
    """The report on a shipped game, checked for what holds of them all."""
    report = verified(ono.load_rules(name), effort=150_000, all_checks=True)
    assert report.passed()
    assert "unknown" not in {each.verdict for each in report.results if each.kind == "invariant"}
    assert "claim-may-be-vacuous" not in {result.name for result in report.results}
    assert name in ("lobo-77", "boom-o") or "unknown" not in verdicts(report, BOUNDED).values()
    (line,) = re.findall(rf"(?m)^\| `{name}` \|.*", PAGE)
    assert as_on_the_page(report) == line.strip("| ").split(" | ")[2:]
    return report


def replayed(result):
    game = ono.Game.from_json(result.witness.to_json())
    assert "forfeit" not in {move.card for move in game.moves}
    return game


def earlier_positions(game):
    replay = game.rewind(0)
    for move in game.moves:
        yield replay.position()
        replay.play(move, ono.REFEREE)


def assert_comes_back(result, dealt_in, still_in):
    game = replayed(result)
    assert game.position() in earlier_positions(game)
    assert (game.players, len(game.players_in)) == (dealt_in, still_in)
    return game


# A report takes seconds, so each game is verified by one test only.
TESTED_BELOW = {"classic", "lobo-77", "one-hundred", "obstacle-race"}


@pytest.mark.parametrize("name", [n for n in ono.shipped_rulesets() if n not in TESTED_BELOW])
def test_a_shipped_game_passes_strict_and_has_its_endings_decided(name):
    assert decided(name).passed(strict=True)


def test_classic_ends_for_up_to_five_and_a_round_can_always_be_ended():
    report = decided("classic")
    assert "at most 15 rounds" in row(report, GAME_ENDS, 4).detail
    for size in (6, 8):
        assert assert_comes_back(row(report, BOUNDED, size), size, size).round == 1


def test_an_endless_round_brings_its_whole_position_back():
    report = decided("lobo-77")
    for size in (7, 8):
        assert assert_comes_back(row(report, BOUNDED, size), size, size).round == 1


def test_a_table_smaller_than_any_that_starts_is_reached_by_play():
    assert_comes_back(row(decided("one-hundred"), BOUNDED, 2), 3, 2)


def test_an_endless_game_may_be_of_rounds_that_all_end():
    report = decided("obstacle-race")
    assert row(report, BOUNDED, 4).bound == 32
    game = replayed(row(report, GAME_ENDS, 4))
    now = game.position()
    alike = [
        then
        for then in earlier_positions(game)
        if all(then[key] == now[key] for key in now.keys() - {"round", "points"})
    ]
    assert alike[-1]["round"] < now["round"]
    assert all(a >= b for a, b in zip(alike[-1]["points"], now["points"], strict=True))


def test_an_endless_game_only_informs():
    report = endings(variant("players: {max: 2}\nbust: {effects: [end_round]}"))
    assert [row(report, kind, 2).verdict for kind in (BOUNDED, GAME_ENDS)] == ["proved", "refuted"]
    assert report.passed(strict=True)


@pytest.mark.parametrize(
    "rules",
    [
        variant("players: {max: 3}\nbust: {effects: []}"),
        variant("players: {max: 3}\ntokens: {start: 0}\nbust: {effects: [gain: 1]}"),
        """
        players: {min: 2, max: 3}
        hand_size: 2
        total: {limit: 20}
        cards: {down: {count: 4, effects: [add: -1]}, top: {count: 4, effects: [set: 20]}}
        """,
    ],
    ids=["a bust does nothing", "a bust pays", "no card can bust"],
)
def test_a_game_that_nothing_ends_has_every_row_refuted(rules):
    report = endings(rules)
    assert {result.verdict for result in report.results} == {"refuted"}
    assert failures(report) == {CAN_END}


def test_each_number_of_players_in_is_judged_apart():
    report = endings("""
        players: {min: 2, max: 4}
        hand_size: 1
        total: {limit: 2}
        bust: {effects: [{if: players_in > 2, then: [eliminate]}]}
        cards: {step: {count: 6, effects: [add: 1]}}
    """)
    assert verdicts(report, CAN_END)[2] == "refuted"
    assert "proved" not in verdicts(report, CAN_END).values()
    assert verdicts(report, BOUNDED) == dict.fromkeys((2, 3, 4), "refuted")
    assert len(play_on(replayed(row(report, GAME_ENDS, 4)), moves=100).players_in) == 2


def test_a_bound_is_for_the_players_who_were_dealt_in():
    rules = ono.parse_rules("""
        players: {min: 3, max: 3}
        hand_size: 1
        total: {limit: 3}
        bust: {effects: [end_game]}
        cards:
          step: {count: 4, effects: [add: 1]}
          quit: {count: 1, effects: [add: -9, eliminate]}
    """)
    report = endings(rules)
    assert row(report, BOUNDED, 2).verdict == "vacuous"
    assert row(report, CAN_END, 2).verdict == "proved"
    assert 10 == Solved(rules, most=5000).longest_round(3) <= row(report, BOUNDED, 3).bound
    assert "dealt to 3 players" in row(report, BOUNDED, 3).detail


@pytest.mark.parametrize(
    ("effects", "verdict"), [("[end_game]", "vacuous"), ("[eliminate]", "refuted")]
)
def test_a_size_at_which_nothing_ends_fails_only_if_play_reaches_it(effects, verdict):
    report = endings(f"""
        players: {{min: 3, max: 3}}
        hand_size: 1
        total: {{limit: 2}}
        bust: {{effects: [{{if: players_in > 2, then: {effects}}}]}}
        cards: {{step: {{count: 5, effects: [add: 1]}}}}
    """)
    assert row(report, CAN_END, 2).verdict == verdict
    assert report.passed() == (verdict == "vacuous")


EXACTLY = """
    players: {min: 2, max: 4}
    hand_size: 3
    total: {limit: 31}
    bust: {voluntary: false, effects: []}
    after_card: [{if: total == 31, then: [end_game]}]
    cards:
      rest: {count: 4, effects: []}
      four: {count: 12, effects: [add: 4]}
      nine: {count: 12, effects: [add: 9]}
"""
CLOGGED = """
    players: {min: 2, max: 2}
    hand_size: 2
    total: {limit: 9}
    bust: {voluntary: false, effects: []}
    cards:
      brick: {count: 4, playable_if: false, effects: []}
      stop: {count: 20, effects: [end_game]}
"""
SHORT_OF_CARDS = """
    players: {min: 2, max: 2}
    hand_size: 1
    total: {limit: 3, floor: 0}
    cards: {up: {count: 1, effects: [add: 1]}, down: {count: 4, effects: [add: -2]}}
"""


SINKING = """
    players: {min: 2, max: 2}
    hand_size: 3
    total: {limit: 30}
    cards:
      drip: {count: 14, effects: [add: -1]}
      leak: {count: 9, effects: [add: -3]}
      pump: {count: 3, effects: [add: 2]}
"""
# Chance deals these hands once in 635,376 games.
RARELY_CLOGGED = CLOGGED.replace("stop: {count: 20,", "stop: {count: 60,")


@pytest.mark.parametrize(
    "text", [EXACTLY, RARELY_CLOGGED, SHORT_OF_CARDS], ids=["total", "hands", "deck"]
)
@pytest.mark.parametrize("has_prover", [True, False])
def test_a_position_from_which_no_round_ends_refutes_with_its_game(text, has_prover):
    report = endings(text, has_prover)
    assert {result.verdict for result in report.results} == {"refuted"}
    assert failures(report) == {CAN_END}
    if witness := row(report, CAN_END, 2).witness:
        assert witness.move_number <= 8
        game = play_on(witness.copy(), moves=300)
        assert (game.over, game.round) == (False, 1)
    assert witness or (has_prover and text == SHORT_OF_CARDS)


def test_a_total_that_can_only_sink_is_stuck():
    assert row(endings(SINKING, bounds=False), CAN_END, 2).verdict == "refuted"
    assert row(endings(SINKING, has_prover=False, moves=5_000), CAN_END, 2).verdict == "unknown"


def test_a_total_that_sinks_only_once_it_is_low_is_stuck_only_then():
    rules = SINKING.replace("limit: 30", "limit: 3")
    game = replayed(row(endings(rules, bounds=False), CAN_END, 2))
    assert 0 < game.move_number < 20
    assert play_on(game, moves=2_000).round == game.round


def test_a_limit_that_takes_thousands_of_moves_to_reach_is_not_taken_for_a_stall():
    rules = variant("total: {limit: 20000}")
    report = endings(rules, has_prover=False, moves=120_000, bounds=False)
    assert verdicts(report, CAN_END) == dict.fromkeys(range(2, 9), "tested")


def test_a_round_that_gets_stuck_late_in_one_game_of_hundreds_is_found():
    rules = variant("""
        players: {min: 4, max: 4}
        total: {limit: 500}
        cards: {99: {count: 0}, -10: {count: 0}}
        bust: {effects: []}
        after_card:
          - {if: 99 < total < 500, then: [eliminate, end_round]}
          - {if: players_in == 2 and total == 91 and card == '3' and owed == 2, then: [set: 500]}
    """)
    witness = row(endings(rules, has_prover=False, bounds=False), CAN_END, 2).witness
    assert (witness.total, witness.round, len(witness.players_in)) == (500, 3, 2)


ONLY_SOME_DEALS = """
    players: {min: 2, max: 2}
    hand_size: 1
    draw: never
    total: {limit: 4}
    points: {rounds: 1}
    bust: {voluntary: false, effects: []}
    cards: {low: {count: 3, effects: [add: 1]}, high: {count: 2, effects: [add: 3]}}
"""


def test_a_deal_that_is_stuck_is_not_told_as_if_all_were():
    stuck = row(endings(ONLY_SOME_DEALS, bounds=False), CAN_END, 2)
    assert stuck.witness.hands == (("high",), ("high",))
    assert stuck.detail.startswith("In the example game, with the hands that it deals,")


def test_a_small_game_that_no_lemma_bounds_gets_its_exact_bound():
    rules = ono.parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 1
        total: {limit: 5}
        cards:
          one: {count: 4, effects: [add: 1]}
          gift: {count: 2, effects: [add: 2, {draw: 1, who: next}]}
    """)
    report = endings(rules)
    assert row(report, BOUNDED, 2).bound == Solved(rules).longest_round(2) == 5
    assert {result.verdict for result in report.results} == {"proved"}


def test_teams_have_rows_only_for_the_tables_that_they_fill():
    report = endings(variant("players: {max: 5}\nteams: 2\nnext_starter: random"))
    assert verdicts(report, GAME_ENDS) == {2: "proved", 4: "proved"}
    assert verdicts(report, BOUNDED) == dict.fromkeys((2, 3, 4), "proved")


def test_an_endless_game_fixes_the_starters_that_it_needs():
    rules = variant("players: {max: 2}\nnext_starter: random\nbust: {effects: [end_round]}")
    game = replayed(row(endings(rules), GAME_ENDS, 2))
    assert game.round > 1


def test_with_no_time_nothing_is_said():
    rows = check_termination(ono.load_rules("classic"), None, Budget(0))
    assert {result.verdict for result in rows} == {"unknown"}
