"""What the writes may have touched, so that the rest is known to be as it was at the start."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final

from stateview.capture.records import Record
from stateview.learning.state.bounds import Bound
from stateview.learning.state.chronology import Chronology, Instant, Write
from stateview.learning.structure import Reading
from stateview.manifest.body_shapes import sounds_like_identity
from stateview.manifest.templates import Parameter
from stateview.manifest.tools import Match
from stateview.manifest.words import is_plural
from stateview.model.types import EntityType, link_tail
from stateview.values.clocks import read_clock
from stateview.values.exact import Json, JsonObject, as_text, is_scalar
from stateview.values.pointers import last_name, scalars
from stateview.values.words import ID_WORDS, letters, singular, words

_MOST_VALUES: Final = 2000
_SEPARATORS = re.compile(r"[,.()]")

Mentions = Mapping[tuple[int, str], Instant]
"""By recording and text, when a write first mentioned it."""


def mentions(writes: Iterable[Write], measures: Container[str] = ()) -> Mentions:
    """A number in one of the members called `measures` is an amount, and names nothing."""
    first: dict[tuple[int, str], Instant] = {}
    for write in writes:
        for text in _texts(write.record, write, measures) if write.record else ():
            first.setdefault((write.recording, text), write.start)
    return first


def _texts(record: Record, write: Write, measures: Container[str]) -> Iterator[str]:
    yield from write.match.path_values.values() if write.match else ()
    for _, value in record.call.query:
        yield from (value, *_SEPARATORS.split(value))
    yield link_tail(record.response_headers.get("location", ""))
    pending: list[Json] = [record.call.body, record.response.value]
    for value in pending:
        if type(value) is dict and len(pending) <= _MOST_VALUES:
            pending += (member for name, member in value.items() if type(member) is not int or name not in measures)
        elif type(value) is list and len(pending) <= _MOST_VALUES:
            pending += value
        elif type(value) in (str, int):
            yield str(value)


def measures_of(kind: EntityType, readings: Iterable[Sequence[Reading]]) -> set[str]:
    """The type's own members, apart from those that may hold an id."""
    names = {name for own in readings for reading in own[:1] for shown in reading.objects[:1] for name in shown}
    keys = {last_name(pointer) for pointer in kind.key}
    return {name for name in names - keys if not sounds_like_identity(name) and "parent" not in words(name)}


def only_others_wrote(reading: Reading, writes: Iterable[Write], end: Instant) -> bool:
    """Its tool answers each viewer apart, and the writes before its end were all made for other viewers."""
    chooser, record = reading.match.tool.chosen_by, reading.record
    if chooser is None:
        return False
    earlier = (write.record for write in writes if write.recording == record.recording and write.start < end)
    return all(write and chooser.sent_in(write.call) not in ("", reading.match.viewer) for write in earlier)


def is_blind(write: Write) -> bool:
    """Nothing tells which entities it touched: no item in its path, no Location, and no id in either body."""
    record = write.record
    if record is None or write.match is None:
        return True
    if write.match.tool.template.ends_in_parameter or "location" in record.response_headers:
        return False
    if _acts_on_an_item(write.match, record) or _lists_ids(record.call.body):
        return False
    bodies = (record.response.value, *(() if record.call.method == "POST" else (record.call.body,)))
    holders = (own[0] if type(own) is list and own else own for own in bodies)
    named = (
        is_scalar(own) or (type(own) is dict and any(sounds_like_identity(at) for at, _ in scalars(own, 3)))
        for own in holders
        if record.response.usable
    )
    return not any(named)


def _lists_ids(sent: Json) -> bool:
    """`{"ids": [4, 9], "read": true}` names all that it touches."""
    members = sent.items() if type(sent) is dict else ()
    lists = (name for name, value in members if type(value) is list and value and all(map(is_scalar, value)))
    return any(singular(letters(name)) in ID_WORDS for name in lists)


def _acts_on_an_item(match: Match, record: Record) -> bool:
    """`POST /books/7/remind` names its book. `POST /books/7/notes`, or a 201, may have made anything."""
    *above, last = match.tool.template.segments or ("",)
    is_verb = isinstance(last, str) and not is_plural(last)
    return is_verb and bool(above) and isinstance(above[-1], Parameter) and record.status in (200, 204)


@dataclass(frozen=True, slots=True)
class WriteReach:
    """Of one type."""

    chronology: Chronology
    writes: Sequence[Write]
    """Those that address it, in order of time."""
    by_own: Mentions
    by_any: Mentions
    first_blind: Mapping[int, Instant]
    """By recording, the first of its writes that may have touched any entity."""
    first_unaimed: Mapping[int, Instant]
    """The first that also names none in its path: `PUT /books/3/note` may make anything, but changes no other book."""

    @classmethod
    def of(
        cls, chronology: Chronology, writes: Sequence[Write], by_any: Mentions, measures: Container[str]
    ) -> WriteReach:
        blind = [write for write in reversed(writes) if is_blind(write)]
        first_blind = {write.recording: write.start for write in blind}
        unaimed = {write.recording: write.start for write in blind if not (write.match and write.match.path_values)}
        return cls(chronology, writes, mentions(writes, measures), by_any, first_blind, unaimed)

    def until(self, bound: Bound) -> WriteReach:
        """A write that is known only by its effect on the type may have had other effects."""
        unknown = {own: cut.write.start for own, cut in bound.cuts.items() if cut.rule != "first-write"}
        blind, unaimed = {**self.first_blind, **unknown}, {**self.first_unaimed, **unknown}
        return replace(self, first_blind=blind, first_unaimed=unaimed)

    def can_tell(self, read: Record, *, of_known: bool = False) -> bool:
        horizon = (self.first_unaimed if of_known else self.first_blind).get(read.recording)
        return horizon is None or self.chronology.end(read) < horizon

    def mention(self, text: str, read: Record) -> bool:
        """Whether a write before the read mentioned the text. A small number counts only in the type's own writes."""
        first = (self.by_own if text.isdigit() and len(text) < 6 else self.by_any).get((read.recording, text))
        return first is not None and first < self.chronology.end(read)

    def spared(self, entity_id: str, shown: JsonObject, read: Record) -> bool:
        """No write named the entity, by any of its names, and it was not stamped since the first of them."""
        values = dict(scalars(shown, 1))
        names = (as_text(value) for field, value in values.items() if field in ("/id", "/slug", "/name", "/key"))
        if any(self.mention(text, read) for text in (*entity_id.split("/")[-1:], *names)):
            return False
        began = next(
            (write.record.started for write in self.writes if write.record and write.recording == read.recording), None
        )
        clocks = filter(None, map(read_clock, values.values())) if began and read.started else ()
        return not any(began and read.started and began - 1 <= clock.seconds <= read.started + 1 for clock in clocks)
