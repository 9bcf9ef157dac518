"""A call as a command that can be pasted into a POSIX shell."""

from __future__ import annotations

import shlex
from string import punctuation
from typing import Final
from urllib.parse import quote, urlencode

from stateview.basis.calls import Call
from stateview.capture.bodies.forms import URLENCODED
from stateview.capture.requests import USER_HEADER
from stateview.values.exact import ABSENT, as_text, dumps, items_of
from stateview.values.text import inert

_HEADERS_THAT_MATTER: Final = ("accept", "prefer")


def curl_command(call: Call, origin: str) -> str:
    """One line, in which captured text can act on neither the shell, the terminal nor curl."""
    url = quote(origin + call.target, safe=punctuation, errors="backslashreplace")
    words = ["curl"]
    if any(bracket in url for bracket in "[]{}"):
        words.append("--globoff")
    if call.method == "HEAD":
        words.append("--head")
    elif call.method != "GET" or call.body is not ABSENT:
        words += ["-X", call.method]
    words.append(url)
    for name in _HEADERS_THAT_MATTER:
        if call.headers.get(name, "*/*") != "*/*":
            words += ["-H", f"{name}: {call.headers[name]}"]
    if call.user:
        words += ["-H", f"{USER_HEADER}: {quote(call.user, safe='@')}"]
    return shlex.join(map(inert, (*words, *_body_options(call))))


def _body_options(call: Call) -> tuple[str, ...]:
    if call.body is ABSENT:
        return ()
    recorded = call.headers.get("content-type", "")
    if recorded.startswith(URLENCODED) and type(call.body) is dict:
        members = {name: [as_text(one) for one in items_of(v)] for name, v in call.body.items()}
        return "--data-raw", urlencode(members, doseq=True, errors="backslashreplace")
    media_type = recorded if "json" in recorded else "application/json"
    return "-H", f"content-type: {media_type}", "--data-raw", dumps(call.body).decode()
