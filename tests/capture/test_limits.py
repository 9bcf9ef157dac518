import gzip
import socket
import tracemalloc
import zlib
from base64 import b64encode

import brotli
import pytest
import zstandard

import stateview
from stateview.basis.limits import KIB, MIB
from stateview.basis.profile import STRICT
from tests.capture.shelf import BOOKS, CLEAN, gist, read, refusal, shelf, told


def with_body(text, **content):
    har = shelf()
    har.get("/api/extra", text=text)
    har.entries[-1]["response"]["content"].update(content)
    return har


def string_of(size):
    return '"' + "a" * (size - 2) + '"'


def test_a_body_may_be_as_large_as_the_limit():
    assert read(with_body(string_of(KIB)), max_body=KIB).records[6].response.usable
    capture = read(with_body(string_of(KIB + 1)), max_body=KIB)
    assert gist(capture)[:6] == CLEAN
    assert "larger than the limit of 1 KiB, which --max-body moves: record #6" in told(capture)


def test_the_limit_counts_decoded_bytes():
    text = b64encode(string_of(KIB).encode()).decode()
    assert read(with_body(text, encoding="base64"), max_body=KIB).records[6].response.usable


def test_when_every_body_is_too_large_the_extraction_names_the_option():
    document = stateview.extract(shelf().to_bytes(), max_body=10).to_dict()
    assert document["entities"] == []
    assert "--max-body moves: records #0" in document["limitations"][0]


@pytest.mark.parametrize(("depth", "usable"), [(200, True), (201, False), (5000, False)])
def test_a_body_may_nest_200_levels(depth, usable):
    har = with_body("[" * depth + "]" * depth)
    capture = read(har)
    assert capture.records[6].response.usable is usable
    assert ("nests deeper than the limit of 200 levels" in told(capture)) is not usable
    assert len(stateview.extract(har.to_bytes()).to_dict()["entities"]) == len(BOOKS)


@pytest.mark.parametrize(
    "compress", [gzip.compress, zlib.compress, zstandard.compress, lambda data: brotli.compress(data, quality=1)]
)
def test_decompression_stops_at_the_limit(compress):
    data = with_body(b64encode(compress(b"[" + b" " * 16 * MIB)).decode(), encoding="base64").to_bytes()
    tracemalloc.start()
    capture = read(data, max_body=64 * KIB)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "larger than the limit of 64 KiB" in told(capture)
    assert peak < 4 * MIB


def test_a_file_may_not_expand_past_the_budget():
    message = refusal(gzip.compress(b'{"log": ' + b" " * 8 * MIB), budget=2 * MIB)
    assert "budget of 2 MiB" in message
    assert "--budget" in message


def test_kept_bodies_are_charged_and_assets_are_not():
    har = with_body(string_of(40 * KIB))
    assert "Raise it with --budget" in refusal(har, budget=32 * KIB)
    har.entries[-1]["response"].update(headers=[], content={"mimeType": "image/png", "text": "A" * 40 * KIB})
    assert read(har, budget=32 * KIB).charged < 4 * KIB


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (string_of(256 * KIB + 1), "limit of 256 KiB"),
        ('{"id": 9007199254740993}', "a double would round"),
        ('[{"__proto__": 1}]', "member named __proto__"),
    ],
    ids=["size", "number", "member"],
)
def test_strict_refuses_bodies_that_the_default_reads(text, problem):
    assert read(with_body(text)).limitations == ()
    assert problem in told(read(with_body(text), profile=STRICT))


def test_extraction_opens_no_socket(monkeypatch):
    opened = []
    monkeypatch.setattr(socket, "socket", lambda *arguments, **_: opened.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **_: opened.append(arguments))
    stateview.extract(with_body("", _file="https://files.test/body.json").to_bytes())
    assert opened == []
