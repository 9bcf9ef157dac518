"""Which addresses of a capture speak a dialect."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from stateview.capture.records import Record
from stateview.dialects.endpoints.graphql import GraphQLEndpoint, speaks_graphql
from stateview.dialects.endpoints.method_in_body import MethodInBody, method_member
from stateview.dialects.endpoints.method_in_path import MethodInPath, base_of, names_methods_in_path
from stateview.dialects.invocations import Endpoint


def find_endpoints(records: Iterable[Record]) -> Iterator[tuple[Endpoint, list[Record]]]:
    """Each with the records at its address."""
    by_path: dict[tuple[str, str], list[Record]] = {}
    bases: dict[tuple[str, str], list[Record]] = {}
    for record in records:
        if record.call.method in ("GET", "POST"):
            by_path.setdefault((record.origin, record.call.path.rstrip("/")), []).append(record)
            if record.call.query and names_methods_in_path(record):
                bases[record.origin, base_of(record.call)] = []
    for (origin, path), own in by_path.items():
        below = bases.get((origin, path.rpartition("/")[0]))
        if below is not None:
            below += own
        elif any(speaks_graphql(record) for record in own if record.call.query or record.call.method == "POST"):
            yield GraphQLEndpoint.of(path, own), own
        elif member := method_member(own):
            yield MethodInBody.of(path, member, own), own
    for (_, base), own in bases.items():
        yield MethodInPath.of(base, own), own
