"""The benchmark's captures, written as a browser writes them. They are made once and kept in .bench/."""

import base64
import gzip
import json
import multiprocessing
import random
from datetime import timedelta
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl

from tests.benchmarks.traffic import ORIGIN, WORDS, Shape, sitting
from tests.support.har import START

FOLDER = Path(__file__).parents[2] / ".bench"
_REQUEST_HEADERS = {
    "Accept": "application/json, text/plain, */*",
    "Accept-Encoding": "gzip, deflate, br",
    "Accept-Language": "en-GB,en;q=0.9",
    "Authorization": "Bearer 3f9c1d7be2a04c58a6d0917e5b24c8f1",
    "Cookie": "session=7kq2m9x4v8c1n5b3z6l0p2w4; theme=dark",
    "Host": "shop.test",
    "Referer": f"{ORIGIN}/app/",
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36",
}
_BROWSER_API = Shape(records=600, entities=1500, types=6)


def full_shape(settings):
    return Shape(settings.scaled(Shape.records), settings.scaled(Shape.entities))


def api_capture(shape):
    return _made(f"{shape.name}.har", _api_entries, shape)


def browser_capture(megabytes):
    return _made(f"browser-{megabytes}.har", _browser_entries, megabytes)


def rows_capture(count):
    return _made(f"rows-{count}.har", _row_entries, count)


def grown_capture(grow, size):
    return _made(f"{grow.__name__}-{size}.har", partial(_grown_entries, grow), size)


def trivial_capture():
    return _made("trivial.har", _row_entries, 2)


def repeated_capture(shape, copies):
    """Gzip members follow one another as one text, so the entries are compressed only once."""
    path = FOLDER / f"{shape.name}-times-{copies}.har.gz"
    if not path.exists():
        start, *entries, end, _ = api_capture(shape).read_bytes().split(b"\n")
        pack = partial(gzip.compress, compresslevel=1)
        path.write_bytes(pack(start) + pack(b",").join([pack(b"".join(entries))] * copies) + pack(end))
    return path


def _made(name, entries, argument):
    """Another process makes it, because a child's peak memory starts from its parent's."""
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(_write, (path, entries, argument))
    return path


def _write(path, entries, argument):
    draft = path.with_suffix(".part")
    with draft.open("w", encoding="utf-8") as file:
        file.write('{"log": {"version": "1.2", "creator": {"name": "benchmark", "version": "1"}, "entries": [\n')
        for at, entry in enumerate(entries(argument)):
            started = (START + timedelta(milliseconds=100 * at)).isoformat(timespec="milliseconds")
            file.write(",\n" * bool(at) + json.dumps({"startedDateTime": started, **entry}))
        file.write("\n]}}\n")
    draft.rename(path)


def _api_entries(shape):
    return _entries_of(sitting(shape))


def _grown_entries(grow, size):
    return _entries_of(grow(size))


def _entries_of(exchanges):
    for at, exchange in enumerate(exchanges):
        text = "" if exchange.answer is None else json.dumps(exchange.answer, separators=(",", ":"))
        entry = _entry(at, exchange.method, exchange.target, exchange.status, "application/json", text)
        if exchange.sent is not None:
            entry["request"]["postData"] = {"mimeType": "application/json", "text": json.dumps(exchange.sent)}
        yield entry


def _row_entries(count):
    """So many entities, each read by itself, and last a list of them all."""
    rows = [{"id": at + 1, "title": WORDS[at % len(WORDS)], "rank": at * 7919 % 1000} for at in range(count)]
    for row in rows:
        yield _entry(row["id"], "GET", f"/api/rows/{row['id']}", 200, "application/json", json.dumps(row))
    yield _entry(0, "GET", "/api/rows", 200, "application/json", json.dumps(rows))


def _browser_entries(megabytes):
    """Between the API calls, images in base64 and scripts full of escapes, half of the bytes each."""
    pick = random.Random(0)
    script = "".join(f'function {word}(e,t){{return e.{word}?"{word}":t["\\n"]}}\n' for word in WORDS * 8)
    owed = 0
    for at, entry in enumerate(_api_entries(_BROWSER_API)):
        yield entry
        owed += megabytes * 1e6 / _BROWSER_API.records
        while owed > 0:
            size = min(int(pick.lognormvariate(11.3, 1.1)), len(script))
            image = base64.b64encode(pick.randbytes(size * 3 // 4)).decode()
            name = pick.choice(WORDS)
            picture = _entry(at, "GET", f"/media/{name}.png", 200, "image/png", image)
            picture["response"]["content"]["encoding"] = "base64"
            for asset in (picture, _entry(at, "GET", f"/static/{name}.js", 200, "text/javascript", script[:size])):
                owed -= len(json.dumps(asset))
                yield asset


def _entry(number, method, target, status, media_type, text):
    headers = {
        "Cache-Control": "no-store",
        "Content-Length": str(len(text)),
        "Content-Type": media_type,
        "Date": f"{START + timedelta(seconds=number // 10):%a, %d %b %Y %H:%M:%S GMT}",
        "Server": "nginx",
        "Vary": "Accept-Encoding",
        "X-Request-Id": f"{number * 2654435761:016x}",
    }
    message = {"httpVersion": "HTTP/1.1", "cookies": [], "headersSize": -1}
    return {
        "time": 40,
        "request": {
            "method": method,
            "url": ORIGIN + target,
            **message,
            "headers": _pairs(_REQUEST_HEADERS.items()),
            "queryString": _pairs(parse_qsl(target.partition("?")[2])),
            "bodySize": -1,
        },
        "response": {
            "status": status,
            "statusText": "OK",
            **message,
            "headers": _pairs(headers.items()),
            "content": {"size": len(text), "mimeType": media_type, "text": text},
            "redirectURL": "",
            "bodySize": len(text),
        },
        "cache": {},
        "timings": {"send": 1, "wait": 35, "receive": 4},
    }


def _pairs(pairs):
    return [{"name": name, "value": value} for name, value in pairs]
