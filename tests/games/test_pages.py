"""The pages for authors name all that there is."""

import re

import ono99core as ono
from ono99core.rules import EFFECTS, VARIABLES, WHO
from tests.support import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_page_of_games_has_each_with_its_players():
    rows = re.findall(r"(?m)^\| `([\w-]+)` \| (\d+(?:-\d+)?) \|", page("playing.md"))
    players = {name: ono.load_rules(name).players for name in ono.shipped_rulesets()}
    ends = {name: sorted({each.min, each.max}) for name, each in players.items()}
    assert rows == [(name, "-".join(map(str, each))) for name, each in ends.items()]


def test_the_language_page_has_every_effect_and_variable():
    named = set(re.findall(r"`(\w+)[`:]", page("language.md")))
    assert {*EFFECTS, *VARIABLES, *WHO} - named == {"mover"}
