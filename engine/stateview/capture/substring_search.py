"""Finds which of many strings occur in a text, in time that does not grow with their number."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator

from stateview.capture.charsets import to_utf8
from stateview.values.exact import dumps

_FEW = 12
_WORD = 8
# A needle this long covers a whole machine word wherever it lies.
_SPANNING = 2 * _WORD - 1


class SubstringSearch:
    def __init__(self, needles: Iterable[str] = ()) -> None:
        self._direct: list[tuple[bytes, str]] = []
        self._by_word: dict[int, list[tuple[bytes, str]]] = {}
        self._alignments = 0
        spelled = [(dumps(needle)[1:-1], needle) for needle in needles]
        short = sum(len(spelling) < _SPANNING for spelling, _ in spelled)
        shortest_indexed = _WORD if short > _FEW * _WORD else _SPANNING
        for spelling, needle in spelled:
            if len(spelled) <= _FEW or len(spelling) < shortest_indexed:
                self._direct.append((spelling, needle))
            else:
                self._index(spelling, needle)

    def __bool__(self) -> bool:
        return bool(self._direct or self._by_word)

    def _index(self, spelling: bytes, needle: str) -> None:
        """By the last words, since tokens of one kind begin alike."""
        spans = len(spelling) >= _SPANNING
        self._alignments = max(self._alignments, 1 if spans else _WORD)
        for back in range(_WORD if spans else 1):
            end = len(spelling) - back
            word = int.from_bytes(spelling[end - _WORD : end], sys.byteorder)
            self._by_word.setdefault(word, []).append((spelling, needle))

    def within(self, json_text: bytes) -> list[str]:
        """The needles in a text written by `dumps`, longest first."""
        found = {needle for spelling, needle in self._candidates(json_text) if spelling in json_text}
        return sorted(found, key=lambda needle: (-len(needle), to_utf8(needle)))

    def any_within(self, json_text: bytes) -> bool:
        return any(spelling in json_text for spelling, _ in self._candidates(json_text))

    def _candidates(self, json_text: bytes) -> Iterator[tuple[bytes, str]]:
        yield from self._direct
        for offset in range(min(self._alignments, len(json_text))):
            whole = (len(json_text) - offset) // _WORD * _WORD
            for word in self._by_word.keys() & memoryview(json_text)[offset : offset + whole].cast("Q"):
                yield from self._by_word[word]
