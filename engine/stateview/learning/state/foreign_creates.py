"""Finds the writes elsewhere that made an entity of a type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from stateview.basis.profile import Profile, Tier
from stateview.capture.records import Record
from stateview.learning.state.bounds import Bound, Cut
from stateview.learning.state.chronology import Instant, Write, Writes
from stateview.learning.state.identity import ID_SUFFIXES
from stateview.learning.state.type_discovery import Discovered
from stateview.learning.structure import Reading
from stateview.manifest.body_shapes import ID_NAMES, has_id, wrapped_objects
from stateview.model.types import Route, link_tail
from stateview.serving.entity_lookup import key_value
from stateview.serving.rules import Rule
from stateview.values.exact import JsonObject, as_text, is_scalar, items_of
from stateview.values.pointers import scalars
from stateview.values.words import IDENTITY_NAMES, noun_of

_LONG_ID: Final = 4


class NamedId(NamedTuple):
    """A write's answer named an id."""

    text: str
    write: Write
    noun: str = ""
    """What the answer said it is an id of."""


def named_ids(writes: Writes, explained: frozenset[str], profile: Profile) -> list[NamedId]:
    """A number that one of the `explained` tools answers is an id of the type that it writes, and of no other."""
    found = []
    for write in writes.all:
        if write.record and write.match and write.record.succeeded:
            named = {pair for rule in profile.pick(_NAMINGS) for pair in rule.apply(write.record)}
            own = write.match.tool.name in explained
            found += [
                NamedId(text, write, noun) for text, noun in sorted(named) if noun or not (own and text.isdigit())
            ]
    return found


def _identity_members(record: Record) -> Iterator[tuple[str, str]]:
    for _, holder in wrapped_objects(record.response.value, 1) if record.call.method == "POST" else ():
        yield from ((as_text(holder[name]), "") for name in IDENTITY_NAMES if is_scalar(holder.get(name)))
        if has_id(holder):
            return


def _bare_or_sole_scalar(record: Record) -> Iterator[tuple[str, str]]:
    """`"a1b2"` and `{"projectId": "a1b2"}` name an id; `"ok"` is too short."""
    body = record.response.value
    values = list(body.values()) if type(body) is dict else items_of(body)
    found = [as_text(value) for value in values if is_scalar(value)] if record.call.method == "POST" else []
    return ((text, "") for text in found if len(found) == 1 and len(text) >= _LONG_ID)


def _location(record: Record) -> Iterator[tuple[str, str]]:
    if record.call.method == "POST" and (location := record.response_headers.get("location")):
        yield link_tail(location), ""


def _side_entity(record: Record) -> Iterator[tuple[str, str]]:
    """An answer without an id of its own that has a `taskId` made that task."""
    body = record.response.value
    for field, value in scalars(body, 1) if type(body) is dict and not has_id(body) else ():
        noun, _, last = noun_of(field).rpartition("_")
        if noun and last in ("id", "uid") and as_text(value) not in record.call.segments:
            yield as_text(value), noun


def foreign_create_cuts(
    found: Discovered, readings: Mapping[str, Sequence[Reading]], named: Sequence[NamedId], bound: Bound
) -> Iterator[Cut]:
    """A write made an entity when the type's reads show its id only once the write began."""
    open_namings = [own for own in named if not bound.precedes(own.write) and own.noun in ("", found.type_group.noun)]
    wanted = {naming.text for naming in open_namings}
    showings: dict[tuple[int, str], list[tuple[Record, Route]]] = {}
    first_ends: dict[int, Instant] = {}
    for tool, own in readings.items() if wanted else ():
        for reading in own:
            end = bound.chronology.end(reading.record)
            first_ends[end[0]] = min(end, first_ends.get(end[0], end))
            for text in wanted.intersection(_shown_ids(found.routes[tool], reading)):
                showings.setdefault((end[0], text), []).append((reading.record, found.routes[tool]))
    for naming in open_namings:
        write = naming.write
        shown = showings.get((write.recording, naming.text))
        if shown and not any(bound.chronology.end(record) < write.start for record, _ in shown):
            singled_out = first_ends[write.recording] < write.start and any(route.kind == "item" for _, route in shown)
            if len(naming.text) >= _LONG_ID or naming.noun or singled_out:
                because = f"answered with the id {naming.text}, which no read showed before it"
                yield Cut(write, "made-elsewhere", because, (shown[0][0].ordinal,))


def _shown_ids(route: Route, reading: Reading) -> Iterable[str]:
    """The entities' own ids: neither their foreign keys nor the ids of what they nest."""
    objects = reading.objects
    if not objects:
        return ()
    if route.kind == "item":
        return filter(None, [key_value(route.key[-1], reading.match)])
    names = [name for name in IDENTITY_NAMES if is_scalar(objects[0].get(name))]
    if len(objects) > 1 and not any(_is_distinct(objects, name) for name in ID_NAMES if name in names):
        suffixed = (name for name in objects[0] if name.endswith(ID_SUFFIXES))
        names += [name for name in suffixed if _is_distinct(objects, name)][:1]
    return [str(item.get(name)) for name in names for item in objects] if names else filter(None, reading.ids)


def _is_distinct(objects: Sequence[JsonObject], name: str) -> bool:
    values = [item.get(name) for item in objects]
    return set(map(type, values)) <= {str, int} and len(set(values)) == len(values)


_NAMINGS: Final = (
    Rule(Tier.CORE, _identity_members),
    Rule(Tier.CORE, _bare_or_sole_scalar),
    Rule(Tier.EXTENDED, _location),
    Rule(Tier.EXTENDED, _side_entity),
)
