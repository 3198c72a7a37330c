import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ono99core.protocol import LONGEST_LINE, Server, serve


def request(method="hello", key=1, **params):
    return {"jsonrpc": "2.0", "id": key, "method": method, "params": params}


def notification(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def talk(*messages, call=None, end=b"\n"):
    lines = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in messages]
    output = io.BytesIO()
    serve(call or Server().call, io.BytesIO(b"\n".join(lines) + end), output)
    return [json.loads(line, parse_constant=pytest.fail) for line in output.getvalue().splitlines()]


def told(response):
    return response["id"], response["error"]["code"]


NEW = request("new_game", ruleset="classic", players=2, dealer=1, shuffles=[["9"]])
PLAY = json.dumps(request("play", seat=0, card="9")).encode()


@pytest.mark.parametrize("key", [0, -5, 1.5, 2**70, "", "\ud800", None])
def test_the_id_comes_back(key):
    (response,) = talk(request(key=key))
    assert response.keys() == {"jsonrpc", "id", "result"}
    assert (response["jsonrpc"], response["id"]) == ("2.0", key)


def test_a_whole_number_may_have_a_fraction_or_an_exponent_but_not_lose_digits():
    line = json.dumps(request("new_game", ruleset="classic", players=2, seed=100)).encode()
    written = [
        line.replace(b": 2,", b": 2.0,").replace(b"100", n) for n in (b"1e2", b"1e16", b"0.5")
    ]
    plain, same, *refused = talk(line, *written)
    assert same == plain
    assert list(map(told, refused)) == [(1, -32602)] * 2
    assert "send a seed past 2^53 as a string" in refused[0]["error"]["message"]


def test_events_are_told_in_the_language_that_is_asked_for():
    _, english, other, unknown = talk(
        NEW, *(request("events", language=x) for x in ("en", "eo", "x"))
    )
    assert english["result"]["events"] == other["result"]["events"]
    assert english["result"]["sentences"][0] != other["result"]["sentences"][0]
    assert unknown["error"]["data"]["code"] == "bad_language"


def test_params_may_be_left_out_and_the_last_line_need_not_end():
    assert "result" in talk({"jsonrpc": "2.0", "id": 1, "method": "hello"}, end=b"")[0]


def test_blank_lines_crlf_and_a_byte_order_mark_are_taken():
    assert len(talk(b"\xef\xbb\xbf" + json.dumps(NEW).encode() + b"\r", b"", b" \r", PLAY)) == 2


def test_a_notification_is_carried_out_and_never_answered():
    quiet = [notification("play", seat=0, card="9"), notification("nope"), notification("play")]
    assert [each["result"]["total"] for each in talk(NEW, *quiet, quiet, request("state"))] == [
        0,
        9,
    ]


def test_a_batch_is_answered_in_one_line():
    (answers,) = talk([request(key="a"), notification("hello"), 1, request("nope", key="b")])
    assert answers[0]["id"] == "a"
    assert list(map(told, answers[1:])) == [(None, -32600), ("b", -32601)]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ([], (None, -32600)),
        ([1] * 1001, (None, -32600)),
        ("hello", (None, -32600)),
        ({"id": 1, "method": "hello"}, (1, -32600)),
        ({"jsonrpc": "2.0", "method": 1}, (None, -32600)),
        ({**request(), "id": True}, (None, -32600)),
        ({**request(), "id": []}, (None, -32600)),
        ({**request(), "params": "x"}, (1, -32600)),
        ({**request(), "params": [1]}, (1, -32602)),
        ({**request("nope"), "params": [1]}, (1, -32601)),
        (request("__class__"), (1, -32601)),
        (request("state"), (1, 2)),
    ],
)
def test_errors_follow_json_rpc(message, expected):
    assert list(map(told, talk(message))) == [expected]


GARBLED = {
    "cut off": PLAY[:-1],
    "two on a line": PLAY + PLAY,
    "not UTF-8": PLAY.replace(b"2.0", b"2.0\xff"),
    "UTF-16": PLAY.decode().encode("utf-16"),
    "NaN": PLAY.replace(b'"id": 1', b'"id": NaN'),
    "infinite": PLAY.replace(b'"id": 1', b'"id": 1e999'),
    "huge number": PLAY.replace(b'"id": 1', b'"id": ' + b"9" * 100_000),
    "deep": PLAY.replace(b'"id": 1', b'"id": 1, "x": ' + b"[" * 300 + b"]" * 300),
    "very deep": b"[" * 1_000_000,
}


def assert_harmless(line):
    first, error, last = talk(NEW, line, request("state"))
    assert told(error) == (None, -32700)
    assert last["result"] == first["result"]


@pytest.mark.parametrize("name", GARBLED)
def test_a_garbled_line_gets_a_parse_error_and_changes_nothing(name):
    assert_harmless(GARBLED[name])


@pytest.mark.parametrize("spaces", [LONGEST_LINE - len(PLAY), 2 * LONGEST_LINE + 2])
def test_no_part_of_an_overlong_line_is_taken_for_a_request(spaces):
    assert_harmless(b" " * spaces + PLAY)


def test_a_fault_in_a_method_does_not_stop_the_server():
    answers = talk(request(), request(key=2), call=lambda method, params: 1 / 0)
    assert list(map(told, answers)) == [(1, -32603), (2, -32603)]


@given(st.integers(0, len(PLAY)), st.binary(max_size=4))
def test_no_damage_to_a_line_stops_the_server(place, damage):
    *between, last = talk(NEW, PLAY[:place] + damage + PLAY[place + 2 :], request(key="last"))
    assert last["id"] == "last"
    assert all(each["error"]["code"] != -32603 for each in between if "error" in each)
