"""The bodies that records do not keep: pages, scripts, images and downloads. They are read when first asked for."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import IO

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.limits import Budget
from stateview.basis.progress import Progress
from stateview.capture.bodies.contents import file_content
from stateview.capture.files.capture_file import CaptureFile
from stateview.capture.files.entry_members import as_object, as_string
from stateview.capture.files.sources import open_source
from stateview.capture.limitations import Notes
from stateview.capture.records import Capture, Record
from stateview.capture.secrets.names import STAND_IN_PREFIX
from stateview.capture.urls import NotHttp, read_url


class BodyFiles:
    """Reads the capture again, only as far as needed, and puts the bodies that it passes in a temporary file."""

    def __init__(self, capture: Capture, sources: Sequence[Path | bytes], context: Context) -> None:
        self._records = capture.records
        self._unread = self._bodies(sources, replace(context, progress=Progress(), budget=Budget(context.budget.limit)))
        self._places: dict[int, tuple[int, int]] = {}
        self._reached = -1
        self._store: IO[bytes] | None = None
        self._lock = Lock()

    def read(self, ordinal: int) -> bytes | None:
        """Unmasked. None when the capture was saved without it, or has changed since it was opened."""
        with self._lock:
            # It has no name in the file system, and goes with the process.
            store = self._store = self._store or tempfile.TemporaryFile()  # noqa: SIM115
            while self._reached < ordinal and (found := next(self._unread, None)):
                self._reached, content = found
                if content is not None:
                    self._places[self._reached] = store.seek(0, 2), store.write(content)
            if ordinal not in self._places:
                return None
            start, size = self._places[ordinal]
            store.seek(start)
            return store.read(size)

    def _bodies(self, sources: Sequence[Path | bytes], context: Context) -> Iterator[tuple[int, bytes | None]]:
        first_ordinal = 0
        try:
            for file in sources:
                with open_source(file, "The capture", context.budget.limit) as source:
                    for ordinal, entry in CaptureFile(source, context, Notes()).numbered_entries(first_ordinal):
                        record, first_ordinal = self._records.get(ordinal), ordinal + 1
                        url = as_string(as_object(entry.get("request")).get("url"))
                        if record and not record.response.json_like and _is_same_call(url, record):
                            content = as_object(as_object(entry.get("response")).get("content"))
                            yield ordinal, file_content(content, record.response_headers, source, context)
        except InputError:
            return


def _is_same_call(url: str, record: Record) -> bool:
    """A path that held a secret is not compared, since the record has it masked."""
    try:
        return read_url(url, "host").path == record.call.path or STAND_IN_PREFIX in record.call.path
    except (NotHttp, ValueError):
        return False
