"""What the name of a field or a type says that it gives. It only backs up what values allow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.manifest.words import without_verbs
from stateview.values.words import words

_EMPTY_WORDS: Final = frozenset(
    "a an the my one many single first unique or throw from into for of to pk id node edge item row record "  # noqa: SIM905
    "data datum result returning connection collection payload response output relation type attribute entity".split()
)


def nouns_in(name: str) -> list[str]:
    """`deleteFromLogEntries` gives log, entry. `vesselByVesselId` gives vessel."""
    return [word for word in words(without_verbs(name)) if word not in _EMPTY_WORDS]


def nouns_along(path: Sequence[str]) -> list[str]:
    """Those of the last name that has any: `allBooks.edges.node` gives book."""
    return next(filter(None, map(nouns_in, reversed(".".join(path).split(".")))), [])
