"""What a write stored, from its answer and the reads that next showed the entity."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from stateview.learning.field_rules.name_hints import stem
from stateview.learning.writes.events import History
from stateview.learning.writes.observing.examples import Example
from stateview.model.state import Entity
from stateview.model.types import Route
from stateview.serving.expressions.lookups import label
from stateview.values.clocks import read_clock
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject


class ShownFields(NamedTuple):
    route: Route
    fields: JsonObject
    prompt: bool
    """No other write came in between."""


def merge_shown(history: History, example: Example, type_id: str, answered: Json, shown: Sequence[ShownFields]) -> None:
    """Sets the example's `after`, `seen` and `views`. A member that nothing showed again is taken to be as it was."""
    ranked = sorted(shown, key=lambda one: (not one.prompt, one.route.kind != "item"))
    read: JsonObject = {}
    for one in ranked:
        read |= {name: value for name, value in one.fields.items() if name not in read}
    prompt = frozenset().union(*(one.fields for one in ranked if one.prompt))
    sent = example.scope().sent
    sources = _Sources({} if answered is ABSENT else answered, read, prompt, sent if type(sent) is dict else {})
    merge = _reads_first if history.model.profile.uses_later_reads else _answer_first
    observed = merge(sources, history.members(type_id))
    example.views = {one.route.tool: one.fields for one in ranked if one.prompt}
    if example.kind == "create":
        example.after = observed
        return
    if history.model.profile.uses_later_reads and example.held:
        observed |= _only_shown_otherwise(example.held, ranked, observed)
    routes = [one.route for one in ranked if one.route.kind == "item"] or [one.route for one in ranked]
    telling = [view for route in routes if (view := history.model.view(route.tool))]
    dropped = {name for plan in telling for name in plan.fields if name not in observed}
    example.after = {name: value for name, value in example.before.items() if name not in dropped} | observed
    example.seen = frozenset(observed) | dropped
    always = {name for plan in telling for name in plan.required_fields} | (observed.keys() - history.members(type_id))
    unknown = {name: observed[name] for name in observed if name in always and name not in sources.sent}
    example.before = unknown | example.before


def _only_shown_otherwise(held: Entity, shown: Sequence[ShownFields], observed: JsonObject) -> JsonObject:
    """The held values of the members that did not change: a list shows null where the item has `[]`, or `"7"` for 7."""
    kept = {}
    for name, value in observed.items():
        old = held.fields.get(name, ABSENT)
        if old is ABSENT or same(old, value):
            continue
        as_before = any(same(held.view_fields.get(one.route.tool, {}).get(name, ABSENT), value) for one in shown)
        if as_before or (label(old) is not None and label(old) == label(value)):
            kept[name] = old
    return kept


class _Sources(NamedTuple):
    answered: JsonObject
    read: JsonObject
    prompt: frozenset[str]
    sent: JsonObject


def _answer_first(sources: _Sources, members: frozenset[str]) -> JsonObject:
    """A read that disagrees with the answer is for the gate to find. One that only sorts a sent array is too."""
    read = {name: _in_written_order(value, sources.sent.get(name)) for name, value in sources.read.items()}
    return sources.answered | {name: value for name, value in read.items() if name not in sources.answered}


def _in_written_order(value: Json, sent: Json) -> Json:
    strings = type(sent) is list and all(type(one) is str for one in sent)
    return sent if strings and value == sorted(sent) else value


def _reads_first(sources: _Sources, members: frozenset[str]) -> JsonObject:
    """The state holds the form that reads show. What only an answer shows is stored if a call sends it."""
    sent = {stem(name) for name in sources.sent}
    merged = {
        name: value
        for name, value in sources.answered.items()
        if name in members or name in sources.read or stem(name) in sent
    }
    for name, value in sources.read.items():
        answered = sources.answered.get(name, ABSENT)
        if (
            answered is ABSENT
            or (name in sources.prompt and not _denies(value, answered, sources.sent.get(name, ABSENT)))
            or (type(value) is not type(answered) and None not in (value, answered))
        ):
            merged[name] = value
    return merged


def _denies(read: Json, answered: Json, sent: Json) -> bool:
    """The answer echoed a value, and the read shows another one and not merely another spelling of it."""
    if not same(answered, sent) or type(read) is not type(answered) or type(read) in (dict, list):
        return False
    if type(read) is str:
        masked = len(set(read)) == 1 and not read.isalnum()
        return not (masked or read_clock(read) or read.casefold() in answered.casefold() or answered in read)
    return True
