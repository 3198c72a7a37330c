"""What every command does with a faulty call, and with a file that is not its own."""

import json
from pathlib import Path

import pytest

FAULTY = "extends: classic\nhand_size: many\n"


@pytest.mark.parametrize(
    ("arguments", "status", "code", "lines"),
    [
        (["check", "faulty.yaml"], 1, "invalid_ruleset", [2]),
        (["check", "absent.yaml"], 2, "invalid_ruleset", [0]),
        (["check"], 2, "bad_call", []),
        (["explain", "faulty.yaml"], 2, "invalid_ruleset", [2]),
        (["verify", "faulty.yaml"], 2, "invalid_ruleset", [2]),
        (["diff", "classic", "faulty.yaml"], 2, "invalid_ruleset", [2]),
        (["simulate", "faulty.yaml"], 2, "invalid_ruleset", [2]),
        (["conform", "--rules", "faulty.yaml"], 2, "invalid_ruleset", [2]),
        (["replay", "faulty.yaml"], 2, "not_a_save", []),
        (["simulate", "--gmaes", "5"], 2, "bad_call", []),
    ],
)
def test_a_fault_has_its_status_and_its_json(ono99, arguments, status, code, lines):
    Path("faulty.yaml").write_text(FAULTY)
    result = ono99(*arguments, "--json")
    told = json.loads(result.stdout)
    assert (result.exit_code, told["error"]["code"]) == (status, code)
    assert [problem["line"] for problem in told["problems"]] == lines
    plainly = ono99(*arguments)
    assert (plainly.exit_code, plainly.stdout) == (status, "")
    assert told["error"]["message"] in plainly.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["print", "--output"],
        ["simulate", "--games", "5", "--jobs", "1", "--report"],
    ],
)
def test_a_page_replaces_only_a_page_of_the_same_command(ono99, arguments):
    page = Path("index.html")
    page.write_text(mine := "<!doctype html><title>My site</title>")
    assert (ono99(*arguments, page).exit_code, page.read_text()) == (2, mine)
    page.write_text("")  # As mktemp leaves it.
    assert [ono99(*arguments, page).exit_code for _ in range(2)] == [0, 0]
    assert page.read_text().rstrip().endswith("</html>")
