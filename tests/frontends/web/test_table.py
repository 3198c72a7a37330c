import asyncio
import multiprocessing
import os
import signal
import threading
from dataclasses import replace

import pytest

import ono99core as ono
from ono99core.frontends.web import records
from ono99core.frontends.web import table as tables
from ono99core.frontends.web.bots import Bots
from ono99core.frontends.web.offers import Viewpoint
from ono99core.frontends.web.records import TableRecord
from ono99core.frontends.web.scene import Story
from ono99core.frontends.web.table import Table, Watcher
from tests.frontends.web.support import ENDLESS, PATIENCE, key_of, record_of

PASSING = ono.parse_rules(ENDLESS)
A, B, C, D = map(key_of, "abcd")


@pytest.fixture
def table_of(tmp_path, monkeypatch):
    """Whoever has no page open at its tables is away at once."""
    monkeypatch.setattr(tables, "SECONDS_UNTIL_AWAY", 0)
    bots = Bots()

    def make(*people, players=2, opener=0, skill="greedy"):
        game = ono.Game(PASSING, players, dealer=(opener - 1) % players)
        record = replace(record_of(game, *people), skill=skill)
        return Table(record, Story.of(game), tmp_path / "table.json", 0, bots, lambda _: None)

    yield make
    bots.stop()


def stored(table):
    return TableRecord.from_json(table.path.read_bytes())


def at_once(*calls):
    async def run():
        return await asyncio.gather(*calls, return_exceptions=True)

    return [getattr(answer, "code", answer) for answer in asyncio.run(run())]


def arrive(table, key):
    table.watch(watcher := Watcher(lambda: None, key))
    return watcher


async def watch_until(table, condition):
    reached = asyncio.Event()
    table.watch(Watcher(lambda: condition() and reached.set()))
    await asyncio.wait_for(reached.wait(), PATIENCE)


def scene(table, seat):
    return Viewpoint(table.record, table.story, seat, table.absent).scene()


def offered(table, seat):
    return [action["label"] for action in scene(table, seat)["actions"]]


def bots_at(table):
    return [number for number, seat in enumerate(stored(table).seats) if seat.bot]


def test_a_move_is_stored_before_anyone_sees_it(table_of):
    table, seen = table_of("a", "b"), []

    async def run():
        table.watch(Watcher(lambda: table.record.game.moves and seen.append(stored(table))))
        await table.play(A, "pass", 1, 0)

    asyncio.run(run())
    assert [record.game.moves for record in seen] == [("pass",)]


def test_a_move_sent_twice_is_made_once(table_of):
    table = table_of("a", "b")
    answers = at_once(table.play(A, "pass", 1, 0), table.play(A, "pass", 1, 0))
    assert answers == [None, "stale_move"]
    assert stored(table).game.move_number == 1


def test_a_seat_cannot_move_or_forfeit_for_another(table_of):
    table = table_of("a", "b")
    moves = [(B, "pass"), (B, "forfeit@0"), (C, "pass")]
    refusals = at_once(*(table.play(key, move, 1, 0) for key, move in moves))
    assert refusals == ["not_your_turn", "not_your_seat", "not_seated"]
    assert table.record.game.move_number == 0


def test_a_move_that_cannot_be_stored_is_not_made(table_of, tmp_path):
    table = table_of("a", "b")
    table.path = tmp_path / "gone" / "table.json"
    with pytest.raises(ono.OnoError, match="cannot save") as refusal:
        asyncio.run(table.play(A, "pass", 1, 0))
    assert "gone" not in refusal.value.message
    assert table.record.game.move_number == 0
    assert len(scene(table, 0)["log"]) == 1


def test_each_friend_gets_one_seat_and_play_waits_for_them_all(table_of):
    table = table_of("a", None, None, players=3)
    answers = at_once(
        *(table.sit("B", B), table.sit("B", B), table.play(A, "pass", 1, 0)),
        *(table.sit("C", C), table.sit("D", D), table.play(A, "pass", 1, 0)),
    )
    assert answers == [None, None, "not_playing", None, "table_full", None]
    assert [stored(table).seat_of(key) for key in (B, C, D)] == [1, 2, None]


def test_a_waiting_player_can_leave_without_having_seen_a_hand(table_of):
    table = table_of("a", "b", None, players=3)
    assert scene(table, 0)["hand"] == []
    assert offered(table, 1) == ["Fill with bots", "Leave the table", "Let a bot play for a"]
    at_once(table.leave(A))
    assert (stored(table).free_seats, stored(table).seat_of(A)) == ([0, 2], None)
    at_once(table.sit("C", C), table.fill_with_bots())
    assert (stored(table).seat_of(C), bots_at(table)) == (0, [2])


def test_a_late_friend_takes_over_from_a_bot_but_not_from_one_that_keeps_a_seat(table_of):
    table = table_of("a", "b", players=3)
    answers = at_once(table.hand_to_bot(1), table.sit("C", C), table.sit("D", D))
    assert answers == [None, None, "table_full"]
    assert [stored(table).seat_of(key) for key in (B, C)] == [1, 2]


def test_bots_move_once_someone_watches_and_stop_at_a_person(table_of):
    table = table_of("a", players=4, opener=1)

    async def run():
        table.watch(Watcher(lambda: None, is_connected=False))
        await table.fill_with_bots()
        assert table._bot_turns is None
        arrive(table, A)
        await asyncio.wait_for(table._bot_turns, PATIENCE)

    asyncio.run(run())
    assert (stored(table).game.move_number, stored(table).game.turn) == (3, 0)


def test_a_sharp_bot_thinks_in_another_process_and_outlives_it(table_of, monkeypatch):
    monkeypatch.setattr(tables, "_SECONDS_TO_RETRY", 0)
    table, others = table_of("a", opener=1, skill="search"), multiprocessing.active_children()

    async def run():
        await watch_until(table, lambda: table.record.game.move_number == 1)
        (thinker,) = set(multiprocessing.active_children()) - set(others)
        thinker.kill()
        await table.play(A, "pass", 1, 1)
        await watch_until(table, lambda: table.record.game.move_number == 3)

    asyncio.run(run())
    assert (stored(table).game.turn, table.trouble) == (0, "")


def test_ctrl_c_does_not_reach_a_bots_process_even_as_it_starts():
    bots, others = Bots(), set(multiprocessing.active_children())

    async def run():
        move = asyncio.create_task(bots.choose(ono.Game(PASSING, 2), "search"))
        while not (started := set(multiprocessing.active_children()) - others):
            await asyncio.sleep(0.01)
        os.kill(started.pop().pid, signal.SIGINT)
        return await move

    assert asyncio.run(run()) == "pass"
    bots.stop()


def test_nothing_that_grows_with_a_game_runs_on_the_event_loop(table_of, monkeypatch):
    table, threads = table_of("a"), set()

    def note_thread(method):
        return lambda *a, **k: threads.add(threading.current_thread()) or method(*a, **k)

    for name in ("copy", "events", "play", "to_json"):
        monkeypatch.setattr(ono.Game, name, note_thread(getattr(ono.Game, name)))

    async def run():
        await table.play(A, "pass", 1, 0)
        await watch_until(table, lambda: table.record.game.move_number == 2)

    asyncio.run(run())
    assert threads
    assert threading.main_thread() not in threads


def test_bots_that_would_play_for_ever_stop_at_the_cap(table_of):
    table = table_of("a", players=3)

    async def run():
        table.hurry()
        assert not table.is_hurried, "a person is still in"
        await table.play(A, "forfeit@0", 1, None)
        table.hurry()
        await watch_until(table, lambda: table.record.is_finished)

    asyncio.run(run())
    assert stored(table).is_capped
    assert stored(table).game.move_number == records.MOVE_CAP


def test_an_absent_players_seat_goes_to_a_bot_until_they_take_it_back(table_of):
    table = table_of("a", "b")

    async def run():
        host, _ = arrive(table, A), arrive(table, B)
        await table.hand_to_bot(0)
        assert offered(table, 1) == []
        assert not table.record.seats[0].bot, "the host is here"
        table.unwatch(host)
        assert offered(table, 1) == ["Let a bot play for a"]
        await table.hand_to_bot(0)
        await watch_until(table, lambda: table.record.game.turn == 1)
        arrive(table, A)
        assert offered(table, 0) == ["Take your seat back"]
        await table.take_back(A)
        await table.play(B, "pass", 1, 1)
        await table._bot_turns

    asyncio.run(run())
    assert (stored(table).game.turn, bots_at(table)) == (0, [])


def test_a_page_left_open_counts_as_absent_once_its_turn_has_waited(table_of, monkeypatch):
    monkeypatch.setattr(tables, "SECONDS_UNTIL_IDLE", 0.05)
    table = table_of("a", "b")

    async def run():
        arrive(table, A), arrive(table, B)
        await table.play(A, "pass", 1, 0)
        await watch_until(table, lambda: table.absent == {1})
        assert offered(table, 0) == ["Let a bot play for b"]

    asyncio.run(run())


def test_a_reload_is_no_absence(table_of, monkeypatch):
    monkeypatch.setattr(tables, "SECONDS_UNTIL_AWAY", PATIENCE)
    table = table_of("a", "b")

    async def run():
        table.unwatch(arrive(table, B))

    asyncio.run(run())
    assert table.absent == set()


async def finish(table):
    """Seat 0 wins, in one round and a move for each other seat."""
    for seat in table.record.seats[1:]:
        await table.play(seat.key, f"forfeit@{table.record.seat_of(seat.key)}", 1, None)


def test_playing_again_waits_for_those_here_and_has_bots_for_those_away(table_of):
    table = table_of("a", "b", "c", players=3)

    async def run():
        arrive(table, A), arrive(table, B)
        await finish(table)
        await asyncio.gather(table.play_again(A, 1), table.play_again(A, 1))
        assert table.record.game.over
        assert scene(table, 1)["prompt"] == "a would like to play again."
        await table.play_again(B, 1)

    asyncio.run(run())
    assert (stored(table).game_number, bots_at(table), stored(table).seat_of(C)) == (2, [2], 2)
    assert scene(table, 0)["lastResult"] == "Last game: You won, after 1 round and 2 moves."
    assert scene(table, 2)["lastResult"] == "Last game: a won, after 1 round and 2 moves."


def test_the_next_game_can_be_dealt_without_someone_who_then_joins_it(table_of):
    table = table_of("a", "b")

    async def run():
        arrive(table, A), arrive(table, B)
        await finish(table)
        await table.play_again(B, 1, at_once=True)
        assert bots_at(table) == [0]
        await table.play_again(A, 1)

    asyncio.run(run())
    assert (stored(table).game_number, bots_at(table)) == (2, [])


def test_what_was_meant_for_one_game_does_nothing_to_the_next(table_of):
    table = table_of("a")
    answers = at_once(
        *(table.play(A, "forfeit@0", 1, None), table.play_again(A, 1)),
        *(table.play(A, "forfeit@0", 1, None), table.play_again(A, 1), table.play_again(A, 2)),
    )
    assert answers == [None, None, "not_playing", None, None]
    assert (stored(table).game_number, stored(table).game.moves) == (2, ())
