"""Files become one capture: entries are read, then cleaned, then masked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stateview.basis.context import Context
from stateview.capture.admission import admit, note_faults
from stateview.capture.busters import drop_busters
from stateview.capture.collector import collector_paused
from stateview.capture.entries import EntryReader
from stateview.capture.files.document import Document
from stateview.capture.files.fields import OWN, as_list, as_number, as_object, as_string
from stateview.capture.files.sources import open_source
from stateview.capture.notes import Notes
from stateview.capture.records import Capture, Record, RedactedWrite
from stateview.capture.repeats import mend_repeats
from stateview.capture.secrets.masking import mask_records
from stateview.values.exact import Json

_STAGE = "Reading the capture"
_ENTRIES_PER_REPORT = 200
_LARGEST_OWN_NUMBER = 10**9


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
    reading = _Reading(context)
    records, notes = reading.records, reading.notes
    with collector_paused():
        reading.add(source, name)
        for further in also:
            reading.add(further, further.name)
        cache_busters = drop_busters(records).union(reading.cache_busters)
        mend_repeats(records, notes)
        vault = mask_records(records, reading.credentials, context.progress, notes, show_secrets)
        note_faults(records.values(), notes)
    charged = context.budget.used - used_before
    return Capture(name, records, notes.sentences(), tuple(reading.redacted_writes), charged, cache_busters, vault)


@dataclass(slots=True, repr=False)
class _Reading:
    context: Context
    notes: Notes = field(default_factory=Notes)
    records: dict[int, Record] = field(default_factory=dict)
    redacted_writes: list[RedactedWrite] = field(default_factory=list)
    credentials: dict[tuple[str, str], int] = field(default_factory=dict)
    cache_busters: list[str] = field(default_factory=list)
    next_ordinal: int = 0
    next_recording: int = 0

    def add(self, file: Path | bytes, name: str) -> None:
        first_ordinal, first_recording = self.next_ordinal, self.next_recording
        added: list[Record] = []
        count = 0
        self.context.progress.report(_STAGE)
        with open_source(file, name, self.context.profile.limits.budget) as source:
            document = Document(source, self.context, self.notes)
            reader = EntryReader(self.context, source.side_file, self.notes)
            for count, entry in enumerate(map(as_object, document.entries()), 1):
                if count % _ENTRIES_PER_REPORT == 0:
                    self.context.progress.report(_STAGE, count, document.estimated_count())
                own = as_object(entry.get(OWN))
                ordinal = max(self.next_ordinal, first_ordinal + _own_number(own.get("ordinal")))
                recording = first_recording + _own_number(own.get("recording"))
                self.next_ordinal, self.next_recording = ordinal + 1, max(self.next_recording, recording + 1)
                outcome = reader.read(entry, ordinal, recording)
                if isinstance(outcome, Record):
                    added.append(outcome)
                elif outcome:
                    self.redacted_writes.append(outcome)
        admit(name, count, added)
        self.records.update((record.ordinal, record) for record in added)
        self.credentials = reader.credentials | self.credentials
        self.cache_busters += map(as_string, as_list(as_object(document.members.get(OWN)).get("cache_busters")))


def _own_number(member: Json) -> int:
    """An export keeps each record's ordinal and recording, so that evidence cites the same numbers."""
    return 0 if member is None else int(as_number(member) or 0) % _LARGEST_OWN_NUMBER
