import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

import ono99core.conformance
from ono99core.conformance import conform, load_cases
from tests.conformance import engines
from tests.conformance.processes import PATIENT, has_ended, python, serving
from tests.conformance.suite import CASE, named, shipped


def engine(*bugs):
    Path("engine.js").write_text(engines.source_with(*bugs), encoding="utf-8")
    return ["--timeout", PATIENT, "--", *engines.node(), "engine.js"]


@pytest.fixture
def loaded_once(monkeypatch):
    monkeypatch.setattr(ono99core.conformance, "load_cases", lambda: list(shipped()))


@pytest.mark.usefixtures("loaded_once")
class TestShippedCases:
    def test_with_no_command_this_engine_is_tested(self, ono99):
        result = ono99("conform", "--strict", "--json", "--clause", "P1")
        report = json.loads(result.stdout)
        assert (result.exit_code, report["verdict"], report["causes"]) == (0, "passed", [])
        assert report["passed"] == len(report["cases"]) > 0

    def test_a_difference_fails_until_the_line_that_is_printed_names_it(self, ono99):
        program = engine("a reshuffle never happens, and hands shrink")
        result = ono99("conform", "--junit", "out.xml", *program)
        assert (result.exit_code, result.stdout.count("DIFFERS")) == (1, 1)
        assert ElementTree.parse("out.xml").findall(".//failure")
        Path("known.txt").write_text(re.search(r"(?m)^ +expect-failure R4 .*", result.stdout)[0])
        result = ono99("conform", "--known", "known.txt", "--junit", "out.xml", *program)
        assert result.exit_code == 0
        assert not ElementTree.parse("out.xml").findall(".//failure")

    def test_a_run_that_tested_nothing_is_undecided(self, ono99):
        result = ono99(
            "conform",
            "--ruleset",
            "neu",
            "--",
            *serving(named("hold-on-0"), "result['rulesets'] = result['features'] = []"),
        )
        assert result.exit_code == 3
        assert "No case ran." in result.stdout

    def test_a_listed_game_gets_its_cases_which_the_filters_then_see(self, ono99):
        Path("engine.js").write_text(
            engines.source_with(("LIMIT = 76", "LIMIT = 999"), game="lobo-77")
        )
        result = ono99(
            "conform", "--json", "--case", "lobo-77/a-bust*", "--", *engines.node(), "engine.js"
        )
        report = json.loads(result.stdout)
        assert (result.exit_code, report["passed"], report["causes"][0]["known"]) == (1, 0, None)
        assert "cards and choices" in report["coverage"]

    def test_a_program_that_cannot_start_leaves_no_green_report(self, ono99):
        assert ono99("conform", "--case", "hold-on-0", "--junit", "out.xml").exit_code == 0
        result = ono99("conform", "--junit", "out.xml", "--json", "--", "no-such-program")
        assert (result.exit_code, json.loads(result.stdout)["error"]["code"]) == (2, "bad_program")
        (case,) = ElementTree.parse("out.xml").findall(".//testcase")
        assert "cannot start" in case.find("error").text

    @pytest.mark.parametrize("options", [["--junit"], ["--fuzz", 1, "--export"]])
    @pytest.mark.parametrize(
        "text",
        [
            "# For ono99 conform.\nextends: classic",
            '<?xml version="1.0"?>\n<testsuites name="pytest"/>',
            json.dumps({"ruleset": "classic", "cases": [CASE]}),
        ],
    )
    def test_a_file_of_another_kind_is_kept(self, ono99, options, text):
        Path("mine").write_text(text)
        result = ono99("conform", *options, "mine")
        assert (result.exit_code, Path("mine").read_text()) == (2, text)
        assert "so it is kept" in result.stderr

    def test_junit_gets_its_folder_and_can_be_read_by_others(self, ono99):
        Path("plain").touch()
        assert ono99("conform", "--case", "hold-on-0", "--junit", "a/b/out.xml").exit_code == 0
        assert Path("a/b/out.xml").stat().st_mode == Path("plain").stat().st_mode

    def test_known_differences_come_from_options_and_files(self, ono99):
        Path("known.txt").write_text("ignore direction:after-deal\nexpect-failure C9\n")
        program = engine(engines.FLOOR, engines.KEEPS_DIRECTION, engines.COUNTS_SEATS)
        result = ono99("conform", "--strict", "--known", "known.txt", "--skip", "R1", *program)
        assert result.exit_code == 0, result.stdout

    def test_the_fuzzers_case_is_told_and_kept(self, ono99):
        options = ["--case", "hello-*", "--fuzz", 600, "--export", "kept.json"]
        result = ono99("conform", *options, *engine(engines.OUT_EARLY))
        assert result.exit_code == 1
        assert "FAILED fuzz/fuzz-" in result.stdout
        assert "use --cases kept.json" in result.stdout
        assert conform(cases=load_cases("kept.json")).counts["passed"] == 1

    def test_listing_runs_nothing(self, ono99):
        result = ono99("conform", "--list", "--case", "hold-on-0", "--", "no-such-program")
        assert result.stdout == "classic-cards/hold-on-0  C7 C12\n"
        (case,) = json.loads(ono99("conform", "--list", "--json", "--case", "hold-on-0").stdout)[
            "cases"
        ]
        assert len(case["steps"][0]["setup"]["position"]["stock"]) == 42

    @pytest.mark.parametrize(
        ("arguments", "told"),
        [
            (["--", "no-such-program"], "cannot start 'no-such-program'"),
            (["--ruleset", "clasic"], "did you mean 'classic'?"),
            (["--clause", "C99"], "no case has the clause 'C99'"),
            (["--skip", "R99"], "no case or clause is 'R99'"),
            (["--ignore", "dircetion"], "did you mean 'direction'?"),
            (["--known", "nowhere.txt"], "no such file"),
            (["--export", "out.json"], "--rules or --fuzz"),
            (["--rules", "lobo77"], "did you mean 'lobo-77'?"),
            (["--"], "no command follows '--'"),
            (["--timeout", "0"], "--timeout"),
            (["--timeout", "nan"], "--timeout"),
            (["--case", "hold-on-0", "--junit", f"{__file__}/out.xml"], "cannot write"),
        ],
    )
    def test_a_bad_call_exits_2(self, ono99, arguments, told):
        result = ono99("conform", *arguments)
        assert result.exit_code == 2
        assert told in result.stderr

    def test_a_program_that_dies_at_once_is_told_in_json_too(self, ono99):
        result = ono99("conform", "--json", "--", *python("sys.exit('no deck')"))
        assert result.exit_code == 1
        assert "no deck" in json.loads(result.stdout)["problems"][0]


def test_cases_are_made_from_a_file_and_exported_and_pin_what_it_said(ono99):
    text = "players: {min: 2, max: 2}\nhand_size: 1\ntotal: {limit: 3}\n"
    text += "cards: {1: {count: 3, effects: [add: 1]}}"
    Path("house.yaml").write_text(text)
    result = ono99("conform", "--rules", "house.yaml", "--export", "tests/house.json", "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == 0
    assert report["coverage"]["cards and choices"] == {"covered": ["the move 1"], "missed": []}
    assert f"{report['passed']} passed" in ono99("conform", "--cases", "tests").stdout
    for options in (["--list"], ["--case", "the-move-1*"]):
        ono99("conform", "--rules", "house.yaml", "--export", "tests/house.json", *options)
        assert len(load_cases("tests")) == report["passed"]
    Path("house.yaml").write_text(text.replace("limit: 3", "limit: 4"))
    assert ono99("conform", "--cases", "tests").exit_code == 1


def test_an_author_runs_the_manuals_cases_on_their_own_ruleset(ono99):
    manual = (Path(__file__).parents[2] / "docs" / "porting.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(yaml|json)\n(.*?)```", manual, re.DOTALL))
    Path("house.yaml").write_text(blocks["yaml"])
    Path("mine.json").write_text(blocks["json"])
    assert ono99("conform", "--cases", "mine.json", "--ruleset", "house.yaml").exit_code == 0
    Path("house.yaml").write_text(blocks["yaml"].replace("skip: 1", "skip: 0"))
    assert ono99("conform", "--cases", "mine.json").exit_code == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_run_stops_the_program_and_reports_what_finished(tmp_path, number):
    cases = [CASE, {**CASE, "name": "hangs"}]
    (tmp_path / "mine.json").write_text(json.dumps({"ruleset": "classic", "cases": cases}))
    hang = "request['id'] > 3 and (os.mkdir(f'pid-{os.getpid()}'), time.sleep(600))"
    program = serving(load_cases(tmp_path), hang)
    options = ["--cases", "mine.json", "--junit", "out.xml", "--timeout", str(PATIENT)]
    command = [sys.executable, "-m", "ono99core", "conform", *options, "--", *program]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe, text=True) as run:
        while not (started := list(tmp_path.glob("pid-*"))) and run.poll() is None:
            time.sleep(0.05)
        assert "did not finish" in (tmp_path / "out.xml").read_text()
        run.send_signal(number)
        output, errors = run.communicate()
    assert (run.returncode, errors) == (128 + number, "")
    assert "Undecided. 2 cases: 1 passed, 0 failed, 0 differs, 1 skipped" in output
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "skipped", "errors")] == ["3", "1", "1"]
    assert has_ended(started[0].name.removeprefix("pid-"))
