"""Filtered, sorted pages over HTTP, from stateview and from json-server, both started here on loopback."""

import asyncio
import json
import random
import re
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle, product
from pathlib import Path

from tests.benchmarks.inputs import api_capture
from tests.benchmarks.measuring import STATEVIEW, compared, peer
from tests.benchmarks.traffic import STATUSES, Resource, Shape

_HOST = "127.0.0.1"
_CONNECTIONS = 8
_SECONDS = 3
_PATIENCE_SECONDS = 120
_LENGTH = re.compile(rb"(?i)content-length: *(\d+)")


def filtered_pages(settings):
    shape = Shape(records=settings.scaled(1500), entities=settings.scaled(10_000), types=1)
    resource, size = Resource(0, shape), shape.page_size
    pages = range(max(shape.entities // len(STATUSES) // size // 2, 1))
    asked = list(product(STATUSES, ("price", "title", "created_at"), pages))
    random.Random(0).shuffle(asked)
    status, field, page = asked[0]
    expected = [row["id"] for row in resource.matches(status=status, sort=field)[page * size :][:size]]

    targets = [f"{resource.path}?status={s}&sort={f}&page={p + 1}&per_page={size}" for s, f, p in asked]
    with _server(STATEVIEW, "serve", api_capture(shape), "--quiet") as port:
        ours = _best_rate(settings, port, targets, expected)
    theirs = None
    if peer("json-server"):
        targets = [f"/rows?status={s}&_sort={f}&_start={p * size}&_end={(p + 1) * size}" for s, f, p in asked]
        with tempfile.TemporaryDirectory() as folder:
            database = Path(folder, "db.json")
            database.write_text(json.dumps({"rows": resource.rows}))
            with _server("json-server", database) as port:
                theirs = _best_rate(settings, port, targets, expected)
    work = f"A filtered, sorted page of {shape.entities:,} entities over HTTP"
    yield compared(work, ours, "json-server", theirs, lambda rate: f"{rate:,.0f} a second", least=3)


@contextmanager
def _server(*command):
    with socket.create_server((_HOST, 0)) as free:
        port = free.getsockname()[1]
    process = subprocess.Popen([*command, "--host", _HOST, "--port", str(port)], stdout=subprocess.DEVNULL)
    try:
        _wait_until_listening(process, port)
        yield port
    finally:
        process.terminate()
        process.wait()


def _wait_until_listening(process, port):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((_HOST, port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"{process.args[0]} did not start")


def _best_rate(settings, port, targets, expected):
    """Only a right answer is worth timing."""
    answer = json.loads(asyncio.run(_fetch(port, targets[:1]))[0])
    listed = [int(row["id"]) for row in (answer["items"] if type(answer) is dict else answer)]
    if listed != expected:
        raise RuntimeError(f"{targets[0]} listed {listed}, not {expected}")
    return max(asyncio.run(_rate(port, targets)) for _ in range(settings.repeat))


async def _rate(port, targets):
    started = time.perf_counter()
    turns = cycle(targets)

    def until_time_is_up():
        while time.perf_counter() - started < _SECONDS:
            yield next(turns)

    answers = await asyncio.gather(*(_fetch(port, until_time_is_up()) for _ in range(_CONNECTIONS)))
    return sum(map(len, answers)) / (time.perf_counter() - started)


async def _fetch(port, targets):
    """A bare client on one connection, so that little of the machine goes to it."""
    reader, writer = await asyncio.open_connection(_HOST, port)
    bodies = []
    for target in targets:
        writer.write(f"GET {target} HTTP/1.1\r\nHost: {_HOST}:{port}\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"{target} was answered {head.splitlines()[0]}")
        bodies.append(await reader.readexactly(int(_LENGTH.search(head)[1])))
    writer.close()
    return bodies
