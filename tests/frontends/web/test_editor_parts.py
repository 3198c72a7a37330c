import pytest

import ono99core as ono
from ono99core.frontends.web import work
from ono99core.frontends.web.draft import decorations
from ono99core.frontends.web.reference import parts
from ono99core.frontends.web.witness import witness_scene
from ono99core.rules import EFFECTS, OPERATORS, VARIABLES, ruleset_schema, starter_text
from tests.support import CLASSIC, after, at


def test_a_problem_is_marked_on_its_line_and_word():
    text = "extends: classic\ncards:\n  🎉: {count: 1, efects: []}\n"
    word, line = decorations(text, work.check(text), "bad")
    assert line["line"] == 3
    assert text[word["from"] : word["to"]] == "efects"
    assert "did you mean 'effects'?" in line["attributes"]["data-fault"]


@pytest.mark.parametrize("text", ["", "\n\n", "a: [", "a: 1\u2028b: [\x85", "```\nextends: x\n```"])
def test_every_mark_lies_within_the_text(text):
    marks = list(decorations(text, work.check(text), "bad"))
    assert marks
    for mark in marks:
        assert 1 <= mark.get("line", 1) <= text.count("\n") + 1
        assert 0 <= mark.get("to", 0) <= len(text)


CARD = "a: {count: 1, effects: []}"
LAYOUTS = [
    starter_text("classic", "Mine"),
    *(path.read_text("utf-8") for path in ono.shipped_rulesets().values()),
    "extends: neu",
    "extends: neu\ncards:\nclaims: {}  # None yet.\n\n",
    f"extends: neu\nCards:\n    {CARD}\n# A note.\n    b{CARD}\nhand_size: 2\n",
    f"extends: neu\ncards:\n\t{CARD}\nclaims: none\n",
    f"extends: neu\ncards: {{{CARD}}}\nclaims:\n  {{a: {{never: bust}}}}\n",
    "```yaml\n  extends: neu\n  cards:\n    New Card: {count: 1, effects: []}\n```\n",
    "extends: neu\ndescription: |  # as written\n  cards:\n  # Two lines.\n",
]


@pytest.mark.parametrize("text", LAYOUTS, ids=range(len(LAYOUTS)))
@pytest.mark.parametrize("kind", ["card", "claim"])
def test_an_addition_works_and_changes_nothing_else(text, kind):
    text = work.add(text, kind).text
    added, (line, column, length) = work.add(text, kind)
    name = added.split("\n")[line - 1][column - 1 :][:length]
    before, after = ono.parse_rules(text).to_dict(), ono.parse_rules(added).to_dict()
    after[f"{kind}s"].remove(next(each for each in after[f"{kind}s"] if each["name"] == name))
    assert after == before


def test_an_addition_that_would_break_the_text_is_refused_but_a_broken_text_gets_one():
    with pytest.raises(ono.OnoError, match="A card cannot be added here"):
        work.add('{"extends": "neu"}', "card")
    assert work.add("", "claim").text.startswith("claims:\n  new claim:\n    always:")


def test_the_reference_explains_every_key_effect_and_variable():
    rows = {word.rpartition("▸ ")[2]: about for _, part in parts() for word, about in part}
    schema = ruleset_schema()
    keys = [
        k for each in (schema, *schema["definitions"].values()) for k in each.get("properties", ())
    ]
    for word in (*keys, *VARIABLES, *OPERATORS):
        assert rows[word], word
    for name, spec in EFFECTS.items():
        assert rows[f"{name}: N" if spec.takes_amount else name].startswith(spec.meaning)


def test_a_witness_ends_on_the_move_and_not_on_the_next_deal():
    game = after(at(CLASSIC, "2 9 / 3 hold", total=95), "9")
    assert (game.round, game.total) == (2, 0)
    scene = witness_scene(game, 1)
    assert (scene["round"], scene["total"], scene["moment"]["title"]) == (1, 104, "Bust!")
    assert [(seat["hand"], seat["tokens"]) for seat in scene["seats"]] == [("2", 2), ("3, hold", 3)]
