import http.client
import json
import socket
import time
import urllib.request
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from starlette.requests import Request

import ono99core as ono
from ono99core.frontends.web.records import mark_of
from ono99core.frontends.web.table_page import Links
from tests.frontends.web.support import PATIENCE, Server, key_of

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
POLL = SOCKET.replace("=websocket", "=polling")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("web"))
    server.keep(ono.Game(ono.load_rules(), 2), "host")
    (server.data / "table-torn.json").write_text('{"kind": "ono')
    with server:
        yield server
    assert list(server.cwd.iterdir()) == []


def get(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_a_damaged_table_is_named_and_the_others_are_served(server):
    assert "table-torn.json: the save is cut off" in server.log.read_text()
    assert get(server, f"/seat/{key_of('host')}").status == 200


def test_a_link_to_watch_from_the_first_release_still_works(server):
    assert get(server, f"/watch/{key_of('join host')}").status == 200


def test_a_second_server_on_the_same_folder_says_so(server, ono99):
    result = ono99("web", "--port", 0, "--data", server.data)
    assert result.exit_code == 2
    assert f"another 'ono99 web' is keeping its tables in {server.data}" in result.stderr


@pytest.mark.parametrize(
    "path",
    [
        *("/seat/guess", "/join/guess", "/table/guess", "/static/../room.py", "/docs"),
        *(f"/watch/{key_of('host')}", f"/table/{key_of('host')}"),
        *(f"/join/{mark_of(key_of('join host'))}", f"/seat/{mark_of(key_of('join host'))}"),
    ],
)
def test_a_wrong_link_finds_nothing(server, path):
    assert get(server, path).status == 404


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("elsewhere.example", 403),
        ("localhost.elsewhere.example", 403),
        ("127.0.0.1.elsewhere.example", 403),
        ("[", 403),
        ("", 403),
    ],
)
def test_a_loopback_server_answers_only_to_loopback_names(server, host, status):
    assert get(server, "/", Host=host).status == status


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "null", "http://127.0.0.1:1"])
def test_another_site_cannot_open_the_socket(server, origin):
    assert get(server, SOCKET, **HANDSHAKE, Origin=server.url).status == 101
    assert get(server, SOCKET, **HANDSHAKE, Origin=origin).status == 403
    assert get(server, POLL, Origin=origin).status == 403


def test_a_seats_page_is_not_framed_cached_referred_or_logged(server):
    headers = get(server, f"/seat/{key_of('host')}").headers
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "same-origin")
    assert key_of("host") not in server.log.read_text()


@pytest.mark.slow
@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_says_nothing_of_the_requests_that_it_cuts_off(tmp_path, presses):
    server = Server(tmp_path)
    server.start()
    with ExitStack() as stack:
        stack.callback(server.kill)
        with urllib.request.urlopen(server.url + POLL) as opening:
            session = json.loads(opening.read()[1:])["sid"]
        # A browser that waits for news, and one whose message has not all arrived.
        for method, length in (("GET", 0), ("POST", 9)):
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            stack.callback(connection.close)
            connection.request(method, f"{POLL}&sid={session}", headers={"Content-Length": length})
        assert get(server, "/").status == 200
        for _ in range(presses):
            server.interrupt()
            time.sleep(0.2)  # Two signals at once would arrive as one.
        assert server.wait() == 130
    assert server.log.read_text().strip() == ""


def test_a_port_in_use_is_explained(ono99):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = ono99("web", "--port", taken.getsockname()[1], "--data", "data")
    assert result.exit_code == 2
    assert "is in use; choose another with --port" in result.stderr


def test_a_data_folder_that_cannot_be_made_is_explained(ono99, tmp_path):
    (tmp_path / "file").touch()
    result = ono99("web", "--port", 0, "--data", "file")
    assert result.exit_code == 2
    assert "cannot keep tables in file" in result.stderr


def test_a_missing_extra_is_explained(ono99, monkeypatch):
    monkeypatch.setattr("ono99core.common.package.find_spec", lambda name: None)
    result = ono99("web")
    assert result.exit_code == 2
    assert 'pip install ".[web]"' in result.stderr


@pytest.mark.parametrize("call", [("nothing.yaml",), ("--pace", "nan"), ("--time-limit", "inf")])
def test_a_bad_call_starts_no_server(ono99, call):
    assert ono99("web", "--port", 0, "--data", "data", *call).exit_code == 2


def test_a_server_on_every_address_names_one_that_friends_can_use(monkeypatch):
    from ono99core.frontends.web.server import addresses

    own = ["127.0.0.1", "192.0.2.7", ("fe80::1", 0, 2), "169.254.0.9", "198.51.100.1"]
    adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in own]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert addresses("0.0.0.0", 80)[0] == "http://localhost:80"
    assert addresses("0.0.0.0", 80)[-1] == "http://192.0.2.7:80"
    assert addresses("::1", 80) == ["http://[::1]:80"]


@pytest.mark.parametrize(
    ("host", "shared", "origin"),
    [
        ("localhost:80", "http://192.0.2.7:80", "http://192.0.2.7:80"),
        ("kitchen.example:80", "http://192.0.2.7:80", "http://kitchen.example:80"),
        ("localhost:80", None, "http://localhost:80"),
    ],
)
def test_an_invitation_names_the_server_as_a_friend_would_find_it(host, shared, origin):
    request = Request({"type": "http", "path": "/", "headers": [(b"host", host.encode())]})
    link = Links("abc", request, shared).invitation()
    assert (link["address"], link["isLocal"]) == (f"{origin}/join/abc", shared is None)
