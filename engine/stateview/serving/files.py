"""Chooses the recorded page, asset, download or redirect that answers a call."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Final
from urllib.parse import unquote, urljoin, urlsplit

from stateview.basis.calls import Call, split_query
from stateview.capture.records import Record
from stateview.manifest.api_routes import ASSET_PATH, ASSET_TYPE
from stateview.model.model import Model

_REDIRECTS: Final = (301, 302, 303, 307, 308)
_LONGEST_CHAIN: Final = 8
_ASSET_DESTINATIONS: Final = frozenset({"script", "style", "image", "font", "manifest", "worker", "audio", "video"})
_ACCEPTED: Final = re.compile(r"\s*([^;\s]+)[^,]*?(?:;\s*q=([01](?:\.\d*)?))?\s*")


def is_page(record: Record) -> bool:
    return "html" in record.response.media_type and record.succeeded and record.call.method == "GET"


def is_asset(record: Record) -> bool:
    media_type = record.response.media_type
    return "html" not in media_type and bool(ASSET_TYPE.match(media_type) or ASSET_PATH.search(record.call.path))


def asks_for_an_asset(call: Call) -> bool:
    named_so = ASSET_PATH.search(call.path) and not call.path.endswith((".html", ".htm"))
    return call.headers.get("sec-fetch-dest") in _ASSET_DESTINATIONS or bool(named_so)


def asks_for_a_page(call: Call) -> bool:
    return call.method in ("GET", "HEAD") and _preference(call, "text/html") > _preference(call, "application/json")


class FileIndex:
    """The records that were answered with something other than JSON."""

    def __init__(self, model: Model) -> None:
        self._model = model
        dismissed = {
            ordinal
            for route in model.manifest.excluded
            if route.reason in ("out-of-scope", "left-out")
            for ordinal in route.ordinals
        }
        answered = (one for one in model.capture.records.values() if one.status >= 200 and one.status != 304)
        self.records = [one for one in answered if not one.response.json_like and one.ordinal not in dismissed]
        self.pages = [record for record in self.records if is_page(record)]
        self._by_route: dict[tuple[str, str], list[Record]] = {}
        for record in self.records:
            self._by_route.setdefault((record.call.method, unquote(record.call.path)), []).append(record)

    def on_route(self, call: Call) -> Sequence[Record]:
        method, path = "GET" if call.method == "HEAD" else call.method, unquote(call.path)
        other_spelling = path.removesuffix("/") if path.endswith("/") else f"{path}/"
        return self._by_route.get((method, path)) or self._by_route.get((method, other_spelling), ())

    def choose(self, call: Call, *, signed_out: bool) -> Record | None:
        """None when the API answers the call, or nothing does."""
        candidates = self._ranked(call, signed_out)
        return next((record for record in candidates if not self._leads_back(record, call, signed_out)), None)

    def _ranked(self, call: Call, signed_out: bool) -> list[Record]:
        def rank(record: Record) -> tuple[object, ...]:
            return (
                (record.ordinal in self._model.sessions.signed_out) != signed_out and not is_asset(record),
                record.status >= 400,
                record.call.query != call.query,
                -_preference(call, record.response.media_type),
                not record.response.size,
                record.origin not in self._model.manifest.origins,
            )

        return sorted((record for record in self.on_route(call) if self._beats_the_api(record, call)), key=rank)

    def _beats_the_api(self, record: Record, call: Call) -> bool:
        """One URL may give JSON or CSV, by `Accept` or by a parameter."""
        match = self._model.manifest.route(replace(call, method=record.call.method))
        if match is None:
            return True
        if record.call.method != "GET" or record.status >= 400:
            return False
        in_json = [one for one in match.tool.records_in(self._model.capture) if one.response.json_like]
        if not in_json or _preference(call, record.response.media_type) > _preference(call, "application/json"):
            return True
        is_its_line = record.call.line == match.line and record.ordinal not in self._model.sessions.signed_out
        asks_for_json = _preference(call, "application/json") > _preference(call, record.response.media_type)
        if is_page(record) and asks_for_json:
            return False
        # A job that answers 204 until it has something to say is the tool's own business.
        is_own_answer = record.ordinal in self._model.manifest.matches and record.status == 204
        return is_its_line and not is_own_answer and all(one.call.line != match.line for one in in_json)

    def _leads_back(self, record: Record, call: Call, signed_out: bool) -> bool:
        """`http://` to `https://` is a redirect to itself here, and a chain of them may close as well."""
        visited, step = {(call.path, call.query)}, record
        for _ in range(_LONGEST_CHAIN):
            if step.status not in _REDIRECTS or step.call.method != "GET":
                return False
            target = urlsplit(urljoin(step.origin + step.call.path, step.response_headers.get("location", "")))
            call = replace(call, path=target.path or "/", query=split_query(target.query))
            if (call.path, call.query) in visited:
                return True
            visited.add((call.path, call.query))
            following = [
                one for one in self._ranked(call, signed_out) if one is not step or one.call.query == call.query
            ]
            if not following:
                return False
            step = following[0]
        return True


def _preference(call: Call, media_type: str) -> float:
    """How much `Accept` asks for the type by name. A wildcard counts for nothing."""
    for part in call.headers.get("accept", "").lower().split(","):
        if (found := _ACCEPTED.fullmatch(part)) and found[1] == media_type:
            return float(found[2] or 1)
    return 0
