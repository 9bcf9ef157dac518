"""The tools of GraphQL fields and RPC methods. Their dialect has given their templates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.capture.records import KEY_SEGMENT, PlainRoute, Record
from stateview.manifest.templates import Parameter, Template
from stateview.manifest.tools import Match, Tool
from stateview.manifest.tree import unused
from stateview.values.words import words

_NAMED: Final = 6


def template_of(segments: Sequence[str]) -> Template:
    return Template(tuple(Parameter("id") if segment == KEY_SEGMENT else segment for segment in segments))


def plain_tools(records: Iterable[Record], used: set[str], longest: int) -> Iterator[tuple[Tool, dict[int, Match]]]:
    """`query allBooks` is named `query_all_books`."""
    by_route: dict[PlainRoute, list[Record]] = {}
    for record in records:
        if record.route:
            by_route.setdefault(record.route, []).append(record)
    for route, own in by_route.items():
        template, name = template_of(route.segments), "_".join(filter(str.isascii, words(route.label)))[:longest]
        tool = Tool(
            unused(name, used, longest),
            route.method,
            template,
            tuple(one.ordinal for one in own),
            _evidence(route, own),
            plain=route,
        )
        yield tool, {one.ordinal: Match(tool, one.call, template.match(one.call.segments) or {}) for one in own}


def _evidence(route: PlainRoute, records: Sequence[Record]) -> tuple[Evidence, ...]:
    firsts = {record.lowered.operation: record.ordinal for record in reversed(records) if record.lowered}
    names = [name for name in reversed(firsts) if name and name not in route.label.split()]
    sentence = f"It is selected by {', '.join(names[:_NAMED])}" + (" and others." if names[_NAMED:] else ".")
    return (Evidence("operations", sentence, tuple(firsts[name] for name in names[:_NAMED])),) if names else ()
