import json
import signal
import subprocess
from pathlib import Path

import pytest

import ono99core as ono
from ono99core.verify import suite

SMALL = "extends: classic\nplayers: {max: 2}\ncards: {reverse: {effects: [reverse]}}\n"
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
    assert "REFUTED  ../<b>deep</b>\n" in result.stdout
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
        row["name"]: row
        for row in json.loads(ono99("verify", house, "--json", "--all").stdout)["results"]
    }
    assert all(row.keys() >= {"name", "verdict", "method"} for row in rows.values())
    assert rows["round-is-bounded"].items() >= {"players": 2, "bound": 46}.items()
    assert "witness" not in rows["safe"]
    assert ono.Game.from_json(json.dumps(rows["../<b>deep</b>"]["witness"])).total == -40


@pytest.mark.parametrize(("options", "status"), [((), 3), (("--strict",), 1)])
def test_an_unproved_claim_is_undecided_and_fails_strict(ono99, house, options, status):
    assert ono99("verify", house, "--budget", "1e-9", *options).exit_code == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Missing argument"),
        (["classic", "--budget", "0"], "the budget must be above 0"),
        (["classic", "--witnesses", "house.yaml/x"], "cannot make the folder"),
        (["clasic"], "did you mean 'classic'?"),
    ],
)
def test_a_bad_call_says_why(ono99, house, arguments, message):
    result = ono99("verify", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_game_that_may_get_stuck_is_no_pass(ono99):
    Path("plain.yaml").write_text("extends: classic")
    result = ono99("verify", "plain.yaml", "--budget", "1e-9")
    assert result.exit_code == 3
    assert result.stdout.endswith(
        "Undecided. The ruleset has no claims. It is not known whether the game can get stuck.\n"
    )


def test_a_pass_is_in_plain_words_and_strict_fails_on_its_advice(ono99):
    Path("idle.yaml").write_text(f"{SMALL}claims: {{idle: {{never: total > 99}}}}")
    result = ono99("verify", "idle.yaml")
    assert result.exit_code == 0
    assert "  proved   the game cannot get stuck, with 2 players in\n" in result.stdout
    assert not any(word in result.stdout for word in ("z3", "lemma", "witness", "invariant"))
    assert ono99("verify", "idle.yaml", "--strict").exit_code == 1


def test_each_of_several_files_is_answered_and_the_gravest_answer_is_the_status(ono99, house):
    Path("plain.yaml").write_text(SMALL)
    assert ono99("verify", house, "plain.yaml").exit_code == 1
    result = ono99("verify", "lost.yaml", house, "plain.yaml", "--json")
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    assert [report.get("answer") for report in reports] == [None, "failed", "passed"]
    assert (result.exit_code, reports[2]["file"]) == (2, "plain.yaml")


def test_a_witness_replaces_only_a_witness_and_the_verdicts_are_told_anyway(ono99, house):
    file = Path("out/b-deep-b.witness.json")
    for _ in range(2):
        assert ono99("verify", house, "--witnesses", "out").exit_code == 1
    assert ono.Game.from_json(file.read_text()).notes == {"witness": "../<b>deep</b>"}
    file.write_text(save := ono.Game(ono.load_rules(), 2).to_json())
    result = ono99("verify", house, "--witnesses", "out")
    assert (result.exit_code, file.read_text()) == (2, save)
    assert "Failed. 2 claims" in result.stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_reports_what_it_finished(ono99, house, monkeypatch, number):
    monkeypatch.setattr(suite, "advice_on_play", lambda *_: signal.raise_signal(number) or [])
    result = ono99("verify", house, "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == 128 + number
    assert [row["verdict"] for row in report["results"]] == ["refuted", "proved", "proved"]
    assert "stopped" in report["notes"][0]
