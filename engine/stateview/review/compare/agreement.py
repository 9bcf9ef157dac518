"""Whether one answer agrees with what the application said."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import parse_qsl

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.records import Record
from stateview.review.compare.forgiven_differences import Forgiveness
from stateview.review.compare.outcomes import Kind, Outcome
from stateview.serving.answers import Answer
from stateview.values.diff import Difference, diff
from stateview.values.exact import Json, dumps
from stateview.values.text import shortened

_COUNT_HEADER = re.compile(r"total|^content-range$|^x-.*count$")
_PAGING_LINK = re.compile(r'<[^>?]*\??([^>]*)>;\s*rel="?(next|prev|previous|first|last)\b')
_GRAVITY: tuple[Kind, ...] = ("members", "order", "fields", "value")
_LONGEST_QUOTE = 60


def judge(probe: str, record: Record, answer: Answer, forgiveness: Forgiveness) -> Outcome:
    served = _plain(record.as_selected(answer.body))
    expected = forgiveness.reconcile(_recorded_body(record), served)
    differences = tuple(diff(expected, served))
    if record.route and any(one.kind == "missing" and _kind_of(one) == "fields" for one in differences):
        # The caller of this plain call would have been told so.
        answer = replace(
            answer, doubts=(*answer.doubts, Doubt(DoubtCode.MISSING_FIELD, "A selected field is not known."))
        )
    outcome = Outcome(probe, record, answer, answer.tool, expected=expected, differences=differences)
    if answer.source == "none":
        return replace(outcome, kind="refused", sentence=f"Refused ({answer.reason}); recorded {record.status}.")
    if answer.status != record.status:
        return replace(outcome, kind="status", sentence=f"Status {answer.status}; recorded {record.status}.")
    if differences:
        gravest = min(differences, key=lambda difference: _GRAVITY.index(_kind_of(difference)))
        return replace(outcome, kind=_kind_of(gravest), sentence=_describe(gravest))
    if sentence := _header_difference(record, answer):
        return replace(outcome, kind="header", sentence=sentence)
    return outcome


def _recorded_body(record: Record) -> Json:
    return _plain(record.selected if record.response.usable else record.response.text)


def _plain(body: Json) -> Json:
    return (body.strip() or None) if type(body) is str else body


def _kind_of(difference: Difference) -> Kind:
    if difference.kind == "moved":
        return "order"
    if difference.kind == "changed":
        return "value"
    return "members" if difference.pattern.endswith("/*") else "fields"


def _describe(difference: Difference) -> str:
    place = difference.pointer or "The body"
    if difference.kind == "changed":
        return f"{place} is {_quote(difference.rendered)}; recorded {_quote(difference.recorded)}."
    if difference.kind == "moved":
        return f"{place} is served at position {difference.rendered}."
    if difference.kind == "missing":
        return f"{place} is missing; recorded {_quote(difference.recorded)}."
    return f"{place} is extra: {_quote(difference.rendered)}."


def _quote(value: Json) -> str:
    return shortened(dumps(value).decode(), _LONGEST_QUOTE)


def _header_difference(record: Record, answer: Answer) -> str | None:
    """Only counts and paging links are judged. Other headers describe the transport."""
    for name, value in record.response_headers.items():
        if _COUNT_HEADER.search(name) and not name.startswith("access-control") and answer.headers.get(name) != value:
            return f"The header {name} is {_quote(answer.headers.get(name))}; recorded {_quote(value)}."
    real, served = (_paging_links(headers.get("link", "")) for headers in (record.response_headers, answer.headers))
    differing = [relation for relation in {**real, **served} if real.get(relation) != served.get(relation)]
    return f"The Link header differs in {', '.join(differing)}." if differing else None


def _paging_links(header: str) -> dict[str, list[tuple[str, str]]]:
    return {relation: sorted(parse_qsl(query)) for query, relation in _PAGING_LINK.findall(header)}
