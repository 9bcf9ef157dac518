"""One later read beside what serving answers for it: what it covers, and where the two differ."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

from stateview.learning.plans.answer_comparison import STATUS, compare_answer, reason_code
from stateview.learning.writes.events import Event
from stateview.learning.writes.gate.write_log import Address, AppliedChange, WriteLog
from stateview.learning.writes.nearby_reads import alone
from stateview.model.model import Model
from stateview.model.plans import Check, Plan, query_of
from stateview.model.state import Entity, State
from stateview.model.types import Route
from stateview.serving.answers import Answer
from stateview.serving.entity_lookup import collection_path, find, reach
from stateview.serving.record_index import Recordings
from stateview.values.diff import Difference
from stateview.values.exact import ABSENT
from stateview.values.pointers import split

_ORDERING_ROLES: Final = ("sort", "direction", "limit", "offset", "page")


class Dispute(NamedTuple):
    """How a read and serving differ over one entity or document."""

    address: Address
    differences: Sequence[Difference]
    members: set[str]
    """Those that differ. There are none when the dispute is over its presence or its place."""

    @property
    def only_moved(self) -> bool:
        return all(difference.kind == "moved" for difference in self.differences)


@dataclass(frozen=True)
class ReadCheck:
    model: Model
    state: State
    write_log: WriteLog
    event: Event
    answer: Answer

    @property
    def plan(self) -> Plan:
        return self.model.plans[self.event.tool]

    @property
    def subject(self) -> str:
        return self.event.route.type_id if self.event.route else self.event.tool

    @property
    def applied_changes(self) -> Mapping[Address, Sequence[AppliedChange]]:
        return self.write_log.applied_changes.get(self.subject, {})

    @cached_property
    def check(self) -> Check:
        """An envelope that came from another call says nothing of a write."""
        return compare_answer(self.model, self.event.record, self.answer, own_envelope=not self.answer.exact_match)

    @cached_property
    def served(self) -> list[Address]:
        answer = self.answer
        entities = answer.selection.entities if answer.selection else [answer.entity] if answer.entity else []
        return [(entity.collection, entity.id) for entity in entities]

    @cached_property
    def recorded(self) -> list[Address]:
        return [self.address(entity_id) for entity_id, _ in self.event.shown()]

    @cached_property
    def _homes(self) -> dict[str, str]:
        """A route may span several collections."""
        return {entity_id: path for path, entity_id in (*self.applied_changes, *self.served)}

    def address(self, entity_id: str) -> Address:
        route = self.event.route
        assert route
        path = collection_path(route, self.event.match) or self._homes.get(entity_id)
        reached = None if path else reach(route, self.event.match, self.state)
        held = reached and reached.entities.get(entity_id)
        return path or (held.collection if held else reached.path if reached else route.type_id), entity_id

    @cached_property
    def sole(self) -> list[Address]:
        """What an item or a document read names, held or not."""
        route = self.event.route
        if route is None:
            return [(one.path, one.tool) for one in self.state.documents.values() if one.tool == self.event.tool][:1]
        if found := self.served or self.recorded:
            return found[:1]
        held = find(route, self.event.match, self.state)
        return [(held.collection, held.id)] if held else list(self._deleted_and_named(route))

    def _deleted_and_named(self, route: Route) -> Iterator[Address]:
        for address, applied in self.applied_changes.items():
            before = applied[-1].change.before
            if before is not ABSENT and find(route, self.event.match, alone(Entity(self.subject, *address, before))):
                yield address

    @cached_property
    def covered(self) -> list[Address]:
        if self.event.route is None or self.event.route.kind == "item":
            return self.sole
        if self._speaks_for_the_collection():
            path = collection_path(self.event.route, self.event.match)
            return [*self.served, *(address for address in self.applied_changes if path in (None, address[0]))]
        line = Recordings.of(self.model, self.plan).own_line(self.event.match)
        listed = [*self.recorded, *map(self.address, line.member_ids if line else ())]
        return [*self.served, *(address for address in listed if not self.state.get(*address))]

    def _speaks_for_the_collection(self) -> bool:
        selection, route = self.answer.selection, self.event.route
        if selection is None or route is None or route.key or self.answer.membership == "recorded":
            return False
        complete = len(selection.entities) == len(selection.matches)
        is_unnarrowed = _has_no_condition if self.model.profile.models_write_idioms else _only_sorts_or_pages
        return self.answer.membership == "all" or (complete and is_unnarrowed(self))

    @cached_property
    def disputes(self) -> dict[Address, Dispute]:
        found: dict[Address, list[Difference]] = {}
        for difference in self.check.differences:
            if address := self._holder_of(difference):
                found.setdefault(address, []).append(difference)
        return {address: Dispute(address, own, self._members(own)) for address, own in found.items()}

    @cached_property
    def envelope_differences(self) -> list[Difference]:
        return [difference for difference in self.check.differences if self._holder_of(difference) is None]

    def _holder_of(self, difference: Difference) -> Address | None:
        """The entity or document that it lies in, if any."""
        route, pointer = self.event.route, difference.pointer
        if route is None or route.kind == "item":
            outside = route and reason_code(route, difference) == "envelope-varies"
            return None if outside else next(iter(self.sole), None)
        if pointer == STATUS or not pointer.startswith(route.pointer + "/"):
            return None
        entity_id = split(pointer)[len(split(route.pointer))] if route.keyed_by else difference.item_id
        return None if entity_id is None else self.address(entity_id)

    def _members(self, differences: Sequence[Difference]) -> set[str]:
        route = self.event.route
        depth = len(split(route.pointer)) + (route.kind == "list") if route else 0
        steps = [() if one.pointer == STATUS else split(one.pointer) for one in differences]
        return {one[depth] for one in steps} if all(len(one) > depth for one in steps) else set()


def _only_sorts_or_pages(read_check: ReadCheck) -> bool:
    query = query_of(read_check.plan)
    roles = query.roles if query else {}
    return all(name in roles and roles[name].role in _ORDERING_ROLES for name, _ in read_check.event.record.call.query)


def _has_no_condition(read_check: ReadCheck) -> bool:
    return read_check.answer.selection is not None and not read_check.answer.selection.narrowed
