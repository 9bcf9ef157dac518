"""Answers as HTTP responses."""

from __future__ import annotations

import html
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Final
from urllib.parse import quote

from starlette.responses import Response

from stateview.basis.calls import Call
from stateview.capture.bodies.media import JSON
from stateview.capture.secrets.jwts import with_jwts
from stateview.serving.answers import Answer
from stateview.serving.files import asks_for_a_page
from stateview.transports.http.addresses import readdress_all
from stateview.transports.http.clients import SIGNED_OUT, Client, signed_in_as
from stateview.values.exact import dumps
from stateview.workspace.pages import is_textual
from stateview.workspace.stand_in import StandIn

_BODILESS_STATUSES: Final = (204, 205, 304)
_SET_BY_THE_SERVER: Final = frozenset({"content-length", "content-encoding", "transfer-encoding", "connection"})
_HEADER_NAME: Final = re.compile(r"[\w-]+", re.ASCII)
_UNSENDABLE: Final = re.compile(r"[^\x20-\x7e]")
_CHARSET: Final = re.compile(r"charset=[^;]*", re.IGNORECASE)
_INTEGRITY: Final = re.compile(rb"""(?i)(<(?:script|link)\b[^<>]*?)\s+integrity=(?:"[^"]*"|'[^']*'|[^\s>]+)""")
_INERT: Final = "default-src 'none'; sandbox"
# A recorded page runs, but it reaches only the stand-in: never the real application, nor another local service.
_CONFINED: Final = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: {0}; form-action 'self' {0}"


@dataclass(frozen=True, slots=True)
class Replier:
    stand_in: StandIn
    client: Client

    def reply(self, call: Call, answer: Answer) -> Response:
        is_file = answer.encoding == "file"
        headers = {
            name: self._header(name, value)
            for name, value in answer.headers.items()
            if name not in _SET_BY_THE_SERVER and _HEADER_NAME.fullmatch(name)
        }
        if self.client.routed_origin and answer.status // 100 == 3 and "location" in headers:
            if call.headers.get("sec-fetch-mode") == "navigate" or asks_for_a_page(replace(call, method="GET")):
                return self._finished(_moving_page(headers["location"]), answer)
            headers["location"] = readdress_all(headers["location"].encode(), *self._moves()).decode()
        content = b"" if answer.status in _BODILESS_STATUSES else self._content(answer)
        if content:
            recorded_type = headers.get("content-type") or (JSON if answer.encoding == "json" else "text/plain")
            headers["content-type"] = recorded_type if is_file else _CHARSET.sub("charset=utf-8", recorded_type)
            headers |= self._guards(is_file=is_file)
        # A recording of a call that was never answered has no status to send.
        return self._finished(Response(content, answer.status if 200 <= answer.status < 600 else 502, headers), answer)

    def _finished(self, response: Response, answer: Answer) -> Response:
        provenance = {"x-stateview-source": answer.source, "x-stateview-reason": answer.reason}
        provenance["x-stateview-doubts"] = ",".join(dict.fromkeys(doubt.code for doubt in answer.doubts))
        for name, value in (*provenance.items(), *self._credentials(answer)):
            if value and _HEADER_NAME.fullmatch(name):
                response.raw_headers.append((name.encode(), _sendable(value).encode()))
        return response

    def _content(self, answer: Answer) -> bytes:
        content, media_type = answer.content(), answer.headers.get("content-type", "")
        if answer.encoding != "file":
            return self._outward(content)
        if not is_textual(media_type):
            return content
        # A script that names the recorded origin is changed here, and would fail the page's check of it.
        checked = _INTEGRITY.sub(rb"\1", content) if "html" in media_type else content
        return self._outward(checked, assets=True)

    def _header(self, name: str, value: str) -> str:
        return self._outward(_sendable(value).encode(), assets=name == "location").decode()

    def _outward(self, content: bytes, *, assets: bool = False) -> bytes:
        content = with_jwts(content, self.stand_in.model.capture.vault.claims, int(time.time()))
        return content if self.client.routed_origin else readdress_all(content, *self._moves(assets=assets))

    def _moves(self, *, assets: bool = True) -> tuple[tuple[str, ...], str]:
        pages = self.stand_in.pages
        return pages.origins if assets else pages.own_origins, self.client.own_origin

    def _guards(self, *, is_file: bool) -> dict[str, str]:
        if not is_file:
            # A browser must not run captured text, whatever its recorded type.
            return {"x-content-type-options": "nosniff", "content-security-policy": _INERT}
        routed = self.stand_in.pages.origins if self.client.routed_origin else ()
        return {"content-security-policy": _sendable(_CONFINED.format(" ".join(routed))), "cache-control": "no-cache"}

    def _credentials(self, answer: Answer) -> Iterator[tuple[str, str]]:
        sessions, ordinal = self.stand_in.model.sessions, answer.record_ordinal
        for name, value in sessions.handed_over.get(ordinal, ()) if ordinal is not None else ():
            yield name, self._header(name, value)
        if ordinal is not None and ordinal in sessions.accepted:
            yield self.client.cookie(signed_in_as(self.stand_in.model.capture.records[ordinal].call.user))
        elif self.client.is_arriving or (ordinal in sessions.sign_outs and self.client.session):
            yield self.client.cookie(SIGNED_OUT)


def rejection(status: int, reason: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """The server's own refusal of a request that never reached the state."""
    provenance = {"x-stateview-source": "none", "x-stateview-reason": reason, **(headers or {})}
    return Response(dumps({"error": reason, "message": message}), status, provenance, JSON)


def _moving_page(location: str) -> Response:
    """Playwright does not route the request that follows a redirect, which would reach the real application."""
    page = f'<!doctype html><meta http-equiv="refresh" content="0; url={html.escape(location)}">'
    return Response(page, media_type="text/html")


def _sendable(value: str) -> str:
    return _UNSENDABLE.sub(lambda found: quote(found[0], errors="replace"), value).strip()
