"""A recorded URL, in the one spelling that later stages compare."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

_URL = re.compile(r"(?:([A-Za-z][A-Za-z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?")
_ADDRESS = re.compile(r"(\d+\.\d+\.\d+\.\d+|\[[^\]]*\])(:\d+)?")
_UNENCODED = re.compile(r"[^!-~]+")
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Url(NamedTuple):
    origin: str
    path: str
    query: str
    login: str
    """The `user:password` before the host, if there is one."""


class NotHttp(Exception):
    """A data:, blob:, ws: or extension URL."""


def read_url(text: str, host_header: str) -> Url:
    """Raises ValueError if no host can be told."""
    text = text.strip()
    if host_header and text.startswith(host_header + "/"):
        text = "//" + text
    parts = _URL.match(text)
    scheme, authority, path, query = parts.groups("") if parts else ("", "", "", "")
    scheme = scheme.lower() or "http"
    if scheme not in _DEFAULT_PORTS:
        raise NotHttp
    user, _, host = authority.rpartition("@")
    path = _UNENCODED.sub(lambda found: quote(found[0], errors="surrogatepass"), path)
    origin = _origin(scheme, host, host_header)
    return Url(origin, path if path.startswith("/") else "/" + path, query, unquote(user))


@lru_cache(maxsize=256)
def _origin(scheme: str, host: str, host_header: str) -> str:
    # A transparent proxy knows only the address; the Host header has the name.
    if not host or (host_header and _ADDRESS.fullmatch(host) and not _ADDRESS.fullmatch(host_header)):
        host = host_header
    parts = urlsplit("//" + host)
    if not parts.hostname:
        raise ValueError("the URL has no host")
    name = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return f"{scheme}://{name}" + ("" if parts.port in (None, _DEFAULT_PORTS[scheme]) else f":{parts.port}")


def same_site(one: str, other: str) -> bool:
    """`https://api.shop.example` and `https://shop.example:8443`."""
    return _site(one) == _site(other)


def _site(origin: str) -> list[str]:
    host = urlsplit(origin).hostname or ""
    if host == "localhost" or _ADDRESS.fullmatch(host) or ":" in host:
        return ["127.0.0.1" if host in ("localhost", "::1") else host]
    labels = host.split(".")
    is_under_a_country = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= len("com")
    return labels[-3 if is_under_a_country else -2 :]
