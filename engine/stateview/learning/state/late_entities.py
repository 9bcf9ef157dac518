"""Adds to the initial state what the plain initial reads did not show."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Final, TypeAlias

from stateview.basis.profile import Profile, Tier
from stateview.learning.state.bounds import Bound
from stateview.learning.state.identity import identity_rank
from stateview.learning.state.merging import Merged
from stateview.learning.state.variants import fewer_children
from stateview.learning.state.write_reach import WriteReach, only_others_wrote
from stateview.learning.structure import Reading, ToolReads
from stateview.manifest.body_shapes import sounds_like_identity
from stateview.model.state import Entity
from stateview.model.types import Route
from stateview.serving.rules import Rule
from stateview.serving.variants import selects_some_fields
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import resolve, scalars

ShownEntity: TypeAlias = tuple[Reading, str, JsonObject]
"""A read, and the id and members of one entity in it."""


def with_untouched_reads(
    bound: Bound, readings: Mapping[str, Sequence[Reading]], routes: Mapping[str, Route], reach: WriteReach
) -> Bound:
    """A later read is initial when it is the first of its line and no write before it can have changed its answer.

    After `PATCH /books/1`, the first `GET /books/2` is initial; `GET /books/1` and `GET /books` are not.
    """
    parts = {tool: bound.split(own) for tool, own in readings.items()}
    if not any(later for _, later in parts.values()):
        return bound
    held: dict[str | None, dict[str | None, JsonObject]] = {}
    for reading in (own for initial, _ in parts.values() for own in initial):
        held.setdefault(reading.collection, {}).update(reading.identified())
    untouched: set[int] = set()
    for tool, (initial, later) in parts.items():
        lines: set[Hashable] = {reading.match.line for reading in initial} if later else set()
        has_line = bool(initial)
        item = routes[tool].kind == "item"
        for reading in later:
            of_known = item and not held.get(reading.collection, {}).keys().isdisjoint(reading.ids)
            if not has_line and item and _shows_what_is_held(reading, held):
                untouched.add(reading.record.ordinal)
                has_line = True
            elif (line := reading.match.line) not in lines and reach.can_tell(reading.record, of_known=of_known):
                lines.add(line)
                spared = (
                    _item_spared(reading, held, reach, has_line)
                    if item
                    else _list_spared(reading, held, reach, bool(initial))
                )
                untouched.update((reading.record.ordinal,) if spared else ())
                has_line |= spared
    return replace(bound, untouched=frozenset(untouched))


def _shows_what_is_held(reading: Reading, held: Mapping[str | None, Mapping[str | None, JsonObject]]) -> bool:
    """Whatever the writes did, they left this entity as the initial reads had it."""
    known = held.get(reading.collection, {}).get(reading.ids[0]) if reading.ids else None
    return known is not None and known.items() >= reading.objects[0].items()


def _item_spared(
    reading: Reading, held: Mapping[str | None, Mapping[str | None, JsonObject]], reach: WriteReach, has_line: bool
) -> bool:
    """It adds something, too: a read of what the state already holds is of more use as a check on the writes.

    A route that has no initial line yet needs one more.
    """
    if not reading.objects or (entity_id := reading.ids[0]) is None:
        return False
    shown, known = reading.objects[0], held.get(reading.collection, {}).get(entity_id)
    if known is not None and has_line:
        trimmed = fewer_children(known, shown) if reading.match.call.query else []
        differs = any(_changed(known.get(name, value), value) for name, value in shown.items() if name not in trimmed)
        if differs or (shown.keys() <= known.keys() and not trimmed):
            return False
    named = any(reach.mention(value, reading.record) for value in list(reading.match.path_values.values())[-1:])
    return not named and reach.spared(entity_id, shown, reading.record)


def _changed(known: Json, shown: Json) -> bool:
    """A list's count or null, where the item has the array itself, is another view of the member."""
    return known != shown and (type(shown) is not list or type(known) is list)


def _list_spared(
    reading: Reading,
    held: Mapping[str | None, Mapping[str | None, JsonObject]],
    reach: WriteReach,
    was_listed: bool,
) -> bool:
    """Another parent's or viewer's entities; or the first list, after nothing but updates of unread entities."""
    record, parents = reading.record, list(reading.match.path_values.values())
    of_a_new_parent = bool(parents) and reading.collection not in held
    if of_a_new_parent or only_others_wrote(reading, reach.writes, reach.chronology.end(record)):
        is_named = any(reach.mention(parent, record) for parent in parents[-1:])
        return not is_named and all(reach.spared(own or "", shown, record) for own, shown in reading.identified())
    if was_listed:
        return False
    earlier = [
        write
        for write in reach.writes
        if write.recording == record.recording and write.start < reach.chronology.end(record)
    ]
    updates = all(
        write.record and write.record.call.method in ("PUT", "PATCH") and write.record.status != 201
        for write in earlier
    )
    return updates and not any(reach.mention(own or "", record) for own in held.get(reading.collection, ()))


def _from_reshaped_reads(reads: ToolReads, held: Merged, reach: WriteReach) -> Iterator[ShownEntity]:
    """An entity that only a projected or expanded line showed is held with the plain members that it had there."""
    if reads.representations.projected and (example := _plain_example(reads)):
        initial = {reading.record.ordinal for reading in reads.initial}
        reshaped = [own for own in reads.representations.projected if own.record.ordinal in initial]
        yield from ((reading, own, _plain_members(shown, example)) for reading, own, shown in _unheld(reshaped, held))


def _from_later_reads(reads: ToolReads, held: Merged, reach: WriteReach) -> Iterator[ShownEntity]:
    """Page 3, first read after a write to another entity, shows entities that were there from the start."""
    whole = [own for own in reads.later if reach.can_tell(own.record) and not selects_some_fields(own.match.call)]
    example = _plain_example(reads) if whole else {}
    for reading, entity_id, shown in _unheld(whole, held):
        if reach.spared(entity_id, shown, reading.record):
            plain = shown if not example or not reading.match.call.query else _plain_members(shown, example)
            yield reading, entity_id, plain


def _unheld(readings: Sequence[Reading], held: Merged) -> Iterator[ShownEntity]:
    for reading in readings:
        known = held.get(reading.collection or "", {})
        pairs = reading.identified()
        yield from ((reading, own, shown) for own, shown in pairs if own is not None and own not in known)


def _plain_members(shown: JsonObject, example: JsonObject) -> JsonObject:
    """Without what an expansion added, and with what it opened closed again."""
    closed = ((name, _closed(value, example[name])) for name, value in shown.items() if name in example)
    return {name: value for name, value in closed if value is not ABSENT}


def _closed(value: Json, plain: Json) -> Json:
    """`{"id": 7, "name": "Ada"}` is 7 where plain lines hold a number. ABSENT when nothing in it looks like an id."""
    if type(value) is list and type(plain) is list and plain:
        items = [_closed(item, plain[0]) for item in value]
        return ABSENT if ABSENT in items else items
    if type(value) is not dict or plain is None or type(plain) is dict:
        return value
    names = (field for field, own in scalars(value, 1) if type(own) is type(plain) and sounds_like_identity(field))
    field = min(names, key=identity_rank, default=None)
    return resolve(value, field) if field else ABSENT


def _plain_example(reads: ToolReads) -> JsonObject:
    objects = [item for reading in reads.representations.plain[:5] for item in reading.objects[:20]]
    example = dict.fromkeys(name for item in objects for name in item)
    return {**example, **{name: value for item in objects for name, value in item.items() if value not in (None, [])}}


def late_entities(
    type_id: str, reads: Iterable[ToolReads], held: Merged, reach: WriteReach, profile: Profile
) -> Merged:
    """The entities that `held` lacks. The first read that shows a member stands."""
    found: Merged = {}
    for rule, own in product(profile.pick(_SOURCES), reads):
        for reading, entity_id, shown in rule.apply(own, held, reach):
            path, ordinal = reading.collection or "", reading.record.ordinal
            entity = found.setdefault(path, {}).setdefault(
                entity_id, Entity(type_id, path, entity_id, shown, (), ordinal)
            )
            entity.ordinals += (ordinal,)
            if added := {name: value for name, value in shown.items() if name not in entity.fields}:
                entity.fields = {**entity.fields, **added}
                entity.field_sources = {**entity.field_sources, **dict.fromkeys(added, ordinal)}
    return found


_SOURCES: Final = (Rule(Tier.EXTENDED, _from_reshaped_reads), Rule(Tier.EXTENDED, _from_later_reads))
