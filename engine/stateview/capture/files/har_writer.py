"""Writes a HAR that is whole after every entry, and that only its owner can read."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib import metadata
from itertools import count
from pathlib import Path
from typing import Final, Self

from stateview.basis.errors import InputError
from stateview.values.exact import JsonObject, dumps

_ENDING: Final = b"\n]}}\n"
_OWNER_ONLY: Final = 0o600


class HarWriter:
    def __init__(self, path: Path) -> None:
        """A file that is in the way is moved to `moved`."""
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name the file to write, such as {path / 'app.har'}.")
        if path.suffix in (".gz", ".zip"):
            raise InputError(f"{path} would not be compressed, since it grows call by call. Name it *.har.")
        self.path, self.count = path, 0
        self.moved: Path | None = None
        try:
            if os.path.lexists(path):
                names = (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in count(1))
                self.moved = path.rename(next(name for name in names if not os.path.lexists(name)))
            self._file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, _OWNER_ONLY))  # noqa: SIM115
        except OSError as error:
            raise self._failure(error) from None
        log = {"version": "1.2", "creator": {"name": "stateview", "version": metadata.version("stateview")}}
        self._end = 0
        self._append(b'{"log":%b,"entries":[' % dumps(log).removesuffix(b"}"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, entries: Iterable[JsonObject]) -> None:
        for entry in entries:
            self._append((b",\n" if self.count else b"\n") + dumps(entry))
            self.count += 1

    def discard(self) -> None:
        """Leaves things as they were before."""
        self._file.close()
        self.path.unlink()
        if self.moved:
            self.moved.rename(self.path)

    def _append(self, text: bytes) -> None:
        try:
            self._file.seek(self._end)
            self._file.write(text + _ENDING)
            self._file.flush()
        except OSError as error:
            raise self._failure(error) from None
        self._end += len(text)

    def _failure(self, error: OSError) -> InputError:
        return InputError(f"{self.path} cannot be written: {(error.strerror or 'an error').lower()}.")
