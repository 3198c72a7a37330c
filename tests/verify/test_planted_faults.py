"""The suite can fail: a fault planted in a ruleset or in the engine is caught."""

import inspect
import linecache
import textwrap

import pytest

import ono99core as ono
from ono99core.engine import (
    containers,
    events,
    forms,
    game,
    kernel,
    named_table,
    saves,
)
from ono99core.engine.table import Seat, Table
from ono99core.verify import Report
from ono99core.verify.budget import Budget
from ono99core.verify.playtests.playtest import Playtest
from tests.support import ROOT, variant
from tests.verify.rows import failures, judged, row, studied, verified

pytestmark = pytest.mark.slow

CLASSIC_TEXT = (ROOT / "ruleset/classic.yaml").read_text(encoding="utf-8")
SMALL_TABLES = CLASSIC_TEXT.replace("max: 8", "max: 3")


@pytest.mark.parametrize(
    ("right", "wrong", "claim"),
    [
        ("10: {count: 10", "10: {count: 9", "the deck has 54 cards"),
        (
            "then: [reverse]",
            "then: [reverse]\n        else: [skip: 1]",
            "reverse is a hold when two players are left",
        ),
        ("eliminated: at_next_loss", "eliminated: at_zero", "nothing else eliminates"),
        ("limit: 99", "limit: 98", "only number cards bust"),
        ("floor: none", "floor: 0", "the total can go below zero"),
    ],
    ids=["53 cards", "reverse skips", "out on the third bust", "99 busts", "a floor"],
)
def test_a_fault_in_the_ruleset_refutes_its_claim(right, wrong, claim):
    assert right in SMALL_TABLES
    report = judged(ono.parse_rules(SMALL_TABLES.replace(right, wrong)), effort=3_000)
    assert row(report, claim).verdict == "refuted"
    assert not report.passed()


@pytest.fixture
def plant(monkeypatch):
    """Edits a function and its source in place. Rulesets loaded later use the plain table."""
    monkeypatch.setattr(forms, "set_up", named_table.set_up)

    def edit(function, right, wrong):
        function = getattr(function, "__func__", function)
        source, names = textwrap.dedent(inspect.getsource(function)), {}
        assert source.count(right) == 1
        source = source.replace(right, wrong)
        path = f"faulty-{hash(source)}"
        monkeypatch.setitem(linecache.cache, path, (0, None, source.splitlines(True), path))
        exec(compile(source, path, "exec"), dict(function.__globals__), names)
        (faulty,) = names.values()
        monkeypatch.setattr(function, "__code__", getattr(faulty, "__func__", faulty).__code__)

    return edit


def played(rules):
    """The rows of the invariants, from playtests alone."""
    playtest = Playtest(rules)
    playtest.play_a_little(Budget())
    if not playtest.record.broken:
        playtest.play_at_length(Budget())
    return Report(rules.name, tuple(playtest.results()))


def proved(rules):
    """The rows of the invariants, from proofs of a table in which a few games show no fault."""
    study = studied(rules, table=False)
    assert not study.playtest.record.broken
    study.prover.learn_the_table()
    study.prove_the_invariants(study.prover, Budget(), effort=360_000)
    return Report(rules.name, tuple(study.playtest.results()))


IN_THE_KERNEL = {
    "reverse does nothing": (
        *(kernel._apply, "not (spec.toggles and asked.get(field))", "not spec.toggles"),
        "reverse turns play around when more are left",
    ),
    "a loss is doubled": (
        *(kernel._apply, "else value", "else 2 * value"),
        "a bust costs one token and ends the round",
    ),
    "wrong at one total that play never reaches": (
        kernel._apply,
        "_bounded(rules, value)",
        '_bounded(rules, value + 150 * (asked["total"] == -40))',
        "a total of 89 or less is safe",
    ),
}


@pytest.mark.parametrize("fault", IN_THE_KERNEL)
def test_a_fault_in_the_kernel_refutes_a_claim(fault, plant):
    *edit, claim = IN_THE_KERNEL[fault]
    plant(*edit)
    rules = ono.parse_rules(SMALL_TABLES)
    rules = rules.extend(
        {"claims": [each for each in rules.to_dict()["claims"] if each["name"] == claim]}
    )
    assert row(judged(rules, effort=20_000), claim).verdict == "refuted"


IN_THE_ENGINE = {
    "99 busts": (
        *(kernel.resolve, "attempted > rules", "attempted >= rules"),
        "moves-follow-the-cards",
    ),
    "out a token early": (
        *(Table._settle_tokens, "tokens - lost < self", "tokens - lost <= self"),
        "tokens-change-as-asked",
    ),
    "direction is ignored": (
        *(Table._lay_card, "self.direction *= play.turns", "pass"),
        "turn-passes-as-asked",
    ),
    "seat 0 always starts": (
        *(Table._next_starter, "first = first.left", "first = self.seats[0]"),
        "rounds-go-as-asked",
    ),
    "the dealer starts the game": (
        *(named_table.set_up, "dealer.left.number", "dealer.number"),
        "rounds-go-as-asked",
    ),
    "a card turns into another": (
        *(containers.Pile.lay, "pile.cards.append(card)", "pile.cards.append(0)"),
        "cards-are-conserved",
    ),
    "a short draw": (
        *(Table._draw, "if count > 0 and", "if count > 1 and"),
        "hands-have-their-size",
    ),
    "a bust's total stands": (
        *(Table._deal, "settings.start_total", "settings.start_total + 100"),
        "total-stays-in-bounds",
    ),
    "the eliminated keep their hand": (
        *(Table._leave_round, "seat.hand.put_under(self.discards)", "pass"),
        "eliminated-stay-out",
    ),
    "a forfeit leaves the turn": (
        *(Table.forfeit, "elif seat is self.mover:", "elif False:"),
        "turn-has-a-move",
    ),
    "the game ends with two left": (
        *(Table._is_won, "self.players_in == 1", "self.players_in <= 2"),
        "finished-game-has-a-winner",
    ),
    "anyone may move": (
        *(
            game.Game._forfeit,
            "if move.card != FORFEIT or move.target is None:\n        return False",
        ),
        "if move.card != FORFEIT or move.target is None:\n        return True",
        "illegal-moves-change-nothing",
    ),
    "a view shows the next card": (
        named_table.view_of,
        "table.names_of(table.discards)",
        "(*table.names_of(table.discards), *table.names_of(table.stock)[-1:])[1:]",
        "views-leak-nothing",
    ),
    "a draw is told to all": (
        *(events.Drew._seen_by, "card if viewer in (seat, REFEREE) else None", "card"),
        "views-leak-nothing",
    ),
    "a save drops a move": (
        *(saves.write_save, '"moves": moves', '"moves": moves[:-1]'),
        "saves-round-trip",
    ),
}


@pytest.mark.parametrize("fault", IN_THE_ENGINE)
def test_a_fault_in_the_engine_is_caught_in_play(fault, plant):
    *edit, check = IN_THE_ENGINE[fault]
    plant(*edit)
    assert check in failures(played(ono.parse_rules(SMALL_TABLES)))


# Each needs more than a playtest stumbles on: a total of -39, a fiftieth round, or 40 points.
SCORING = """
    players: {max: 3}
    points: {goal: 1000}
    tokens: {max: 2000}
    cards:
      prize: {count: 1, effects: [score: 1, gain: 1]}
      rest: {count: 1, effects: [sit_out]}
      hop: {count: 1, effects: [skip: 1, {draw: 1, who: next}]}
"""
RARE = {
    "a skip is dropped": (
        *(
            Table._choose_who_is_next,
            "self.skip += play.skipped",
            "self.skip += play.skipped * (self.total != -39)",
        ),
        "turn-passes-as-asked",
    ),
    "a forfeit goes the wrong way": (
        *(
            Table.forfeit,
            "next_active(self.direction)",
            "next_active(1 if self.round == 50 else self.direction)",
        ),
        "turn-passes-as-asked",
    ),
    "a rich player pays nothing": (
        *(
            Table._settle_tokens,
            "if self.players_in > 1:",
            "if self.players_in > 1 and tokens != 1000:",
        ),
        "tokens-change-as-asked",
    ),
    "the starter starts again": (
        *(Table._next_starter, "= first.left", "= first if self.round == 50 else first.left"),
        "rounds-go-as-asked",
    ),
    "the goal must be passed": (
        *(Table._is_won, ">= self.settings.goal", "> self.settings.goal"),
        "finished-game-has-a-winner",
    ),
    "a tie has no winner": (
        *(Table.is_winner, "> merit", "> merit - (other.points == 40)"),
        "finished-game-has-a-winner",
    ),
    "a score is lost": (
        *(Table._score, "seat.points += points", "seat.points += points * (seat.points != 40)"),
        "points-change-as-asked",
    ),
    "a large hand draws nothing": (
        *(Table._draw, "if count > 0 and", "if count > 0 and seat.hand.size != 20 and"),
        "hands-have-their-size",
    ),
    "the turn goes to one who sits out": (
        *(
            Seat.next_active,
            "while seat.hand.size == 0",
            "while seat.points != 40 and seat.hand.size == 0",
        ),
        "turn-has-a-move",
    ),
}


@pytest.mark.parametrize("fault", RARE)
def test_a_fault_that_playtests_miss_is_caught_by_the_proofs(fault, plant):
    *edit, check = RARE[fault]
    plant(*edit)
    report = proved(variant(SCORING))
    assert row(report, check).verdict == "refuted"
    assert "position" in row(report, check).to_dict()["witness"]["setup"]
    assert "proved" not in {result.verdict for result in report.results}


IN_TEAMS = """
    players: {max: 4}
    teams: 2
    points: {goal: 1000}
    next_starter: random
    next_direction: kept
    reshuffle: all
    refill_to: 3
    cards: {prize: {count: 1, effects: [score: 1]}}
"""
RARE_IN_TEAMS = {
    "a partner who is out counts for nothing": (
        *(Table.team_points, "+= other.points", "+= other.points * other.is_in"),
        "finished-game-has-a-winner",
    ),
    "the draw for starter is ignored": (
        *(Table._next_starter, "if self.settings.starter_is_random", "if self.round != 50"),
        None,
    ),
    "the direction is lost": (
        *(Table._deal, "not settings.keeps_direction", "self.round == 50"),
        "turn-passes-as-asked",
    ),
    "the top discard is kept": (
        *(Table._reshuffle, "if self.settings.reshuffles_all", "if self.round != 50"),
        "hands-have-their-size",
    ),
    "a hand is refilled too far": (
        *(Table._draw, "    if count > 0", "    count += self.round == 50\n    if count > 0"),
        "hands-have-their-size",
    ),
}


@pytest.mark.parametrize("fault", RARE_IN_TEAMS)
def test_a_rare_fault_in_teams_deals_or_draws_is_not_proved_away(fault, plant):
    """The referee cannot tell a wrong starter from a drawn one, so that is only not proved."""
    *edit, check = RARE_IN_TEAMS[fault]
    plant(*edit)
    report = proved(variant(IN_TEAMS))
    if check:
        assert row(report, check).verdict == "refuted"
    assert row(report, check or "rounds-go-as-asked").verdict != "proved"


@pytest.mark.parametrize("rules", [SCORING, IN_TEAMS], ids=["scoring", "in teams"])
def test_without_a_fault_all_those_rows_are_proved(rules):
    names = {each.name for each in proved(variant(rules)).results if each.verdict == "proved"}
    assert names >= {check for *_, check in RARE.values()} - {"turn-has-a-move"}


def test_turn_order_is_proved_where_a_skip_can_fall_in_a_turn_of_two_cards():
    report = proved(variant("cards: {frog: {count: 4, effects: [add: 5, skip: 1]}}"))
    assert row(report, "turn-passes-as-asked").verdict == "proved"


def test_a_broken_invariant_gets_a_short_game_and_nothing_is_proved_on_top_of_it(plant):
    plant(*IN_THE_ENGINE["direction is ignored"][:3])
    report = verified(ono.parse_rules(SMALL_TABLES))
    assert row(report, "turn-passes-as-asked").witness.move_number <= 2
    assert {r.method for r in report.results if r.verdict == "proved"} <= {"witness"}


def test_a_fault_that_only_a_proof_finds_voids_the_claims_too(plant):
    plant(*RARE["a rich player pays nothing"][:3])
    rules = variant(SCORING + "    claims: {safe: {never: total > 100}}")
    report = verified(rules, effort=2_000, all_checks=True)
    assert row(report, "safe").verdict == "unknown"


def test_a_kernel_that_hashes_a_symbol_proves_nothing(plant):
    """A set would answer False for a symbol, and hide the branch from the prover."""
    plant(kernel._bounded, "return min(", "return 200 if total in {-12345} else min(")
    with pytest.raises(TypeError, match="unhashable"):
        studied(ono.parse_rules(SMALL_TABLES), play=False)


@pytest.mark.parametrize(
    "addition",
    [
        "if self.total in {-39}: self.skip += 1",
        "self.secret = [self.total]",
        "self.seats.reverse()",
    ],
)
def test_a_table_that_the_interpreter_cannot_follow_is_not_proved(plant, addition):
    plant(Table._lay_card, "self.total = play.total", f"self.total = play.total\n    {addition}")
    prover = studied(ono.parse_rules(SMALL_TABLES), play=False, table=False).prover
    assert not prover.learn_the_table()
    assert prover.obstacle
