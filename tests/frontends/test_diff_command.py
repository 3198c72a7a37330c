import json
import shutil
import subprocess
from pathlib import Path

import pytest

from ono99core.verify.diff import compare

HOUSE = """
extends: classic
name: "[red]House\\e[0m"
cards:
  hold: {effects: [skip: 1]}
"""


def test_a_difference_is_told_and_its_witness_replays(ono99):
    Path("house.yaml").write_text(HOUSE)
    result = ono99("diff", "house.yaml", "--witnesses", "out")
    assert result.exit_code == 1
    assert result.stdout.startswith("From O'NO 99 to [red]House\\x1b[0m\n\nThe card hold\n")
    assert "- Playing hold. Before: skips no players. Now: skips 1 player." in result.stdout
    assert "ono99 replay out/hold.witness.json" in result.stdout
    assert "played hold" in ono99("replay", "out/hold.witness.json").stdout


def test_json_has_the_verdict_and_the_differences(ono99):
    Path("house.yaml").write_text("extends: classic\ncards: {5: {effects: [add: 1, add: 4]}}")
    result = ono99("diff", "house.yaml", "classic", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["same"], found["differences"]) == (0, True, [])
    Path("house.yaml").write_text("extends: classic\nplayers: {max: 3}")
    result = ono99("diff", "classic", "house.yaml", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["same"]) == (1, False)
    assert [(row["before"], row["after"]) for row in found["differences"]] == [(8, 3)]


def test_a_bad_call_says_what_to_do(ono99):
    for arguments, advice in [
        (["classic"], "name the ruleset to compare it with"),
        (["classic", "clasic"], "did you mean 'classic'?"),
        (["classic", "neu", "--budget", "nan"], "the budget must be above 0"),
    ]:
        result = ono99("diff", *arguments)
        assert result.exit_code == 2
        assert advice in result.stderr


def test_what_is_undecided_exits_with_3(ono99):
    Path("house.yaml").write_text("extends: classic\ncards: {5: {effects: [add: 1, add: 4]}}")
    result = ono99("diff", "house.yaml", "--budget", "1e-9")
    assert (result.exit_code, result.stdout.splitlines()[-1][:10]) == (3, "Undecided:")


def test_ctrl_c_reports_what_was_found(ono99, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(compare, "search_for", interrupt)
    Path("house.yaml").write_text(f"{HOUSE}tokens: {{start: 2}}")
    result = ono99("diff", "house.yaml", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["same"]) == (130, None)
    assert [row["subject"] for row in found["differences"]] == ["tokens.start", "hold"]
    assert "stopped early" in found["notes"][-1]


@pytest.fixture
def repository(ono99, monkeypatch):
    """A variant and its parent, both committed."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd().parent))
    Path("my games").mkdir()
    Path("base.yaml").write_text("extends: classic\nclaims: {safe: {never: total > 99}}")
    Path("my games/child.yaml").write_text("extends: ../base.yaml\nname: Child")
    who = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0")
    for command in (["init"], ["add", "."], [*who, "commit", "-m", "First"]):
        subprocess.run(["git", *command], check=True, capture_output=True)


def test_since_sees_a_change_to_the_parent(ono99, repository):
    assert ono99("diff", "--since", "HEAD", "my games/child.yaml").exit_code == 0
    Path("base.yaml").write_text("extends: classic\nhand_size: 3")
    result = ono99("diff", "--since", "HEAD", "my games/child.yaml")
    assert result.exit_code == 1
    assert result.stdout.startswith("From Child at HEAD to Child\n")
    assert "hand_size was 4, and is now 3." in result.stdout
    assert "The claim 'safe' was removed." in result.stdout


def test_since_reads_a_parent_that_is_gone(ono99, repository):
    Path("base.yaml").rename("parent.yaml")
    Path("my games/child.yaml").write_text("extends: ../parent.yaml")
    assert ono99("diff", "--since", "HEAD", "my games/child.yaml").exit_code == 0


def test_since_says_what_git_lacks(ono99, repository):
    Path("new.yaml").write_text("extends: classic")
    for arguments, advice in [
        (["nope", "base.yaml"], "git has no revision 'nope'"),
        (["--output=x", "base.yaml"], "git has no revision"),
        (["HEAD", "new.yaml"], "at 'HEAD' there was no file 'new.yaml'"),
        (["HEAD", "classic"], "is a shipped game"),
        (["HEAD", "base.yaml", "new.yaml"], "leave out B"),
    ]:
        result = ono99("diff", "--since", *arguments)
        assert (result.exit_code, advice in result.stderr) == (2, True), result.stderr
    shutil.move(".git", "elsewhere")
    assert "kept in git" in ono99("diff", "--since", "HEAD", "base.yaml").stderr
