"""A capture in which every GraphQL or RPC exchange has given way to its plain calls.

Most captures have none, so the rest of this package is imported only for those that do.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Final, NamedTuple

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.faults import describe_fault
from stateview.basis.progress import Cancelled
from stateview.capture.records import Capture, Record

if TYPE_CHECKING:
    from stateview.dialects.invocations import Endpoint, FieldResult, Selected
    from stateview.dialects.shapes.schema import Schema

_SENT_IN_A_URL: Final = frozenset({"query", "variables", "extensions", "input", "batch"})


class RecordedResult(NamedTuple):
    ordinal: int
    last_write: int | None
    """The plain write that came before it."""
    result: FieldResult


@dataclass(frozen=True, slots=True, kw_only=True)
class LoweredCapture(Capture):
    """The first plain call of an exchange keeps its ordinal. The others are numbered on from the capture's end."""

    original: Capture = field(repr=False, compare=False)
    schema: Schema = field(repr=False, compare=False)
    results: Mapping[tuple[str, Hashable], Sequence[RecordedResult]] = field(repr=False)
    """By an endpoint's path and a root field's signature."""
    without_result: Mapping[Hashable, Sequence[RecordedResult]] = field(repr=False)
    """By request line, the exchanges in which no field was answered, such as handshakes."""
    selections: Mapping[int, Selected] = field(repr=False)
    """By ordinal, the field that a plain call stands for."""


def lowered(capture: Capture, context: Context) -> Capture:
    """The capture itself under `--strict`, if it has no such exchanges, or if it was lowered before."""
    if isinstance(capture, LoweredCapture) or not context.profile.goes_by_values:
        return capture
    if not any(map(_may_be_in_a_dialect, capture.records.values())):
        return capture
    try:
        return _with_its_endpoints_lowered(capture, context)
    except (Cancelled, InputError, MemoryError):
        raise
    except Exception as error:
        sentence = f"stateview failed while reading GraphQL and RPC ({describe_fault(error)}), so those are replayed."
        return replace(capture, limitations=(*capture.limitations, sentence))


def _with_its_endpoints_lowered(capture: Capture, context: Context) -> Capture:
    from stateview.dialects.endpoints.finding import find_endpoints

    if not (endpoints := list(find_endpoints(capture.records.values()))):
        return capture
    from stateview.dialects.plain_records import with_plain_records

    return with_plain_records(capture, endpoints, context)


def _may_be_in_a_dialect(record: Record) -> bool:
    return record.call.method == "POST" or any(name in _SENT_IN_A_URL for name, _ in record.call.query)


def with_records(capture: Capture, ordinals: Iterable[int]) -> Capture:
    """Some of its records. Nothing that only the others showed is left in them."""
    records = [capture.records[ordinal] for ordinal in sorted(ordinals)]
    again = {}
    if plain := [record for record in records if record.lowered]:
        from stateview.dialects.completing import completed

        again = {record.ordinal: record for record in completed(in_order_of_time(plain))}
    return replace(capture, records={record.ordinal: again.get(record.ordinal, record) for record in records})


def schema_in(capture: Capture) -> Schema | None:
    return capture.schema if isinstance(capture, LoweredCapture) else None


def endpoints_in(capture: Capture) -> Sequence[Endpoint]:
    return capture.schema.endpoints if isinstance(capture, LoweredCapture) else ()


def unlowered(capture: Capture) -> Capture:
    return capture.original if isinstance(capture, LoweredCapture) else capture


def in_order_of_time(records: Sequence[Record]) -> list[Record]:
    is_timed = all(record.started is not None for record in records)
    return sorted(records, key=lambda record: (record.recording, record.started if is_timed else 0, record.place))
