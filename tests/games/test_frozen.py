"""The frozen samples of the later formats. `test_saves.py` replays the saves too."""

import json

import pytest

import ono99core as ono
from tests.support import ROOT

FROZEN = ROOT / "tests/frozen"


@pytest.mark.parametrize("format", [2, 3])
def test_a_ruleset_of_a_later_format_still_means_the_same(format):
    resolved = json.loads((FROZEN / f"ruleset-format-{format}.json").read_bytes())
    assert ono.load_rules(FROZEN / f"ruleset-format-{format}.yaml").to_dict() == resolved


@pytest.mark.parametrize("path", sorted(FROZEN.glob("save-*.json")), ids=lambda path: path.stem)
def test_a_save_is_written_again_in_its_own_format_with_its_checksum(path):
    frozen = json.loads(path.read_bytes())
    again = json.loads(ono.Game.from_json(path.read_bytes()).to_json())
    assert (again["format"], again["checksum"]) == (frozen["format"], frozen["checksum"])
