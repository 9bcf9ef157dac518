"""What reading skipped or repaired, gathered into one sentence for each kind."""

from __future__ import annotations

from stateview.values.text import counted

_NAMED = 8


class Notes:
    def __init__(self) -> None:
        self._sentences: dict[str, None] = {}
        self._entries: dict[str, dict[int, str]] = {}

    def add(self, sentence: str) -> None:
        self._sentences[sentence] = None

    def about(self, ordinal: int, trouble: str, label: str = "") -> None:
        """`trouble` opens the sentence that names all the entries that have it."""
        self._entries.setdefault(trouble, {})[ordinal] = label

    def sentences(self) -> tuple[str, ...]:
        named = [f"{trouble}: {_name(entries)}." for trouble, entries in self._entries.items()]
        return (*self._sentences, *named)


def _name(entries: dict[int, str]) -> str:
    first = ", ".join(f"#{ordinal} {entries[ordinal]}".rstrip() for ordinal in sorted(entries)[:_NAMED])
    if len(entries) > _NAMED:
        return f"{counted(len(entries), 'record')}, beginning with {first}"
    return f"{'record' if len(entries) == 1 else 'records'} {first}"
