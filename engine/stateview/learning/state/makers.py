"""Finds the POSTs elsewhere that made an entity of a type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from stateview.basis.profile import Profile, Tier
from stateview.capture.records import Record
from stateview.learning.state.bounds import Bound, Cut
from stateview.learning.state.chronology import Write, Writes
from stateview.learning.structure import Reading
from stateview.manifest.contents import ID_NAMES, has_id, is_scalar, scalars, wrapped_objects
from stateview.manifest.words import words_in
from stateview.model.types import Route, link_tail
from stateview.serving.locating import key_value
from stateview.serving.rules import Rule
from stateview.values.diff import IDENTITY_NAMES
from stateview.values.exact import JsonObject, as_text

_LONG_ID: Final = 4


def named_ids(writes: Writes, profile: Profile) -> dict[str, list[Write]]:
    """By id, the successful POSTs whose answers named it."""
    posts: dict[str, list[Write]] = {}
    for write in writes.all:
        if write.record and write.record.call.method == "POST" and write.record.succeeded:
            for text in sorted({text for rule in profile.pick(_NAMINGS) for text in rule.apply(write.record)}):
                posts.setdefault(text, []).append(write)
    return posts


def _identity_members(record: Record) -> Iterator[str]:
    for _, holder in wrapped_objects(record.response.value, 1):
        yield from (as_text(holder[name]) for name in IDENTITY_NAMES if is_scalar(holder.get(name)))
        if has_id(holder):
            return


def _bare_or_sole_scalar(record: Record) -> Iterator[str]:
    """`"a1b2"` and `{"projectId": "a1b2"}` name an id; `"ok"` is too short."""
    body = record.response.value
    values = list(body.values()) if type(body) is dict else body if type(body) is list else [body]
    found = [as_text(value) for value in values if record.response.usable and is_scalar(value)]
    return (text for text in found if len(found) == 1 and len(text) >= _LONG_ID)


def _location_or_receipt(record: Record) -> Iterator[str]:
    """A `Location` header, or the `taskId` of a receipt that has no id of its own."""
    if location := record.response_headers.get("location"):
        yield link_tail(location)
    body = record.response.value
    if type(body) is dict and not has_id(body):
        yield from (as_text(value) for name, value in scalars(body, 1) if words_in(name)[-1:] in (("id",), ("uid",)))


def maker_cuts(
    readings: Iterable[tuple[Route, Sequence[Reading]]], posts: dict[str, list[Write]], bound: Bound
) -> Iterator[Cut]:
    """A POST made an entity when the type's reads show its id only once the POST began."""
    chronology = bound.chronology
    wanted = {text for text, writes in posts.items() if not all(map(bound.precedes, writes))}
    if not wanted:
        return
    showings: dict[str, list[tuple[Record, Route]]] = {}
    first_ends: dict[int, tuple[int, float, float]] = {}
    for route, own in readings:
        for reading in own:
            end = chronology.end(reading.record)
            first_ends[end[0]] = min(end, first_ends.get(end[0], end))
            for text in wanted.intersection(_shown_ids(route, reading)):
                showings.setdefault(text, []).append((reading.record, route))
    for text, shown in sorted(showings.items()):
        for write in posts[text]:
            own_reads = [(record, route) for record, route in shown if record.recording == write.recording]
            if not own_reads or any(chronology.end(record) < write.start for record, _ in own_reads):
                continue
            read_before = first_ends[write.recording] < write.start
            if len(text) >= _LONG_ID or (read_before and any(route.kind == "item" for _, route in own_reads)):
                because = f"answered with the id {text}, which no read showed before it"
                yield Cut(write, "made-elsewhere", because, (own_reads[0][0].ordinal,))


def _shown_ids(route: Route, reading: Reading) -> Iterable[str]:
    """The entities' own ids: neither their foreign keys nor the ids of what they nest."""
    objects = reading.objects
    if not objects:
        return ()
    if route.kind == "item":
        return filter(None, [key_value(route.key[-1], reading.match)])
    names = [name for name in IDENTITY_NAMES if is_scalar(objects[0].get(name))]
    if len(objects) > 1 and not any(_is_distinct(objects, name) for name in ID_NAMES if name in names):
        suffixed = (name for name in sorted(objects[0]) if name.endswith(("Id", "_id")))
        names += [name for name in suffixed if _is_distinct(objects, name)][:1]
    return [str(item.get(name)) for name in names for item in objects]


def _is_distinct(objects: Sequence[JsonObject], name: str) -> bool:
    values = [item.get(name) for item in objects]
    return set(map(type, values)) <= {str, int} and len(set(values)) == len(values)


_NAMINGS: Final = (
    Rule(Tier.CORE, _identity_members),
    Rule(Tier.CORE, _bare_or_sole_scalar),
    Rule(Tier.EXTENDED, _location_or_receipt),
)
