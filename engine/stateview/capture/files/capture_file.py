"""Finds the entries in a file: a HAR's own, or those of REA's capture files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.capture.files.entry_members import as_object, own_number, parse_any, parse_regular_entries
from stateview.capture.files.json_stream import CutOff, JsonStream
from stateview.capture.files.rea import rea_entries
from stateview.capture.files.refusals import EXPORT_HAR, refuse_json, refuse_text
from stateview.capture.files.sources import ByteSource
from stateview.capture.limitations import Notes
from stateview.values.exact import Json, JsonObject
from stateview.values.text import counted

# HAR Viewer's files wrap the JSON in a call.
_CALLBACK = re.compile(rb"\s*[A-Za-z_$][\w.$]*\((?=\s*\{)")
_TRAILER = b" \t\r\n\x00\x1a);"
_SAMPLE = 4096


class CaptureFile:
    def __init__(self, source: ByteSource, context: Context, notes: Notes, *, whole: bool = False) -> None:
        """With `whole`, an entry keeps the members that stateview does not use."""
        self._parse_many = (lambda _: None) if whole else parse_regular_entries
        self.members: JsonObject = {}
        """All but the entries, from the top level and from `log`. Whole once the entries are read."""
        self._name = source.name
        self._size = source.size()
        self._stream = JsonStream(source, context)
        self._notes = notes
        self._has_entries = False
        self._count = 0

    def entries(self) -> Iterator[Json]:
        with closing(self._stream):
            try:
                yield from self._root()
            except CutOff:
                self._note_cut()
        if self._has_entries:
            return
        if "operation" not in self.members:
            raise refuse_json(self._name, self.members)
        yield from rea_entries(self.members, self._name)

    def numbered_entries(self, first_ordinal: int) -> Iterator[tuple[int, JsonObject]]:
        """An export keeps each record's ordinal, so that evidence cites the same numbers."""
        ordinal = first_ordinal - 1
        for entry in map(as_object, self.entries()):
            ordinal = max(ordinal + 1, first_ordinal + own_number(entry, "ordinal"))
            yield ordinal, entry

    def estimated_count(self) -> int:
        """How many entries the file has, judging by those read so far. 0 if its length is not known."""
        return max(self._count * self._size // self._stream.position, self._count) if self._size else 0

    def _root(self) -> Iterator[Json]:
        stream = self._stream
        start = stream.ahead(_SAMPLE)
        if callback := _CALLBACK.match(start):
            stream.skip(callback.end())
        if stream.peek() not in (b"{", b"["):
            raise refuse_text(self._name, start)
        yield from self._list() if stream.peek() == b"[" else self._object(top=True)
        stream.peek()
        if self._has_entries and stream.ahead(_SAMPLE).strip(_TRAILER):
            raise stream.unexpected("the end of the file; a second capture belongs in a file of its own")

    def _object(self, *, top: bool) -> Iterator[Json]:
        stream = self._stream
        for name in stream.members():
            if top and name == "log" and stream.peek() == b"{":
                yield from self._object(top=False)
            elif name == "entries" and stream.peek() == b"[":
                yield from self._list()
            else:
                self.members[name] = parse_any(stream.value(), self._notes)

    def _list(self) -> Iterator[Json]:
        self._has_entries = True
        for entry in self._stream.items(partial(parse_any, notes=self._notes), self._parse_many):
            self._count += 1
            yield entry

    def _note_cut(self) -> None:
        if not self._count:
            raise InputError(f"{self._name} is cut off before the end of its first HAR entry. {EXPORT_HAR}") from None
        self._notes.add(
            f"{self._name} is cut off (truncated) after {counted(self._count, 'whole entry', 'whole entries')}: "
            f"entry #{self._count} and any after it are lost."
        )
