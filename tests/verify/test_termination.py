"""The rows about rounds and games ending, for the shipped games and for faulty ones."""

import pytest

import ono99core as ono
from ono99core.verify import Report
from ono99core.verify.clock import Clock
from ono99core.verify.endings import check_termination
from tests.support import play_on, variant
from tests.verify.exact import Solved
from tests.verify.rows import NO_HURRY, failures, judged, row, studied, verdicts

pytestmark = pytest.mark.slow

SIZES = range(2, 9)
CAN_END, BOUNDED, GAME_ENDS = "round-can-end", "round-is-bounded", "game-ends"
UNDECIDED = {"lobo-77": [6], "boom-o": [3, 4, 5, 6]}


def endings(rules):
    rules = ono.parse_rules(rules) if isinstance(rules, str) else rules
    return Report(
        rules.name,
        tuple(check_termination(rules, studied(rules, play=False).prover, Clock(NO_HURRY))),
    )


def decided(name):
    """The report on a shipped game, checked for what holds of them all."""
    study = studied(rules := ono.load_rules(name))
    claims = [each for each in judged(rules, study=study).results if each.kind == "claim"]
    report = Report(name, (*claims, *check_termination(rules, study.prover, Clock(NO_HURRY))))
    assert failures(report, strict=True) == set()
    assert set(verdicts(report, CAN_END).values()) <= {"proved", "tested", "vacuous"}
    assert "claim-may-be-vacuous" not in {result.name for result in report.results}
    for kind in (BOUNDED, GAME_ENDS):
        unknown = [size for size, said in verdicts(report, kind).items() if said == "unknown"]
        assert unknown == UNDECIDED.get(name, [])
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
TESTED_BELOW = {
    *("classic", "ninety-eight", "neu", "knockout-99"),
    *("lobo-77", "one-hundred", "obstacle-race", "hundert"),
}


@pytest.mark.parametrize("name", [n for n in ono.shipped_rulesets() if n not in TESTED_BELOW])
def test_a_shipped_game_passes_strict_and_has_its_endings_decided(name):
    assert decided(name).passed(strict=True)


def test_classic_ends_for_up_to_five_and_a_round_can_always_be_ended():
    report = decided("classic")
    assert verdicts(report, CAN_END) == dict.fromkeys(SIZES, "proved")
    for kind, bounds in ((BOUNDED, [46, 84, 114, 272]), (GAME_ENDS, [322, 924, 1710, 5168])):
        rows = [row(report, kind, size) for size in SIZES]
        assert [each.verdict for each in rows] == ["proved"] * 4 + ["refuted"] * 3
        assert [each.bound for each in rows[:4]] == bounds
    assert "at most 15 rounds" in row(report, GAME_ENDS, 4).detail
    for size in (6, 8):
        assert assert_comes_back(row(report, BOUNDED, size), size, size).round == 1


@pytest.mark.parametrize(("name", "size"), [("ninety-eight", 5), ("neu", 7)])
def test_two_passes_bound_what_one_does_not(name, size):
    assert row(decided(name), BOUNDED, size).verdict == "proved"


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


def test_a_game_on_points_is_bounded_by_its_rounds():
    assert row(decided("hundert"), GAME_ENDS, 4).bound == 6 * 32


def test_a_game_on_points_is_bounded_by_its_goal():
    report = decided("knockout-99")
    assert "at most 5 rounds" in row(report, GAME_ENDS, 2).detail
    assert row(report, BOUNDED, 7).verdict == "proved"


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
    assert len(replayed(row(report, GAME_ENDS, 4)).players_in) == 2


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


@pytest.mark.parametrize("text", [EXACTLY, CLOGGED, SHORT_OF_CARDS], ids=["total", "hands", "deck"])
@pytest.mark.parametrize("has_prover", [True, False])
def test_a_position_from_which_no_round_ends_refutes_with_its_game(text, has_prover):
    rules = ono.parse_rules(text)
    rows = endings(rules).results if has_prover else check_termination(rules, None, Clock(NO_HURRY))
    report = Report("", tuple(rows))
    assert {result.verdict for result in rows} == {"refuted"}
    assert failures(report) == {CAN_END}
    if witness := row(report, CAN_END, 2).witness:
        game = play_on(witness.copy(), moves=300)
        assert (game.over, game.round) == (False, 1)
    assert witness or (has_prover and text == SHORT_OF_CARDS)


def test_with_no_time_nothing_is_said():
    rows = check_termination(ono.load_rules("classic"), None, Clock(0))
    assert {result.verdict for result in rows} == {"unknown"}
