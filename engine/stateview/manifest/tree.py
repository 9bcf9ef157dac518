"""The recorded paths as a tree, which the template rules reshape."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Final, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.manifest.body_shapes import BodyShape, records_in
from stateview.manifest.templates import Parameter, Segment
from stateview.manifest.words import is_fixed

Trail: TypeAlias = tuple[Segment, ...]
RouteKey: TypeAlias = tuple[str, Trail]
"""A method, and the segments below some node."""

_CITED: Final = 6
_BODIES_PER_KIND: Final = 6


@dataclass(slots=True, eq=False)
class Node:
    children: dict[Segment, Node] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    """Those whose path ends here."""
    evidence: Evidence | None = None
    """Why its segment is a parameter, or stays a literal."""
    pinned: bool = False
    """The analyst decided its segment."""

    def reach(self, trail: Iterable[Segment]) -> Node:
        node = self
        for segment in trail:
            node = node.children.get(segment) or node.children.setdefault(segment, Node())
        return node

    def walk(self, trail: Trail = ()) -> Iterator[tuple[Trail, Node]]:
        """Parents first. A node's children may be changed while it is visited."""
        pending = [(trail, self)]
        while pending:
            above, node = pending.pop()
            yield above, node
            pending.extend(((*above, segment), child) for segment, child in reversed(node.children.items()))

    def all_records(self) -> Iterator[Record]:
        return (record for _, node in self.walk() for record in node.records)

    def routes(self) -> dict[RouteKey, list[Record]]:
        routes: dict[RouteKey, list[Record]] = {}
        for tail, node in self.walk():
            for record in node.records:
                routes.setdefault((record.call.method, tail), []).append(record)
        return routes

    def literals(self) -> dict[str, Node]:
        """The children that a rule may turn into a parameter."""
        return {
            segment: child
            for segment, child in self.children.items()
            if isinstance(segment, str) and not child.pinned and not is_fixed(segment)
        }

    def parameters(self) -> dict[Parameter, Node]:
        return {segment: child for segment, child in self.children.items() if isinstance(segment, Parameter)}

    def promote(self, segments: Sequence[Segment], parameter: Parameter, rule: str, sentence: str) -> Node:
        """Gather some children under one parameter."""
        moved = [self.children.pop(segment) for segment in segments]
        target = self.reach((parameter,))
        if target.evidence is None:
            cited = (record.ordinal for child in moved for record in islice(child.all_records(), 1))
            target.evidence = Evidence(rule, sentence, tuple(islice(cited, _CITED)))
        for child in moved:
            target.absorb(child)
        return target

    def absorb(self, other: Node) -> None:
        for tail, node in other.walk():
            own = self.reach(tail)
            own.records += node.records
            if tail:
                own.evidence, own.pinned = own.evidence or node.evidence, own.pinned or node.pinned

    def split_by_value(self, position: int) -> dict[str, Node]:
        """A parameter's node as one tree for each recorded segment."""
        parts: dict[str, Node] = {}
        for tail, node in self.walk():
            for record in node.records:
                parts.setdefault(record.call.segments[position], Node()).reach(tail).records.append(record)
        for part in parts.values():
            for tail, node in islice(part.walk(), 1, None):
                node.evidence, node.pinned = (original := self.reach(tail)).evidence, original.pinned
        return parts


def answered(records: Iterable[Record]) -> Iterator[Record]:
    """The records that show something."""
    return (record for record in records if record.succeeded and record.response.usable)


def kind_of(records: Iterable[Record]) -> BodyShape | None:
    """Lines without a query come first, since a query may select members."""
    plainest = sorted(answered(records), key=lambda record: bool(record.call.query))
    return BodyShape.of(records_in(record.response.value) for record in plainest[:_BODIES_PER_KIND])


def likeness(nodes: Iterable[Node]) -> bool | None:
    """Whether the same routes below the nodes answer one kind of record; None when no two can be compared."""
    first: dict[RouteKey, BodyShape] = {}
    alike = None
    for node in islice(nodes, 12):
        for route, records in node.routes().items():
            if (kind := kind_of(records)) and first.setdefault(route, kind) is not kind:
                if first[route].differs_from(kind):
                    return False
                alike = True
    return alike


def numbered(trail: Trail) -> Trail:
    """A repeated parameter name gets a number."""
    used: set[str] = set()
    return tuple(own if isinstance(own, str) else replace(own, name=unused(own.name, used)) for own in trail)


def unused(name: str, used: set[str], longest: int = 200) -> str:
    """The name, or the first numbered one that is free. It is added to `used`."""
    free, number = name[:longest], 1
    while free in used:
        number += 1
        free = f"{name[: longest - len(str(number)) - 1]}_{number}"
    used.add(free)
    return free


def last_literal(trail: Trail) -> str:
    """The trail's last segment if it is a literal, else nothing."""
    return trail[-1] if trail and isinstance(trail[-1], str) else ""
