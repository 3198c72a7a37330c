import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono
from tests.support import CLASSIC, after, at, play_on, refusal

FROZEN = Path(__file__).parent.parent / "frozen"
SAVE = play_on(ono.Game(CLASSIC, 3, seed=5, shuffles=[[2]]), moves=20).to_json()


def edited(change):
    data = json.loads(SAVE)
    change(data)
    return json.dumps(data)


@pytest.mark.parametrize("path", sorted(FROZEN.glob("save-*.json")), ids=lambda path: path.stem)
def test_saves_of_every_released_format_still_open_whole(path):
    game, frozen = ono.Game.from_json(path.read_bytes()), json.loads(path.read_bytes())
    assert game.position() == frozen["notes"]["position"]
    assert list(game.moves) == frozen["moves"]


def test_a_save_holds_the_format_the_ruleset_the_set_up_and_the_moves():
    save = json.loads(after(ono.Game(CLASSIC, 2, 5, dealer=1, shuffles=[[2]]), "2").to_json())
    assert len(save.pop("checksum")) == 64
    assert save == {
        **{"kind": "ono99-save", "format": 1, "rules": CLASSIC.to_dict(), "moves": ["2"]},
        "setup": {"players": 2, "seed": "5", "shuffles": [["2"]], "dealer": 1},
    }


def test_a_game_from_a_position_keeps_its_seed_and_shuffles():
    game = play_on(at(CLASSIC, "9 / 2 / -", seed=None, total=95, shuffles=[[99]]), moves=60)
    assert ono.Game.from_json(game.to_json()).to_json() == game.to_json()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SAVE,
        SAVE.encode("utf-16"),
        json.dumps(json.loads(SAVE), indent=1, sort_keys=True).replace("\n", "\r\n"),
        json.dumps(json.loads(SAVE, parse_int=float)),
        edited(lambda save: save.pop("checksum")),
    ],
    ids=["bom", "utf-16", "reformatted", "every number as 1.0", "no checksum"],
)
def test_a_save_opens_however_it_was_stored(text):
    assert ono.Game.from_json(text).to_json() == SAVE


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda s: s["moves"].pop(),
            'its checksum does not match; to keep an edit, delete "checksum"',
        ),
        (
            lambda s: s["moves"].insert(2, "x"),
            "move 3, 'x', is illegal. This game has no card 'x'.",
        ),
        (lambda s: s.pop("moves"), "its 'moves' is missing or of the wrong kind"),
        (lambda s: s.update(format=True), "its 'format' is True"),
        (lambda s: s.update(format=0), "its 'format' is 0"),
        (lambda s: s.update(extra=1), "it has an unknown key 'extra'"),
        (lambda s: s["setup"].update(extra=1), "it has an unknown key 'extra'"),
        *[
            (change, "its 'setup' needs a 'seed', and either a 'dealer' or a 'position'")
            for change in (
                lambda s: s["setup"].pop("seed"),
                lambda s: s["setup"].pop("dealer"),
                lambda s: s["setup"].update(position={}),
            )
        ],
        (
            lambda s: s["setup"].update(dealer=3),
            "its set-up is impossible: the dealer must be a whole number from 0 to 2, not 3",
        ),
        (
            lambda s: s["rules"].update(hand_size=0),
            "its ruleset is invalid: in 'hand_size': 0 is too low; it must be at least 1",
        ),
    ],
)
def test_an_edited_save_names_what_is_wrong(change, cause):
    error = refusal(ono.Game.from_json, edited(change))
    assert (type(error), error.code) == (ono.SaveError, "damaged_save")
    assert str(error) == f"the save was edited or damaged: {cause}"


def test_a_saved_position_must_seat_the_saved_players():
    text = at(CLASSIC, "9 / 2").to_json().replace('"players": 2', '"players": 3')
    assert str(refusal(ono.Game.from_json, text)).endswith("its position has 2 hands for 3 players")


def test_a_cut_off_save_says_so():
    error = refusal(ono.Game.from_json, " " + SAVE[:22])
    assert error.code == "damaged_save"
    assert str(error) == "the save is cut off or damaged: its JSON breaks at line 1, column 24"


def test_a_newer_save_asks_for_an_upgrade():
    error = refusal(ono.Game.from_json, edited(lambda save: save.update(format=99, more=1)))
    assert (error.code, error.params) == ("newer_format", {"format": 99})
    assert (
        str(error) == "the save has format 99, newer than this release reads (3); upgrade ono99core"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "it is empty"),
        ("name: x", "it is not JSON"),
        ("[]", 'it lacks "kind": "ono99-save"'),
        ("{}", 'it lacks "kind": "ono99-save"'),
        ("[" * 100_000, "it is not readable JSON"),
        ("9" * 5000, "it is not readable JSON"),
        (b"\xff\x00\xff", "it is not readable JSON"),
        (None, "it is None, not JSON text"),
    ],
    ids=range(8),
)
def test_other_text_is_not_a_save(text, cause):
    error = refusal(ono.Game.from_json, text)
    assert (error.code, str(error)) == ("not_a_save", f"this is not a saved game: {cause}")


@pytest.mark.parametrize("moves", [-1, 21, "1"])
def test_a_rewind_stays_within_the_game(moves):
    error = refusal(ono.Game.from_json(SAVE).rewind, moves)
    assert error.code == "bad_number"
    assert str(error) == f"the number of moves must be a whole number from 0 to 20, not {moves!r}"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=5,
)


@given(st.data(), st.sampled_from([SAVE, at(CLASSIC, "9 / 2").to_json()]))
def test_any_change_to_a_save_gives_a_game_or_an_ono_error(data, text):
    save = json.loads(text)
    del save["checksum"]
    for _ in range(5):
        holder, key = {"save": json.loads(json.dumps(save))}, "save"
        root = holder
        while (
            isinstance(value := holder[key], dict | list) and value and data.draw(st.integers(0, 5))
        ):
            keys = list(value) if isinstance(value, dict) else range(len(value))
            holder, key = value, data.draw(st.sampled_from(keys))
        holder[key] = data.draw(JSON)
        try:
            game = ono.Game.from_json(json.dumps(root["save"]))
        except ono.SaveError:
            continue
        assert ono.Game.from_json(game.to_json()).position() == game.position()


@given(st.binary() | st.text() | st.integers(0, len(SAVE) - 1).map(lambda n: SAVE[:n]))
def test_any_other_text_is_refused_with_an_ono_error(text):
    assert isinstance(refusal(ono.Game.from_json, text), ono.SaveError)


@pytest.mark.parametrize(
    "notes", [{"names": ["Ann", "\U0001f438"], "odds": 1.0}, [], "text", 0, None]
)
def test_notes_survive_loading_playing_on_copying_and_saving(notes):
    game = ono.Game.from_json(edited(lambda save: save.update(notes=notes)))
    game.play(game.legal_moves()[0])
    game.events()
    for twin in (game, game.copy(), game.rewind(0), pickle.loads(pickle.dumps(game))):
        assert repr(json.loads(twin.to_json())["notes"]) == repr(twin.notes) == repr(notes)


def test_notes_are_a_game_s_own_and_no_part_of_the_checksum():
    game = ono.Game.from_json(SAVE)
    blank = game.copy()
    game.notes["seats"] = ["Ann"]
    for twin in (game.copy(), game.rewind(0)):
        twin.notes["seats"].append("Bo")
    assert json.loads(game.to_json()) == {**json.loads(SAVE), "notes": {"seats": ["Ann"]}}
    assert blank.notes == ono.Game.sample(game.view(0)).notes == ono.Game(CLASSIC, 2).notes == {}


def circular():
    notes = {}
    notes["self"] = notes
    return notes


@pytest.mark.parametrize(
    ("notes", "said"),
    [
        ({"names": {0: "Ann"}}, "notes['names'] has the key 0; make it text"),
        ({"seen": [1, {2}]}, "notes['seen'][1] is of the type set"),
        (circular(), "contain themselves"),
    ],
)
def test_notes_that_a_save_could_not_give_back_are_refused(notes, said):
    game = ono.Game(CLASSIC, 2)
    errors = [refusal(setattr, game, "notes", notes)]
    assert game.notes == {}
    game.notes.update(notes)
    errors.append(refusal(game.to_json))
    assert all(error.code == "bad_notes" and said in str(error) for error in errors)


def test_a_number_that_is_not_whole_is_not_rounded():
    text = edited(lambda save: save["setup"].update(players=save["setup"]["players"] + 0.5))
    assert refusal(ono.Game.from_json, text).code == "damaged_save"


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity"])
def test_notes_refuse_numbers_that_json_lacks_but_stored_ones_open(number):
    game = ono.Game(CLASSIC, 2, seed=1)
    stored = f'{game.to_json()[:-1]}, "notes": {{"best": {number}}}}}'
    game.notes["best"] = float(number)
    assert refusal(game.to_json).code == "bad_notes"
    assert json.loads(ono.Game.from_json(stored).to_json())["notes"] == {"best": number}
