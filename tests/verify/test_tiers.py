"""The author's answer comes first, and nothing is worked out that it does not need."""

import pytest

from ono99core.verify import Verifier
from ono99core.verify.proofs.prover import Prover
from tests.verify.rows import claiming, row, verified

TWO = "players: {max: 2}\ncards: {reverse: {effects: [reverse]}}"
OF_THE_CARDS = {"safe": {"never": "bust", "when": "total_before <= 89"}}
OF_THE_TABLE = {"few tokens": {"never": "tokens > 3"}}


@pytest.fixture
def work(monkeypatch):
    """Lists each prover that is made, and each table that one learns."""
    done = []

    def noting(name):
        method = getattr(Prover, name)
        monkeypatch.setattr(Prover, name, lambda *given: done.append(name) or method(*given))

    noting("__init__")
    noting("_learn_the_table")
    return done


def test_each_row_is_told_once_and_a_claim_before_the_table_is_learnt_for_another(work):
    report = verified(claiming(OF_THE_CARDS | OF_THE_TABLE, TWO), on_results=work.extend)
    told = [getattr(each, "name", each) for each in work]
    assert told == ["__init__", "safe", "_learn_the_table", "few tokens", "round-can-end"]
    assert [each.name for each in report.results] == ["few tokens", "safe", "round-can-end"]
    assert report.passed(strict=True)


def test_all_checks_add_the_engine_and_the_bounds():
    report = verified(claiming(OF_THE_CARDS, TWO), all_checks=True)
    assert row(report, "turn-passes-as-asked").verdict == "proved"
    assert row(report, "views-leak-nothing").verdict == "tested"
    assert row(report, "round-is-bounded", 2).bound == 46


def test_a_verifier_keeps_its_prover_until_the_play_changes(work):
    def verdict(claim, changes=TWO):
        report = verified(claiming({"claim": claim}, changes), run=verifier.verify)
        assert [each.name for each in report.results] == ["claim", "round-can-end"]
        return row(report, "claim").verdict

    verifier = Verifier()
    assert verdict({"never": "tokens > 3"}) == "proved"
    assert verdict({"never": "tokens > 1"}) == "refuted"
    assert verdict({"never": "tokens > 3"}) == "proved"
    assert work == ["__init__", "_learn_the_table"]
    assert verdict({"never": "tokens > 3"}, TWO + "\ntokens: {start: 5, max: 5}") == "refuted"
    assert work.count("__init__") == 2


def test_the_claims_alone_can_be_asked_for(work):
    verifier, rules = Verifier(), claiming(OF_THE_CARDS, TWO)
    assert len(verified(rules, run=verifier.verify, claims_only=True).results) == 1
    assert len(verified(rules, run=verifier.verify).results) == 2
    assert work == ["__init__"]


def test_a_stopped_run_keeps_its_verdicts_and_is_no_pass():
    def stop(stage):
        if "stuck" in stage:
            raise KeyboardInterrupt

    verifier = Verifier()
    with pytest.raises(KeyboardInterrupt):
        verifier.verify(claiming(OF_THE_CARDS, TWO), progress=stop)
    found = [(each.name, each.verdict) for each in verifier.report.results]
    assert found == [("safe", "proved"), ("round-can-end", "unknown")]
    assert verifier.report.answer() == "undecided"
