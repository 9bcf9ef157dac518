"""Where a capture's bytes come from: a file, a pipe or an archive, perhaps compressed, and its side files."""

from __future__ import annotations

import codecs
import gzip
import io
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from stateview.basis.errors import InputError
from stateview.basis.limits import MIB, describe_size
from stateview.capture.charsets import to_utf8, wide_encoding
from stateview.capture.files.refusals import refuse_archive

CHUNK = MIB
GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
# zipfile raises RuntimeError for a password and NotImplementedError for an unknown method.
_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, ValueError)

SideFiles: TypeAlias = Callable[[str, int], bytes | None]
"""Up to so many bytes of a named body file. None if it is missing or lies outside the capture's folder or archive."""


class ByteSource(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]
    side_file: SideFiles
    packed: bool
    limit: int
    """The most that a compressed file may expand to."""

    def chunks(self) -> Generator[bytes]:
        """The text as UTF-8, from its start. A compressed file that was cut off just ends."""
        try:
            with self.open() as stream:
                if _peek(stream).startswith(GZIP_MAGIC):
                    yield from _as_utf8(self._bounded(_gunzip(stream)))
                else:
                    plain = iter(partial(stream.read, CHUNK), b"")
                    yield from _as_utf8(self._bounded(plain) if self.packed else plain)
        except _DAMAGE as error:
            raise _unreadable(self.name, error) from None

    def size(self) -> int:
        """The length of the text, or 0 where only unpacking would tell."""
        if self.packed:
            return 0
        with self.open() as stream:
            return 0 if _peek(stream).startswith(GZIP_MAGIC) else stream.seek(0, io.SEEK_END)

    def _bounded(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        size = 0
        for chunk in chunks:
            size += len(chunk)
            if size > self.limit:
                raise _past_budget(self.name, self.limit)
            yield chunk


@contextmanager
def open_source(source: Path | bytes, name: str, limit: int) -> Iterator[ByteSource]:
    with ExitStack() as stack:
        try:
            opened = _open_plain(source, name, limit)
            stream = stack.enter_context(opened.open())
            if _peek(stream).startswith(_ZIP_MAGIC):
                opened = _open_archive(stack.enter_context(zipfile.ZipFile(stream)), name, limit)
        except FileNotFoundError:
            raise InputError(f"{source!s} does not exist. Check the path of the capture.") from None
        except IsADirectoryError:
            raise InputError(f"{source!s} is a folder. Name the HAR file inside it.") from None
        except _DAMAGE as error:
            raise _unreadable(name, error) from None
        yield opened


def _open_plain(source: Path | bytes, name: str, limit: int) -> ByteSource:
    if isinstance(source, Path) and source.is_file():
        return ByteSource(name, lambda: source.open("rb"), partial(_beside, source.parent), False, limit)
    data = _drain(source, name, limit) if isinstance(source, Path) else source
    return ByteSource(name, partial(io.BytesIO, data), lambda _name, _most: None, False, limit)


def _drain(pipe: Path, name: str, limit: int) -> bytes:
    """A pipe can be read only once, so it is held whole."""
    held = io.BytesIO()
    with pipe.open("rb") as stream:
        while chunk := stream.read(CHUNK):
            if held.tell() + len(chunk) > limit:
                raise _past_budget(name, limit)
            held.write(chunk)
    return held.getvalue()


def _open_archive(archive: zipfile.ZipFile, name: str, limit: int) -> ByteSource:
    members = [member for member in archive.namelist() if not member.startswith("__MACOSX/")]
    found = [member for member in members if member.lower().endswith((".har", ".har.gz"))]
    if not found and len(members) == 1:
        found = members
    if len(found) != 1:
        raise refuse_archive(name, members, found)
    side_file = partial(_within, archive, posixpath.dirname(found[0]))
    return ByteSource(name, partial(archive.open, found[0]), side_file, True, limit)


def _beside(folder: Path, name: str, most: int) -> bytes | None:
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        if not (path.is_relative_to(folder.resolve()) and path.is_file()):
            return None
        with path.open("rb") as stream:
            return stream.read(min(most, path.stat().st_size))
    except _DAMAGE:
        return None


def _within(archive: zipfile.ZipFile, folder: str, name: str, most: int) -> bytes | None:
    try:
        with archive.open(posixpath.normpath(posixpath.join(folder, name))) as stream:
            return stream.read(most)
    except (KeyError, *_DAMAGE):
        return None


def _peek(stream: IO[bytes]) -> bytes:
    start = stream.read(4)
    stream.seek(0)
    return start


def _gunzip(stream: IO[bytes]) -> Iterator[bytes]:
    """Small reads, gathered, so that nothing before a cut is lost."""
    held = bytearray()
    with gzip.GzipFile(fileobj=stream) as unzipped:
        try:
            while piece := unzipped.read1(CHUNK):
                held += piece
                if len(held) >= CHUNK:
                    yield bytes(held)
                    held.clear()
        except EOFError:
            pass
    yield bytes(held)


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    if encoding := wide_encoding(first):
        decoder = codecs.getincrementaldecoder(encoding)("surrogatepass")
        chunks = (to_utf8(decoder.decode(chunk)) for chunk in chain([first], chunks))
        first = next(chunks)
    while first.startswith(codecs.BOM_UTF8):
        first = first.removeprefix(codecs.BOM_UTF8)
    return chain([first], chunks)


def _past_budget(name: str, limit: int) -> InputError:
    return InputError(
        f"{name} expands past the budget of {describe_size(limit)}. "
        "Raise it with --budget, or record a shorter capture."
    )


def _unreadable(name: str, error: Exception) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"{name} cannot be read: {error.strerror.lower()}. Check the path and its permissions.")
    return InputError(f"{name} is damaged and cannot be unpacked ({error}). Copy or export it again.")
