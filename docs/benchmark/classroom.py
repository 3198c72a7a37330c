"""A class on one server: each pupil plays a variant of their own against Sharp bots."""

import asyncio
import itertools
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import Any, NamedTuple

import aiohttp
import psutil

import ono99core as ono
from ono99core.frontends.web.records import TableRecord, new_key, person

_PLAYERS = 4
_SECONDS_TO_STOP = 30


class Lesson(NamedTuple):
    """The 95th percentile of a click's wait, and the peak memory of all the server's processes."""

    milliseconds: float
    megabytes: float
    clicks: int


def lesson(tables: int = 30, clicks: int = 15, pace: float = 1.2, seconds: float = 180) -> Lesson:
    """Each pupil makes that many `clicks`, or as many as fit in `seconds`.

    A click is answered when the scene with its move arrives. Pupils and bots pause alike.
    """
    with tempfile.TemporaryDirectory() as folder:
        keys = [_store_table(Path(folder), number) for number in range(tables)]
        command = [sys.executable, "-m", "ono99core", "web", "--host", "127.0.0.1", "--port", "0"]
        command += ["--data", folder, "--pace", str(pace)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                found = server.stdout and re.search(r"http://\S+", server.stdout.readline())
                if not found:
                    raise RuntimeError("the server did not start")
                pupils = [_Pupil(found[0], key, clicks, pace) for key in keys]
                peak = asyncio.run(_teach(pupils, psutil.Process(server.pid), seconds))
            finally:
                server.terminate()
                with suppress(subprocess.TimeoutExpired):
                    server.wait(_SECONDS_TO_STOP)
                server.kill()
    waits = [wait for pupil in pupils for wait in pupil.waits]
    return Lesson(quantiles(waits, n=20, method="inclusive")[-1] * 1000, peak / 1e6, len(waits))


def _store_table(folder: Path, number: int) -> str:
    """A shipped game with a card of its own added, so that no two tables share a ruleset."""
    parents = list(ono.shipped_rulesets())
    card = {"count": 2, "effects": [{"add": number % 9 + 1}]}
    changes = {"name": f"Variant {number}", "cards": {f"extra {number}": card}}
    rules, key = ono.load_rules(parents[number % len(parents)]).extend(changes), new_key()
    record = TableRecord.deal(rules, person("", key, 0), _PLAYERS, 0, "search", None)
    (folder / f"table-{number}.json").write_text(record.to_json(), encoding="utf-8")
    return key


async def _teach(pupils: list["_Pupil"], server: psutil.Process, seconds: float) -> int:
    """Returns the peak of the resident bytes, which counts a shared library once a process."""
    peak, deadline = 0, time.monotonic() + seconds
    # As in a browser, a socket gets a new connection: uvicorn would time a reused one out.
    connector = aiohttp.TCPConnector(force_close=True)
    async with aiohttp.ClientSession(connector=connector) as session, asyncio.TaskGroup() as group:
        playing = [group.create_task(pupil.play(session)) for pupil in pupils]
        while not all(task.done() for task in playing) and time.monotonic() < deadline:
            await asyncio.sleep(0.5)
            with suppress(psutil.NoSuchProcess):
                processes = [server, *server.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in processes))
        for task in playing:
            task.cancel()
    return peak


class _Pupil:
    """Speaks as much of NiceGUI's protocol, over Socket.IO's, as a table's page needs."""

    def __init__(self, address: str, key: str, clicks: int, pace: float) -> None:
        self.waits: list[float] = []
        self._address, self._key, self._clicks, self._pace = address, key, clicks, pace
        self._rng = Random(key)

    async def play(self, session: aiohttp.ClientSession) -> None:
        async with session.get(f"{self._address}/seat/{self._key}") as response:
            page = await response.text()
        elements = json.loads(page.split("String.raw`")[1].split("`")[0])
        self._felt_id, self._felt = next(
            (int(number), element)
            for number, element in elements.items()
            if element["tag"].endswith("felt")
        )
        self._client_id = re.findall(r"'client_id': '([\w-]+)'", page)[0]
        query = {"EIO": "4", "transport": "websocket", "implicit_handshake": "true"}
        query |= {"client_id": self._client_id, "tab_id": self._key, "document_id": self._key}
        socket = session.ws_connect(f"{self._address}/_nicegui_ws/socket.io/", params=query)
        async with socket as self._socket:
            await self._answer(self._scenes())

    async def _answer(self, scenes: AsyncIterator[dict[str, Any]]) -> None:
        scene = await anext(scenes)
        while len(self.waits) < self._clicks:
            place = scene["gameNumber"], scene["moveNumber"]
            offered = [action["name"] for action in scene["actions"]]
            if moves := _moves_in(scene):
                await asyncio.sleep(self._rng.uniform(0, 2 * self._pace))
                start = time.perf_counter()
                await self._emit("play", self._rng.choice(moves), *place)
                while (scene["gameNumber"], scene["moveNumber"]) == place:
                    scene = await anext(scenes)
                self.waits.append(time.perf_counter() - start)
                continue
            if offered:  # Skip to the end, or play again.
                await self._emit("act", offered[0], scene["gameNumber"])
            scene = await anext(scenes)

    async def _scenes(self) -> AsyncIterator[dict[str, Any]]:
        async for frame in self._socket:
            if frame.data.startswith("0"):
                await self._socket.send_str("40")
            elif frame.data == "2":
                await self._socket.send_str("3")
            elif frame.data.startswith("42"):
                kind, message = json.loads(frame.data[2:])
                await self._send("ack", next_message_id=message["_id"] + 1)
                if kind == "notify":
                    raise RuntimeError(message["message"])
                if kind == "update" and (felt := message.get(str(self._felt_id))):
                    yield felt["props"]["shown"]
        raise RuntimeError(f"the server hung up, with code {self._socket.close_code}")

    async def _emit(self, event: str, *arguments: object) -> None:
        listener = next(each for each in self._felt["events"] if each["type"] == event)
        texts = list(map(json.dumps, arguments))
        await self._send("event", id=self._felt_id, listener_id=listener["listener_id"], args=texts)

    async def _send(self, kind: str, **message: object) -> None:
        frame = json.dumps([kind, {"client_id": self._client_id, **message}])
        await self._socket.send_str(f"42{frame}")


def _moves_in(scene: dict[str, Any]) -> list[str]:
    """The safe moves, if there are any."""
    if scene["stuck"]:
        return ["stuck"]
    options = list(itertools.chain.from_iterable(card["options"] for card in scene["hand"]))
    present = [seat["number"] for seat in scene["seats"] if seat["isIn"] and not seat["sitsOut"]]
    return [
        option["move"] + (f"@{present[-1]}" if option["question"] else "")
        for option in [option for option in options if option["kind"] == "safe"] or options
    ]


if __name__ == "__main__":
    print(lesson())
