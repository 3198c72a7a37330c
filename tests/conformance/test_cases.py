"""Loading an author's cases, and choosing among cases."""

import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ono99core import OnoError
from ono99core.conformance import conform, load_cases, select_cases
from ono99core.protocol import Server
from tests.conformance.suite import CASE, JSON, PLAY, shipped


@pytest.fixture
def load(tmp_path):
    def run(ruleset="classic", **changes):
        path = tmp_path / "mine.json"
        path.write_text(json.dumps({"ruleset": ruleset, "cases": [{**CASE, **changes}]}))
        return load_cases(path)

    return run


def sent_position(cases):
    return cases[0].to_dict()["steps"][0]["setup"]["position"]


def test_open_hands_are_dealt_from_the_end_of_the_deck_and_the_rest_is_stock(load):
    position = sent_position(load(position={"hands": [None, ["99"], None], "stock": ["hold"]}))
    assert position["hands"] == [
        ["reverse", "double", "99", "99"],
        ["99"],
        ["reverse", "reverse", "double", "99"],
    ]
    assert position["stock"][:3] == ["hold", "2", "2"]
    assert len(position["stock"]) == 54 - 9


def test_dots_discard_the_rest(load):
    position = sent_position(load(position={"hands": [["9"], ["8"]], "discards": ["...", "2"]}))
    assert (position["stock"], len(position["discards"]), position["discards"][-1]) == ([], 52, "2")


def test_a_basic_program_gets_every_field_and_a_position_between_turns():
    for case in (case for case in shipped() if "full_state" not in case.needs):
        for step in case.to_dict()["steps"]:
            if "setup" in step and "error" not in step:
                position = step["setup"]["position"]
                assert len(position) == (20 if "points" in position else 15)
                assert "points" not in position or "format_2" in case.needs
                assert position["starter"] == position["turn"]
                assert [position[key] for key in ("played", "skip", "force")] == [0, 0, 0]


def test_a_ruleset_beside_the_cases_is_the_one_played_even_if_it_is_called_classic(load, tmp_path):
    (tmp_path / "classic.yaml").write_text("extends: classic\ncards: {9: {effects: []}}")
    (result,) = conform(cases=load("classic.yaml")).results
    assert [each[:3] for each in result.failure.differences] == [("total", "99", "90")]


def test_a_program_with_its_rules_in_code_gets_the_name_of_the_file(load, tmp_path, planted):
    (tmp_path / "classic.yaml").write_text("extends: classic")
    assert conform(planted(), load("classic.yaml")).passed()


def test_changes_apply_to_a_shipped_game(load):
    assert conform(cases=load(changes={"total": {"limit": 95}})).counts["failed"] == 1


def test_moves_are_played_for_whoever_has_the_turn(load):
    server, sent = Server(), []

    def call(method, params):
        sent.append(params)
        return server.call(method, params)

    position = {"hands": [["10"], ["5"], None]}
    steps = [{"moves": ["10:-10", "5@0"], "expect": {"turn": 0}}]
    assert conform(call, load("ninety-nine-taiwan", position=position, steps=steps)).passed()
    assert sent[2:] == [
        {"seat": 0, "card": "10", "choice": -10},
        {"seat": 1, "card": "5", "target": 0},
    ]


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"stpes": []}, "case 'nine': unknown key 'stpes'; did you mean 'steps'?"),
        ({"name": 5}, "case 1: 'name' must be a string"),
        ({"clauses": ["C99"]}, "there is no clause 'C99'"),
        ({"ruleset": "house.yaml"}, "there is no shipped ruleset or file 'house.yaml'"),
        ({"ruleset": None}, "it needs a 'ruleset'"),
        ({"ruleset": {"yaml": "extends: classic"}}, "a string for each line"),
        ({"changes": {"hand_size": 0}}, "its ruleset is refused"),
        ({"position": {"hands": [[9], None]}}, "'hands[0][0]' must be a string in quotes"),
        ({"position": {"hands": [["hlod"], None]}}, "did you mean 'hold'?"),
        ({"position": {"hands": [None, None], "totl": 1}}, "did you mean 'total'?"),
        ({"position": None}, "step 1: no game has started"),
        ({"steps": [PLAY]}, "it checks nothing"),
        ({"steps": [{**PLAY, "expect": {"totl": 99}}]}, "no field 'totl'; did you mean 'total'?"),
        ({"steps": [{**PLAY, "expcet": {}}]}, "did you mean 'expect'?"),
        ({"steps": [{**PLAY, "error": ""}]}, "not empty"),
        ({"steps": [{"play": "9"}]}, "must be an object"),
        ({"steps": [{**PLAY, "save": {}}]}, "names one method"),
        ({"steps": [{**PLAY, "error": "x", "expect": {"total": 1}}]}, "split the step"),
        ({"steps": [{**PLAY, "same_as": 1}]}, "an earlier step"),
        ({"steps": [{"load": {}, "expect": {"total": 1}}]}, "nothing to load"),
    ],
)
def test_a_faulty_case_is_refused_with_its_place(load, changes, told):
    with pytest.raises(OnoError) as caught:
        load(**changes)
    assert "mine.json: case " in str(caught.value)
    assert told in str(caught.value)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "it is empty"),
        (b'{"cases": [],}', "trailing commas"),
        (b'{"cases": []}', "not empty"),
        (b"[]", "must be an object"),
        (b'{"cases": [1], "cases": [2]}', "'cases' is twice"),
        (b'{"cases": [2.5]}', "not an integer"),
        (b'{"cases": [NaN]}', "NaN"),
        (b"[" * 100_000, "too deep"),
        (b'{"cases": ["\xe9"]}', "not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_file_is_refused(tmp_path, content, told):
    (tmp_path / "mine.json").write_bytes(content)
    with pytest.raises(OnoError, match=told):
        load_cases(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_loads(tmp_path, encoding):
    text = json.dumps({"ruleset": "classic", "cases": [CASE]}, indent=1)
    (tmp_path / "mine.json").write_text(text, encoding, newline="\r\n")
    assert [case.id for case in load_cases(tmp_path)] == ["mine/nine"]


def test_a_missing_file_and_a_repeated_name_are_refused(load, tmp_path):
    with pytest.raises(OnoError, match="no such file"):
        load_cases(tmp_path)
    load()
    with pytest.raises(OnoError, match="2 cases are called 'mine/nine'"):
        load_cases(tmp_path, tmp_path)


PLACES = [
    *([key] for key in ("name", "clauses", "ruleset", "changes", "position", "steps")),
    *(["position", key] for key in ("hands", "stock", "players_in", "turn")),
    *(["steps", 0, key] for key in ("play", "expect", "error", "same_as")),
    *(["steps", 0, "expect", key] for key in ("hands", "stock_top", "winners")),
]


@given(st.sampled_from(PLACES), JSON)
def test_garbage_anywhere_in_a_case_gives_a_report_or_a_refusal(tmp_path_factory, place, garbage):
    inner = case = copy.deepcopy(CASE)
    for key in place[:-1]:
        inner = inner[key]
    inner[place[-1]] = garbage
    path = tmp_path_factory.getbasetemp() / "garbage.json"
    path.write_text(json.dumps({"ruleset": "classic", "cases": [case]}))
    with suppress(OnoError):
        assert "1 case: " in str(conform(cases=load_cases(path)))


def ids(**filters):
    return [case.id for case in select_cases(shipped(), **filters)]


def test_filters_narrow_each_other():
    assert ids(rulesets=["NEU"]) == ["recorded-neu/2-players", "recorded-neu/4-players"]
    assert ids(rulesets=["neu"], names=["2-*"]) == ["recorded-neu/2-players"]
    assert ids(names=["mistakes"]) == ids(names=["mistakes/*"])


def test_a_clause_filter_takes_a_number_a_section_or_a_letter():
    assert all("C1" in case.clauses for case in select_cases(shipped(), clauses=["c1"]))
    assert set(ids(clauses=["L1.1"])) < set(ids(clauses=["L1"])) < set(ids(clauses=["L"]))
    for case in select_cases(shipped(), clauses=["L1"]):
        assert any(number.startswith("L1.") for number in case.clauses)


def test_a_filter_that_matches_nothing_is_refused():
    with pytest.raises(OnoError, match="did you mean 'classic'"):
        ids(rulesets=["clasic"])


@pytest.mark.parametrize("number", ["2.0", "1e3", "NaN", "-Infinity"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_number_that_is_not_an_integer_is_refused_by_its_line(tmp_path, number, encoding):
    path = tmp_path / "mine.json"
    path.write_text(f'{{"description": "\\" 1.5 NaN",\n"cases": [-1, null,\n{number}]}}', encoding)
    with pytest.raises(OnoError, match=f"on line 3, '{number}' is not an integer"):
        load_cases(path)
