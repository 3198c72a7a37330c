"""Puts the pages together and serves them."""

import errno
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

import ifaddr
import uvicorn
from fastapi import FastAPI, Request, Response
from nicegui import Client, app, html, ui

from ... import OnoError
from ...common import quote
from .editor import Editor
from .frame import Games, Site, link, start_page
from .guard import Guard, is_loopback
from .jobs import Jobs
from .lobby import JoinPage, home_page
from .room import Room
from .table_page import TablePage

_STATIC = Path(__file__).parent / "static"
_LONG_JOBS = 2
_PROVERS = 2
_SECONDS_TO_LOAD = 60
_SIGNS_OF_A_CUT = ("CancelledError", "timeout graceful shutdown")


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            message = f"port {port} is in use; choose another with --port, or any with --port 0"
        elif number == errno.EACCES:
            message = f"you may not listen on port {port}; choose a higher one with --port"
        else:
            message = f"cannot listen on {quote(host)}; give --host an address of this computer"
        raise OnoError("cannot_listen", message) from None


def addresses(host: str, port: int) -> list[str]:
    """Where a browser finds a server bound to `host`. The last is the best one to pass on."""
    bound, hosts = ipaddress.ip_address(host), [host]
    if bound.is_unspecified:
        own = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips]
        others = [ipaddress.ip_address(ip if isinstance(ip, str) else ip[0]) for ip in own]
        usable = [ip for ip in others if ip.version == bound.version and not ip.is_link_local]
        hosts = ["localhost", *(str(ip) for ip in reversed(usable) if not ip.is_loopback)]
    return [f"http://[{each}]:{port}" if ":" in each else f"http://{each}:{port}" for each in hosts]


def serve(
    listener: socket.socket,
    host: str,
    room: Room,
    games: Games,
    time_limit: float,
    on_ready: Callable[[], None],
) -> None:
    """Runs until it is interrupted. NiceGUI's state is global: call this once in a process."""
    bound, port = listener.getsockname()[:2]
    site = Site(
        room,
        games,
        checks=Jobs(time_limit / 3, at_once=2),
        long_jobs=Jobs(time_limit, at_once=_LONG_JOBS),
        provers=[Jobs(time_limit / 3, at_once=1) for _ in range(_PROVERS)],
        shared_address=None if is_loopback(bound) else addresses(bound, port)[-1],
    )
    app.on_startup(on_ready)
    for jobs in (site.checks, site.long_jobs, *site.provers):
        app.on_shutdown(jobs.stop)
    _add_pages(site)
    outer = FastAPI(openapi_url=None)
    ui.run_with(
        outer,
        favicon=(_STATIC / "icon.svg").read_text(encoding="utf-8"),
        dark=True,
        language="en-US",
        tailwind=False,
        reconnect_timeout=15,
        show_welcome_message=False,
    )
    guarded = Guard(outer, host if is_loopback(bound) else None)
    # An access log would hold every seat's link.
    config = uvicorn.Config(
        guarded,
        log_level="warning",
        access_log=False,
        use_colors=False,
        timeout_graceful_shutdown=3,
    )
    # uvicorn winds down and then passes the signal on, which by default would skip all clean-up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    server = uvicorn.Server(config)
    _stop_quietly(server)
    server.run([listener])


def _stop_quietly(server: uvicorn.Server) -> None:
    """A browser may hold a request open for long. To cut it off at the end is no error."""

    def is_news(record: logging.LogRecord) -> bool:
        text = logging.Formatter().format(record)
        return not (server.should_exit and any(sign in text for sign in _SIGNS_OF_A_CUT))

    for name in ("uvicorn.error", "engineio.server"):
        logging.getLogger(name).addFilter(is_news)


def _add_pages(site: Site) -> None:
    app.add_static_files("/static", _STATIC, max_cache_age=0)

    @ui.page("/")
    def home() -> None:
        home_page(site)

    @ui.page("/editor")
    def editor() -> None:
        Editor(site)

    @ui.page("/{kind}/{token}", response_timeout=_SECONDS_TO_LOAD)
    async def table_page(kind: str, token: str) -> None:
        if (table := await site.room.find(kind, token)) is None:
            advice = "If it was, the table or the seat has been removed."
            _dead_end("There is no table at this link", advice)
        elif kind == "join":
            JoinPage(table)
        elif kind == "table":
            ui.timer(0, TablePage(site, table).find_seat, once=True)
        elif kind == "seat":
            await TablePage(site, table).open_private_link(token)
        else:
            await TablePage(site, table).show_to(None)

    @app.exception_handler(404)
    async def missing(request: Request, _: Exception) -> Response:
        with Client(ui.page(""), request=request) as client:
            _dead_end("There is no such page")
        return client.build_response(request, 404)


def _dead_end(title: str, advice: str = "") -> None:
    ui.context.client.status_code = 404
    start_page("ono99")
    with html.main().classes("panel narrow"):
        html.h2(title)
        html.p(f"Check that the whole link was copied. {advice}")
        link("Start a game", "/", kind="primary")
