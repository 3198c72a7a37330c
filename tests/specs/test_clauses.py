"""The specification, its cases and the source are held against each other."""

import ast
import json
import re
from pathlib import Path

import pytest

import ono99core
from ono99core import Event, Game, load_rules, shipped_rulesets
from ono99core.common import data_folder
from ono99core.conformance.clauses import clauses
from ono99core.protocol import FEATURES, Server
from ono99core.protocol.methods import METHODS
from ono99core.rules import EFFECTS, VARIABLES, Place, rules_from_dict, variables_in
from ono99core.rules.models import limits
from tests.conformance.suite import shipped

SPECS = data_folder("specs")
PACKAGE = Path(ono99core.__file__).parent
LANGUAGE = (SPECS / "language.md").read_text(encoding="utf-8")
PROTOCOL = (SPECS / "protocol.md").read_text(encoding="utf-8")
LIMITS = {each.code: each.most for each in vars(limits).values() if isinstance(each, limits.Limit)}


def section(heading, page=LANGUAGE):
    return re.split(r"\n#+ ", page.partition(f"# {heading}\n")[2])[0]


def clause(number):
    """With the tables and paragraphs that follow it."""
    return re.split(r"\n(?:#|\*\*L)", LANGUAGE.partition(f"**{number}.**")[2])[0]


def words(text):
    return set(re.findall(r"`([a-z_][a-z_0-9]*)[`:]", text))


def first_column(text):
    return words(" ".join(re.findall(r"^\|([^|]+)\|", text, re.MULTILINE)))


def codes_in(layer, *makers):
    """The codes written as the first argument of these errors."""
    codes = set()
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_call = isinstance(node, ast.Call) and node.args
            if is_call and ast.unparse(node.func).rpartition(".")[2] in makers:
                codes |= set(re.findall(r"'(\w+)'", ast.unparse(node.args[0])))
    return codes


def illegal_move_codes():
    # These are chosen on the line before the error is made.
    chosen = {"target_needed", "bad_target", "choice_needed", "bad_choice"}
    return codes_in("engine", "IllegalMove", "refusal") | chosen


def case_text():
    return "".join(path.read_text(encoding="utf-8") for path in (SPECS / "cases").glob("*.json"))


def test_every_clause_has_a_case_that_was_not_recorded():
    covered = {number for case in shipped() if not case.recorded for number in case.clauses}
    assert len(clauses()) > 100
    assert covered == set(clauses())


def test_every_case_names_its_clauses():
    assert all(case.clauses for case in shipped())


def test_no_clause_is_numbered_twice_or_missed_by_the_reader():
    text = "\n".join(page.read_text(encoding="utf-8") for page in sorted(SPECS.glob("*.md")))
    assert re.findall(r"^\*\*(\S+)\.\*\*", text, re.MULTILINE) == list(clauses())
    assert set(re.findall(r"\b(?:[CRP]|L\d+\.)\d+\b", text)) == set(clauses())


def test_links_lead_somewhere():
    for page in SPECS.glob("*.md"):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = SPECS / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]


def test_the_table_of_ruleset_problems_has_the_codes_in_the_source():
    # These are put together from a word: f"repeated_{what}", f"unknown_{variable}".
    composed = {"repeated_key", "repeated_card", "repeated_choice", "repeated_claim"}
    composed |= {"unknown_card", "unknown_choice"}
    written = codes_in("rules", "Fault", "error", "problem")
    readers_own = {"always_busts", "claim_left_out", "swallowed_lines", "unknown_claim"}
    assert first_column(section("Codes of ruleset problems")) == written - readers_own | composed


def test_the_table_of_illegal_moves_has_the_codes_in_the_source():
    assert first_column(section("Codes of illegal moves")) == illegal_move_codes()


def test_the_table_of_other_codes_has_the_codes_in_the_source():
    source = "".join(path.read_text("utf-8") for path in (PACKAGE / "engine").rglob("*.py"))
    passed_on = set(re.findall(r'"(bad_\w+)"', source)) - illegal_move_codes()
    written = codes_in("engine", "SetupError", "SaveError") | passed_on | {"invalid_ruleset"}
    assert first_column(section("Other codes")) == written


def test_the_table_of_limits_has_the_numbers_in_the_source():
    rows = re.findall(r"^\| `(limit_\w+)` \| ([\d,]+)", section("11. Limits"), re.MULTILINE)
    assert {code: int(most.replace(",", "")) for code, most in rows} == LIMITS


def test_every_code_has_a_case_unless_no_case_could_show_it():
    needs_a_file = {"not_a_file", "unreadable", "extends_cycle", "limit_extends", "bad_encoding"}
    too_large = {"limit_file_size", "limit_expanded_size", "limit_card_kinds", "limit_claims"}
    beyond_the_features = {"mixed_indentation", "stale_move", "not_your_seat", "no_outcome"}
    tables = section("Codes of ruleset problems") + section("Codes of illegal moves")
    shown = set(re.findall(r'"error": "(\w+)"', case_text()))
    untested = (first_column(tables) | set(LIMITS)) - shown
    assert untested == needs_a_file | too_large | beyond_the_features


@pytest.mark.parametrize("effect", EFFECTS)
def test_every_effect_has_a_clause_and_a_case(effect):
    is_old = EFFECTS[effect].since == 1
    assert effect in words(clause(EFFECTS[effect].clause))
    file = "language-effects.json" if is_old else "format-2-effects.json"
    assert f'"{effect}"' in (SPECS / "cases" / file).read_text("utf-8")


def test_the_variables_are_those_in_the_source():
    in_play = {*variables_in(Place.CARD), *variables_in(Place.BUST), "choice"}
    for format, number in ((1, "L3.6"), (2, "L13.20")):
        names = {name for name in in_play if VARIABLES[name].since == format}
        assert first_column(clause(number)) == names
    assert words(clause("L14.5")) == {name for name in in_play if VARIABLES[name].since == 3}
    of_claims = first_column(clause("L6.2") + clause("L6.3"))
    assert of_claims - in_play == VARIABLES.keys() - in_play


@pytest.mark.parametrize(("format", "reshuffle"), [(1, "true"), (2, "false"), (3, "all")])
def test_the_fields_of_states_views_and_outcomes_are_those_in_the_source(format, reshuffle):
    def newer(number):
        return first_column(clause(number)) if format > 1 else set()

    server, ruleset = Server(), {"yaml": f"extends: classic\nreshuffle: {reshuffle}"}
    state = server.call("new_game", {"ruleset": ruleset, "players": 2, "dealer": 1}).keys()
    view = server.call("view", {"seat": 0})
    assert first_column(section("The position and the state", PROTOCOL)) | newer("L13.36") == state
    assert first_column(clause("L7.1")) | newer("L13.36") == state - {"over", "winners"}
    assert first_column(clause("L8.1")) ^ state == view.keys()
    assert first_column(clause("L8.2")) | newer("L13.38") == view["outcomes"][0].keys()


def test_the_events_are_those_in_the_source():
    rows = re.findall(r"^\| `(\w+)` \|([^|]+)\|", clause("L9.2") + clause("L13.39"), re.MULTILINE)
    schema = json.loads((SPECS / "schemas" / "event.json").read_bytes())
    assert {name: words(fields) for name, fields in rows} == {
        each["title"]: set(each["required"]) for each in schema["oneOf"]
    }
    assert {name for name, _ in rows} == {kind.type for kind in Event.__subclasses__()}


def test_the_keys_of_a_save_are_those_in_the_source():
    save = json.loads(Game(load_rules(), 2).to_json())
    assert first_column(section("10. Saves")) == {*save, "notes"}


def test_the_example_of_a_resolved_ruleset_is_one():
    example = json.loads(re.search(r"```json\n(.*?)```", LANGUAGE, re.DOTALL)[1])
    assert rules_from_dict(example).to_dict() == example


def test_the_protocol_names_every_method_and_feature():
    assert words(PROTOCOL) >= {*METHODS, *FEATURES}


def test_every_shipped_game_has_a_recording():
    assert {case.ruleset for case in shipped() if case.recorded} == set(shipped_rulesets())


def test_each_of_the_ten_mistakes_has_a_case():
    names = [case.id for case in shipped() if case.id.startswith("mistakes/")]
    assert {int(re.search(r"\d+", name)[0]) for name in names} == set(range(1, 11))
