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
from tests.conformance import third_party
from tests.conformance.processes import PATIENT, has_ended, python
from tests.conformance.suite import CASE, shipped

THIRD_PARTY = ["--timeout", PATIENT, "--", sys.executable, third_party.__file__]


@pytest.fixture
def loaded_once(monkeypatch):
    monkeypatch.setattr(ono99core.conformance, "load_cases", lambda: list(shipped()))


@pytest.mark.usefixtures("loaded_once")
def test_this_engine_conforms(ono99):
    result = ono99("conform", "--strict", "--json", "--ruleset", "classic")
    report = json.loads(result.stdout)
    assert result.exit_code == 0
    assert report["passed"] == len(report["cases"]) >= 150
    assert report["failed"] == report["differs"] == report["skipped"] == 0


@pytest.mark.usefixtures("loaded_once")
class TestShippedCases:
    @pytest.mark.parametrize(
        ("options", "quirk", "status", "told"),
        [
            ([], "floor", 0, "DIFFERS"),
            (["--strict"], "floor", 1, "DIFFERS"),
            ([], "reverse_skips", 1, "FAILED"),
            (["--ruleset", "neu"], "floor", 1, "No case ran."),
        ],
    )
    def test_the_status_follows_the_verdicts(self, ono99, options, quirk, status, told):
        result = ono99("conform", *options, *THIRD_PARTY, quirk)
        assert result.exit_code == status
        assert told in result.stdout

    def test_junit_is_written_beside_the_report(self, ono99):
        result = ono99(
            "conform", "--clause", "C9", "--junit", "out.xml", *THIRD_PARTY, "counts_seats"
        )
        failures = ElementTree.parse("out.xml").findall(".//failure")
        assert len(failures) == result.stdout.count("FAILED") > 0

    def test_junit_gets_its_folder_and_can_be_read_by_others(self, ono99):
        Path("plain").touch()
        assert ono99("conform", "--case", "hold-on-0", "--junit", "a/b/out.xml").exit_code == 0
        assert Path("a/b/out.xml").stat().st_mode == Path("plain").stat().st_mode

    def test_known_differences_come_from_options_and_files(self, ono99):
        Path("known.txt").write_text("ignore direction:after-deal\nexpect-failure C9\n")
        quirks = [*THIRD_PARTY, "floor", "keeps_direction", "counts_seats"]
        assert ono99("conform", "--strict", "--known", "known.txt", *quirks).exit_code == 1
        result = ono99("conform", "--strict", "--known", "known.txt", "--skip", "R1", *quirks)
        assert result.exit_code == 0, result.stdout

    def test_the_fuzzers_case_is_told_and_kept(self, ono99):
        options = ["--case", "hello-*", "--fuzz", 600, "--export", "kept.json"]
        result = ono99("conform", *options, *THIRD_PARTY, "out_on_third")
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
            (["--known", "nowhere.txt"], "no such text file"),
            (["--export", "out.json"], "--rules or --fuzz"),
            (["--rules", "lobo77"], "did you mean 'lobo-77'?"),
            (["--rules", "neu", "--export", __file__], "it is left alone"),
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
    Path("house.yaml").write_text(text.replace("limit: 3", "limit: 4"))
    assert ono99("conform", "--cases", "tests").exit_code == 1


def test_an_author_runs_the_manuals_cases_on_their_own_ruleset(ono99):
    manual = (Path(__file__).parents[2] / "docs" / "conformance.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(yaml|json)\n(.*?)```", manual, re.DOTALL))
    Path("house.yaml").write_text(blocks["yaml"])
    Path("mine.json").write_text(blocks["json"])
    assert ono99("conform", "--cases", "mine.json", "--ruleset", "house.yaml").exit_code == 0
    Path("house.yaml").write_text(blocks["yaml"].replace("skip: 1", "skip: 0"))
    assert ono99("conform", "--cases", "mine.json").exit_code == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_run_stops_the_program(tmp_path, number):
    (tmp_path / "mine.json").write_text(json.dumps({"ruleset": "classic", "cases": [CASE]}))
    hung = python("input(); os.mkdir(f'pid-{os.getpid()}'); time.sleep(600)")
    arguments = ["conform", "--cases", "mine.json", "--timeout", str(PATIENT), "--", *hung]
    with subprocess.Popen(
        [sys.executable, "-m", "ono99core", *arguments],
        cwd=tmp_path,
    ) as run:
        while not (started := list(tmp_path.glob("pid-*"))) and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(number)
    assert run.returncode == 128 + number
    assert has_ended(started[0].name.removeprefix("pid-"))
