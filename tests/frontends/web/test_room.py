import asyncio
import gc
import json
import os
import shutil
import weakref

import pytest

import ono99core as ono
from ono99core.frontends.web.lobby import rows_of
from ono99core.frontends.web.offers import Viewpoint
from ono99core.frontends.web.records import Seat, TableRecord, mark_of, names_of, new_key, person
from ono99core.frontends.web.room import Room
from ono99core.frontends.web.seating import fill_with_bots, leave, play, sit
from ono99core.frontends.web.table import Watcher
from tests.frontends.web.support import key_of, record_of
from tests.support import ROOT

FROZEN = ROOT / "tests/frozen/table-format-1.json"
FROZEN_2 = ROOT / "tests/frozen/table-format-2.json"
FROZEN_3 = ROOT / "tests/frozen/table-format-3.json"
CLASSIC = ono.load_rules("classic")


def playing(*names, draft=None):
    return record_of(ono.Game(CLASSIC, 2, dealer=1), *names).but(draft=draft)


def finished(name):
    record = playing(name)
    record.game.play("forfeit@1", seat=1)
    return record


def keep(folder, *records):
    for record in records:
        (folder / f"table-{record.seats[0].name}.json").write_text(record.to_json())


def open_all(room, *records):
    async def run():
        return await asyncio.gather(*map(room.open, records))

    return asyncio.run(run())


def table_of(room, name):
    return asyncio.run(room.find("seat", key_of(name)))


def hosts_in(folder):
    records = (TableRecord.from_json(path.read_bytes()) for path in folder.glob("table-*.json"))
    return sorted(record.seats[0].name for record in records)


def look_at(table):
    table.watch(watcher := Watcher(lambda: None, is_connected=False))
    return watcher


def test_a_table_stored_by_the_first_release_opens_and_is_migrated_when_it_changes(
    tmp_path, caplog
):
    shutil.copy(FROZEN, tmp_path)
    with Room(tmp_path, 5, 0) as room:
        assert caplog.messages == []
        (row,) = rows_of(asyncio.run(room.listing([key_of("guest")])))
        assert (row["game"], row["company"]) == ("Twenty", "with Host and Wren")
        assert row["stage"] == "Round 3, Wren to play"
        table = asyncio.run(room.find("join", key_of("invitation")))
        assert table.path.read_bytes() == FROZEN.read_bytes()
        asyncio.run(table.change(fill_with_bots))
    assert json.loads(table.path.read_text())["notes"]["table"] == 3
    for record in (table.record, table_of(Room(tmp_path, 5, 0), "host").record):
        assert record.seat_of(key_of("guest")) == 1
        assert names_of(record.seats, 1) == ["Host", "You", "Wren"]
        assert (record.skill, record.bot_is_to_move, record.game_number) == ("search", True, 1)
        assert (record.game.round, record.game.tokens) == (3, (0, 1, 0))
        assert record.game.hands == (("3", "7"), ("7", "7"), ("3", "7"))


def test_a_table_of_format_2_opens_whole(tmp_path):
    shutil.copy(FROZEN_2, tmp_path)
    table = asyncio.run(Room(tmp_path, 5, 0).find("table", "109c6fcc6487c4cf3685db576e6eaeeb"))
    record = table.record
    assert (record.game_number, record.draft, record.last_result.winners) == (2, "draft1", (1,))
    assert record.seats[1] == Seat(name="Guest", key=key_of("guest"), bot=True)
    assert (record.game.moves, record.game.round) == (("7",) * 6, 3)


def test_a_table_of_format_2_is_given_its_holders(tmp_path):
    # The terminal of an earlier release added these two notes.
    (tmp_path / "table-2.json").write_bytes(with_notes(FROZEN_2, humans=1, bot="search"))
    record = table_of(Room(tmp_path, 5, 0), "guest").record
    scene = Viewpoint(record, 1).scene()
    assert scene["lastResult"] == "Last game: You won, after 5 rounds and 14 moves."
    assert scene["log"][-1]["text"] == "A bot took over for you."
    assert "Your bot" not in json.dumps(scene["log"])
    assert TableRecord.from_json(record.to_json().encode()).notes == record.notes


def test_a_table_of_format_3_opens_whole(tmp_path):
    shutil.copy(FROZEN_3, tmp_path)
    record = table_of(Room(tmp_path, 5, 0), "host").record
    assert record.notes.model_dump(mode="json") == json.loads(FROZEN_3.read_text())["notes"]
    scene = Viewpoint(record, 0).scene()
    assert [line["text"] for line in scene["log"]][1:] == [
        "You played 7: the total is 7.",
        "Guest played 7: the total is 14.",
        "Guest left, and the bot Robin took over.",
        "Late took over from Robin.",
        "A bot took over for Late.",
    ]
    assert scene["lastSum"]["text"] == "Not quite: 0 + 7 = 7. You said 8."
    assert scene["lastResult"] == "Last game: Guest won, after 1 round and 1 move."
    assert [seat["kind"] for seat in scene["seats"]] == ["here", "offered"]


def test_a_stored_table_is_private_and_an_ordinary_save(tmp_path, ono99):
    (table,) = open_all(Room(tmp_path / "data", 5, 0), finished("host"))
    assert table.path.stat().st_mode & 0o077 == 0
    assert key_of("host") not in table.path.name
    assert "won the game" in ono99("replay", table.path).output


def with_notes(frozen=FROZEN, **changes):
    save = json.loads(frozen.read_text())
    return json.dumps({**save, "notes": save["notes"] | changes}).encode()


DAMAGED = {
    "empty": b"",
    "binary": b"\xff\xfe\x00junk",
    "cut": FROZEN_2.read_bytes()[:300],
    "edited": FROZEN.read_bytes().replace(b'"moves": ["7"', b'"moves": ["3"'),
    "no notes": ono.Game(CLASSIC, 2).to_json().encode(),
    "newer": with_notes(FROZEN_2, table=99),
    "seats": with_notes(seats=[]),
    "turn": with_notes(FROZEN_3, progress={"round": 1, "turn": 3, "is_finished": False}),
    "no seats": with_notes(FROZEN_2, seats=None),
    "result": with_notes(FROZEN_2, last_result="won"),
    "handover": FROZEN_3.read_bytes().replace(b'"seat": 1', b'"seat": 9'),
    "skill": with_notes(skill="os:system"),
    "weak key": with_notes(invitation=""),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_table_is_reported_and_left_alone(tmp_path, caplog, damage):
    path = tmp_path / "table-damaged.json"
    path.write_bytes(DAMAGED[damage])
    keep(tmp_path, finished("good"))
    room = Room(tmp_path, 1, 0)
    assert [path.name in warning for warning in caplog.messages] == [True]
    assert table_of(room, "good")
    open_all(room, playing("newcomer"))
    assert path.read_bytes() == DAMAGED[damage]


def test_damage_that_only_a_replay_finds_is_reported_when_the_table_is_opened(tmp_path, caplog):
    damaged = FROZEN_2.read_bytes().replace(b'"moves": ["7"', b'"moves": ["3"')
    (path := tmp_path / "table-damaged.json").write_bytes(damaged)
    assert table_of(Room(tmp_path, 1, 0), "host") is None
    assert f"{path}: the save was edited or damaged" in caplog.text
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("key", ["", "host", key_of("host") + "_", "é\ud800", "../table"])
def test_only_the_whole_key_opens_a_seat(tmp_path, key):
    room = Room(tmp_path, 5, 0)
    (table,) = open_all(room, playing("host"))
    assert table_of(room, "host") is table
    for wrong in (key, table.record.invitation, mark_of(table.record.invitation)):
        assert asyncio.run(room.find("seat", wrong)) is None
    assert asyncio.run(room.find("join", key)) is None


def test_keys_are_long_and_fresh():
    keys = {new_key() for _ in range(100)}
    assert len(keys) == 100
    assert min(map(len, keys)) * 6 >= 128


def test_a_double_click_opens_one_table(tmp_path):
    first, second = open_all(Room(tmp_path, 5, 0), playing("host"), playing("host"))
    assert first is second
    assert hosts_in(tmp_path) == ["host"]


def test_one_folder_has_one_server_at_a_time(tmp_path, caplog):
    with Room(tmp_path, 5, 0), pytest.raises(ono.OnoError, match="--data") as refusal:
        Room(tmp_path, 5, 0)
    assert refusal.value.code == "folder_in_use"
    with Room(tmp_path, 5, 0):
        assert caplog.messages == []


def test_an_idle_table_leaves_memory_and_comes_back_from_disk(tmp_path):
    room = Room(tmp_path, 5, 0)
    table = open_all(room, playing("a", "b"))[0]
    asyncio.run(table.change(play, key_of("a"), table.record.game.legal_moves()[0], 1, 0))
    memory = weakref.ref(table)
    del table
    gc.collect()
    assert memory() is None

    async def come_back_together():
        return await asyncio.gather(*(room.find("seat", key_of(name)) for name in "ab"))

    first, second = asyncio.run(come_back_together())
    assert first is second
    assert first.record.game.move_number == 1


def test_starting_and_listing_replay_no_game(tmp_path, monkeypatch):
    keep(tmp_path, playing("a"))
    shutil.copy(FROZEN_2, tmp_path)
    monkeypatch.setattr(ono.Game, "from_json", None)
    assert (
        len(asyncio.run(Room(tmp_path, 5, 0).listing([*map(key_of, ["a", "host"]), "unknown"])))
        == 2
    )


def test_unfinished_games_are_listed_first_however_many_are_newer(tmp_path):
    names = [f"over{number}" for number in range(25)]
    keep(tmp_path, playing("old", "Sam"), playing("waits", None), *map(finished, names))
    os.utime(tmp_path / "table-old.json", (0, 0))
    keys = map(key_of, [*names, "old", "waits", "Sam"])
    rows = rows_of(asyncio.run(Room(tmp_path, 99, 0).listing(keys)))
    assert [(row["company"], row["stage"]) for row in rows] == [
        ("", "Waiting for friends"),
        ("with Sam", "Round 1, your turn"),
        ("with old", "Round 1, old to play"),
        *[("with Robin", "Finished")] * 25,
    ]


def test_a_table_goes_with_the_last_person_to_leave_it(tmp_path):
    room = Room(tmp_path, 5, 0)
    (table,) = open_all(room, playing("a", "b"))
    asyncio.run(table.change(leave, key_of("a")))
    assert (table_of(room, "a"), table_of(room, "b")) == (None, table)
    assert table.record.seats[0].bot
    asyncio.run(table.change(leave, key_of("b")))
    assert (table_of(room, "b"), hosts_in(tmp_path)) == (None, [])
    with pytest.raises(ono.OnoError, match="removed"):
        asyncio.run(table.change(sit, "c", key_of("c")))


def test_a_trial_replaces_its_drafts_last_one_unless_that_is_open_or_shared(tmp_path):
    keep(tmp_path, playing("first", draft="x"), playing("other", draft="y"), playing("plain"))
    room = Room(tmp_path, 9, 0)
    open_all(room, playing("shared", "friend", draft="x"))
    (opened,) = open_all(room, playing("opened", draft="x"))
    watcher = look_at(opened)
    open_all(room, playing("third", draft="x"))
    assert hosts_in(tmp_path) == ["opened", "other", "plain", "shared", "third"]
    opened.unwatch(watcher)
    open_all(room, playing("last", draft="x"))
    assert hosts_in(tmp_path) == ["last", "other", "plain", "shared"]


def test_a_full_room_clears_no_open_table_and_says_what_to_do(tmp_path):
    keep(tmp_path, playing("live"), finished("over"), playing("abandoned"))
    os.utime(tmp_path / "table-abandoned.json", (0, 0))
    room = Room(tmp_path, 3, 0)
    tables = [table_of(room, name) for name in ("over", "abandoned")]
    for table in tables:
        look_at(table)
    with pytest.raises(ono.OnoError, match="--max-tables") as refusal:
        open_all(room, playing("c"))
    assert refusal.value.code == "too_many_tables"
    assert hosts_in(tmp_path) == ["abandoned", "live", "over"]


def test_a_full_room_clears_finished_tables_and_then_abandoned_ones(tmp_path):
    keep(tmp_path, playing("abandoned"), playing("live"), finished("over"))
    os.utime(tmp_path / "table-abandoned.json", (0, 0))
    room = Room(tmp_path, 3, 0)
    abandoned = table_of(room, "abandoned")
    open_all(room, playing("a"))
    assert hosts_in(tmp_path) == ["a", "abandoned", "live"]
    open_all(room, playing("b"))
    assert table_of(room, "abandoned") is None
    with pytest.raises(ono.OnoError, match="removed"):
        asyncio.run(abandoned.change(play, key_of("abandoned"), "forfeit@0", 1, None))
    assert hosts_in(tmp_path) == ["a", "b", "live"]


def test_nobody_can_pass_for_the_viewer_or_another_player():
    typed = ["Sam", " sam\n", "you", "\x1b\ud800", "x" * 99]
    seats = tuple(person(name, new_key(), seat) for seat, name in enumerate(typed))
    assert names_of((*seats, Seat()), 5) == ["Sam 1", "sam 2", "you 3", "Player 4", "x" * 20, "You"]
