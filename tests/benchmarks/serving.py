"""Filtered, sorted pages over HTTP, from stateview and from json-server, both started here on loopback."""

import asyncio
import json
import random
import re
import tempfile
import time
from itertools import cycle, product
from pathlib import Path

from tests.benchmarks.inputs import api_capture
from tests.benchmarks.measuring import STATEVIEW, compared, peer
from tests.benchmarks.servers import HOST, Server
from tests.benchmarks.traffic import STATUSES, Resource, Shape

_CONNECTIONS = 8
_SECONDS = 3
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
    with Server(STATEVIEW, "serve", api_capture(shape), "--quiet", "--no-cache") as server:
        ours = _best_rate(settings, server.port, targets, expected)
    theirs = None
    if peer("json-server"):
        targets = [f"/rows?status={s}&_sort={f}&_start={p * size}&_end={(p + 1) * size}" for s, f, p in asked]
        with tempfile.TemporaryDirectory() as folder:
            database = Path(folder, "db.json")
            database.write_text(json.dumps({"rows": resource.rows}))
            with Server("json-server", database) as server:
                theirs = _best_rate(settings, server.port, targets, expected)
    work = f"A filtered, sorted page of {shape.entities:,} entities over HTTP"
    yield compared(work, ours, "json-server", theirs, lambda rate: f"{rate:,.0f} a second", least=10)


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
    reader, writer = await asyncio.open_connection(HOST, port)
    bodies = []
    for target in targets:
        writer.write(f"GET {target} HTTP/1.1\r\nHost: {HOST}:{port}\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"{target} was answered {head.splitlines()[0]}")
        bodies.append(await reader.readexactly(int(_LENGTH.search(head)[1])))
    writer.close()
    return bodies
