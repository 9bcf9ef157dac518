"""The members of a HAR entry, which may be missing, null or of any type."""

from __future__ import annotations

import json
import math
from typing import Any, TypedDict

import msgspec
from msgspec import Raw

from stateview.capture.charsets import decode_leniently, is_utf8
from stateview.capture.limitations import Notes
from stateview.values.exact import Json, JsonObject, as_text, loads

OWN = "_stateview"
"""The member in which an export, or a converted capture, keeps what HAR has no place for."""
_LARGEST_OWN_NUMBER = 10**9


class _Content(TypedDict, total=False):
    text: Raw
    mimeType: Any
    encoding: Any
    size: Any
    params: Any
    _file: Any
    _sha1: Any
    _stateview: Any


class _Request(TypedDict, total=False):
    method: Any
    url: Any
    headers: Raw
    cookies: Any
    queryString: Raw
    bodySize: Any
    postData: _Content | None


class _Response(TypedDict, total=False):
    status: Any
    redirectURL: Any
    headers: Raw
    cookies: Any
    content: _Content | None


class _Entry(TypedDict, total=False):
    startedDateTime: Any
    time: Any
    timings: Raw
    request: _Request | None
    response: _Response | None
    _stateview: Any


class _Pair(msgspec.Struct, gc=False):
    name: str
    value: str


_PAIRS = msgspec.json.Decoder(list[_Pair])
_ENTRIES = msgspec.json.Decoder(list[_Entry])
_ANYTHING = msgspec.json.Decoder()
_REFUSED = (msgspec.MsgspecError, ValueError, RecursionError)


def parse_regular_entries(data: bytes) -> list[_Entry] | None:
    """The quick way: only the members that are used, with the bulky ones left `Raw`. None if anything is odd."""
    try:
        return _ENTRIES.decode(data)
    except _REFUSED:
        return None


def parse_any(data: bytes, notes: Notes) -> Json:
    """The sure way, for a text that is known to be one JSON value. None if it cannot be held."""
    if not is_utf8(data):
        notes.add("The file is not valid UTF-8, so its stray bytes were read as Windows-1252.")
    text = decode_leniently(data)
    for parse in (loads, json.loads):  # Python's own writer puts NaN in timings.
        try:
            return parse(text)
        except _REFUSED:
            continue
    return None


def opened(member: Json, notes: Notes) -> Json:
    """A member's value, whether or not it was left `Raw`."""
    if type(member) is not Raw:
        return member
    try:
        return _ANYTHING.decode(member)
    except _REFUSED:
        return parse_any(bytes(member), notes)


def opened_pairs(member: Json, notes: Notes) -> list[tuple[str, str]]:
    if type(member) is Raw:
        try:
            return [(pair.name, pair.value) for pair in _PAIRS.decode(member)]
        except _REFUSED:
            pass
    return as_pairs(opened(member, notes))


def own_number(entry: JsonObject, name: str) -> int:
    member = as_object(entry.get(OWN)).get(name)
    return 0 if member is None else int(as_number(member) or 0) % _LARGEST_OWN_NUMBER


def as_object(member: Json) -> JsonObject:
    return member if type(member) is dict else {}


def as_list(member: Json) -> list[Json]:
    return member if type(member) is list else []


def as_string(member: Json) -> str:
    return member if type(member) is str else ""


def as_number(member: Json) -> float | None:
    """HAR writes -1 for a number that is not known."""
    try:
        number = float(member)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if number >= 0 and math.isfinite(number) else None


def as_pairs(member: Json) -> list[tuple[str, str]]:
    """Headers, cookies or parameters: HAR's list of names and values, a map, pairs, or `Name: value` lines."""
    if type(member) is str:
        member = member.splitlines()
    pairs: list[tuple[str, str]] = []
    for item in member.items() if type(member) is dict else as_list(member):
        if type(item) is dict:
            name, value = item.get("name", item.get("key")), item.get("value", item.get("fileName"))
        elif type(item) is str:
            name, _, value = item.partition(":")
        elif type(item) in (list, tuple) and len(item) == 2:
            name, value = item
        else:
            continue
        if type(name) is not str:
            continue
        if type(value) is str:
            pairs.append((name, value))
        else:  # Polly.js writes a list of values.
            pairs += [(name, "" if one is None else as_text(one)) for one in as_list(value) or [value]]
    return pairs
