"""A small real application on loopback, with a front end, for `record` and `explore`."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.har import Har

SESSION = "sid=q8Zr2LmX0pVt7KcW4nByQ2"
WORDS = ["Tide", "Moss", "Salt", "Rye", "Fern", "Oak", "Peat", "Reed", "Slate", "Wren", "Elm"]
VISIT = [
    ("GET", "/api/books?page=1&sort=year"),
    ("GET", "/api/books?page=1&sort=year&genre=poetry"),
    ("GET", "/api/books/3"),
    ("GET", "/api/books/3/reviews"),
    ("GET", "/api/notes"),
    ("GET", "/api/notes/n-Tide"),
    ("POST", "/api/books", {"title": "Larch songs", "genre": "poetry", "year": 2020}),
    ("PATCH", "/api/books/24", {"title": "Larch hymns"}),
    ("GET", "/api/books/24"),
    ("DELETE", "/api/books/24"),
    ("GET", "/api/books?page=1&sort=year"),
]
PAGE = f"""<!doctype html><link rel="icon" href="data:,"><script>
(async () => {{
  for (const [method, path, body] of {json.dumps(VISIT)})
    await fetch(path, {{method, body: JSON.stringify(body), headers: {{"content-type": "application/json"}}}});
  location = "/done";
}})()
</script>"""


class Shop:
    """`intercept` may answer a call first, with a status and headers."""

    def __init__(self):
        genres = ["poetry", "history", "travel"]
        self.books = {
            n: {
                "id": n,
                "title": f"{WORDS[n % 11]} {WORDS[n * 3 % 7]}",
                "genre": genres[n % 3],
                "year": 1950 + n * 17 % 61,
            }
            for n in range(1, 24)
        }
        self.notes = {
            f"n-{word}": {"id": f"n-{word}", "subject": f"On {word}", "read": word == "Tide"} for word in WORDS
        }
        self.last_id, self.calls, self.url = 23, [], ""
        self.title_kinds = (str,)
        self.intercept = lambda path: None

    def answer(self, method, target, sent):
        address = urlsplit(target)
        query, (kind, name, *rest) = dict(parse_qsl(address.query)), [*address.path.split("/")[2:], ""]
        if kind == "logout":
            return 200, {"ok": True}
        if kind == "notes" and not name:
            return 200, list(self.notes.values())
        if kind == "notes" and name in self.notes:
            self.notes[name]["read"] = True
            return 200, {"id": name, "subject": self.notes[name]["subject"], "text": f"Text of {name}"}
        if kind == "books" and not name:
            return self._create(sent) if method == "POST" else self._list(query)
        book = self.books.get(int(name)) if kind == "books" and name.isdecimal() else None
        if book is None:
            return 404, {"error": "no such thing"}
        if method == "DELETE":
            return 200, self.books.pop(book["id"])
        book |= sent or {}
        if rest[:1] == ["reviews"]:
            return 200, [{"id": book["id"] * 10 + n, "stars": (book["id"] + n) % 5} for n in range(2)]
        return 200, book | {"blurb": f"Printed {book['id'] * 7919 % 1000} times"}

    def _list(self, query):
        order, page = query.get("sort", "id"), int(query.get("page", 1))
        if order.lstrip("-") not in ("id", "title", "genre", "year"):
            return 400, {"error": "bad sort"}
        rows = [book for book in self.books.values() if query.get("genre", book["genre"]) == book["genre"]]
        rows.sort(key=lambda book: book[order.lstrip("-")], reverse=order.startswith("-"))
        return 200, {"total": len(rows), "books": rows[page * 10 - 10 : page * 10]}

    def _create(self, sent):
        if not (sent.get("title") and isinstance(sent["title"], self.title_kinds)):
            return 422, {"error": "title is required"}
        self.last_id += 1
        self.books[self.last_id] = {"id": self.last_id, **sent}
        return 201, self.books[self.last_id]

    def visited(self, *more):
        """A casual visit, as a capture."""
        har = Har(self.url)
        for method, target, *sent in (*VISIT, *more):
            status, answer = self.answer(method, target, sent[0] if sent else None)
            har.add(
                method,
                target,
                answer,
                status=status,
                request_headers={"Cookie": SESSION},
                **({"sent": sent[0]} if sent else {}),
            )
        return har


class _Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        shop, length = self.server.shop, int(self.headers.get("content-length", 0))
        sent = json.loads(self.rfile.read(length)) if length else None
        shop.calls.append(
            (self.command, self.path, {name.lower(): one for name, one in self.headers.items()}, time.monotonic())
        )
        if intercepted := shop.intercept(self.path):
            self.reply(*intercepted, "{}")
        elif not self.path.startswith("/api/"):
            self.reply(200, {"content-type": "text/html", "set-cookie": SESSION}, PAGE if self.path == "/" else "Done")
        elif self.headers.get("cookie") != self.server.session:
            self.reply(401, {}, '{"error": "who?"}')
        else:
            status, answer = shop.answer(self.command, self.path, sent)
            self.reply(status, {"cache-control": "max-age=600"}, json.dumps(answer))

    do_GET = do_POST = do_PATCH = do_DELETE = handle_any

    def reply(self, status, headers, text):
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(text), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def running_shop(session=SESSION):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.shop, server.session = Shop(), session
        server.shop.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.shop
        finally:
            server.shutdown()
