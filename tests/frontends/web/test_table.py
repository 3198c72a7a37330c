import asyncio
import threading
from functools import partial

import psutil
import pytest

import ono99core as ono
from ono99core.frontends.web import records, seating
from ono99core.frontends.web import table as tables
from ono99core.frontends.web.offers import Viewpoint
from ono99core.frontends.web.records import TableRecord, mark_of
from ono99core.frontends.web.seating import fill_with_bots, hand_to_bot, leave, play, sit, take_back
from ono99core.frontends.web.table import Table, Watcher
from ono99core.simulate import Pool
from tests.frontends.web.support import ENDLESS, PATIENCE, key_of, record_of

PASSING = ono.parse_rules(ENDLESS)
A, B, C, D = map(key_of, "abcd")


@pytest.fixture
def table_of(tmp_path, monkeypatch):
    """Whoever has no page open at its tables is away at once."""
    monkeypatch.setattr(tables, "SECONDS_UNTIL_AWAY", 0)
    pool = Pool(1, background=True)

    def make(*people, players=2, opener=0, skill="greedy"):
        game = ono.Game(PASSING, players, dealer=(opener - 1) % players)
        record = record_of(game, *people).but(skill=skill)
        return Table(record, tmp_path / "table.json", 0, pool, lambda _: None)

    yield make
    pool.shutdown()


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
    return Viewpoint(table.record, seat, table.absent).scene()


def offered(table, seat):
    shown = scene(table, seat)
    return [action["label"] for action in shown["actions"] + shown["forOthers"]]


def play_again(table, key, game_number):
    return table.change(seating.play_again, key, game_number, table.waited_for)


def bots_at(table):
    return [number for number, seat in enumerate(stored(table).seats) if seat.bot]


def test_a_move_is_stored_before_anyone_sees_it(table_of):
    table, seen = table_of("a", "b"), []

    async def run():
        table.watch(Watcher(lambda: table.record.game.moves and seen.append(stored(table))))
        await table.change(play, A, "pass", 1, 0)

    asyncio.run(run())
    assert [record.game.moves for record in seen] == [("pass",)]


def test_a_move_sent_twice_is_made_once(table_of):
    table = table_of("a", "b")
    answers = at_once(table.change(play, A, "pass", 1, 0), table.change(play, A, "pass", 1, 0))
    assert answers == [None, "stale_move"]
    assert stored(table).game.move_number == 1


def test_a_seat_cannot_move_or_forfeit_for_another(table_of):
    table = table_of("a", "b")
    moves = [(B, "pass"), (B, "forfeit@0"), (C, "pass")]
    refusals = at_once(*(table.change(play, key, move, 1, 0) for key, move in moves))
    assert refusals == ["not_your_turn", "not_your_seat", "not_seated"]
    assert table.record.game.move_number == 0


def test_a_move_that_cannot_be_stored_is_not_made(table_of, tmp_path):
    table = table_of("a", "b")
    table.path = tmp_path / "gone" / "table.json"
    with pytest.raises(ono.OnoError, match="cannot save") as refusal:
        asyncio.run(table.change(play, A, "pass", 1, 0))
    assert "gone" not in refusal.value.message
    assert table.record.game.move_number == 0
    assert len(scene(table, 0)["log"]) == 1


def test_each_friend_gets_one_seat_and_play_waits_for_them_all(table_of):
    table = table_of("a", None, None, players=3)
    answers = at_once(
        *(
            table.change(sit, "B", B),
            table.change(sit, "B", B),
            table.change(play, A, "pass", 1, 0),
        ),
        *(
            table.change(sit, "C", C),
            table.change(sit, "D", D),
            table.change(play, A, "pass", 1, 0),
        ),
    )
    assert answers == [None, None, "not_playing", None, "table_full", None]
    assert [stored(table).seat_of(key) for key in (B, C, D)] == [1, 2, None]


def test_a_waiting_player_can_leave_without_having_seen_a_hand(table_of):
    table = table_of("a", "b", None, players=3)
    assert scene(table, 0)["hand"] == []
    assert offered(table, 1) == ["Fill with bots", "Leave the table", "Let a bot play for a"]
    at_once(table.change(leave, A))
    assert (stored(table).free_seats, stored(table).seat_of(A)) == ([0, 2], None)
    at_once(table.change(sit, "C", C), table.change(fill_with_bots))
    assert (stored(table).seat_of(C), bots_at(table)) == (0, [2])


def test_a_late_friend_takes_over_from_a_bot_but_not_from_one_that_keeps_a_seat(table_of):
    table = table_of("a", "b", players=3)
    answers = at_once(
        table.change(hand_to_bot, 1), table.change(sit, "C", C), table.change(sit, "D", D)
    )
    assert answers == [None, None, "table_full"]
    assert [stored(table).seat_of(key) for key in (B, C)] == [1, 2]


def test_bots_move_once_someone_watches_and_stop_at_a_person(table_of):
    table = table_of("a", players=4, opener=1)

    async def run():
        table.watch(Watcher(lambda: None, is_connected=False))
        await table.change(fill_with_bots)
        assert table._own_steps is None
        arrive(table, A)
        await asyncio.wait_for(table._own_steps, PATIENCE)

    asyncio.run(run())
    assert (stored(table).game.move_number, stored(table).game.turn) == (3, 0)


def test_a_sharp_bot_thinks_in_another_process_and_outlives_it(table_of, monkeypatch):
    monkeypatch.setattr(tables, "_SECONDS_TO_RETRY", 0)
    table, others = table_of("a", opener=1, skill="search"), psutil.Process().children()

    async def run():
        await watch_until(table, lambda: table.record.game.move_number == 1)
        (thinker,) = set(psutil.Process().children()) - set(others)
        thinker.kill()
        await table.change(play, A, "pass", 1, 1)
        await watch_until(table, lambda: table.record.game.move_number == 3)

    asyncio.run(run())
    assert (stored(table).game.turn, table.trouble) == (0, "")


def test_nothing_that_grows_with_a_game_runs_on_the_event_loop(table_of, monkeypatch):
    table, threads = table_of("a"), set()

    def note_thread(method):
        return lambda *a, **k: threads.add(threading.current_thread()) or method(*a, **k)

    for name in ("copy", "events", "play", "to_json"):
        monkeypatch.setattr(ono.Game, name, note_thread(getattr(ono.Game, name)))

    async def run():
        await table.change(play, A, "pass", 1, 0)
        await watch_until(table, lambda: table.record.game.move_number == 2)

    asyncio.run(run())
    assert threads
    assert threading.main_thread() not in threads


def test_bots_that_would_play_for_ever_stop_at_the_cap(table_of):
    table = table_of("a", players=3)

    async def run():
        table.hurry()
        assert not table.is_hurried, "a person is still in"
        await table.change(play, A, "forfeit@0", 1, None)
        table.hurry()
        await watch_until(table, lambda: table.record.is_finished)

    asyncio.run(run())
    assert (stored(table).is_finished, stored(table).game.over) == (True, False)
    assert stored(table).game.move_number == records.MOVE_CAP


def test_an_absent_players_seat_goes_to_a_bot_until_they_take_it_back(table_of):
    table = table_of("a", "b")

    async def run():
        host, _ = arrive(table, A), arrive(table, B)
        assert (offered(table, 1), table.absent) == ([], set())
        table.unwatch(host)
        assert offered(table, 1) == ["Let a bot play for a"]
        await table.change(hand_to_bot, 0)
        await watch_until(table, lambda: table.record.game.turn == 1)
        arrive(table, A)
        assert offered(table, 0) == ["Take your seat back"]
        await table.change(take_back, A)
        await table.change(play, B, "pass", 1, 1)
        await table._own_steps

    asyncio.run(run())
    assert (stored(table).game.turn, bots_at(table)) == (0, [])


def test_a_page_left_open_counts_as_absent_once_its_turn_has_waited(table_of, monkeypatch):
    monkeypatch.setattr(tables, "SECONDS_UNTIL_IDLE", 0.05)
    table = table_of("a", "b")

    async def run():
        arrive(table, A), arrive(table, B)
        await table.change(play, A, "pass", 1, 0)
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
        await table.change(play, seat.key, f"forfeit@{table.record.seat_of(seat.key)}", 1, None)


def test_playing_again_waits_for_those_here_and_has_bots_for_those_away(table_of):
    table = table_of("a", "b", "c", players=3)

    async def run():
        arrive(table, A), arrive(table, B)
        await finish(table)
        await asyncio.gather(play_again(table, A, 1), play_again(table, A, 1))
        assert table.record.game.over
        assert scene(table, 1)["prompt"] == "a would like to play again."
        await play_again(table, B, 1)

    asyncio.run(run())
    assert (stored(table).game_number, bots_at(table), stored(table).seat_of(C)) == (2, [2], 2)
    assert log(table, 0) == ["A bot took over for c."]
    assert scene(table, 0)["lastResult"] == "Last game: You won, after 1 round and 2 moves."
    assert scene(table, 2)["lastResult"] == "Last game: a won, after 1 round and 2 moves."


def test_the_next_game_can_be_dealt_without_someone_who_then_joins_it(table_of):
    table = table_of("a", "b")

    async def run():
        arrive(table, A), arrive(table, B)
        await finish(table)
        await table.change(seating.play_again, B, 1, ())
        assert bots_at(table) == [0]
        await play_again(table, A, 1)

    asyncio.run(run())
    assert (stored(table).game_number, bots_at(table)) == (2, [])


def test_what_was_meant_for_one_game_does_nothing_to_the_next(table_of):
    table = table_of("a")
    answers = at_once(
        *(table.change(play, A, "forfeit@0", 1, None), play_again(table, A, 1)),
        *(
            table.change(play, A, "forfeit@0", 1, None),
            play_again(table, A, 1),
            play_again(table, A, 2),
        ),
    )
    assert answers == [None, None, "not_playing", None, None]
    assert (stored(table).game_number, stored(table).game.moves) == (2, ())


def in_turn(*calls):
    return [at_once(call)[0] for call in calls]


def log(table, seat):
    return [line["text"] for line in scene(table, seat)["log"]][1:]


def test_a_move_stays_under_the_name_of_whoever_made_it(table_of):
    table = table_of("a", "b")
    in_turn(table.change(play, A, "pass", 1, 0), table.change(leave, A), table.change(sit, "c", C))
    assert scene(table, 1)["latest"] == "c took over from Bot 1."
    in_turn(table.change(play, B, "pass", 1, 1), table.change(hand_to_bot, 0), table._move_bot())
    in_turn(table.change(take_back, C))
    assert [text.partition(":")[0] for text in log(table, 0)] == [
        "a played pass",
        "a left, and the bot Bot 1 took over.",
        "You took over from Bot 1.",
        "b played pass",
        "A bot took over for you.",
        "Your bot played pass",
        "You took the seat back.",
    ]
    assert "c's bot played pass: the total stays at 0." in log(table, None)


def test_a_winner_who_leaves_stays_the_winner(table_of):
    table = table_of("a", "b")
    for change in (
        table.change(play, A, "forfeit@0", 1, None),
        table.change(leave, B),
        table.change(sit, "c", C),
    ):
        assert in_turn(change) == [None]
        for seat in (0, 1) if table.record.seat_of(B) is None else (0,):
            assert scene(table, seat)["ending"]["title"] == "b wins"
            assert "b won the game." in log(table, seat)
    assert [seat["won"] for seat in scene(table, 0)["seats"]] == [False, False]
    in_turn(play_again(table, C, 1))
    assert scene(table, 1)["lastResult"] == "Last game: b won, after 1 round and 1 move."
    # Only the seat of the player who did not ask for this game has changed hands in it.
    assert [(each.seat, each.after.bot) for each in stored(table).handovers] == [(0, True)]


def test_whoever_has_seen_a_hand_gets_that_one_again_or_none(table_of):
    table, again = table_of("a", "b", "c", players=4), key_of("again")
    in_turn(table.change(leave, B), table.change(leave, C))
    assert in_turn(table.change(sit, "a", again, [mark_of(A)])) == ["hand_seen"]
    in_turn(table.change(sit, "d", D), table.change(sit, "c", again, [mark_of(C)]))
    assert [stored(table).seat_of(key) for key in (D, again)] == [3, 2]
    in_turn(table.change(leave, again), table.change(sit, "e", key_of("e")))
    assert in_turn(table.change(sit, "b", key_of("b again"), [mark_of(B)])) == ["hand_seen"]


def test_the_seat_of_someone_who_has_gone_can_be_offered_until_they_take_it_back(table_of):
    table = table_of("a", "b")
    in_turn(table.change(hand_to_bot, 1))
    assert offered(table, 0) == ["Offer b's seat to a friend"]
    offer = partial(table.change, hand_to_bot, 1, offered=True)
    assert in_turn(offer(), table.change(take_back, B), table.change(sit, "c", C)) == [
        None,
        None,
        "table_full",
    ]
    assert in_turn(offer(), table.change(sit, "c", C), table.change(take_back, B)) == [
        None,
        None,
        "not_seated",
    ]
    assert log(table, 0)[-1] == "c took over from b."


@pytest.mark.parametrize("how", ["closes the page", "leaves", "leaves the page open"])
def test_the_next_game_is_dealt_once_the_last_who_was_waited_for_has_gone(
    table_of, monkeypatch, how
):
    table = table_of("a", "b")

    async def run():
        _, guest = arrive(table, A), arrive(table, B)
        await finish(table)
        await play_again(table, A, 1)
        await table._own_steps
        assert table.record.game_number == 1
        if how == "closes the page":
            table.unwatch(guest)
        elif how == "leaves":
            await table.change(leave, B)
        else:
            monkeypatch.setattr(tables, "SECONDS_UNTIL_IDLE", 0.05)
        await watch_until(table, lambda: table.record.game_number == 2)

    asyncio.run(run())
    assert bots_at(table) == [1]


def test_said_totals_are_stored_with_their_moves_and_told_only_to_their_player(table_of):
    table = table_of("a", None)
    in_turn(table.change(sit, "b", B, says_total=True), table.change(play, A, "pass", 1, 0))
    assert scene(table, 1)["hand"][0]["options"][0]["total"] is None
    in_turn(
        *(table.change(play, B, "pass", 1, 1, 5) for _ in range(2)),
        table.change(play, A, "pass", 1, 2),
    )
    assert scene(table, 1)["lastSum"]["text"].startswith("Not quite: pass leaves the total at 0.")
    in_turn(table.change(play, B, "pass", 1, 3, 0), table.change(play, B, "forfeit@1", 1, None, 7))
    table.record = stored(table)
    missed = "pass leaves the total at 0 (you said 5)"
    assert scene(table, 1)["sums"] == ["1 of 2 right. To practise:", missed]
    assert (scene(table, 0)["sums"], scene(table, None)["lastSum"]) == ([], None)
    in_turn(play_again(table, B, 1))
    assert (stored(table).seats[1].says_total, stored(table).seats[1].sums) == (True, ())
