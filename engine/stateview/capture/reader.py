"""Files become one capture: entries are read, then cleaned, then masked."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.capture.bodies.contents import NO_SIDE_FILE, NOT_SAVED
from stateview.capture.bodies.reading import PROSE
from stateview.capture.cache_busters import drop_busters
from stateview.capture.entries import EntryReader
from stateview.capture.files.capture_file import CaptureFile
from stateview.capture.files.entry_members import OWN, as_list, as_object, as_string, own_number
from stateview.capture.files.sources import open_source
from stateview.capture.garbage_collection import collector_paused
from stateview.capture.limitations import Notes
from stateview.capture.records import Capture, CredentialHeaders, Record, RedactedWrite
from stateview.capture.repeated_reads import mend_repeats
from stateview.capture.secrets.headers import handed_back, masked_credentials
from stateview.capture.secrets.masking import mask_records
from stateview.capture.users import with_users
from stateview.values.exact import Json
from stateview.values.text import counted

_STAGE = "Reading the capture"
_ENTRIES_PER_REPORT = 200
_RECORD_AGAIN = "Record again while the application loads its data, with the cache disabled."
_WITH_CONTENT = (
    "Export it again with content: in Chrome or Firefox, save the HAR before leaving the page; "
    "in Playwright, set record_har_content to embed."
)
_LONGEST_LABEL = 60


def read_capture(
    source: Path | bytes,
    context: Context,
    *,
    show_secrets: bool = False,
    also: Sequence[Path] = (),
    name: str | None = None,
) -> Capture:
    """The ordinals of each further recording follow those before it. Raises InputError for a file that is no use."""
    name = name or (source.name if isinstance(source, Path) else "standard input")
    used_before = context.budget.used
    reading = _CaptureReader(context)
    records, notes = reading.records, reading.notes
    with collector_paused():
        reading.add(source, name)
        for further in also:
            reading.add(further, further.name)
        cache_busters = drop_busters(records).union(reading.cache_busters)
        mend_repeats(records, notes)
        credentials = reading.credentials | handed_back(records, reading.credential_headers)
        vault = mask_records(records, credentials, context.progress, notes, show_secrets)
        note_faults(records.values(), notes)
    charged = context.budget.used - used_before
    vault = replace(vault, claims={**reading.claims, **vault.claims})
    headers = masked_credentials(reading.credential_headers, vault)
    capture = Capture(
        name, records, notes.sentences(), tuple(reading.redacted_writes), charged, cache_busters, vault, headers
    )
    return with_users(capture) if context.profile.goes_by_values else capture


@dataclass(slots=True, repr=False)
class _CaptureReader:
    context: Context
    notes: Notes = field(default_factory=Notes)
    records: dict[int, Record] = field(default_factory=dict)
    redacted_writes: list[RedactedWrite] = field(default_factory=list)
    credentials: dict[tuple[str, str], int] = field(default_factory=dict)
    credential_headers: dict[int, CredentialHeaders] = field(default_factory=dict)
    claims: dict[str, Json] = field(default_factory=dict)
    """Those of the JWTs that an export had masked."""
    cache_busters: list[str] = field(default_factory=list)
    next_ordinal: int = 0
    next_recording: int = 0

    def add(self, file: Path | bytes, name: str) -> None:
        first_ordinal, first_recording = self.next_ordinal, self.next_recording
        added: list[Record] = []
        count = 0
        self.context.progress.report(_STAGE)
        with open_source(file, name, self.context.profile.limits.budget) as source:
            document = CaptureFile(source, self.context, self.notes)
            reader = EntryReader(self.context, source.side_file, self.notes)
            for count, (ordinal, entry) in enumerate(document.numbered_entries(first_ordinal), 1):
                if count % _ENTRIES_PER_REPORT == 0:
                    self.context.progress.report(_STAGE, count, document.estimated_count())
                recording = first_recording + own_number(entry, "recording")
                self.next_ordinal, self.next_recording = ordinal + 1, max(self.next_recording, recording + 1)
                outcome = reader.read(entry, ordinal, recording)
                if isinstance(outcome, Record):
                    added.append(outcome)
                elif outcome:
                    self.redacted_writes.append(outcome)
        admit(name, count, added)
        self.records.update((record.ordinal, record) for record in added)
        self.credentials = reader.credentials | self.credentials
        self.credential_headers |= reader.credential_headers
        exported = as_object(document.members.get(OWN))
        self.cache_busters += map(as_string, as_list(exported.get("cache_busters")))
        for stand_in, jwt in as_object(exported.get("claims")).items():
            self.claims[stand_in] = {part: as_object(as_object(jwt).get(part)) for part in ("header", "claims")}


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
