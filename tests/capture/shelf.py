"""One small capture that the reader's tests bend in many ways, and what they compare."""

import json
from dataclasses import replace

import pytest

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.limits import Budget
from stateview.basis.profile import DEFAULT
from stateview.capture import read_capture
from tests.support.har import Har

BOOKS = [
    {"id": 1, "title": "Tides/Winds", "genre": "travel", "price": 18.5},
    {"id": 2, "title": "Déjà vu – a €5 novel", "genre": "fiction", "price": 9.75},
    {"id": 3, "title": 'The "Glass" Road', "genre": "fiction", "price": 24.25},
]


def shelf():
    har = Har()
    har.get("/api/books", BOOKS)
    for book in BOOKS:
        har.get(f"/api/books/{book['id']}", book)
    har.get("/api/books?genre=fiction", BOOKS[1:])
    har.get("/api/books?genre=travel", BOOKS[:1])
    return har


def read(source, *, profile=DEFAULT, show_secrets=False, also=(), **limits):
    """Takes a Har, a JSON document, bytes or a path."""
    if isinstance(source, Har):
        source = source.to_bytes()
    elif isinstance(source, dict | list):
        source = json.dumps(source).encode()
    profile = replace(profile, limits=replace(profile.limits, **limits))
    context = Context(profile, budget=Budget(profile.limits.budget))
    return read_capture(source, context, show_secrets=show_secrets, also=also)


def gist(capture):
    """What later stages learn from."""
    return [
        (record.origin, record.call.method, record.call.target, record.status, record.response.value)
        for record in capture.records.values()
    ]


def refusal(source, **options):
    with pytest.raises(InputError) as raised:
        read(source, **options)
    return str(raised.value)


def told(capture):
    return " ".join(capture.limitations)


CLEAN = gist(read(shelf()))
