"""Which origin is the application's, and which of its routes are the API."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Final

from stateview.basis.calls import split_path
from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.overrides import LeaveOut, OutOfScope, UseOrigin
from stateview.capture.records import Capture, Record
from stateview.capture.secrets.finding import UNKNOWN
from stateview.capture.urls import same_site
from stateview.manifest.tools import WRITE_METHODS, Exclusion
from stateview.manifest.words import API_WORDS, format_of
from stateview.values.text import counted

ASSET_TYPE = re.compile(r"(image|font|audio|video)/|.*(html|css|javascript|ecmascript|wasm|font)")
ASSET_PATH = re.compile(r"\.(html?|css|m?js|map|png|jpe?g|gif|svg|ico|webp|woff2?|ttf)$")
_NAMED_ORIGINS: Final = 5


def choose_origins(capture: Capture, context: Context) -> tuple[tuple[str, ...], list[str]]:
    """First the origin asked for, or the one with the most JSON-like records; and limitations that name the others."""
    records = capture.records.values()
    counts = Counter(record.origin for record in records if record.response.json_like)
    if not counts:
        raise InputError(
            f"The capture has no JSON traffic: none of its {counted(len(records), 'record')} answers JSON. "
            "Record the application while it loads its data, and save the capture with response bodies."
        )
    asked = context.origin or next((own.origin for own in reversed(context.overrides_of(UseOrigin))), None)
    origin = _find_origin(asked, records) if asked else counts.most_common(1)[0][0]
    if origin is None and context.origin:
        raise InputError(f"No record comes from {asked}. The origins that answer JSON are {_listed(counts)}.")
    origin = origin or counts.most_common(1)[0][0]
    origins = (
        _with_further_origins(origin, counts, capture) if context.profile.goes_by_values and not asked else [origin]
    )
    others = Counter({record.origin: counts[record.origin] for record in records if record.origin not in origins})
    notice = (
        f"The primary origin is {origin}. Left out, with their JSON records: {_listed(others)}. --origin picks another."
    )
    together = f"The API is spread over {', '.join(origins)}. They are served together."
    return tuple(origins), [*([together] if origins[1:] else []), *([notice] if others else [])]


def _with_further_origins(primary: str, counts: Counter[str], capture: Capture) -> list[str]:
    """Another origin joins if it is on the same site or gets the same token, and shares no path."""
    if len(counts) == 1:
        return [primary]
    routes: dict[str, set[tuple[str, ...]]] = {origin: set() for origin in (primary, *counts)}
    tokens: dict[str, set[str]] = {origin: set() for origin in routes}
    for record in capture.records.values():
        if record.response.json_like:
            routes[record.origin].add(tuple("" if format_of(one) else one for one in record.call.segments))
            sent = capture.credentials_of(record).sent
            tokens[record.origin].update(value for name, value in sent if name != "cookie" and UNKNOWN not in value)
    chosen = [primary]
    for origin, _ in counts.most_common():
        belongs = same_site(origin, primary) or not tokens[origin].isdisjoint(tokens[primary])
        if belongs and all(origin != other and routes[origin].isdisjoint(routes[other]) for other in chosen):
            chosen.append(origin)
    return chosen


def _find_origin(asked: str, records: Iterable[Record]) -> str | None:
    """A whole URL or a bare host will do."""
    scheme, _, rest = asked.lower().partition("://") if "://" in asked else ("", "", asked.lower())
    host = rest.partition("/")[0].removesuffix({"https": ":443", "http": ":80"}.get(scheme, ""))
    wanted = f"{scheme}://{host}"
    return next((record.origin for record in records if record.origin.lower().endswith(wanted)), None)


def _listed(counts: Counter[str]) -> str:
    named = ", ".join(f"{origin} ({count or 'none'})" for origin, count in counts.most_common(_NAMED_ORIGINS))
    return named + (f" and {len(counts) - _NAMED_ORIGINS:,} more" if len(counts) > _NAMED_ORIGINS else "")


def dismissals(records: Sequence[Record], context: Context) -> dict[int, str]:
    """By ordinal, why the analyst left a record out."""
    fingerprints = {override.fingerprint for override in context.overrides_of(LeaveOut)}
    prefixes = [split_path(override.path) for override in context.overrides_of(OutOfScope)]
    reasons = {}
    for record in records if fingerprints or prefixes else ():
        both = (record, record.lowered.exchange) if record.lowered else (record,)
        if any(one.call.segments[: len(prefix)] == prefix for one in both for prefix in prefixes):
            reasons[record.ordinal] = "out-of-scope"
        elif fingerprints and any(one.fingerprint() in fingerprints for one in both):
            reasons[record.ordinal] = "left-out"
    return reasons


def is_preflight(record: Record) -> bool:
    """The browser asks whether another origin's page may make a call."""
    return record.call.method == "OPTIONS" and "access-control-request-method" in record.call.headers


def makes_a_tool(record: Record) -> bool:
    if record.response.json_like or (record.call.method in WRITE_METHODS and not record.response.size):
        return True
    first, slash, _ = record.call.path[1:].partition("/")
    return bool(slash) and first in API_WORDS


def exclusion_reason(record: Record) -> str:
    page = ASSET_TYPE.match(record.response.media_type) or ASSET_PATH.search(record.call.path)
    return "ui-page-or-asset" if page else "non-json"


def exclusions(records: Iterable[tuple[Record, str]]) -> tuple[Exclusion, ...]:
    """Records with their reasons, gathered by route."""
    routes: dict[tuple[str, str, str, str], list[int]] = {}
    for record, reason in records:
        routes.setdefault((reason, record.call.method, record.origin, record.call.path), []).append(record.ordinal)
    return tuple(Exclusion(*route, tuple(ordinals)) for route, ordinals in routes.items())
