"""Who may call the server."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from stateview.transports.http.clients import ROUTED_HEADER

_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")
_WEB_ORIGIN = re.compile(r"https?://(.+)")


@dataclass(frozen=True, slots=True)
class Access:
    bind: str = "127.0.0.1"
    hosts: tuple[str, ...] = ()
    """Further names that a client may give as its `Host`."""
    origins: tuple[str, ...] = ()
    """Further origins whose pages may call; `*` is any."""

    def admits_host(self, authority: str) -> bool:
        """A foreign name means that a page has pointed its own DNS name at this machine."""
        name = _host_name(authority)
        if name is None:
            return False
        if _is_loopback(name) or name in (host.lower() for host in (self.bind, *self.hosts)):
            return True
        # A bare address cannot be pointed elsewhere, so a server that faces the network takes any.
        return not _is_loopback(self.bind) and _address(name) is not None

    def admits_origin(self, origin: str) -> bool:
        if any(allowed.lower().rstrip("/") in ("*", origin.lower()) for allowed in self.origins):
            return True
        found = _WEB_ORIGIN.fullmatch(origin)
        name = _host_name(found[1]) if found else None
        return name is not None and _is_loopback(name)


def comes_from_a_served_page(headers: Mapping[str, str]) -> bool:
    """Whether a captured script may have sent the request. This server has several names, so its port tells."""
    host = headers.get("host", "")
    pages = (urlsplit(headers[name]).netloc for name in ("origin", "referer") if name in headers)
    if any(_port(page) == _port(host) for page in pages) or ROUTED_HEADER in headers:
        return True
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] == "same-origin"
    # Browsers say where a request comes from only to loopback and to HTTPS, and a script can hide its referrer.
    is_browser = headers.get("user-agent", "").startswith("Mozilla/") and "origin" not in headers
    return is_browser and not _is_loopback(_host_name(host) or "")


def _port(authority: str) -> str:
    return found[1] if (found := re.search(r":(\d+)$", authority)) else ""


def _host_name(authority: str) -> str | None:
    found = _AUTHORITY.fullmatch(authority.lower())
    return (found[1] or found[2]) if found else None


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


@lru_cache(maxsize=64)
def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost" or name.endswith(".localhost")
