import json
import subprocess
from pathlib import Path

import pytest

import ono99core as ono

HOUSE = """
extends: classic
name: "[red]House\\e[0m"
players: {max: 2}
claims:
  ../<b>deep</b>: {never: total <= -40}
  safe: {never: bust and total_before <= 89}
"""


@pytest.fixture
def house(ono99):
    Path("house.yaml").write_text(HOUSE)
    return "house.yaml"


def test_a_refutation_is_told_and_its_witness_replays(ono99, house):
    result = ono99("verify", house, "--witnesses", "out")
    assert result.exit_code == 1
    assert result.stdout.startswith("[red]House\\x1b[0m\n")
    assert "REFUTED  ../<b>deep</b> (witness)" in result.stdout
    assert result.stdout.endswith("Failed. 2 claims: 1 refuted and 1 proved. See the advice.\n")
    assert [str(path) for path in Path().rglob("*.json")] == ["out/b-deep-b.witness.json"]
    assert "the total is -40" in ono99("replay", "out/b-deep-b.witness.json").stdout
    assert not Path(".hypothesis").exists()


@pytest.mark.parametrize("folder", ["$HOME's `games`", "-out"])
def test_the_replay_command_can_be_pasted_into_a_shell(ono99, house, folder):
    lines = ono99("verify", house, f"--witnesses={folder}").stdout.splitlines()
    [command] = [line for line in lines if line.lstrip().startswith("ono99 replay")]
    shell = subprocess.run(
        ["sh", "-c", f"printf '%s\\n' {command}"], capture_output=True, text=True
    )
    assert "the total is -40" in ono99(*shell.stdout.splitlines()[1:]).stdout


def test_json_has_a_row_for_each_check(ono99, house):
    rows = {
        row["name"]: row for row in json.loads(ono99("verify", house, "--json").stdout)["results"]
    }
    assert all(row.keys() >= {"name", "verdict", "method"} for row in rows.values())
    assert rows["round-is-bounded"].items() >= {"players": 2, "bound": 46}.items()
    assert "witness" not in rows["safe"]
    assert ono.Game.from_json(json.dumps(rows["../<b>deep</b>"]["witness"])).total == -40


@pytest.mark.parametrize(("options", "status"), [((), 0), (("--strict",), 1)])
def test_an_unproved_claim_fails_only_strict(ono99, house, options, status):
    assert ono99("verify", house, "--budget", "1e-9", *options).exit_code == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--budget", "0"], "the budget must be above 0"),
        (["--witnesses", "house.yaml/x"], "cannot make the folder"),
        (["clasic"], "did you mean 'classic'?"),
    ],
)
def test_a_bad_call_says_why(ono99, house, arguments, message):
    result = ono99("verify", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_last_line_counts_the_endings_that_are_undecided(ono99, house):
    last = ono99("verify", house, "--budget", "1e-9").stdout.splitlines()[-1]
    assert "Undecided: round-can-end at 1 table size, round-is-bounded at 1 table size" in last
