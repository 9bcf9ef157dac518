"""Finds, among recorded calls, the one most like a new call."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Generic, TypeAlias, TypeVar

from stateview.basis.calls import Call, Pairs
from stateview.manifest.tools import Match
from stateview.serving.queries.arguments import arguments
from stateview.values.exact import ABSENT

Entry = TypeVar("Entry")
Traits: TypeAlias = Callable[[Match], Iterable[Hashable]]
"""What a call may have in common with another."""


def named_values(call: Call) -> Pairs:
    """The query's pairs, then the members of the body."""
    if call.body is ABSENT:
        return call.query
    return (*call.query, *((name, sent.text) for name, sent in arguments(replace(call, query=())).items()))


def path_values(match: Match) -> Iterable[Hashable]:
    return match.path_values.items()


def query_values(match: Match) -> Iterable[Hashable]:
    return match.call.query


def sent_values(match: Match) -> Iterable[Hashable]:
    return named_values(match.call)


def sent_names(match: Match) -> Iterable[Hashable]:
    return [name for name, _ in named_values(match.call)]


def _viewer(match: Match) -> Iterable[Hashable]:
    return [match.viewer]


class Ranking(Generic[Entry]):
    """Prefers the same request line, then the same viewer, then the most traits of each kind in turn, then the first.

    Sets of entries are the bits of an integer, so that a look-up among thousands takes a few machine words each.
    """

    def __init__(self, entries: Sequence[tuple[Match, Entry]], kinds: Sequence[Traits] = ()) -> None:
        self._entries = entries
        self._kinds = (_viewer, *kinds) if entries and entries[0][0].tool.chosen_by else kinds
        self._bits: dict[tuple[int, Hashable], int] = {}

    def exact(self, match: Match) -> Entry | None:
        return self._by_line.get(match.line) if self._entries else None

    def best(self, match: Match) -> Entry | None:
        if (found := self.exact(match)) is not None or not self._entries:
            return found
        remaining = (1 << len(self._entries)) - 1
        for kind, traits in enumerate(self._kinds):
            # The entries in sharing[n] have at least n of the traits.
            sharing = [remaining]
            for trait in dict.fromkeys(traits(match)):
                holders = self._holders((kind, trait))
                raised = [more | (fewer & holders) for fewer, more in zip(sharing, [*sharing[1:], 0], strict=True)]
                sharing = [remaining, *filter(None, raised)]
            remaining = sharing[-1]
        return self._entries[(remaining & -remaining).bit_length() - 1][1]

    @cached_property
    def _by_line(self) -> dict[Hashable, Entry]:
        return {match.line: entry for match, entry in reversed(self._entries)}

    @cached_property
    def _positions(self) -> dict[tuple[int, Hashable], list[int]]:
        positions: dict[tuple[int, Hashable], list[int]] = {}
        for position, (match, _) in enumerate(self._entries):
            for kind, traits in enumerate(self._kinds):
                for trait in dict.fromkeys(traits(match)):
                    positions.setdefault((kind, trait), []).append(position)
        return positions

    def _holders(self, key: tuple[int, Hashable]) -> int:
        if key in self._positions and key not in self._bits:
            self._bits[key] = sum(1 << position for position in self._positions[key])
        return self._bits.get(key, 0)
