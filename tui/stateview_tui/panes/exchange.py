"""A recorded request and its response."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from stateview.basis.limits import describe_size
from stateview.capture.records import Body, Record
from stateview_tui.display import Span, joined, muted, warn
from stateview_tui.panes.citing import status_of
from stateview_tui.widgets.json_rows import json_rows
from stateview_tui.widgets.rows import Cell, Row, Topic, prose, section


def request_rows(record: Record) -> list[Row]:
    call = record.call
    rows = [
        prose(muted(f"{call.method} {record.origin}"), call.path, topic=Topic(value=call.target)),
        *_pairs(call.query, " = "),
        *([prose(muted("by "), call.user)] if call.user else []),
        *header_rows(call.headers),
        *_body_rows(record.request),
    ]
    return section("Request", rows)


def response_rows(record: Record) -> list[Row]:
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
