"""Reads that only make sense beside another of the same request: a 304, and an attempt that was tried again."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from stateview.capture.limitations import Notes
from stateview.capture.records import Record

_NOT_MODIFIED = 304


def mend_repeats(records: dict[int, Record], notes: Notes) -> None:
    """In place. Writes are left alone, since one that was never answered may still have happened."""
    reads = [record for record in records.values() if record.call.method == "GET"]
    troubled = [record for record in reads if record.status == _NOT_MODIFIED or _is_spoiled(record)]
    paths = {record.call.segments for record in troubled}
    whole: dict[Hashable, list[Record]] = {}
    for record in reads if troubled else ():
        answered = record.succeeded or record.status == _NOT_MODIFIED
        if answered and record.response.usable and record.call.segments in paths:
            whole.setdefault(_request(record), []).append(record)
    by_tag = {(key, one.response_headers.get("etag")): one for key, found in whole.items() for one in found}
    for record in troubled:
        key = _request(record)
        if record.status == _NOT_MODIFIED:
            tag = record.response_headers.get("etag") or record.call.headers.get("if-none-match")
            cached = (tag and by_tag.get((key, tag))) or _latest_before(record, whole.get(key, []))
            _mend_not_modified(record, cached, records, notes)
        elif key in whole:
            del records[record.ordinal]
            notes.about(record.ordinal, "Left out, as a retry has the response that the attempt lacks")


def _request(record: Record) -> Hashable:
    return record.recording, record.origin, record.call.line


def _is_spoiled(record: Record) -> bool:
    """Aborted, or a 200 whose body is missing or cut."""
    response = record.response
    lacks_body = not response.usable and (response.json_like or not response.size or not response.media_type)
    return not record.status or (record.status == 200 and lacks_body)


def _latest_before(record: Record, others: list[Record]) -> Record | None:
    """The answer that the browser must have cached, unless its tag says that it was another."""
    tag = record.response_headers.get("etag")
    earlier = [other for other in others if _moment(other) < _moment(record)]
    latest = max(earlier, key=_moment, default=None)
    return None if latest is None or (tag and latest.response_headers.get("etag", tag) != tag) else latest


def _moment(record: Record) -> tuple[float, int]:
    return record.started or 0, record.ordinal


def _mend_not_modified(record: Record, cached: Record | None, records: dict[int, Record], notes: Notes) -> None:
    """A 304 says that the cached answer still holds, so it becomes that answer."""
    source = record if record.response.usable else cached
    if source:
        headers = {**(cached.response_headers if cached else {}), **record.response_headers}
        records[record.ordinal] = replace(record, status=200, response=source.response, response_headers=headers)
    elif record.response.json_like or not record.response.media_type or "json" in record.response.media_type:
        del records[record.ordinal]
        notes.about(record.ordinal, "Left out, as a 304 whose cached body is not in the capture (disable the cache)")
