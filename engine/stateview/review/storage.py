"""The review file on disk."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from typing import Final

from stateview.basis.errors import InputError
from stateview.basis.limits import MIB
from stateview.review.files import data_folder, describe_failure, write_atomically
from stateview.review.marks import Review, merge

_LARGEST_FILE: Final = 64 * MIB
_LOCK_SECONDS: Final = 3


def review_path_for(capture: Path) -> Path:
    return Path(f"{capture}.review.json")


def read_review(path: Path) -> Review | None:
    """None if there is no such file. Raises InputError."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {describe_failure(error)}.") from None
    if len(data) > _LARGEST_FILE:
        raise InputError(f"{path} is too large to be a review file.")
    from stateview.review.formats.review_file import decode_review

    return decode_review(data, str(path))


def write_review(path: Path, review: Review) -> None:
    from stateview.review.formats.review_file import encode_review

    write_atomically(path, encode_review(review))


class ReviewFile:
    """Every save merges with what is on disk, so that two windows keep each other's entries.

    Where the file may not be written, changes wait in a spare copy in the user's data folder, beside the version that
    they started from. They are picked up at the next opening, and move home with the first save that succeeds.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.review = Review()
        self._on_disk = Review()
        self._told: set[str] = set()

    def load(self) -> tuple[str, ...]:
        """Returns what the analyst should be told."""
        if self.path is None:
            return ()
        home, damage = _try_reading(self.path)
        spare = _Spare(self.path)
        self.review = self._on_disk = spare.over(home) or Review()
        notices = [f"{damage} It is not applied, and will not be overwritten."] if damage else []
        if self.review != (home or Review()):
            notices.append(f"Changes that could not be saved to {self.path} were taken from {spare.path}.")
        return tuple(notices)

    def save(self, edited: Review) -> tuple[str, ...]:
        """Returns what the analyst should be told. Whatever happens, `review` holds the edit afterwards."""
        if self.path is None:
            self.review = edited
            return self._once("This capture has no file, so its review is not saved. Name a file with --review.")
        with _locked(self.path) as obstacle:
            home, damage = _try_reading(self.path)
            spare, known = _Spare(self.path), self._on_disk
            found = spare.over(home) or known
            self.review, self._on_disk = merge(known, edited, found), found
            notices = self._write(self.path, spare, home, damage or obstacle)
        return (*notices, *_news(known, found, self.review))

    def _write(self, path: Path, spare: _Spare, home: Review | None, obstacle: str) -> tuple[str, ...]:
        problem = obstacle or _try_writing(path, self.review)
        if not problem:
            spare.discard()
        elif not spare.keep(self.review, home):
            return (f"{problem} Your changes are in this window only; the next change will try to save them again.",)
        self._on_disk = self.review
        return self._once(f"{problem} Your changes are safe in {spare.path}.") if problem else ()

    def _once(self, notice: str) -> tuple[str, ...]:
        if notice in self._told:
            return ()
        self._told.add(notice)
        return (notice,)


class _Spare:
    def __init__(self, home: Path) -> None:
        self.path = data_folder() / "unsaved" / f"{_key(home)}.review.json"
        self._base_path = self.path.with_suffix(".base")
        self._review, self._damage = _try_reading(self.path)

    def over(self, home: Review | None) -> Review | None:
        """The home file with the waiting changes made to it."""
        if self._review is None or home is None:
            return self._review or home
        return merge(_try_reading(self._base_path)[0] or Review(), self._review, home)

    def keep(self, review: Review, home: Review | None) -> bool:
        if self._damage or _try_writing(self.path, review):
            return False
        _try_writing(self._base_path, home or Review())
        return True

    def discard(self) -> None:
        if self._review is not None:
            with suppress(OSError):
                self.path.unlink()
                self._base_path.unlink()


def _try_reading(path: Path) -> tuple[Review | None, str]:
    """The review, or what is wrong with the file."""
    try:
        return read_review(path), ""
    except InputError as error:
        return None, str(error)


def _try_writing(path: Path, review: Review) -> str:
    """What went wrong, if anything did."""
    try:
        if path.is_relative_to(data_folder()):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_review(path, review)
    except OSError as error:
        return f"{path} cannot be written: {describe_failure(error)}."
    return ""


@contextmanager
def _locked(path: Path) -> Iterator[str]:
    """Gives what stood in the way, if anything. The lock lies apart, to keep the capture's folder tidy."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        obstacle = ""
        try:
            held.enter_context(FileLock(Path(gettempdir(), f"stateview-{_key(path)}.lock"), timeout=_LOCK_SECONDS))
        except Timeout:
            obstacle = f"Another window is still saving {path}."
        except OSError:
            pass  # Without a lock the save is still atomic and still merges.
        yield obstacle


def _key(path: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]


def _news(known: Review, found: Review, merged: Review) -> tuple[str, ...]:
    if found == known:
        return ()
    notice = "The review was changed elsewhere, perhaps in another window. Those changes and yours were merged."
    kept = {(mark.anchor, mark.verdict) for mark in (*known.marks, *merged.marks)}
    for mark in found.marks:
        if mark.verdict and (mark.anchor, mark.verdict) not in kept:
            notice += f" Your verdict on {mark.anchor.method} {mark.anchor.path} replaced its own ({mark.verdict})."
    if found.overrides != known.overrides:
        notice += " Its overrides take effect at the next extraction."
    return (notice,)
