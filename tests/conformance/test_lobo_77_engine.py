"""Cases made from lobo-77.yaml pass the example engine, and catch each bug planted in it."""

import zlib

import pytest

from ono99core.conformance import conform, fuzz
from tests.conformance.suite import generated

PASS_TURN = "this.turn = this.nextPlayer(seat, this.direction);"
DIGITS = "[11, 22, 33, 44, 55, 66]"
STARTER = "this.nextPlayer(this.starter, CLOCKWISE)"
BUGS = {
    "76 busts": ("this.total > LIMIT", "this.total >= LIMIT"),
    "77 is safe": ("LIMIT = 76", "LIMIT = 77"),
    "66 is free": (DIGITS, "[11, 22, 33, 44, 55]"),
    "0 costs a token": (DIGITS, "[0, 11, 22, 33, 44, 55, 66]"),
    "staying on 22 costs a token": ("this.total !== before && ", ""),
    "coming down onto 22 is free": ("this.total !== before", "this.total > before"),
    "the total stops at 0": ("+= Number(card)", "= Math.max(0, this.total + Number(card))"),
    "the 76 sets the total": ("+= Number(card)", '= (card === "76" ? 0 : before) + Number(card)'),
    "an x2 may be the first of two": ("this.owed === 2", "false"),
    "a debt is never forgotten": ("this.nextOwes;\n    this.nextOwes = 1;", "this.nextOwes;"),
    "a card is drawn in mid-turn": (
        "owed > 0) return;",
        "owed > 0) return hand.push(this.draw());",
    ),
    "one card is drawn for two": ("while (isIn &&", "if (isIn &&"),
    "two players cannot reverse": ("*= -1", "*= this.playersIn.length > 2 ? -1 : 1"),
    "out on the third loss": ("this.tokens[seat] > 0", "this.tokens[seat] > 1"),
    "the player after one who goes out is skipped": (
        PASS_TURN,
        f"{PASS_TURN} if (!isIn) this.turn = this.nextPlayer(this.turn, this.direction);",
    ),
    "a player who goes out must still pay": ("if (isIn && this.owed", "if (this.owed"),
    "the hand of a player who goes out is lost": ("this.discards.unshift(...", "void ("),
    "a reshuffle takes the top card": (
        "slice(0, -1));\n      this.discards = this.discards.slice(-1);",
        "splice(0));",
    ),
    "the player after the loser starts": (STARTER, "this.nextPlayer(this.turn, CLOCKWISE)"),
    "the deal passes in the direction of play": (
        STARTER,
        "this.nextPlayer(this.starter, this.direction)",
    ),
    "the direction outlasts the deal": ("this.direction = CLOCKWISE;", ""),
    "a debt outlasts the deal": ("this.owed = this.nextOwes = 1;", "this.nextOwes = 1;"),
}


def test_the_engine_passes_every_case_and_the_fuzzer(planted):
    cases, program = generated("lobo-77").cases, planted(game="lobo-77")
    report, fuzzed = conform(program, cases), fuzz(program, most_games=2)
    assert report.counts["passed"] == len(cases) > 200, str(report)
    assert (fuzzed.result, fuzzed.problem, fuzzed.games) == (None, None, 2)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught_as_a_wrong_answer(bug, planted):
    program = planted(BUGS[bug], game="lobo-77")
    # The goals of the table come last, and a spread of them all finds a bug sooner.
    cases = sorted(generated("lobo-77").cases, key=lambda case: zlib.crc32(case.id.encode()))
    results = (conform(program, [case]).results[0] for case in cases)
    failure = next((result.failure for result in results if result.failure), None)
    assert failure
    assert failure.request.startswith("play")
    assert failure.differences
    assert "-32603" not in str(failure)


def test_the_fuzzer_catches_what_outlasts_a_deal_and_says_that_no_case_can(planted):
    lingering = "this.owed = this.nextOwes = 1; this.starter = this.playersIn[0];"
    program = planted(("this.owed = this.nextOwes = 1;", lingering), game="lobo-77")
    result = fuzz(program, most_games=20).result
    assert [difference.field for difference in result.failure.differences] == ["turn"]
    assert "cannot be kept as a case" in " ".join(str(result).split())
    assert not result.case.is_fuzzed
