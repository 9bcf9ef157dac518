"""Finds the writes that the values show to have changed nothing. A path's name is no evidence."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Final, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.basis.profile import Profile
from stateview.capture.logins import login_in
from stateview.capture.records import Record
from stateview.capture.secrets.names import STAND_IN_PREFIX
from stateview.learning.state.changes import changed_in_answer, find_changes
from stateview.learning.state.chronology import Write, Writes
from stateview.learning.structure import Reading
from stateview.manifest.body_shapes import has_id, sounds_like_identity, wrapped_objects
from stateview.values.equality import same
from stateview.values.exact import Json, as_text
from stateview.values.pointers import last_name, scalars

_TwoReads: TypeAlias = tuple[Record, Record]

_JUDGED_CALLS: Final = 3
_SHORTEST_TEXT: Final = 3


@dataclass(frozen=True)
class SubjectReads:
    """The reads of one type, or of one tool without entities."""

    by_tool: Mapping[str, Sequence[Reading]]
    writes: Writes
    profile: Profile

    @cached_property
    def readings(self) -> list[Reading]:
        """In order of time."""
        return sorted(chain(*self.by_tool.values()), key=lambda reading: self.writes.chronology.start(reading.record))

    @cached_property
    def _lines(self) -> dict[Hashable, list[Reading]]:
        lines: dict[Hashable, list[Reading]] = {}
        for reading in self.readings:
            lines.setdefault(reading.match.line, []).append(reading)
        return lines

    @cached_property
    def _repeats(self) -> list[tuple[_TwoReads, set[str]]]:
        """Each repeat of a line, with what differs in it."""
        pairs = (pair for repeats in self._lines.values() for pair in pairwise(repeats))
        return [((earlier.record, later.record), set(changed_in_answer(earlier, later))) for earlier, later in pairs]

    @cached_property
    def unchanged(self) -> list[_TwoReads]:
        return [reads for reads, differing in self._repeats if not differing]

    @cached_property
    def changed(self) -> list[_TwoReads]:
        """Apart from what also changes with no write between."""
        if any(reading.objects for reading in self.readings):
            changes = find_changes(self._lines, self.readings, self.writes, (), self.profile)
            records = self.writes.chronology.capture.records
            return [(records[one.cut.cited[0]], records[one.cut.cited[1]]) for one in changes.across_writes]
        moving = {field for reads, differing in self._repeats if not self.writes.between(*reads) for field in differing}
        return [reads for reads, differing in self._repeats if differing - moving]


def harmless_writes(
    candidates: Mapping[str, frozenset[str]], subjects: Sequence[SubjectReads], writes: Writes
) -> dict[str, Evidence]:
    """`candidates` holds the write tools that may be harmless, each with the read tools that its path addresses."""
    by_tool, chronology = writes.by_tool(), writes.chronology
    others = Writes(chronology, (write for tool, own in by_tool.items() if tool not in candidates for write in own))
    found = {}
    for tool in (tool for tool in candidates if tool in by_tool):
        addressed = [subject for subject in subjects if subject.by_tool.keys() & candidates[tool]]
        candidate = _HarmlessCandidate(Writes(chronology, by_tool[tool]), others, subjects, addressed)
        if evidence := candidate.as_sign_in() or candidate.as_unseen_by_reads():
            found[tool] = evidence
    return found


@dataclass(frozen=True)
class _HarmlessCandidate:
    calls: Writes
    other_writes: Writes
    """Those that are expected to change something."""
    subjects: Sequence[SubjectReads]
    addressed: Sequence[SubjectReads]

    @cached_property
    def _records(self) -> list[Record]:
        return [call.record.masked or call.record for call in self.calls.all if call.record]

    def as_sign_in(self) -> Evidence | None:
        """What a sign-in changes, such as a `last_login`, does not count. A sign-up makes an entity, and is none."""
        if all(map(_presents_a_password, self._records)):
            sentence = "It presents a user's password, and no read shows an entity that it made"
        elif self._renews_credentials():
            sentence = "It hands out or withdraws credentials, and no read shows a change across it"
        else:
            return None
        judged = self._records[:_JUDGED_CALLS]
        if any(_made_an_entity(record, subject) for record in judged for subject in self.subjects):
            return None
        return _evidence(sentence, [record.ordinal for record in judged])

    def _renews_credentials(self) -> bool:
        """A cookie that reads set too says nothing, and `POST /cart/add` may start a session on the side."""
        credentials_of = self.calls.chronology.capture.credentials_of
        reads = [reading.record for subject in self.subjects for reading in subject.readings]
        usual = 2 * sum(bool(credentials_of(read).given) for read in reads) > len(reads)
        sends_data = bool(self.addressed) and any(_texts(record.call.body) for record in self._records)
        cookies_tell = not (usual or sends_data)
        renews = (
            _answers_a_secret(record) or (credentials_of(record).given and cookies_tell) for record in self._records
        )
        return all(renews) and not self._is_suspected()

    def as_unseen_by_reads(self) -> Evidence | None:
        """It is only acknowledged, and reads repeated across it agree, among them some of all that it addresses."""
        first = self._records[0].response.value
        if not all(_only_acknowledges(record) and same(record.response.value, first) for record in self._records):
            return None
        witness = next(filter(None, map(self._witness, self.addressed or self.subjects)), None)
        if witness is None or not all(map(self._witness, self.addressed)) or self._is_suspected():
            return None
        if any(self._names_something(call, witness[0]) for call in self.calls.all[:_JUDGED_CALLS]):
            return None
        cited = [self._records[0].ordinal, *(read.ordinal for read in witness)]
        return _evidence("Reads that were repeated across it show no change", cited)

    def _names_something(self, call: Write, witness: Record) -> bool:
        """`/trials/87/tell` and `{"book_id": 3}` act on a thing that the agreeing reads need not show."""
        assert call.match
        if not set(call.match.path_values.values()).issubset(witness.call.segments):
            return True
        body = call.match.call.body
        members = scalars(body, 3) if type(body) is dict else ()
        sent = {as_text(value) for field, value in members if sounds_like_identity(field)}
        return any(not sent.isdisjoint(reading.ids) for subject in self.subjects for reading in subject.readings)

    def _witness(self, subject: SubjectReads) -> _TwoReads | None:
        return next((reads for reads in subject.unchanged if self.calls.between(*reads)), None)

    def _is_suspected(self) -> bool:
        """Something changed across it. Another write takes the blame only if this one was also seen to spare that."""
        return any(
            not (self.other_writes.between(*reads) and self._witness(subject))
            for subject in self.subjects
            for reads in subject.changed
            if self.calls.between(*reads)
        )


def _evidence(because: str, cited: Sequence[int]) -> Evidence:
    return Evidence("harmless", f"{because}, so it is answered with its recording.", tuple(cited))


def _strings(body: Json) -> Iterator[tuple[str, str]]:
    """Each with its member's name."""
    if type(body) is dict:
        yield from ((last_name(pointer), value) for pointer, value in scalars(body, 3) if type(value) is str)


def _texts(body: Json) -> set[str]:
    """The strings that are no secrets, and long enough to be recognised elsewhere."""
    long_enough = (text for _, text in _strings(body) if len(text) >= _SHORTEST_TEXT)
    return {text for text in long_enough if not text.startswith(STAND_IN_PREFIX)}


def _presents_a_password(record: Record) -> bool:
    """Alone, it may as well be a new one."""
    has_a_name = len(list(_strings(record.call.body))) > 1
    return record.call.method == "POST" and login_in(record.call) is not None and has_a_name


def _answers_a_secret(record: Record) -> bool:
    answered = {text for _, text in _strings(record.response.value) if text.startswith(STAND_IN_PREFIX)}
    return bool(answered - {text for _, text in _strings(record.call.body)})


def _only_acknowledges(record: Record) -> bool:
    """The answer names no entity and repeats nothing that was sent, so it fits any other call as well."""
    answer = record.response.value
    names_entity = record.status == 201 or "location" in record.response_headers
    names_entity |= any(has_id(holder) for _, holder in wrapped_objects(answer, 1))
    return not names_entity and _texts(answer).isdisjoint(_texts(record.call.body))


def _made_an_entity(write: Record, subject: SubjectReads) -> bool:
    """An entity first shown after the write holds two of the texts sent; or one, if its type was read before."""
    sent, chronology = _texts(write.call.body), subject.writes.chronology
    began = chronology.start(write)
    known = {own for reading in subject.readings if chronology.end(reading.record) < began for own in reading.ids}
    needed = 1 if known else 2
    if len(sent) < needed:
        return False
    for reading in subject.readings:
        for entity_id, shown in reading.identified():
            if entity_id not in known and len(sent & {own for own in shown.values() if type(own) is str}) >= needed:
                return True
            known.add(entity_id)
    return False
