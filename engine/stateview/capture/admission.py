"""Whether a file's records are of any use, and what is wrong with those that are not."""

from __future__ import annotations

from collections.abc import Collection

from stateview.basis.errors import InputError
from stateview.capture.bodies.contents import NO_SIDE_FILE, NOT_SAVED
from stateview.capture.bodies.reading import PROSE
from stateview.capture.notes import Notes
from stateview.capture.records import Record
from stateview.values.text import counted

_RECORD_AGAIN = "Record again while the application loads its data, with the cache disabled."
_WITH_CONTENT = (
    "Export it again with content: in Chrome or Firefox, save the HAR before leaving the page; "
    "in Playwright, set record_har_content to embed."
)
_LONGEST_LABEL = 60


def admit(name: str, entry_count: int, records: Collection[Record]) -> None:
    """Raises InputError unless there is something to learn from."""
    if not entry_count:
        raise InputError(f"{name} has no entries. Open the Network panel before the page loads. {_RECORD_AGAIN}")
    entries = counted(entry_count, "entry", "entries")
    if not records:
        raise InputError(
            f"{name} holds no HTTP request that can be read in its {entries}. Export the traffic as HAR; "
            "a proxy records only CONNECT tunnels until it is set to decrypt HTTPS."
        )
    problems = {record.response.problem for record in records}
    if any(record.response.usable or record.response.text for record in records):
        return
    if NO_SIDE_FILE in problems:
        raise InputError(
            f"{name} keeps its bodies in side files (content._file), and they are missing. "
            "Copy them into the capture's folder, or record to a .zip or with the content embedded."
        )
    if NOT_SAVED in problems:
        raise InputError(f"{name} was saved without response bodies. {_WITH_CONTENT}")
    if not any(record.status for record in records):
        raise InputError(f"{name} holds requests but no responses. {_RECORD_AGAIN}")
    if not any(map(_may_be_api, records)):
        raise InputError(f"{name} holds no JSON traffic in its {entries}, only pages and assets. {_RECORD_AGAIN}")


def _may_be_api(record: Record) -> bool:
    is_write = record.call.method not in ("GET", "HEAD", "OPTIONS") and record.succeeded and not record.response.size
    return is_write or record.response.json_like or record.call.path.startswith(("/api/", "/apis/"))


def note_faults(records: Collection[Record], notes: Notes) -> None:
    """Comes after masking, since the notes name paths."""
    for record in records:
        if not record.status:
            notes.about(record.ordinal, "No response was recorded", _label(record))
        for side, body in (("request", record.request), ("response", record.response)):
            if body.problem not in (None, PROSE):
                notes.about(record.ordinal, f"Not used, as the {side} body {body.problem}", _label(record))


def _label(record: Record) -> str:
    call = (record.masked or record).call
    target = call.target if len(call.target) <= _LONGEST_LABEL else call.target[:_LONGEST_LABEL] + "…"
    return f"({call.method} {target})"
