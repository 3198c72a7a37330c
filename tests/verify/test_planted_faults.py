"""The suite can fail: a fault planted in a ruleset or in the engine is caught."""

import inspect
import textwrap

import pytest

import ono99core as ono
from ono99core.engine import events, game, kernel, legality, saves, table, view
from tests.support import ROOT
from tests.verify.rows import failures, row, verified

CLASSIC_TEXT = (ROOT / "ruleset/classic.yaml").read_text(encoding="utf-8")
SMALL_TABLES = CLASSIC_TEXT.replace("max: 8", "max: 4")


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
    report = verified(ono.parse_rules(SMALL_TABLES.replace(right, wrong)))
    assert row(report, claim).verdict == "refuted"
    assert not report.passed()


@pytest.fixture
def plant(monkeypatch):
    """Edits a function's source in place, so that every module that imported it has the fault."""

    def forget():
        legality.judge_for.cache_clear()
        table._next_seat.cache_clear()

    def edit(function, right, wrong):
        function = getattr(function, "__func__", function)
        source, names = textwrap.dedent(inspect.getsource(function)), {}
        assert source.count(right) == 1
        exec(source.replace(right, wrong), dict(function.__globals__), names)
        (faulty,) = names.values()
        monkeypatch.setattr(function, "__code__", getattr(faulty, "__func__", faulty).__code__)
        forget()

    yield edit
    forget()


Table = table.Table
FAULTS = {
    # In the kernel
    "99 busts": (
        kernel.resolve,
        "attempted > rules",
        "attempted >= rules",
        "moves-follow-the-cards",
    ),
    "reverse does nothing": (
        *(kernel._apply, "reversed=not now.reversed", "reversed=False"),
        "reverse turns play around when more are left",
    ),
    "a loss is doubled": (
        *(kernel._apply, "lost=now.lost + amount", "lost=now.lost + 2 * amount"),
        "a bust costs one token and ends the round",
    ),
    "wrong at one total that play never reaches": (
        *(kernel._apply, "now.total + amount)", "now.total + amount + 150 * (now.total == -40))"),
        "a total of 89 or less is safe",
    ),
    "out a token early": (
        *(kernel.settle_tokens, "lost < fewest_to_stay", "lost <= fewest_to_stay"),
        "tokens-change-as-asked",
    ),
    "wrong for a thousand tokens": (
        *(kernel.settle_tokens, "if last:", "if last or tokens == 1000:"),
        "token-rule",
    ),
    "direction is ignored": (
        kernel.next_seat,
        "steps * direction",
        "steps",
        "turn-passes-as-asked",
    ),
    # In the game
    "a card is not discarded": (
        *(Table.lay_card, "self.discards.append(card)", "pass"),
        "cards-are-conserved",
    ),
    "a reshuffle copies the top card": (
        *(Table._reshuffle, "*cards, top = self.discards", "cards, top = [*self.discards], 'hold'"),
        "cards-are-conserved",
    ),
    "a short draw": (
        *(Table.pay_and_draw, "< judge.hand_size", "< judge.hand_size - 1"),
        "hands-have-their-size",
    ),
    "a bust's total stands": (
        *(Table._deal, "self.rules.total.start, 1", "self.rules.total.limit + 1, 1"),
        "total-stays-in-bounds",
    ),
    "the eliminated keep their hand": (
        Table._settle,
        "hand, self.hands[seat] = self.hands[seat], []",
        "hand = []",
        "eliminated-stay-out",
    ),
    "a forfeit leaves the turn": (
        *(Table.forfeit, "elif seat == self.turn:", "elif False:"),
        "turn-has-a-move",
    ),
    "the game ends with two left": (
        *(game.Game.play, "len(table.players_in) == 1", "len(table.players_in) <= 2"),
        "finished-game-has-a-winner",
    ),
    "anyone may move": (
        *(
            game.Game._forfeit,
            "move = parse_move(text)",
            "move = parse_move(text)\n    return True",
        ),
        "illegal-moves-change-nothing",
    ),
    "a view shows the next card": (
        *(view.view_of, "tuple(table.discards),", "(*table.discards, *table.pile[-1:])[1:],"),
        "views-leak-nothing",
    ),
    "a draw is told to all": (
        *(events.Drew._seen_by, "card if viewer in (seat, REFEREE) else None", "card"),
        "views-leak-nothing",
    ),
    "a save drops a move": (
        saves.write_save,
        '"moves": moves',
        '"moves": moves[:-1]',
        "saves-round-trip",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_engine_is_caught(fault, plant):
    *edit, check = FAULTS[fault]
    plant(*edit)
    report = verified(ono.parse_rules(CLASSIC_TEXT if "reshuffle" in fault else SMALL_TABLES))
    assert check in failures(report)
    assert row(report, check).verdict == "refuted"


def test_a_broken_invariant_shrinks_to_a_short_game_and_nothing_is_proved_on_top_of_it(plant):
    plant(*FAULTS["direction is ignored"][:3])
    report = verified(ono.parse_rules(SMALL_TABLES))
    assert row(report, "turn-passes-as-asked").witness.move_number <= 2
    assert {r.method for r in report.results if r.verdict == "proved"} <= {"witness"}


def test_a_kernel_that_hashes_a_symbol_proves_nothing(plant):
    """A set would answer False for a symbol, and hide the branch from the prover."""
    plant(kernel._bounded, "return min(", "return 200 if total in {-12345} else min(")
    with pytest.raises(TypeError, match="unhashable"):
        verified(ono.parse_rules(SMALL_TABLES))
