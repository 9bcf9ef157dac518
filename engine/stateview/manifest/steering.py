"""Finds the request headers that choose a read's answer, and the reads that answer each user differently."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Final, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.capture.records import Capture, Record
from stateview.capture.secrets.names import NameClass, classify
from stateview.manifest.tools import WRITE_METHODS, Tool
from stateview.values.equality import same

_Repeat: TypeAlias = tuple[Record, Record]
_USUAL: Final = frozenset(
    "accept accept-encoding cache-control connection content-length content-type host origin pragma prefer "  # noqa: SIM905
    "priority range referer user-agent".split()
)
"""These tell of the browser or the page, or are understood elsewhere."""


def steered_tools(capture: Capture, tools: Mapping[str, Tool]) -> dict[str, Tool]:
    """Only those tools, each with what chooses its answer."""
    writes, written = 0, {}
    for record in capture.records.values():
        writes += record.call.method in WRITE_METHODS and not _signs_in(record)
        written[record.ordinal] = record.recording, writes
    steered = {}
    for tool in (tool for tool in tools.values() if tool.method == "GET" and len(tool.ordinals) > 1):
        records = [capture.records[ordinal] for ordinal in tool.ordinals]
        repeats = [pair for pair in _repeats(records) if written[pair[0].ordinal] == written[pair[1].ordinal]]
        if found := _steered(tool, records, repeats, capture):
            steered[tool.name] = found
    return steered


def _signs_in(record: Record) -> bool:
    body = record.call.body
    return type(body) is dict and any(classify(name) is NameClass.PASSWORD for name in body)


def _repeats(records: Sequence[Record]) -> Iterator[_Repeat]:
    by_line: dict[Hashable, list[Record]] = {}
    for record in (record for record in records if record.succeeded and record.response.usable):
        by_line.setdefault(record.call.line, []).append(record)
    return (pair for alike in by_line.values() for pair in pairwise(alike))


def _steered(tool: Tool, records: Sequence[Record], repeats: Sequence[_Repeat], capture: Capture) -> Tool | None:
    differing = [pair for pair in repeats if not same(pair[0].response.value, pair[1].response.value)]
    if not differing:
        return None
    cited = tuple(record.ordinal for record in differing[0])
    for name in sorted({name for record in differing[0] for name in record.call.headers} - _USUAL):
        if not name.startswith(("if-", "sec-")) and _chooses(_header(name), differing, capture):
            seen: dict[str, set[int]] = {}
            for record in records:
                seen.setdefault(record.call.headers.get(name, ""), set()).add(record.ordinal)
            evidence = Evidence("chosen-by-header", f"The header {name} chooses its answer.", cited)
            by_value = {value: frozenset(ordinals) for value, ordinals in seen.items()}
            return replace(tool, chosen_by=name, by_header=by_value, evidence=(*tool.evidence, evidence))
    if _chooses(lambda record: capture.credentials_of(record).sent, differing, capture):
        evidence = Evidence("chosen-by-user", "Its answer depends on who is signed in.", cited)
        return replace(tool, depends_on_user=True, evidence=(*tool.evidence, evidence))
    return None


def _header(name: str) -> Callable[[Record], Hashable]:
    return lambda record: record.call.headers.get(name)


def _chooses(value_in: Callable[[Record], Hashable], differing: Sequence[_Repeat], capture: Capture) -> bool:
    """It differs wherever the answers do, and it is no request id: most of its values come again."""
    if any(value_in(one) == value_in(other) for one, other in differing):
        return False
    uses = Counter(filter(None, map(value_in, capture.records.values())))
    return len(uses) <= 2 or 2 * len(uses) <= uses.total()
