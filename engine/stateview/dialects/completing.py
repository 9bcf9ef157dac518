"""Gives each entity in a plain answer the members that other answers showed of it.

Callers select different members each time, and the learner expects a route to show an entity in one way. Only recorded
values are lent, and never across a write that may have changed them. Checks compare what a call selected, and no more.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeAlias

from stateview.capture.records import PlainRoute, Record
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, is_scalar, items_of
from stateview.values.partial import combined, conflicts
from stateview.values.pointers import nodes, replaced, resolve, split
from stateview.values.words import ID_WORDS, singular, words

_Subject: TypeAlias = tuple[Hashable, Hashable]
"""A type's home and an entity's key, or a document's path and query."""


@dataclass(frozen=True, slots=True)
class _Touch:
    period: int
    """The first after the write."""
    sent: frozenset[str]
    route: PlainRoute


@dataclass(slots=True)
class _Histories:
    """A period lasts from one write to the next."""

    values: dict[_Subject, dict[str, dict[int, Json]]] = field(default_factory=dict)
    touches: dict[_Subject, list[_Touch]] = field(default_factory=dict)
    """A write that names no entity stands under the key None."""
    drifting: set[tuple[Hashable, str]] = field(default_factory=set)
    """The members that were seen to change with no write to their entity."""
    stamped: set[tuple[Hashable, str]] = field(default_factory=set)
    """Those that a write to it changed without sending them."""
    completed: dict[tuple[_Subject, int], JsonObject] = field(default_factory=dict)

    def between(self, subject: _Subject, earlier: int, later: int) -> Iterator[_Touch]:
        for own in (self.touches.get(subject, []), self.touches.get((subject[0], None), [])):
            yield from own[bisect_right(own, earlier, key=_period) : bisect_right(own, later, key=_period)]

    def find_changes(self) -> None:
        for subject, members in self.values.items():
            for name, by_period in members.items():
                for (earlier, old), (later, new) in pairwise(by_period.items()):
                    if conflicts(old, new):
                        touches = list(self.between(subject, earlier, later))
                        if not any(_stem(name) in touch.sent for touch in touches):
                            (self.stamped if touches else self.drifting).add((subject[0], name))

    def whole(self, subject: _Subject, period: int) -> JsonObject:
        if (subject, period) not in self.completed:
            lent = ((name, self._lent(subject, name, period)) for name in self.values[subject])
            self.completed[subject, period] = {name: value for name, value in lent if value is not ABSENT}
        return self.completed[subject, period]

    def _lent(self, subject: _Subject, name: str, period: int) -> Json:
        by_period = self.values[subject][name]
        periods = list(by_period)
        at = bisect_left(periods, period)
        value = ABSENT
        for other in sorted(periods[max(at - 1, 0) : at + 2], key=lambda one: (one != period, one > period, one)):
            if other == period or self._lasts(subject, name, *sorted((other, period)), backwards=other > period):
                value = by_period[other] if value is ABSENT else combined(value, by_period[other])
        return value

    def _lasts(self, subject: _Subject, name: str, earlier: int, later: int, *, backwards: bool) -> bool:
        if (subject[0], name) in self.drifting:
            return False
        for touch in self.between(subject, earlier, later):
            is_stamped = (subject[0], name) in self.stamped and touch.route.method != "DELETE"
            # What an action without arguments sets, only a read before it can tell.
            if _stem(name) in touch.sent or is_stamped or (backwards and not touch.sent):
                return False
        return True


def _period(touch: _Touch) -> int:
    return touch.period


def _stem(name: str) -> str:
    return "".join(singular(word) for word in words(name) if word not in ID_WORDS)


def completed(records: Sequence[Record]) -> list[Record]:
    """`records` are in order of time. What each had selected is all that is read of it."""
    histories, period, periods = _Histories(), 0, []
    for record in records:
        route = record.lowered.route if record.lowered and record.succeeded else None
        if route and route.method != "GET":
            period += 1
            _note_touches(histories, record, route, period)
        periods.append(period)
        for subject, shown in _subjects(record, route) if route else ():
            members = histories.values.setdefault(subject, {})
            for name, value in shown.items():
                by_period = members.setdefault(name, {})
                by_period[period] = combined(value, by_period.get(period, value))
    histories.find_changes()
    return [_completed(record, histories, period) for record, period in zip(records, periods, strict=True)]


def _note_touches(histories: _Histories, record: Record, route: PlainRoute, period: int) -> None:
    sent = frozenset(_stem(name) for pointer, _ in nodes(record.call.body, elements=1) for name in split(pointer))
    shown = [key for (_, key), _ in _subjects(record, route)]
    named = record.call.segments[-1].split(",") if route.kind == "keyed" and route.named_by == route.identity else []
    keys: list[Hashable] = [*shown, *named] or [None]
    for key in dict.fromkeys(keys) if route.kind != "create" else ():
        histories.touches.setdefault((route.document or route.home, key), []).append(_Touch(period, sent, route))


def _subjects(record: Record, route: PlainRoute) -> list[tuple[_Subject, JsonObject]]:
    assert record.lowered
    if document := _document_in(record, route):
        return [(document, _as_members(record.lowered.selected))]
    found: Json = ABSENT if route.pointer is None else resolve(record.lowered.selected, route.pointer)
    entities = (one for one in items_of(found) if _is_entity(one, route))
    return [((route.home, as_text(one[route.identity])), one) for one in entities]


def _document_in(record: Record, route: PlainRoute) -> _Subject | None:
    if route.document:
        return (route.document, ()) if route.pointer == "" else None
    return (route.segments, tuple(sorted(record.call.query))) if route.kind in ("document", "unknown") else None


def _as_members(document: Json) -> JsonObject:
    return document if type(document) is dict else {"": document}


def _is_entity(value: Json, route: PlainRoute) -> bool:
    return type(value) is dict and is_scalar(value.get(route.identity))


def _completed(record: Record, histories: _Histories, period: int) -> Record:
    route = record.lowered.route if record.lowered and record.succeeded else None
    if record.lowered is None or route is None:
        return record
    body = record.lowered.selected
    if document := _document_in(record, route):
        known = histories.whole(document, period)
        body = combined(body, known if type(body) is dict else known.get(""))
    elif route.pointer is not None and (found := resolve(body, route.pointer)) is not ABSENT:

        def whole(one: Json) -> Json:
            if not _is_entity(one, route):
                return one
            lent = histories.whole((route.home, as_text(one[route.identity])), period)
            return {name: combined(one.get(name, value), value) for name, value in lent.items()}

        body = replaced(body, route.pointer, list(map(whole, found)) if type(found) is list else whole(found))
    return replace(record, response=replace(record.response, value=body))
