import json
from pathlib import Path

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
    assert "- Playing hold. Before: skips 0 players. Now: skips 1 player." in result.stdout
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
