"""The example in docs/architecture.md is all that a new effect takes."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, blocks

USES_IT = """
import json, runpy
import ono99core as ono
from ono99core.conformance import generate_cases
from ono99core.frontends.hand import label_hand
from ono99core.frontends.faces import face_of
from ono99core.frontends.web.vocabulary import vocabulary
from ono99core.rules import ruleset_schema
from ono99core.verify import verify
from ono99core.verify.strategies import pick_ruleset
from random import Random

rules = ono.parse_rules('''
players: {min: 3, max: 3}
hand_size: 1
total: {limit: 5}
cards:
  1: {count: 4, effects: [add: 1]}
  x: {count: 2, effects: [go_anticlockwise]}
claims:
  x sends play anticlockwise: {always: direction == -1, when: card == 'x'}
  play is always clockwise: {always: direction == 1}
''')
with open("x.yaml", "w") as file:
    file.write(rules.to_yaml())
game = ono.Game.at(rules, {"hands": [["x"], ["1"], ["1"]]})
labels = label_hand(game.view(0), "ABC")[0].notes
game.play("x")
played = next(event for event in game.events() if event.type == "played")
asked = played.outcome.to_dict()
report, random = verify(rules, all_checks=True), Random(0)
drawn = [pick_ruleset(random.randint, format=3) for _ in range(40)]
template = open("ono99core/engine/records.pxd").read()
print(json.dumps({
    "play": [rules.format, game.direction, game.turn],
    "json": [asked["goes_anticlockwise"], ono.Game.from_json(game.to_json()).turn],
    "words": [ono.explain_card(rules, "x"), *labels, ono.describe(played)],
    "face": face_of(rules.cards[1]).colour,
    "verdicts": {row.name: row.verdict for row in report.results},
    "texts": {
        "schema": str(ruleset_schema()),
        "editor": str(vocabulary()),
        "strategies": str([each.to_dict() for each in drawn]),
        "C types": runpy.run_path("hatch_build.py")["_filled_in"](template),
    },
    "cases": [case.id for case in generate_cases("x.yaml").cases],
}))
"""


def apply(diff, folder):
    for path, body in re.findall(r"(?m)^--- (.*)\n((?:(?!---)[ +-].*\n)+)", diff):
        lines, text = body.splitlines(keepends=True), (folder / path).read_text()
        old = "".join(line[1:] for line in lines if line[0] != "+")
        new = "".join(line[1:] for line in lines if line[0] != "-")
        assert text.count(old) == 1, path
        (folder / path).write_text(text.replace(old, new))


@pytest.mark.slow
def test_three_changes_make_an_effect_work_everywhere(tmp_path):
    for name in ("ono99core", "ruleset", "specs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "hatch_build.py", tmp_path)
    (diff,) = (text for kind, text in blocks(ROOT / "docs/architecture.md") if kind == "diff")
    assert diff.count("--- ") == 3
    apply(diff, tmp_path)
    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    run = subprocess.run(
        [sys.executable, "-c", USES_IT],
        cwd=tmp_path,
        env=env,
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout)
    assert (found["play"], found["json"], found["face"]) == ([3, -1, 2], [True, 2], "violet")
    book, label, sentence = found["words"]
    assert (book, label) == ("Turns play anticlockwise.", "go right")
    assert "turns play anticlockwise" in sentence
    assert [name for name, text in found["texts"].items() if "anticlockwise" not in text] == []
    verdicts = found["verdicts"]
    assert verdicts["x sends play anticlockwise"] == verdicts["turn-passes-as-asked"] == "proved"
    assert verdicts["play is always clockwise"] == "refuted"
    assert any("a-turn-to-anticlockwise" in name for name in found["cases"])
