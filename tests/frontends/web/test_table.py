import asyncio

import pytest

import ono99core as ono
from ono99core.frontends.web import records
from ono99core.frontends.web.records import Record
from ono99core.frontends.web.table import Table
from tests.frontends.web.support import ENDLESS, PATIENCE, key_of, record_of

PASSING = ono.parse_rules(ENDLESS)


@pytest.fixture
def table_of(tmp_path):
    def make(*people, players=2, opener=0):
        game = ono.Game(PASSING, players, dealer=(opener - 1) % players)
        return Table(record_of(game, *people), tmp_path / "table.json", pace=0, changed_at=0)

    return make


def stored(table):
    return Record.from_json(table.path.read_bytes())


def at_once(*calls):
    async def run():
        return await asyncio.gather(*calls, return_exceptions=True)

    return [getattr(answer, "code", answer) for answer in asyncio.run(run())]


async def watch_until(table, condition):
    reached = asyncio.Event()
    table.watch(lambda: condition() and reached.set(), 0)
    await asyncio.wait_for(reached.wait(), PATIENCE)


def test_a_move_is_stored_before_anyone_sees_it(table_of):
    table, seen = table_of("a", "b"), []

    async def run():
        table.watch(lambda: table.record.game.moves and seen.append(stored(table).game.moves), 1)
        await table.play(0, "pass", 0)

    asyncio.run(run())
    assert seen == [("pass",)]


def test_a_move_sent_twice_is_made_once(table_of):
    table = table_of("a", "b")
    assert at_once(table.play(0, "pass", 0), table.play(0, "pass", 0)) == [None, "stale_move"]
    assert stored(table).game.move_number == 1


def test_a_seat_cannot_move_or_forfeit_for_another(table_of):
    table = table_of("a", "b")
    refusals = at_once(table.play(1, "pass", 0), table.play(1, "forfeit@0", 0))
    assert refusals == ["not_your_turn", "not_your_seat"]
    assert table.record.game.move_number == 0


def test_a_move_that_cannot_be_stored_is_not_made(table_of, tmp_path):
    table = table_of("a", "b")
    table.path = tmp_path / "gone" / "table.json"
    with pytest.raises(ono.OnoError, match="cannot save") as refusal:
        asyncio.run(table.play(0, "pass", 0))
    assert "gone" not in refusal.value.message
    assert table.record.game.move_number == 0


def test_each_friend_gets_one_seat_and_play_waits_for_them_all(table_of):
    table = table_of("a", None, None, players=3)
    b, c, d = (key_of(name) for name in "bcd")
    answers = at_once(
        *(table.sit("B", b), table.sit("B", b), table.play(0, "pass", 0)),
        *(table.sit("C", c), table.sit("D", d), table.play(0, "pass", 0)),
    )
    assert answers == [None, None, "not_playing", None, "table_full", None]
    assert [stored(table).seat_of(key) for key in (b, c, d)] == [1, 2, None]


def test_bots_fill_only_the_free_seats(table_of):
    table = table_of("a", "b", None, players=3)
    at_once(table.seat_bots())
    assert [seat.bot for seat in stored(table).seats] == [False, False, True]


def test_bots_move_once_someone_watches_and_stop_at_a_person(table_of):
    table = table_of("a", players=4, opener=1)

    async def run():
        await table.seat_bots()
        await table._bots
        assert table.record.game.move_number == 0
        table.watch(lambda: None, 0)
        await asyncio.wait_for(table._bots, PATIENCE)

    asyncio.run(run())
    assert (stored(table).game.move_number, stored(table).game.turn) == (3, 0)


def test_bots_that_would_play_for_ever_stop_at_the_cap(table_of):
    table = table_of("a", players=3)

    async def run():
        table.hurry()
        assert not table.is_hurried, "a person is still in"
        await table.play(0, "forfeit@0", None)
        table.hurry()
        await watch_until(table, lambda: table.record.is_finished)

    asyncio.run(run())
    assert stored(table).is_capped
    assert stored(table).game.move_number == records.MOVE_CAP


def test_playing_again_keeps_the_seats_and_never_ends_a_live_game(table_of):
    table = table_of("a", "b")
    at_once(
        *(table.play(0, "forfeit@0", 0), table.deal_again()),
        *(table.play(0, "pass", 0), table.play(1, "pass", 0), table.deal_again()),
    )
    assert (table.games_dealt, stored(table).game.moves) == (2, ("pass",))
    assert stored(table).seat_of(key_of("b")) == 1
