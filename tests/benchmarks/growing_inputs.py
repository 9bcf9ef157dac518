"""Small sittings that each grow in one dimension. Each takes its size and gives the exchanges."""

import random
from datetime import timedelta

from tests.benchmarks.traffic import STATUSES, WORDS, Exchange
from tests.support.har import START

_ROWS = 30
_FEW_ROWS = 5
_SAVES = 3


def _value(column, pick):
    """The columns take turns at the kinds of value that forms hold."""
    kinds = (
        lambda: " ".join(pick.sample(WORDS, 2)),
        lambda: pick.randrange(10**5),
        lambda: pick.random() < 0.5,
        lambda: pick.choice(STATUSES),
        lambda: f"{START - timedelta(seconds=pick.randrange(10**5, 10**7)):%Y-%m-%dT%H:%M:%SZ}",
        lambda: pick.randrange(10**5) / 100,
    )
    return kinds[column % len(kinds)]()


def _fields(count, pick):
    return {f"{WORDS[column // 64]}_{WORDS[-1 - column % 64]}": _value(column, pick) for column in range(count)}


def _some(fields, step):
    return dict(list(fields.items())[::step])


def wide_rows(count):
    """Thirty rows and six writes. A create sends a fifth of the fields, and no rule explains the others."""
    pick, path = random.Random(0), "/api/records"
    rows = [{"id": at + 1, **_fields(count, pick)} for at in range(_ROWS)]
    yield Exchange("GET", path, rows)
    yield Exchange("GET", f"{path}/1", rows[0])
    for _ in range(3):
        fields = _fields(count, pick)
        row = {"id": len(rows) + 1, **fields}
        yield Exchange("POST", path, row, 201, _some(fields, 5))
        change = _some(_fields(count, pick), 7)
        rows = [*rows, row | change]
        yield Exchange("PATCH", f"{path}/{row['id']}", rows[-1], sent=change)
        yield Exchange("GET", f"{path}/{row['id']}", rows[-1])
    yield Exchange("GET", path, rows)


def settings_document(count):
    """A flat document, saved whole three times with a tenth of its keys changed."""
    pick, path = random.Random(0), "/api/settings"
    settings = _fields(count, pick)
    yield Exchange("GET", path, settings)
    for _ in range(_SAVES):
        fresh = _fields(count, pick)
        settings = settings | {name: fresh[name] for name in pick.sample(list(settings), count // 10 + 1)}
        yield Exchange("PUT", path, settings, sent=settings)
        yield Exchange("GET", path, settings)


def resources(count):
    """Each is listed, read, added to, changed and deleted from."""
    pick = random.Random(0)
    for number in range(count):
        path = f"/api/{WORDS[number * 7 % len(WORDS)]}s"
        rows = [{"id": at + 1, **_fields(4, pick)} for at in range(_FEW_ROWS)]
        yield Exchange("GET", path, rows)
        yield Exchange("GET", f"{path}/1", rows[0])
        sent = _fields(4, pick)
        row = {"id": _FEW_ROWS + 1, **sent}
        yield Exchange("POST", path, row, 201, sent)
        change = _fields(1, pick)
        yield Exchange("PATCH", f"{path}/{row['id']}", row | change, sent=change)
        yield Exchange("DELETE", f"{path}/1", None, 204)
        yield Exchange("GET", path, [*rows[1:], row | change])


def nested_entities(depth):
    """Each entity holds a chain of others. They are listed, read, added to and changed."""
    pick, path = random.Random(0), "/api/nodes"

    def node(identity):
        chain = None
        for level in range(depth):
            chain = {"id": identity * 1000 + level, "name": pick.choice(WORDS), "child": chain}
        return {"id": identity, "name": pick.choice(WORDS), "child": chain}

    rows = [node(at + 1) for at in range(_FEW_ROWS)]
    yield Exchange("GET", path, rows)
    yield from (Exchange("GET", f"{path}/{row['id']}", row) for row in rows[:2])
    row = node(_FEW_ROWS + 1)
    yield Exchange("POST", path, row, 201, {"name": row["name"], "child": row["child"]})
    change = {"name": pick.choice(WORDS)}
    yield Exchange("PATCH", f"{path}/{row['id']}", row | change, sent=change)
    yield Exchange("GET", path, [*rows, row | change])
