import re
import textwrap
import unicodedata

import pytest
import yaml

import ono99core as ono
from tests.support import problems, variant

CLEAN = """\
extends: classic
name: Café
description: “Don’t” – ever – go over 50.
hand_size: 3
next_starter: after_loser
total:
  limit: 50
  floor: none
cards:
  -5:
    count: 2
    effects:
      - add: -5
  thé:
    count: 2
    choices: [up, down]
    effects:
      - if: choice == 'up' and card != -5
        then: [end_turn]
"""  # noqa: RUF001


def indented_with(margin, width=2):
    return re.sub(rf"(?m)^(?: {{{width}}})+", lambda m: margin * (len(m[0]) // width), CLEAN)


SAME = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian, unmarked": CLEAN.encode("utf-16-be"),
    "utf-16 little-endian, unmarked": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decomposed card name": CLEAN.replace("thé", unicodedata.normalize("NFD", "thé")),
    "tabs": indented_with("\t"),
    "a tab for four spaces": indented_with("\t", 4),
    "a tab for eight spaces": indented_with("\t", 8),
    "a tab on one line": CLEAN.replace("      - if", "\t- if"),
    "a tab after a colon": CLEAN.replace("limit: ", "limit:\t"),
    "a tab before a comment": CLEAN.replace("50\n  f", "50\t# low\n  f"),
    "no-break spaces": indented_with("\xa0\xa0").replace("limit: ", "limit:\xa0"),
    "all indented": textwrap.indent(CLEAN, "    "),
    "all indented by a tab": textwrap.indent(CLEAN, "\t"),
    "fence": f"\n```yaml\n{CLEAN}```\n",
    "indented fence": textwrap.indent(f"~~~\n{CLEAN}~~~", "  "),
    "dashes": f"---\n{CLEAN}---\n",
    "curly quotes": CLEAN.replace("'up'", "\u2018up\u2019"),
    "curly double quotes": CLEAN.replace("'up'", "\u201cup\u201d"),
    "minus": CLEAN.replace("-5", "\u22125"),
    "en dash": CLEAN.replace("-5", "\u20135"),
    "letter case": CLEAN.replace("count", "COUNT")
    .replace("end_turn", "End_Turn")
    .replace(" and ", " AND "),
    "spaces in keys": CLEAN.replace("hand_size", "Hand size").replace("after_loser", "After loser"),
    "hyphens in keys": CLEAN.replace("next_starter", "next-starter").replace(
        "end_turn", "end-turn"
    ),
    "full-width": CLEAN.replace("hand_size: 3", "\uff48and_size: \uff13"),
    "quoted numbers": CLEAN.replace(": 2", ': "2"').replace("add: -5", "add: '-5'"),
    "null": CLEAN.replace("none", "null"),
    "tilde": CLEAN.replace("none", "~"),
    "one effect": CLEAN.replace("[end_turn]", "end_turn").replace("- add", "add"),
    "alias": CLEAN.replace("count: 2", "count: &n 2", 1).replace("count: 2", "count: *n"),
    "merge key": CLEAN.replace("-5:", "-5: &base").replace("count: 2\n    c", "<<: [*base]\n    c"),
    "empty section": CLEAN + "claims:\n  # none yet\n",
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_is_the_clean_ruleset(name):
    assert SAME[name] != CLEAN
    assert ono.parse_rules(SAME[name]).to_dict() == ono.parse_rules(CLEAN).to_dict()


def test_a_description_keeps_its_own_punctuation():
    assert f"description: {ono.parse_rules(CLEAN).description}\n" in CLEAN
    assert variant("description: |\n  ```\n  a\xa0b\n  ---").description == "```\na\xa0b\n---"


def test_tabs_and_spaces_that_cannot_be_lined_up_are_named():
    (problem,) = problems(b"extends: classic\ntotal:\n   limit: 5\n\tstart: 1")
    assert (problem.code, problem.line) == ("mixed_indentation", 4)


def test_bytes_that_are_not_text_are_refused():
    assert problems(b"\x81\x8d\xff")[0].code == "bad_encoding"


def test_text_is_read_without_the_parser_in_c(monkeypatch):
    monkeypatch.delattr(yaml, "CBaseLoader", raising=False)
    rules = variant("cards: {hold: {description: Why not? Yes ?, say: a\tb}}")
    assert (rules.cards[10].description, rules.cards[10].say) == ("Why not? Yes ?", "a\tb")


@pytest.mark.parametrize("escape", ["UFFFFFFFF", "U00110000", "q", "u12"])
def test_an_escape_for_no_character_is_located(escape):
    (problem,) = problems(f'extends: classic\nname: "\\{escape}"')
    assert (problem.code, problem.line) == ("yaml_syntax", 2)
