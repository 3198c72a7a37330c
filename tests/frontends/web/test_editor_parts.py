import pytest

import ono99core as ono
from ono99core.frontends.web import work
from ono99core.frontends.web.vocabulary import reference
from ono99core.frontends.web.witness import witness_scene
from ono99core.rules import EFFECTS, OPERATORS, VARIABLES, ruleset_schema, starter_text
from ono99core.verify import Verifier
from tests.frontends.web.support import DOWN, ENDLESS, PATIENCE
from tests.support import CLASSIC, after, at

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
    added, line = work.add(work.add(text, kind, "first")[0], kind, "second")
    assert ("add: 5" if kind == "card" else "tokens >= 0") in added.split("\n")[line - 1]
    before, after = ono.parse_rules(text).to_dict(), ono.parse_rules(added).to_dict()
    names = [each["name"] for each in after[f"{kind}s"]]
    for name in ("first", "second"):
        del after[f"{kind}s"][names.index(name)]
        names.remove(name)
    assert after == before


@pytest.mark.parametrize("name", ["+2", "-3", "*", "a #1", "[x]", '"', "it's", "<<", "none", "蛙"])
@pytest.mark.parametrize("text", ["extends: neu", f"extends: neu\ncards: {{{CARD}}}"])
def test_a_name_is_added_as_it_was_typed(text, name):
    added, _ = work.add(text, "card", f" {name} ")
    assert name in [card.name for card in ono.parse_rules(added).cards]


@pytest.mark.parametrize(
    ("text", "kind", "name", "reason"),
    [
        (LAYOUTS[0], "card", "7", "has a card '7'"),
        (LAYOUTS[0], "card", " HOLD", "has a card 'HOLD'"),
        (LAYOUTS[0], "card", "h\u200bold", "card|looks like"),
        (LAYOUTS[0], "card", "a:b", "cannot be added"),
        (LAYOUTS[0], "claim", "A bust can happen", "has a claim"),
        ('{"extends": "neu"}', "card", "frog", "cannot be added"),
    ],
    ids=range(6),
)
def test_an_addition_that_would_change_or_break_something_is_refused(text, kind, name, reason):
    with pytest.raises(ono.OnoError, match=reason):
        work.add(text, kind, name)


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_a_copy_that_was_renamed_and_edited_still_knows_its_parent(name):
    data = ono.load_rules(name).to_dict() | {"name": "Mine", "description": ""}
    data["cards"][0]["count"] += 1
    for claims in (data["claims"], []):
        rules = ono.make_rules(data | {"claims": claims})
        assert work._parent(rules.to_yaml(), rules) == name


def test_a_game_of_ones_own_is_offered_no_parent():
    with pytest.raises(ono.OnoError, match="no variant or copy"):
        work.changes(ENDLESS, 1)


def test_a_claim_is_judged_once_for_each_game(monkeypatch):
    asked, verify = [], Verifier.verify

    def spy(self, rules, **options):
        asked.append([claim.name for claim in rules.claims])
        return verify(self, rules, **options)

    def judged(text):
        return [(mark.line, mark.label, mark.tone) for mark in work.judge(text, PATIENCE)]

    monkeypatch.setattr(Verifier, "verify", spy)
    text = DOWN + "claims:\n  a: {never: total < -15}\n"
    assert judged(text) == [(8, "refuted", "bad")]
    renamed = "#" + text.replace("Down", "Mine").replace(
        "claims:", "claims:\n  b: {possible: bust}"
    )
    assert judged(renamed) == [(8, "proved", "good"), (9, "refuted", "bad")]
    assert judged(text.replace("-21", "-14")) == [(8, "proved", "good")]
    assert asked == [["a"], ["b"], ["a"]]


def test_the_reference_explains_every_key_effect_and_variable():
    rows = {word.rpartition("▸ ")[2]: about for _, part in reference() for word, about in part}
    assert "purple" in rows["color"]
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
