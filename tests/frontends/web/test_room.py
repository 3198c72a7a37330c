import asyncio
import json
import os
import shutil

import pytest

import ono99core as ono
from ono99core.frontends.web.records import Record, Seat, new_key, person
from ono99core.frontends.web.room import Room
from tests.frontends.web.support import key_of, record_of
from tests.support import ROOT

FROZEN = ROOT / "tests/frozen/table-format-1.json"
CLASSIC = ono.load_rules("classic")


def playing(name):
    return record_of(ono.Game(CLASSIC, 2), name)


def finished(name):
    record = playing(name)
    record.game.play("forfeit@1")
    return record


def open_all(room, *records):
    async def run():
        return await asyncio.gather(*map(room.open, records))

    return asyncio.run(run())


def test_a_table_stored_by_the_first_release_still_loads(tmp_path):
    shutil.copy(FROZEN, tmp_path)
    room = Room(tmp_path, 5, 0)
    record = room.by_invitation(key_of("invitation")).record
    assert room.warnings == []
    assert record.seat_of(key_of("guest")) == 1
    assert record.names(1) == ["Host", "You", "Wren"]
    assert (record.skill, record.bot_is_to_move) == ("search", True)
    assert (record.game.round, record.game.tokens) == (3, (0, 1, 0))
    assert record.game.hands == (("3", "7"), ("7", "7"), ("3", "7"))


def test_a_stored_table_is_private_and_an_ordinary_save(tmp_path, ono99):
    (table,) = open_all(Room(tmp_path / "data", 5, 0), finished("host"))
    assert table.path.stat().st_mode & 0o077 == 0
    assert key_of("host") not in table.path.name
    assert "won the game" in ono99("replay", table.path).output


def with_notes(**changes):
    save = json.loads(FROZEN.read_text())
    return json.dumps({**save, "notes": save["notes"] | changes}).encode()


@pytest.mark.parametrize(
    "damaged",
    [
        b"",
        b"\xff\xfe\x00junk",
        FROZEN.read_bytes()[:300],
        FROZEN.read_bytes().replace(b'"moves": ["7"', b'"moves": ["3"'),
        ono.Game(CLASSIC, 2).to_json().encode(),
        with_notes(table=2),
        with_notes(seats=[]),
        with_notes(skill="os:system"),
        with_notes(invitation=""),
    ],
    ids=["empty", "binary", "cut", "edited", "no notes", "newer", "seats", "skill", "weak key"],
)
def test_a_damaged_table_is_reported_and_left_alone(tmp_path, damaged):
    path = tmp_path / "table-damaged.json"
    path.write_bytes(damaged)
    (tmp_path / "table-good.json").write_text(finished("good").to_json())
    room = Room(tmp_path, 1, 0)
    assert [path.name in warning for warning in room.warnings] == [True]
    assert room.by_key(key_of("good"))
    open_all(room, playing("newcomer"))
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("key", ["", "host", key_of("host") + "_", "é\ud800", "../table"])
def test_only_the_whole_key_opens_a_seat(tmp_path, key):
    room = Room(tmp_path, 5, 0)
    (table,) = open_all(room, playing("host"))
    assert room.by_key(key_of("host")) is table
    assert room.by_key(key) is None
    assert room.by_key(table.record.invitation) is None
    assert room.by_invitation(key) is None


def test_keys_are_long_and_fresh():
    keys = {new_key() for _ in range(100)}
    assert len(keys) == 100
    assert min(map(len, keys)) * 6 >= 128


def test_a_double_click_opens_one_table(tmp_path):
    first, second = open_all(Room(tmp_path, 5, 0), playing("host"), playing("host"))
    assert first is second
    assert list(tmp_path.iterdir()) == [first.path]


def test_a_full_room_refuses_a_table_and_says_what_to_do(tmp_path):
    room = Room(tmp_path, 2, 0)
    open_all(room, playing("a"), playing("b"))
    with pytest.raises(ono.OnoError, match="--max-tables") as refusal:
        open_all(room, playing("c"))
    assert refusal.value.code == "too_many_tables"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_full_room_clears_finished_tables_and_then_abandoned_ones(tmp_path):
    for record in (playing("abandoned"), playing("live"), finished("over")):
        (tmp_path / f"table-{record.seats[0].name}.json").write_text(record.to_json())
    os.utime(tmp_path / "table-abandoned.json", (0, 0))
    room = Room(tmp_path, 3, 0)
    abandoned = room.by_key(key_of("abandoned"))

    def left():
        return [name for name in ("abandoned", "live", "over") if room.by_key(key_of(name))]

    open_all(room, playing("a"))
    assert left() == ["abandoned", "live"]
    open_all(room, playing("b"))
    assert left() == ["live"]
    with pytest.raises(ono.OnoError, match="cleared away"):
        asyncio.run(abandoned.play(0, "forfeit@0", None))
    assert len(list(tmp_path.iterdir())) == 3


def test_nobody_can_pass_for_the_viewer_or_another_player():
    typed = ["Sam", " sam\n", "you", "\x1b\ud800", "x" * 99]
    seats = tuple(person(name, new_key(), seat) for seat, name in enumerate(typed))
    record = Record(ono.Game(CLASSIC, 6), (*seats, Seat()), "safe", new_key())
    assert record.names(5) == ["Sam 1", "sam 2", "you 3", "Player 4", "x" * 20, "You"]
