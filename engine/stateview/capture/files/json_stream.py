"""Walks a JSON text of any size through a small window, so that memory stays low and no step takes long."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import closing

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.capture.charsets import decode_leniently
from stateview.capture.files.sources import CHUNK, ByteSource
from stateview.values.exact import Json

_SPACE = re.compile(rb"[ \t\r\n]*")
# What lies between two items of an array of objects, up to the second one's first name.
_JOINT = re.compile(rb'[ \t\r\n]{0,99},[ \t\r\n]{0,99}\{[ \t\r\n]{0,99}"[^"\\]{1,99}"')
# What a cut can leave of the last token. A crash may pad the file with zeros.
_STUMP = re.compile(r"[\w.+\\-]{0,12}[\s\x00]*")
_JOINT_REACH = 32 * CHUNK
# The window is held as bytes, as text, and as the value parsed from it.
_COPIES = 3
_MEASURE = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len)


class CutOff(Exception):
    """The text ended inside a value."""


class JsonStream:
    def __init__(self, source: ByteSource, context: Context) -> None:
        self._source = source
        self._context = context
        self._chunks = source.chunks()
        self._window = b""
        self._at = 0
        self._passed = 0
        """The bytes before the window."""
        self._text: str | None = None
        """The window with one character for each byte."""
        self._charged = 0

    def close(self) -> None:
        self._chunks.close()
        self._charge(0)

    @property
    def position(self) -> int:
        return self._passed + self._at

    def ahead(self, count: int) -> bytes:
        while len(self._window) - self._at < count and self._widen():
            pass
        return self._window[self._at : self._at + count]

    def skip(self, count: int) -> None:
        self._at += count

    def peek(self) -> bytes:
        """The next byte that is not white space; empty at the end."""
        while (end := _space_end(self._window, self._at)) == len(self._window):
            if not self._widen():
                return b""
        self._at = end
        return self._window[end : end + 1]

    def value(self) -> bytes:
        """The text of the next value."""
        self.peek()
        while (end := self._value_end()) is None:
            if not self._widen():
                raise CutOff
        start, self._at = self._at, end
        return self._window[start:end]

    def members(self) -> Iterator[str]:
        """The names in the object that starts here. The caller reads each one's value."""
        self._expect(b"{")
        while self.peek() != b"}":
            if self.peek() != b'"':
                raise self.unexpected("a member's name")
            name = json.loads(decode_leniently(self.value()))
            self._expect(b":")
            yield name
            if self.peek() != b"}":
                self._expect(b",")
        self._at += 1

    def items(self, parse_one: Callable[[bytes], Json], parse_many: Callable[[bytes], Json]) -> Iterator[Json]:
        """The items of the array that starts here. `parse_many` is tried on runs of them, and may return None."""
        self._expect(b"[")
        joint, slow_until = b"", 0
        while self.peek() != b"]":
            run = None
            if joint and self.position >= slow_until:
                end = self._last(joint)
                # A guessed end is right exactly when all that precedes it parses as items.
                run = parse_many(b"".join((b"[", memoryview(self._window)[self._at : end], b"]")))
                slow_until = self._passed + end
                if run:
                    self._at = end
            yield from run or [parse_one(self.value())]
            if found := _JOINT.match(self._window, self._at):
                joint = found[0]
            if self.peek() != b"]":
                self._expect(b",")
        self._at += 1

    def unexpected(self, wanted: str) -> Exception:
        if not self.ahead(CHUNK).strip(b" \t\r\n\x00"):
            return CutOff()
        return self._broken(self._at, f"expecting {wanted}")

    def _expect(self, token: bytes) -> None:
        if self.peek() != token:
            raise self.unexpected(f"'{token.decode()}'")
        self._at += 1

    def _last(self, joint: bytes) -> int:
        """Where the last item in reach seems to end."""
        while (end := self._window.rfind(joint, self._at)) < 0:
            if len(self._window) - self._at > _JOINT_REACH or not self._widen():
                return len(self._window)
        return end

    def _value_end(self) -> int | None:
        """None if the window ends first."""
        if self._text is None:
            self._text = self._window.decode("latin-1")
        try:
            end = _MEASURE.raw_decode(self._text, self._at)[1]
        except json.JSONDecodeError as error:
            if error.msg.startswith("Unterminated") or _STUMP.fullmatch(self._text, error.pos):
                return None
            raise self._broken(error.pos, error.msg.removesuffix(" at").lower()) from None
        except RecursionError:
            raise self._broken(self._at, "nested too deeply") from None
        may_go_on = self._text[end - 1].isdigit() and _STUMP.fullmatch(self._text, end)
        return None if may_go_on else end

    def _widen(self) -> bool:
        """Drop what was read and at least double the rest, so that a long value costs linear time."""
        kept = len(self._window) - self._at
        pieces: list[bytes | memoryview] = [memoryview(self._window)[self._at :]]
        size = kept
        while size <= 2 * kept and (chunk := next(self._chunks, None)) is not None:
            self._context.progress.check()
            size += len(chunk)
            self._charge(kept and max(size - 2 * CHUNK, 0) * _COPIES)
            pieces.append(chunk)
        if size == kept:
            return False
        self._passed += self._at
        self._window, self._at, self._text = b"".join(pieces), 0, None
        return True

    def _charge(self, size: int) -> None:
        self._context.budget.release(self._charged)
        self._charged = 0
        self._context.budget.charge(size, f"reading a very long entry of {self._source.name}")
        self._charged = size

    def _broken(self, at: int, cause: str) -> InputError:
        line, column = _locate(self._source, self._passed + at)
        return InputError(
            f"{self._source.name} is broken JSON at line {line}, column {column} ({cause}). "
            "Mend it there or export it again; editing or scrubbing a HAR as text often breaks a quote."
        )


def _space_end(window: bytes, at: int) -> int:
    found = _SPACE.match(window, at)
    return found.end() if found else at


def _locate(source: ByteSource, position: int) -> tuple[int, int]:
    """Lines are counted only once there is an error, by reading again."""
    line = column = 1
    end = b""
    with closing(source.chunks()) as chunks:
        for chunk in chunks:
            before = chunk[:position]
            end = end or (b"\r" if b"\r" in chunk and b"\n" not in chunk else b"\n")
            line += before.count(end)
            _, newline, last = before.rpartition(end)
            column = (1 if newline else column) + len(last.decode("utf-8", "replace"))
            position -= len(before)
            if not position:
                break
    return line, column
