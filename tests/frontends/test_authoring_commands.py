import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ono99core as ono
from ono99core.rules import ruleset_schema
from tests.support import ROOT


def test_help_lists_every_command(ono99):
    listed = re.findall(r"(?m)^  (\w+)  ", ono99("--help").stdout)
    assert " ".join(listed) == (
        "play replay rules explain print new check schema verify diff conform engine simulate web"
    )


@pytest.mark.parametrize("parent", ono.shipped_rulesets())
def test_new_writes_a_variant_whose_examples_all_work(ono99, parent):
    assert ono99("new", "house.yaml", "--from", parent).exit_code == 0
    assert ono.load_rules("house.yaml").cards == ono.load_rules(parent).cards
    text = re.sub(r"(?m)^( *)# (?=[\w ]+: [{\d])", r"\1", Path("house.yaml").read_text())
    assert len(ono.parse_rules(text).deck) == len(ono.load_rules(parent).deck) + 3


@pytest.mark.parametrize("typed", ["NEU", "\uff4e\uff45\uff55"])
def test_new_knows_a_shipped_game_however_its_name_is_typed(ono99, typed):
    ono99("new", "house.yaml", "--from", typed)
    assert ono.load_rules("house.yaml").cards == ono.load_rules("neu").cards
    assert ono99("new", typed).exit_code == 2


def test_new_finds_a_parent_file_from_the_new_one(ono99):
    Path("sub").mkdir()
    ono99("new", "a: #b.yaml", "--from", "neu")
    ono99("new", "sub/child.yaml", "--from", "a: #b.yaml")
    assert ono.load_rules("sub/child.yaml").description == "A variant of a: #b."


@pytest.mark.parametrize("file", ["mine.yaml", "no/folder.yaml", "neu"])
def test_new_overwrites_nothing_and_says_why(ono99, file):
    Path("mine.yaml").write_text("mine")
    result = ono99("new", file)
    assert (result.exit_code, Path("mine.yaml").read_text()) == (2, "mine")
    assert file in result.stderr


def test_check_goes_through_every_file_and_exits_by_the_worst(ono99):
    Path("bad.yaml").write_text("extends: classic\nhand_size: x")
    result = ono99("check", "bad.yaml", "neu")
    claims = len(ono.load_rules("neu").claims)
    assert (result.exit_code, result.stdout) == (1, f"neu: ok (Neu: 58 cards, {claims} claims)\n")
    assert result.stderr.startswith("bad.yaml:2:12: ")
    assert ono99("check", "missing.yaml", "bad.yaml").exit_code == 2
    lines = ono99("check", "--json", "bad.yaml", "neu").stdout.splitlines()
    assert json.loads(lines[0])["problems"][0]["code"] == "wrong_type"
    assert json.loads(lines[1]) == json.loads(ono99("check", "neu", "--json").stdout)


def test_explain_and_schema_print_what_the_library_gives(ono99):
    neu = ono.load_rules("neu")
    assert ono99("explain", "neu").stdout == ono.rulebook(neu)
    assert ono99("explain", "neu", "--markdown").stdout == ono.rulebook(neu, markdown=True)
    assert json.loads(ono99("explain", "neu", "--json").stdout)["sections"][0]["title"] == "Neu"
    assert json.loads(ono99("schema").stdout) == ruleset_schema()


def test_a_misspelt_command_gets_a_suggestion(ono99):
    result = ono99("vrify")
    assert result.exit_code == 2
    assert "there is no command 'vrify'; did you mean 'verify'?" in result.stderr


def test_a_warning_is_shown_and_fails_only_a_strict_check(ono99):
    Path("low.yaml").write_text("extends: classic\ntotal: {limit: 60}")
    for options, status in [((), 0), (("--json",), 0), (("--strict",), 1)]:
        result = ono99("check", "low.yaml", *options)
        assert result.exit_code == status
        assert result.stderr.startswith("low.yaml:2:9: warning: the card '99'")
    (warning,) = json.loads(ono99("check", "low.yaml", "--strict", "--json").stdout)["problems"]
    assert (warning["severity"], warning["path"]) == ("warning", ["total", "limit"])
    assert ono99("check", "--strict", "classic").exit_code == 0


@pytest.mark.parametrize("arguments", [["new", "house.yaml"], ["schema"], ["--help"]])
def test_a_full_disk_is_named_and_leaves_no_part_of_a_file(tmp_path, arguments):
    resource = pytest.importorskip("resource")
    with (tmp_path / "output").open("w") as output:
        result = subprocess.run(
            [sys.executable, "-B", "-m", "ono99core", *arguments],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"},
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert re.fullmatch(r"ono99: cannot write .*: the disk is full; .*\n", result.stderr)
    assert (result.returncode, [each.name for each in tmp_path.iterdir()]) == (2, ["output"])
