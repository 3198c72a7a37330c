import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.frontends.web.support import program

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_TIMEOUT_MS = 30_000
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Each new window would load these pages of Chromium's own, which cost as much as ours.
    "--disable-features=InitialWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton",
]


# One a module: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="module")
def browser():
    path = program(
        *([os.environ["ONO99_CHROMIUM"]] if os.environ.get("ONO99_CHROMIUM") else _BROWSERS)
    )
    expect.set_options(timeout=_TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens an address in a new browser. If told to `listen`, `page.traffic` has all it received.

    The test fails if the page throws an error or calls on any other origin.
    """
    contexts, faults = [], []

    def open_page(server, path, listen=False, **options):
        contexts.append(context := browser.new_context(reduced_motion="reduce", **options))
        context.set_default_timeout(_TIMEOUT_MS)
        page = context.new_page()
        page.traffic = []
        own = tuple(f"{scheme}://127.0.0.1:{server.port}/" for scheme in ("http", "ws"))

        def on_request(request):
            if not request.url.startswith((*own, "data:", "blob:")):
                faults.append(f"a request to {request.url}")

        def on_finished(request):
            if "/static/" not in request.url and "/_nicegui/" not in request.url:
                page.traffic.append(request.response().text())

        def on_socket(socket):
            on_request(socket)
            socket.on("framereceived", lambda frame: page.traffic.append(str(frame)))

        def on_console(message):
            if "Content Security Policy" in message.text:
                faults.append(message.text)

        context.on("request", on_request)
        if listen:
            page.on("requestfinished", on_finished)
        page.on("websocket", on_socket)
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(server.url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
