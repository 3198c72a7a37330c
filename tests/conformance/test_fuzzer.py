"""The fuzzer agrees with what is right, and shrinks what is wrong to a case that can be kept."""

import json

import pytest

from ono99core import load_rules
from ono99core.conformance import Export, KnownDifferences, conform, fuzz, fuzzer, load_cases
from ono99core.protocol import FEATURES, Server
from tests.conformance.engines import COUNTS_SEATS, KEEPS_DIRECTION, LIMIT_98, OUT_EARLY
from tests.conformance.suite import recording, tampered, with_three_methods


@pytest.fixture(autouse=True)
def short_games(monkeypatch):
    """Most start from a position far into a game, so late play is still seen."""
    monkeypatch.setattr(fuzzer, "_LONGEST_GAME", 60)


OLDEST = [each for each in FEATURES if not each.startswith("format_")]


def with_features(*features):
    return tampered("hello", lambda hello: {**hello, "features": list(features)})


def test_this_engine_is_asked_with_every_feature_and_agrees():
    sent = []
    fuzzed = fuzz(recording(Server().call, sent), most_games=10)
    assert (fuzzed.result, fuzzed.problem, fuzzed.requests) == (None, None, len(sent))
    assert {method for method, _ in sent} == {
        *("hello", "check", "setup", "new_game", "play", "forfeit"),
        *("legal_moves", "view", "events", "save", "load"),
    }
    rulesets = [params["ruleset"] for _, params in sent if "ruleset" in params]
    assert {each.get("format") for each in rulesets if isinstance(each, dict)} >= {2, None}


@pytest.mark.parametrize("feature", FEATURES)
def test_a_program_with_its_own_shuffle_and_one_feature_agrees(feature):
    rules = load_rules("neu")
    call = with_three_methods("neu", rules, features={feature} - {"shuffles", "any_ruleset"})
    fuzzed = fuzz(call, most_games=1, seed=len(feature))
    assert (fuzzed.result, fuzzed.games) == (None, 1), str(fuzzed.result)


def test_a_program_without_format_2_is_sent_nothing_of_it():
    sent = []
    assert not fuzz(recording(with_features(*OLDEST), sent), most_games=5).result
    assert "cards_laid" not in json.dumps(sent)
    assert "reshuffle" not in json.dumps(sent)


def test_a_seed_gives_the_same_requests_and_another_seed_others(planted):
    runs = [[], [], []]
    for sent, seed in zip(runs, (1, 1, 2), strict=True):
        fuzz(recording(planted(), sent), most_games=1, seed=seed)
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(
    "bug",
    [
        COUNTS_SEATS,
        "a bust on the first of two is missed",
        "a reshuffle duplicates the top card",
        OUT_EARLY,
    ],
)
def test_a_bug_is_shrunk_to_a_short_case_that_only_that_program_fails(bug, tmp_path, planted):
    result = fuzz(planted(bug), most_games=200).result
    path = tmp_path / "kept.json"
    path.write_text(Export(path).text([result.case]))
    (case,) = load_cases(path)
    assert len(case.to_dict()["steps"]) <= 3
    assert conform(planted(bug), [case]).counts["failed"] == 1
    assert conform(planted(), [case]).counts["passed"] == 1


def test_a_generated_ruleset_is_shrunk_to_the_rule_that_matters():
    server = Server()

    def ignores_the_most_tokens(method, params):
        ruleset = params.get("ruleset")
        if isinstance(ruleset, dict):
            ruleset["tokens"]["max"] = None
        result = server.call(method, params)
        return (
            {**result, "features": ["any_ruleset", "shuffles", "full_state"]}
            if method == "hello"
            else result
        )

    case = fuzz(ignores_the_most_tokens, most_games=300).result.case.to_dict()
    rules = case["ruleset"]
    lists = [rules["after_card"], rules["bust"]["effects"], *(c["effects"] for c in rules["cards"])]
    assert "gain" in json.dumps(lists)
    assert sum(map(len, lists)) <= 2
    assert len(case["steps"]) <= 3


def test_an_export_keeps_the_cases_of_earlier_runs(tmp_path, planted):
    path = tmp_path / "kept.json"
    for bug in (LIMIT_98, "the bottom card is drawn", "the bottom card is drawn"):
        path.write_text(Export(path).text([fuzz(planted(bug), most_games=9).result.case]))
    assert len(load_cases(path)) == 2


def test_it_plays_on_through_house_choices_that_it_is_told_of(planted):
    known = KnownDifferences(ignore=["turn:after-deal", "direction:after-deal"])
    habits = ("anyone starts", KEEPS_DIRECTION)
    assert fuzz(planted(*habits), most_games=2).result
    assert not fuzz(planted(*habits), most_games=2, known=known).result
    assert fuzz(planted(*habits, OUT_EARLY), most_games=50, known=known).result


def test_a_program_that_raises_is_a_disagreement(planted):
    def call(method, params):
        assert params.get("card") != "double", "no doubles"
        return engine(method, params)

    engine = planted()
    result = fuzz(call, most_games=9).result
    assert "no doubles" in result.failure.message
    assert len(result.case.to_dict()["steps"]) == 2


def test_it_says_when_it_has_nothing_to_play_and_stops_when_its_time_is_up(planted):
    assert "no game" in fuzz(planted(), rules=["neu"]).problem
    assert "'hello'" in fuzz(lambda method, params: None).problem
    assert fuzz(planted(), seconds=0).requests <= 1
