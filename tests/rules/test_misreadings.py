"""A file is read as it was meant, or refused at its line."""

import json
import pickle

import pytest

import ono99core as ono
from ono99core.rules import rules_from_dict
from tests.support import CLASSIC, play_on, problems, refusal, variant


def card(name="toad", keys="effects: [add: 5]"):
    return f"cards:\n  {name}: {{count: 2, {keys}}}"


LISTED = "cards:\n  toad:\n    count: 2\n    effects:\n      {0}add: 5\n      {0}reverse"
ACE = "effects: [add: choice], choices: "


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("hand_size\uff1a3", "hand_size: 3"),
        ("\u2060hand_size: 3", "hand_size: 3"),
        ("hand_\u00adsize: 3", "hand_size: 3"),
        ("hand_size: \u200f3", "hand_size: 3"),
        ("hand_size: \u0663", "hand_size: 3"),
        ("name\uff1a\u4e00\uff0c\u4e8c\uff1a\u4e09", "name: \u4e00\uff0c\u4e8c\uff1a\u4e09"),
        ("tokens: \uff5bstart: 1\uff5d", "tokens: {start: 1}"),
        ("tokens: {start: 1\u060c max: 2}", "tokens: {start: 1, max: 2}"),
        ("description: \u00abAim: low\u00bb", "description: '\u00abAim: low\u00bb'"),
        ("description: \u201cAim: low\u201d", "description: 'Aim: low'"),
        ("draw: \u300cafter_turn\u300d", "draw: after_turn"),
        (card(keys=ACE + "[1\u30012]"), card(keys=ACE + "[1, 2]")),
        (card("\u725b\uff11").replace(":", "\uff1a"), card("\u725b\uff11")),
        (
            card(keys="description: a\uff0cb\uff0ceffects: []"),
            card(keys="description: a\uff0cb, effects: []"),
        ),
        ("name: \u201eSpiel\u201c  # mine", "name: Spiel"),
        ("name: \u2018Jo\u2019s\u2019", "name: Jo\u2019s"),
        ("\uff03 mine\ntokens: {start:\xa01}\xa0# one", "tokens: {start: 1}"),
        (card("\u300c\u725b\u300d"), card("\u725b")),
        (card("to\u200bad"), card()),
        (card("10\u200e"), card("10")),
        ("name:\u200f Toad", "name: Toad"),
        ("claims: {a: {never: card == 'ho\u200fld'}}", "claims: {a: {never: card == 'hold'}}"),
        (card(keys="effects: [], choices: [a\uff0cb]"), card(keys="effects: [], choices: [a, b]")),
        (card(keys=ACE + "\u3010\uff11\uff0c2\u3011"), card(keys=ACE + "[1, 2]")),
        (
            card(keys="say: \u201cUp, up\u201d, effects: []"),
            card(keys="say: 'Up, up', effects: []"),
        ),
        ("claims: {a: {never: card == \u00abhold\u00bb}}", "claims: {a: {never: card == 'hold'}}"),
        ("cards: {99: null, hold: None}", "cards: {99: {count: 0}, hold: {count: 0}}"),
        (
            "x-both: &both [add: 1, reverse]\nafter_card: [*both, skip: 1]",
            "after_card: [add: 1, reverse, skip: 1]",
        ),
        *((LISTED.format(mark), LISTED.format("- ")) for mark in ("\u25cf ", "* ", "\u2014 ")),
    ],
)
def test_what_has_one_meaning_is_read_so(typed, meant):
    assert (variant(typed), variant(typed).warnings) == (variant(meant), ())


@pytest.mark.parametrize(
    "name",
    [
        *("\u2764\ufe0f", "1\ufe0f\u20e3", "\U0001f468\u200d\U0001f373", "\u25cf", "+ 5"),
        *("\u0645\u06cc\u200c\u0631\u0648", "\u725b\uff1a\u5927", "\u3010\u725b\u3011", "?"),
    ],
)
def test_a_name_keeps_its_own_marks(name):
    rules = variant(f"{card(name)}\nclaims:\n  a:\n    never: card == '{name}'")
    assert rules.cards[-1].name == name


@pytest.mark.parametrize(
    ("typed", "meant", "code", "line"),
    [
        ("name: Table #4", "name: 'Table #4'", "cut_by_comment", 2),
        ("name: #best game", "name: '#best game'", "cut_by_comment", 2),
        ("name: Bj\u00c3\u00b6rn", "name: Bj\u00f6rn", "garbled_text", 2),
        (card("\uff48old"), card("hold"), "look_alike", 3),
        (card("h\u043eld"), card("hold"), "look_alike", 3),
        (card("\uff11\uff10"), card("10"), "look_alike", 3),
        (card("'hold\u200b'"), card("hold"), "look_alike", 3),
        (card("\u00e2\u02c6\u201910"), card("-10"), "garbled_text", 3),
        (card(keys=ACE + "[1,000,5]"), card(keys=ACE + "[1000, 5]"), "split_number", 3),
        (
            "after_card:\n  - if: total in [7, 2,000]\n    then: win",
            "after_card:\n  - if: total in [7, 2000]\n    then: win",
            "split_number",
            3,
        ),
        (
            card(keys="effects: [], choices: [1 or 2]"),
            card(keys="effects: [], choices: [1, 2]"),
            "joined_choices",
            3,
        ),
        (card(keys=ACE + "[5, 2,500]"), card(keys=ACE + "[5, 2500]"), "split_number", 3),
        (
            card(keys="effects: [], choices: [up; down]"),
            card(keys="effects: [], choices: [up, down]"),
            "joined_choices",
            3,
        ),
        (
            "name: 'Twas fun\nhand_size: 3\ndescription: Ours, the girls'",
            "name: \"'Twas fun\"\nhand_size: 3\ndescription: Ours, the girls'",
            "swallowed_lines",
            2,
        ),
        (
            "\nbust: {effects: [others_lose: total - 99]}",
            "bust: {effects: [others_lose: attempted_total - 99]}",
            "total_in_bust",
            3,
        ),
        (
            "bust:\n  effects: {if: 110 < total, then: eliminate}",
            "bust:\n  effects: {if: 110 < attempted_total, then: eliminate}",
            "total_in_bust",
            3,
        ),
    ],
)
def test_what_would_be_misread_is_refused_with_its_fix(typed, meant, code, line):
    text = f"extends: classic\n{typed}"
    (problem,) = problems(text)
    assert (problem.code, problem.line) == (code, line)
    assert ono.parse_rules(problem.fix.apply(text)) == variant(meant)


@pytest.mark.parametrize(
    "rule",
    ["total: {limit: 50}", "toad: {count: 2, effects: []}", "Hand size: 3", "- add: 5", "limit: x"],
)
def test_a_rule_that_slid_into_a_text_is_refused_unless_the_text_is_marked(rule):
    text = f"description: |\n  Short.\n  {rule}"
    (problem,) = problems(f"extends: classic\n{text}")
    assert (problem.code, problem.line) == ("swallowed_lines", 4)
    assert "line 2" in problem.message
    assert variant(text.replace("|", "|  # as written")).description == f"Short.\n{rule}"


def test_stored_rules_that_a_file_would_be_refused_for_still_open_play_and_are_written():
    data = CLASSIC.to_dict() | {
        "name": "\u201cCaf\u00c3\u00a9\u201d \ufffd",
        "description": "a\ndraw: b",
    }
    data["cards"] += [data["cards"][0] | {"name": name} for name in ("\uff11\uff10", "hold\u200b")]
    data["after_card"] = [{"if": "total in [5, 1,000]", "then": ["reverse"], "else": []}]
    data["bust"]["effects"] += [{"if": "total > 105", "then": ["eliminate"], "else": []}]
    rules = rules_from_dict(data)
    game = play_on(ono.Game(rules, 3, seed=1), moves=50)
    assert ono.Game.from_json(game.to_json()).position() == game.position()
    assert ono.parse_rules(rules.to_yaml().encode()).to_dict() == data
    assert rules.extend({"hand_size": 3}).cards == rules.cards
    assert [each.code for each in rules.warnings] == ["total_in_bust"]


def test_a_test_in_a_bust_that_a_variant_puts_past_the_limit_is_only_warned_of():
    parent = variant("cards: {99: none}\nbust: {effects: {if: total > 90, then: eliminate}}")
    (warning,) = parent.extend({"total": {"limit": 80}}).warnings
    assert (warning.code, warning.severity) == ("total_in_bust", "warning")


@pytest.mark.parametrize(
    "text",
    [
        "name: Toad  # the short one",
        "name: Toad # the short one",
        "name: 'Toad' #2",
        "description: \u201cUp\u201d or \u201cdown\u201d",
        "description: >\n  Two lines,\n  or three.\nhand_size: 3",
        card(keys=ACE + "[10,100]"),
        "description: |\n  Players: two or more.\n  Note: keep low.",
        "bust: {effects: [set: total - 10]}",
        "bust: {effects: {if: total == 99, then: eliminate}}",
        "bust: {effects: [add: 50, lose: total - 99]}",
        "total: {limit: 79}\ncards: {99: {count: 0}}",
        "total: {limit: 79}\nclaims: {it is a trap: {always: bust, when: card == 99}}",
        "x-usual: &usual {count: 2}\ncards: {hold: *usual}",
    ],
)
def test_what_is_as_meant_has_no_warning(text):
    assert variant(text).warnings == ()


@pytest.mark.parametrize("game", ono.shipped_rulesets())
def test_no_shipped_game_has_a_warning(game):
    as_typed = ono.parse_rules(ono.shipped_rulesets()[game].read_bytes())
    assert (as_typed, as_typed.warnings) == (ono.load_rules(game), ())


def test_a_card_that_always_busts_is_blamed_on_the_edit_that_made_it_so():
    for text, line in [("name: x\ntotal: {limit: 50}", 3), (card("99", "effects: [set: 100]"), 3)]:
        (warning,) = (rules := variant(text)).warnings
        assert f"<text>:{line}:{warning.column}: warning: " in str(warning)
        assert (warning.code, warning.line, warning.params) == (
            "always_busts",
            line,
            {"cards": ["99"]},
        )
        assert [each.code for each in pickle.loads(pickle.dumps(rules)).warnings] == [warning.code]
    assert CLASSIC.extend({"total": {"limit": 50}}).warnings[0].path == ("total", "limit")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("\u0416\u0430\u0431\u0430", "koi8-r"),
        ("\u03a9\u03c1\u03b1", "cp1253"),
        ("B\u00e4r", "cp1252"),
        ("\u30e1\u30a4\u30f3", "shift-jis"),
    ],
)
def test_bytes_that_are_not_utf_8_are_refused_at_their_line_but_for_a_comment(name, encoding):
    (problem,) = problems(f"extends: classic\nname: {name}".encode(encoding))
    assert (problem.code, problem.line, problem.column > 6) == ("bad_encoding", 2, True)
    assert "UTF-8" in problem.message
    mixed = f"# {name}\nextends: classic  # {name}\n".encode(encoding) + f"name: {name}".encode()
    assert ono.parse_rules(mixed).name == name
    in_text = f"extends: classic\ndescription: |\n  # {name}".encode(encoding)
    assert problems(in_text)[0].code == "garbled_text"


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (rb"{\rtf1\ansi extends: classic}", "rich text"),
        (b"PK\x03\x04\x14\x00", "Word"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"<!DOCTYPE html><p>extends: classic", "web page"),
        (ono.Game(CLASSIC, 2, seed=1).to_json().encode(), "--resume"),
    ],
    ids=["rtf", "docx", "doc", "html", "save"],
)
def test_a_file_of_another_kind_is_named(data, said):
    (problem,) = problems(data)
    assert said in problem.message


@pytest.mark.parametrize("saved", ["mine.yaml.txt", "Mine.YAML.rtf", "mine.yml"])
def test_a_file_whose_name_is_a_little_off_is_offered(tmp_path, saved):
    (tmp_path / saved).write_text("extends: classic")
    assert f"did you mean '{saved}'?" in str(refusal(ono.load_rules, tmp_path / "mine.yaml"))


def test_json_loads_in_either_form_with_an_emoji_as_two_escapes():
    changes = {
        "name": "\U0001f438 \\ud83d\\udc38",
        "cards": {"\U0001f438": {"count": 1, "effects": []}},
    }
    rules = CLASSIC.extend(changes)
    assert ono.parse_rules(json.dumps({"extends": "classic", **changes})) == rules
    assert ono.parse_rules(json.dumps(rules.to_dict(), indent="\t")) == rules
