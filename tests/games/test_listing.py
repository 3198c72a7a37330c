import json
import re
import shutil
import tomllib

import ono99core as ono
from ono99core.rules import shipped_groups
from ono99core.rules.reading import shipped
from tests.support import ROOT


def test_each_game_is_in_one_group_and_classic_is_first():
    written = tomllib.loads((ROOT / "ruleset/groups.toml").read_text(encoding="utf-8"))
    names = [name for group in shipped_groups().values() for name in group]
    assert list(shipped_groups()) == list(written)
    assert sorted(names) == sorted(path.stem for path in (ROOT / "ruleset").glob("*.yaml"))
    assert names == list(ono.shipped_rulesets())
    assert names[0] == "classic"


def test_a_file_that_no_group_names_is_still_listed(tmp_path, monkeypatch):
    for name in ("groups.toml", "classic.yaml"):
        shutil.copy(ROOT / "ruleset" / name, tmp_path)
    (tmp_path / "ours.yaml").touch()
    monkeypatch.setattr(shipped, "data_folder", lambda _: tmp_path)
    assert shipped_groups() == {"O'NO 99": ("classic",), "Other games": ("ours",)}


def test_rules_lists_the_games_under_their_headings(ono99):
    rows = json.loads(ono99("rules", "--json").stdout)["rulesets"]
    text = ono99("rules").stdout
    assert [row["name"] for row in rows] == list(ono.shipped_rulesets())
    assert re.findall(r"(?m)^(\S+)  ", text) == list(ono.shipped_rulesets())
    assert re.findall(r"(?m)^(.+)\n-+$", text) == list(dict.fromkeys(row["group"] for row in rows))
    assert max(map(len, text.splitlines())) <= 80
