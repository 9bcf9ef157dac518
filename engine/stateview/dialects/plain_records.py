"""Builds the records of a capture's plain calls."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import count
from typing import Final

from stateview.basis.context import Context
from stateview.capture.bodies.media import JSON
from stateview.capture.records import Body, Capture, Lowered, Record
from stateview.capture.secrets.live import mask_call, mask_value
from stateview.dialects.captures import LoweredCapture, RecordedResult, in_order_of_time
from stateview.dialects.completing import completed
from stateview.dialects.invocations import Endpoint, FieldResult, Selected
from stateview.dialects.lowering import Lowering, PlainExchange
from stateview.dialects.shapes.learning import learn_schema, read_exchange
from stateview.dialects.shapes.sightings import Step
from stateview.values.exact import ABSENT, Json, dumps

_OF_THE_WHOLE_BODY: Final = ("etag", "content-length", "last-modified")


def with_plain_records(
    capture: Capture, endpoints: Iterable[tuple[Endpoint, list[Record]]], context: Context
) -> Capture:
    found = [
        (record, endpoint, invocations)
        for endpoint, records in endpoints
        for record in records
        if (invocations := read_exchange(endpoint, record)) is not None
    ]
    if not found:
        return capture
    context.progress.report("Reading GraphQL and RPC")
    turns = {record.ordinal: turn for turn, record in enumerate(in_order_of_time([one[0] for one in found]))}
    found.sort(key=lambda one: turns[one[0].ordinal])
    schema, steps = learn_schema(found)
    by_exchange: dict[int, list[Step]] = {record.ordinal: [] for record, _, _ in found}
    for step in steps:
        by_exchange[step.record.ordinal].append(step)
    builder = _Builder(Lowering(schema, steps), count(max(capture.records) + 1))
    for ordinal, own in context.progress.each("Reading GraphQL and RPC", by_exchange.items()):
        builder.add(capture.records[ordinal], own)
    parts: dict[int, list[Record]] = {}
    for record in completed(builder.records):
        assert record.lowered
        masked = _masked(record, capture) if capture.vault.shown and capture.vault.stand_ins and record.route else None
        parts.setdefault(record.lowered.exchange.ordinal, []).append(replace(record, masked=masked or record.masked))
    records = {one.ordinal: one for ordinal, record in capture.records.items() for one in parts.get(ordinal, [record])}
    credentials = {
        one.ordinal: headers
        for ordinal, headers in capture.credentials.items()
        for one in parts.get(ordinal, [capture.records[ordinal]] if ordinal in capture.records else [])
    }
    size = sum(record.response.size for own in parts.values() for record in own)
    context.budget.charge(size, "reading GraphQL and RPC")
    kept = {one.name: getattr(capture, one.name) for one in fields(Capture)}
    kept |= {"records": records, "credentials": credentials, "charged": capture.charged + size}
    return LoweredCapture(
        **kept,
        original=capture,
        schema=schema,
        results=builder.results,
        without_result=builder.without_result,
        selections=builder.selections,
    )


@dataclass(slots=True)
class _Builder:
    lowering: Lowering
    further_ordinals: Iterator[int]
    records: list[Record] = field(default_factory=list)
    results: dict[tuple[str, Hashable], list[RecordedResult]] = field(default_factory=dict)
    without_result: dict[Hashable, list[RecordedResult]] = field(default_factory=dict)
    selections: dict[int, Selected] = field(default_factory=dict)
    last_write: int | None = None

    def add(self, exchange: Record, steps: Sequence[Step]) -> None:
        lowered_steps = [(step, self.lowering.lower(step)) for step in steps]
        total, done = sum(len(parts) for _, parts in lowered_steps), 0
        if not total:
            self.records.append(replace(exchange, lowered=Lowered(exchange)))
        if not steps:
            recorded = RecordedResult(exchange.ordinal, self.last_write, FieldResult())
            self.without_result.setdefault(exchange.call.line, []).append(recorded)
        for step, parts in lowered_steps:
            ordinals = [next(self.further_ordinals) if done + at else exchange.ordinal for at in range(len(parts))]
            recorded = RecordedResult(next(iter(ordinals), exchange.ordinal), self.last_write, step.result)
            self.results.setdefault((step.endpoint.path, step.asked.signature), []).append(recorded)
            for ordinal, part in zip(ordinals, parts, strict=True):
                self.records.append(plain_record(step, part, ordinal, done / total, (done + 1) / total))
                self.selections.update({ordinal: part.asked} if part.asked else {})
                if part.plain.call.method != "GET" and part.status < 400:
                    self.last_write = ordinal
                done += 1


def plain_record(step: Step, part: PlainExchange, ordinal: int, start: float, end: float) -> Record:
    """The plain calls share the exchange's time, so that none overlaps another."""
    exchange = step.record
    started, finished = exchange.started, exchange.finished
    if started is not None and finished is not None:
        started, finished = started + (finished - started) * start, started + (finished - started) * end
    headers = {name: value for name, value in exchange.response_headers.items() if name not in _OF_THE_WHOLE_BODY}
    call = part.plain.sent_like(exchange.call)
    origin = Lowered(exchange, part.plain.route, step.operation, part.body, exchange.ordinal + start)
    response, request = _body(part.body), _body(call.body)
    return Record(
        ordinal,
        exchange.origin,
        call,
        part.status,
        response,
        headers,
        request,
        started,
        finished,
        exchange.recording,
        lowered=origin,
    )


def _masked(record: Record, capture: Capture) -> Record | None:
    """The record as it would be if secrets were not shown, if that is otherwise."""
    call, value = mask_call(record.call, capture, always=True), mask_value(record.response.value, capture)
    is_same = call.line == record.call.line and value == record.response.value
    return None if is_same else replace(record, call=call, request=_body(call.body), response=_body(value))


def _body(value: Json) -> Body:
    return Body() if value is ABSENT else Body(JSON, len(dumps(value)), True, value)
