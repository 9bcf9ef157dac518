"""Ten times the input in one dimension, start-up included."""

import json
from contextlib import closing
from functools import partial
from http.client import HTTPConnection

from tests.benchmarks import growing_inputs
from tests.benchmarks.inputs import grown_capture
from tests.benchmarks.measuring import STATEVIEW, best_of, compared, first_extraction, seconds
from tests.benchmarks.servers import HOST, Server

_MOST = 8
_DIMENSIONS = (
    ("30 rows and 6 writes, with {:,} fields each", growing_inputs.wide_rows, 30),
    ("A settings document of {:,} keys, saved three times", growing_inputs.settings_document, 200),
    ("{:,} resources that are created, changed and deleted from", growing_inputs.resources, 20),
    ("Entities nested {:,} deep", growing_inputs.nested_entities, 8),
)


def extractions(settings):
    for work, grow, size in _DIMENSIONS:
        yield _tenfold(settings, work, size, lambda count, grow=grow: first_extraction(grown_capture(grow, count)))


def creates(settings):
    yield _tenfold(settings, "{:,} creates over HTTP", 400, _serve_creates)


def _tenfold(settings, work, size, measure):
    count = settings.scaled(size)
    small, large = best_of(settings, partial(measure, count), partial(measure, 10 * count))
    return compared(work.format(10 * count), large.seconds, f"{count:,}", small.seconds, seconds, most=_MOST)


def _serve_creates(count):
    """The server's own cost. Each create must get the next id."""
    create = next(one for one in growing_inputs.resources(1) if one.method == "POST")
    capture = grown_capture(growing_inputs.resources, 1)
    server = Server(STATEVIEW, "serve", capture, "--quiet", "--no-cache")
    with server, closing(HTTPConnection(HOST, server.port)) as connection:
        for number in range(count):
            connection.request("POST", create.target, json.dumps(create.sent), {"Content-Type": "application/json"})
            made = json.load(connection.getresponse())
            if made != create.answer | {"id": create.answer["id"] + number}:
                raise RuntimeError(f"create {number} was answered {made}")
    return server.cost
