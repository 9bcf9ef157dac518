"""Notices a read that changes data, by reading again the lists that show what it opened."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from os.path import commonprefix

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.exploring.client import LiveAnswer
from stateview.exploring.questions import answered_in_json
from stateview.exploring.safety import may_read
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.serving.queries.arguments import arguments
from stateview.values.clocks import read_clock
from stateview.values.diff import Difference, diff
from stateview.values.exact import as_text
from stateview.values.pointers import Pointer, resolve, scalars


@dataclass(slots=True)
class _Witness:
    latest: Record
    moving: set[Pointer] = field(default_factory=set)
    """What differed between two reads with nothing between them."""


class Watcher:
    def __init__(self, send: Callable[[Call], LiveAnswer], keep: Callable[[LiveAnswer], None]) -> None:
        self._send, self._keep = send, keep
        self._witnesses: dict[Hashable, _Witness] = {}
        self._watched: dict[Hashable, Call] = {}
        self._lists: dict[str, list[Call]] = {}

    def learn(self, model: Model) -> None:
        """By each value that a listed entity holds, the widest recorded list that shows it."""
        self._lists = {}
        listings = (
            (listed, record.call)
            for plan in model.plans.values()
            if plan.route and plan.route.kind == "list"
            for record in answered_in_json(model, model.manifest.tools[plan.tool])
            if type(listed := resolve(record.response.value, plan.route.pointer)) is list
            and may_read(model, model.manifest.tools[plan.tool], record.call)
        )
        for listed, call in sorted(listings, key=lambda found: -len(found[0])):
            for text in {as_text(value) for item in listed for _, value in islice(scalars(item, 1), 40)}:
                self._lists.setdefault(text, []).append(call)

    def before(self, tool: Tool, call: Call) -> None:
        """Reads a list that shows the entity which the call names, unless that was done."""
        named = [*(tool.template.match(call.segments) or {}).values()][-1:] or [
            one.text for one in arguments(call).values()
        ]
        lists = [one for text in named for one in self._lists.get(text, ()) if one.segments != call.segments]
        if not lists:
            return
        # A small id is in many lists. The one whose path is most like the call's is its own.
        witness = max(lists, key=lambda one: (_shared(one.segments, call.segments), one.line in self._witnesses))
        self._watched[witness.line] = witness
        if witness.line not in self._witnesses:
            first, second = self._send(witness), self._send(witness)
            self._keep(first)
            moving = {one.pattern for one in _differences(first.record, second.record)}
            self._witnesses[witness.line] = _Witness(second.record, moving)

    def changed(self) -> str | None:
        """What is different in the lists that were watched since the last look."""
        watched, self._watched = self._watched, {}
        found = None
        for line, call in watched.items():
            witness, answer = self._witnesses[line], self._send(call)
            changes = [one for one in _differences(witness.latest, answer.record) if one.pattern not in witness.moving]
            witness.latest = answer.record
            if changes:
                self._keep(answer)
                field_changes = [one for one in changes if one.item_id] or changes
                found = f"{field_changes[0].pattern.rpartition('*/')[2].lstrip('/') or 'the list'} in {call.path}"
        return found

    def counts_its_reads(self, first: LiveAnswer) -> str | None:
        """A number that rises by one with each of two repeats, as a count of views does."""
        rising, record = None, first.record
        for _ in range(2):
            again = self._send(record.call).record
            now = {one.pointer for one in _differences(record, again) if _rose_by_one(one)}
            rising, record = now if rising is None else rising & now, again
            if not rising:
                return None
        return min(rising or ()).lstrip("/")


def _differences(before: Record, after: Record) -> Iterable[Difference]:
    """Clocks move by themselves, as a user's last activity does with every call."""
    if not (before.succeeded and after.succeeded):
        return ()
    found = diff(before.response.value, after.response.value)
    return [one for one in found if not (read_clock(one.recorded) and read_clock(one.rendered))]


def _rose_by_one(difference: Difference) -> bool:
    return type(difference.recorded) is int and difference.rendered == difference.recorded + 1


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    return len(commonprefix(["/".join(one), "/".join(other)]))
