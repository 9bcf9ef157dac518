"""A record as the parts that can hold a secret, so that each can be searched and rewritten alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from stateview.capture.records import Body, Record
from stateview.values.exact import ABSENT, Json


class Parts(NamedTuple):
    """Each is JSON."""

    request_head: Json
    request_body: Json
    response_head: Json
    response_body: Json


SENT = Parts(True, True, False, False)
IN_URL = " in url"
"""Marks the objects that stand for query parameters."""


def parts_of(record: Record) -> Parts:
    call = record.call
    head = [call.path, [{name: value, IN_URL: True} for name, value in call.query], call.headers]
    return Parts(head, _content(record.request), record.response_headers, _content(record.response))


def with_parts(record: Record, parts: Parts) -> Record:
    path, parameters, headers = parts.request_head
    request = _with_content(record.request, parts.request_body)
    query = tuple(pair for parameter in parameters for pair in islice(parameter.items(), 1))
    return replace(
        record,
        call=replace(record.call, path=path, query=query, headers=headers, body=request.value),
        request=request,
        response_headers=parts.response_head,
        response=_with_content(record.response, parts.response_body),
    )


def _content(body: Body) -> Json:
    return body.text if body.value is ABSENT else body.value


def _with_content(body: Body, content: Json) -> Body:
    return replace(body, text=content) if body.value is ABSENT else replace(body, value=content)


def map_strings(value: Json, change: Callable[[str], str]) -> Json:
    """A copy with every string changed, names included."""
    if type(value) is str:
        return change(value)
    if type(value) is list:
        return [map_strings(item, change) for item in value]
    if type(value) is dict:
        return {change(name): map_strings(member, change) for name, member in value.items()}
    return value
