"""Cache-busters: query parameters whose only purpose is to differ each time."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.capture.secrets.parts import map_strings
from stateview.values.exact import dumps

_BY_NAME = re.compile(
    r"(?i)_+|_dc|_*(?:no[_-]?cache|cache[_-]?(?:bust(?:er|ing)?|break(?:er)?)|prevent[_-]?cache|bust)"
)
_LIKELY_NAME = re.compile(r"(?i)_*(?:t|ts|tt|r|v|z|cb|rnd|rand|random|time|timestamp|stamp|now|cache|nc)_*")
_BOUND_NAME = re.compile(r"(?i)since|until|from|to$|start|end|before|after|min|max|[gl]te?\W*$|date|at$")
_CLOCK = re.compile(r"1\d{9}(\d{3})?", re.ASCII)
_RANDOM = re.compile(r"0\.\d{8,20}", re.ASCII)
_OPAQUE = re.compile(r"[\w.-]{5,40}")
# jQuery counts up from the time at which the page was loaded.
_LIKELY_SKEW, _UNLIKELY_SKEW = 6 * 3600, 5


def is_plain_buster(name: str, value: str) -> bool:
    """`_=…`, `nocache=…`, or a bare clock or random fraction. `nocache=true` may mean something."""
    if not value:
        return bool(_CLOCK.fullmatch(name) or _RANDOM.fullmatch(name))
    return bool(_BY_NAME.fullmatch(name)) and value not in ("true", "false")


def without_busters(call: Call, learned: Collection[str] = ()) -> Call:
    query = tuple(pair for pair in call.query if pair[0] not in learned and not is_plain_buster(*pair))
    return call if len(query) == len(call.query) else replace(call, query=query)


def drop_busters(records: dict[int, Record]) -> frozenset[str]:
    """Takes them out of the records in place, and returns the names that were learned from their values."""
    uses: dict[str, list[tuple[str, Record]]] = {}
    for record in records.values():
        for name, value in record.call.query if record.response.json_like or not record.response.size else ():
            uses.setdefault(name, []).append((value, record))
    learned = frozenset(name for name, found in uses.items() if _only_busts(name, found))
    for name, found in uses.items():
        if name in learned or is_plain_buster(name, found[0][0]):
            for _, record in found:
                records[record.ordinal] = _cleaned(records[record.ordinal], learned)
    return learned


def _only_busts(name: str, uses: Sequence[tuple[str, Record]]) -> bool:
    """`t=<the time of the request>` does; `since=<that time>` and `t=<another time>` do not."""
    if all(_RANDOM.fullmatch(value) for value, _ in uses) and _LIKELY_NAME.fullmatch(name):
        return True
    if _LIKELY_NAME.fullmatch(name) and all(_is_now(value, record, _LIKELY_SKEW) for value, record in uses):
        return _answers_agree(uses) or all(_is_now(value, record, _UNLIKELY_SKEW) for value, record in uses)
    if _BOUND_NAME.search(name) or not all(_OPAQUE.fullmatch(value) for value, _ in uses):
        return False
    if len({record.call.path for _, record in uses}) < 3 or len({value for value, _ in uses}) < len(uses):
        return False
    timely = all(_RANDOM.fullmatch(value) or _is_now(value, record, _UNLIKELY_SKEW) for value, record in uses)
    return timely or bool(_LIKELY_NAME.fullmatch(name) and name.lower() != "v" and _answers_agree(uses))


def _is_now(value: str, record: Record, skew: int) -> bool:
    found = _CLOCK.fullmatch(value)
    if not found or record.started is None:
        return bool(found and found[1])
    return abs(int(value[:10]) - record.started) <= skew


def _answers_agree(uses: Sequence[tuple[str, Record]]) -> bool:
    """False for a single path whose answer changes with each value, which is what a real parameter looks like."""
    paths = {record.call.path for _, record in uses}
    return len(paths) > 1 or all(record.response.value == uses[0][1].response.value for _, record in uses)


def _cleaned(record: Record, learned: Collection[str]) -> Record:
    """Paging links repeat the request's query, so the buster is taken out of those too."""
    call = without_busters(record.call, learned)
    response, headers = record.response, record.response_headers
    for name, value in (pair for pair in record.call.query if pair not in call.query):
        pair = f"{name}={value}"
        if response.usable and dumps(pair)[1:-1] in dumps(response.value):
            response = replace(response, value=map_strings(response.value, partial(_unlinked, pair)))
        headers = {header: _unlinked(pair, text) for header, text in headers.items()}
    return replace(record, call=call, response=response, response_headers=headers)


def _unlinked(pair: str, text: str) -> str:
    if pair not in text:
        return text
    return text.replace(f"?{pair}&", "?").replace(f"&{pair}", "").replace(f"?{pair}", "")
