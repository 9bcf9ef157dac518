"""A recorded request and its response."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from stateview.basis.limits import describe_size
from stateview.capture.records import Body, Record
from stateview.values.exact import Json, items_of
from stateview_tui.display import Span, joined, muted, warn
from stateview_tui.panes.citing import cite_record, status_of
from stateview_tui.widgets.json_rows import json_rows
from stateview_tui.widgets.rows import Cell, Row, Topic, prose, section


def request_rows(record: Record) -> list[Row]:
    if record.lowered and record.route:
        return [*_plain_call_rows(record), *request_rows(record.lowered.exchange)]
    call = record.call
    rows = [
        prose(muted(f"{call.method} {record.origin}"), call.path, topic=Topic(value=call.target)),
        *_pairs(call.query, " = "),
        *([prose(muted("by "), call.user)] if call.user else []),
        *header_rows(call.headers),
        *(_document_rows(call.body) or _body_rows(record.request)),
    ]
    return section("Request", rows)


def _plain_call_rows(record: Record) -> list[Row]:
    """What the learner was given in place of a GraphQL field or an RPC method."""
    assert record.lowered
    call, exchange = record.call, record.lowered.exchange.ordinal
    answer = Row(
        [Cell([muted("answered "), status_of(record.status)])], children=json_rows(record.selected), starts_open=False
    )
    rows = [prose(muted(f"{call.method} "), call.path, topic=Topic(value=call.target)), *_pairs(call.query, " = ")]
    note = [] if exchange == record.ordinal else [muted("part of "), cite_record(exchange)]
    return section("As a plain call", [*rows, *_body_rows(record.request), answer], *note)


def _document_rows(body: Json) -> list[Row]:
    """Each GraphQL document in its own lines, and then what was sent beside it."""
    sent = items_of(body)
    if not all(type(one) is dict and type(one.get("query")) is str and "{" in one["query"] for one in sent):
        return []
    rows = []
    for one in sent:
        first, *rest = one["query"].strip().splitlines()
        lines = [Row([Cell([line])], lines=4) for line in rest if line.strip()]
        rows.append(Row([Cell([first])], lines=6, children=lines, topic=Topic(value=one["query"], body=one["query"])))
        others = {name: value for name, value in one.items() if name not in ("query", "operationName") and value}
        rows += json_rows(others) if others else []
    return rows


def response_rows(record: Record) -> list[Row]:
    record = record.lowered.exchange if record.lowered else record
    body = record.response
    size = describe_size(body.size) if body.size else "no body"
    note = joined([status_of(record.status), muted(body.media_type), muted(size)])
    rows = [*header_rows(record.response_headers), *_body_rows(body)]
    return section("Response", rows or [prose(muted("Nothing more was kept."))], *note)


def header_rows(headers: Mapping[str, str]) -> list[Row]:
    label = Cell([muted(f"headers ({len(headers)})")])
    return [Row([label], children=_pairs(headers.items(), ": "), starts_open=False)] if headers else []


def _pairs(pairs: Iterable[tuple[str, str]], sign: str) -> list[Row]:
    return [
        Row([Cell([Span(name, "name"), muted(sign), value], ["  "])], lines=2, topic=Topic(value=value))
        for name, value in pairs
    ]


def _body_rows(body: Body) -> list[Row]:
    if body.usable:
        return json_rows(body.value)
    problem = [prose(warn(body.problem))] if body.problem else []
    return [
        *problem,
        *([Row([Cell([body.text])], lines=6, topic=Topic(value=body.text, body=body.text))] if body.text else []),
    ]
