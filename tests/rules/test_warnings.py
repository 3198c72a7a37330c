import json
import pickle

import pytest

import ono99core as ono
from ono99core.rules import decode
from tests.support import CLASSIC, problems, refusal, variant


def card(name="toad", keys="effects: [add: 5]"):
    return f"cards:\n  {name}: {{count: 2, {keys}}}"


def only_warning(typed):
    text = f"extends: classic\n{typed}"
    rules = ono.parse_rules(text)
    (warning,) = rules.warnings
    assert warning.severity == "warning"
    assert f"<text>:{warning.line}:{warning.column}: warning: " in str(warning)
    return text, rules, warning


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
        ("description: \u00abAim: low\u00bb", "description: 'Aim: low'"),
        ("draw: \u300cafter_turn\u300d", "draw: after_turn"),
        (card(keys=ACE + "[1\u30012]"), card(keys=ACE + "[1, 2]")),
        (card("\u725b\uff11").replace(":", "\uff1a"), card("\u725b\uff11")),
        (
            card(keys="description: a\uff0cb\uff0ceffects: []"),
            card(keys="description: a\uff0cb, effects: []"),
        ),
        *((LISTED.format(mark), LISTED.format("- ")) for mark in ("\u25cf ", "* ", "\u2014 ")),
    ],
)
def test_other_keyboards_are_read_as_meant_and_the_plain_text_is_given(typed, meant):
    text, rules, warning = only_warning(typed)
    assert (rules, warning.code) == (variant(meant), "odd_character")
    mended = ono.parse_rules(warning.fix.apply(text))
    assert (mended, mended.warnings) == (rules, ())


@pytest.mark.parametrize(
    ("typed", "meant", "code", "line"),
    [
        ("name: Table #4", "name: 'Table #4'", "cut_by_comment", 2),
        ("name: #best game", "name: '#best game'", "cut_by_comment", 2),
        ("name: \u201eSpiel\u201c", "name: Spiel", "kept_quotes", 2),
        (card("\u300c\u725b\u300d"), card("\u725b"), "kept_quotes", 3),
        ("name: Bj\u00c3\u00b6rn", "name: Bj\u00f6rn", "garbled_text", 2),
        (card("\uff48old"), card("hold"), "look_alike", 3),
        (card("h\u043eld"), card("hold"), "look_alike", 3),
        (card("10\u200e"), card("10"), "look_alike", 3),
        (card("to\u200bad"), card(), "odd_character", 3),
        (card(keys=ACE + "[5, 2,500]"), card(keys=ACE + "[5, 2500]"), "split_number", 3),
        (
            card(keys="effects: [], choices: [up\uff0cdown]"),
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
            "format: 1\nbust: {effects: [others_lose: total - 99]}",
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
def test_what_loads_otherwise_than_meant_stays_so_and_is_warned_of(typed, meant, code, line):
    text, rules, warning = only_warning(typed)
    assert (warning.code, warning.line) == (code, line)
    assert rules != variant(meant)
    mended = ono.parse_rules(warning.fix.apply(text))
    assert (mended, mended.warnings) == (variant(meant), ())


@pytest.mark.parametrize(
    "text",
    [
        "name: Toad  # the short one",
        "name: Toad # the short one",
        "name: 'Toad' #2",
        "description: \u201cUp\u201d or \u201cdown\u201d",
        "description: >\n  Two lines,\n  or three.\nhand_size: 3",
        card(keys=ACE + "[10,100]"),
        *map(
            card,
            [
                "\u2764\ufe0f",
                "1\ufe0f\u20e3",
                "\U0001f468\u200d\U0001f373",
                "\u0645\u06cc\u200c\u0631\u0648",
            ],
        ),
        "bust: {effects: [set: total - 10]}",
        "bust: {effects: {if: total == 99, then: eliminate}}",
        "bust: {effects: [add: 50, lose: total - 99]}",
        "total: {limit: 79}\ncards: {99: {count: 0}}",
        "total: {limit: 79}\nclaims: {it is a trap: {always: bust, when: card == 99}}",
        "x-usual: &usual {count: 2}\ncards: {hold: *usual}",
        "claims: {a: {never: card == \u00abhold\u00bb}}",
    ],
)
def test_what_is_as_meant_has_no_warning(text):
    assert variant(text).warnings == ()


@pytest.mark.parametrize("game", ono.shipped_rulesets())
def test_no_shipped_game_has_a_warning(game):
    assert ono.load_rules(game).warnings == variant("", game).warnings == ()


def test_a_card_that_always_busts_is_blamed_on_the_edit_that_made_it_so():
    for text, line in [("name: x\ntotal: {limit: 50}", 3), (card("99", "effects: [set: 100]"), 3)]:
        _, rules, warning = only_warning(text)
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
    ],
)
def test_a_file_that_is_not_utf_8_is_shown_as_it_was_read(name, encoding):
    data = f"extends: classic\nname: {name}".encode(encoding)
    rules = ono.parse_rules(data)
    (warning,) = rules.warnings
    assert (warning.code, warning.line) == ("not_utf_8", 2)
    assert rules.name == name.encode(encoding).decode("cp1252")
    assert rules.name in warning.message
    assert decode(data, "<text>") == (data.decode("cp1252"), (warning,))


def test_one_stray_byte_is_pointed_at():
    (warning,) = ono.parse_rules(
        "extends: classic\nname: Zo\u00eb\n# 5 ".encode() + b"\x80"
    ).warnings
    assert (warning.line, warning.column) == (3, 5)
    assert "not 'name: Zo\u00eb'" in warning.message


def test_a_refused_file_that_is_not_utf_8_says_so_too():
    found = problems("extends: classic\n\u0440\u0443\u043a\u0430: 3".encode("cp1251"))
    assert [each.code for each in found] == ["unknown_key", "bad_encoding"]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (rb"{\rtf1\ansi extends: classic}", "rich text"),
        (b"PK\x03\x04\x14\x00", "Word"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"<!DOCTYPE html><p>extends: classic", "web page"),
        ("name: \u30e1\u30a4\u30f3".encode("shift-jis"), "not UTF-8"),
        (ono.Game(CLASSIC, 2, seed=1).to_json().encode(), "--resume"),
    ],
    ids=["rtf", "docx", "doc", "html", "shift-jis", "save"],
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
