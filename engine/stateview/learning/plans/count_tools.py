"""Tools that show no entities but tell of a list: count endpoints, statistics and HEAD."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.manifest.tools import Match, Tool
from stateview.model.model import Model
from stateview.model.plans import Count, DocumentPlan, EntityPlan, Line, ListPlan, Plan
from stateview.model.timeline import Part
from stateview.serving.lists import all_matches
from stateview.serving.reads import answer_head
from stateview.values.exact import ABSENT, as_text
from stateview.values.pointers import leaves, resolve
from stateview.values.words import COUNT_WORDS, words

_MOST_MEMBERS: Final = 60
_MOST_LINES: Final = 40


def as_count(model: Model, plan: Plan, context: Context) -> Plan:
    """`/books/count?genre=poetry` gives what `/books?genre=poetry` matches, and `/stats` gives `{"books": 37}`.

    A number that merely equals a list's size is no count: the path or the member must name the list.
    """
    if not isinstance(plan, DocumentPlan):
        return plan
    tool, lines = model.manifest.tools[plan.tool], plan.lines[:_MOST_LINES]
    members = islice(leaves(lines[0].record.response.value), _MOST_MEMBERS)
    numbers = [pointer for pointer, value in members if type(value) in (int, str) and as_text(value).isdecimal()]
    counts = []
    for pointer in numbers:
        values = ((line.match, resolve(line.record.response.value, pointer)) for line in lines)
        told = [(match, as_text(value)) for match, value in values if value is not ABSENT]
        lists = (other for other in _named_lists(model, tool, pointer) if _gives(model, other, told))
        if len(told) == len(lines) and (listing := next(lists, None)):
            counts.append(Count(listing.tool, pointer))
    if not counts:
        return plan
    evidence = [_evidence(model, count, lines) for count in counts]
    return replace(
        plan, counts=tuple(counts), follows_writes=len(counts) < len(numbers), evidence=(*plan.evidence, *evidence)
    )


def as_head(model: Model, plan: Plan, context: Context) -> Plan:
    """A HEAD is computed when the GET on its path gives each of its initial statuses."""
    tool = model.manifest.tools[plan.tool]
    if tool.method != "HEAD":
        return plan
    records = [model.capture.records[one] for one in tool.ordinals if model.timeline.entries[one].part is Part.INITIAL]
    answers = [answer_head(model, record.call, model.initial) for record in records]
    agreeing = [one for one, record in zip(answers, records, strict=True) if one and one.status == record.status]
    if not records or len(agreeing) < len(records) or any(answer.source != "state" for answer in agreeing):
        return plan
    lines = tuple(Line(record, model.manifest.matches[record.ordinal]) for record in records)
    getter = model.plans[agreeing[0].tool or ""]
    counts = _header_counts(model, getter, [record for record in records if record.succeeded])
    sentence = f"It gives the status and headers of {model.manifest.tools[getter.tool].label}."
    evidence = Evidence("head", sentence, tuple(record.ordinal for record in records))
    return DocumentPlan(
        tool=plan.tool,
        lines=lines,
        counts=counts,
        head_of=getter.tool,
        evidence=(evidence, *(_evidence(model, count, lines) for count in counts)),
    )


def _header_counts(model: Model, listing: Plan, records: Sequence[Record]) -> tuple[Count, ...]:
    if not isinstance(listing, ListPlan) or listing.reason or not records:
        return ()
    names = [name for name in sorted(records[0].response_headers) if not COUNT_WORDS.isdisjoint(words(name))]
    told = {
        name: [(model.manifest.matches[one.ordinal], one.response_headers.get(name, "")) for one in records]
        for name in names
        if name != "content-length"
    }
    return tuple(Count(listing.tool, name, in_header=True) for name in told if _gives(model, listing, told[name]))


def _named_lists(model: Model, tool: Tool, pointer: str) -> list[ListPlan]:
    """The lists whose noun the tool's path or the member names, those with the best-known queries first."""
    path = [word for segment in tool.template.segments if isinstance(segment, str) for word in words(segment)]
    member = words(pointer)
    named = {*member, *path} if not COUNT_WORDS.isdisjoint([*member, *path]) else set(member)
    stems = {word.rstrip("s") for word in named}
    found = [
        plan
        for plan in model.served(ListPlan)
        if set(model.manifest.tools[plan.tool].template.parameters) == set(tool.template.parameters)
        and _noun(model, plan) <= stems
    ]
    return sorted(found, key=lambda plan: (model.manifest.tools[plan.tool].method != tool.method, -len(plan.lines)))


def _noun(model: Model, plan: EntityPlan) -> set[str]:
    segments = model.types[plan.route.type_id].collection_template.split("/")
    last = next((segment for segment in reversed(segments) if segment and "{" not in segment), "?")
    return {word.rstrip("s") for word in words(last)} or {"?"}


def _gives(model: Model, listing: ListPlan, told: Sequence[tuple[Match, str]]) -> bool:
    """Most lines must agree, with more than zeros. The checks deal with the rest."""
    selections = (all_matches(model, listing, match, model.initial) for match, _ in told)
    counted = [str(len(selection.matches)) if selection else None for selection in selections]
    agreed = [number for number, (_, text) in zip(counted, told, strict=True) if number == text]
    wrong = len(told) - len(agreed) - counted.count(None)
    return any(number != "0" for number in agreed) and wrong * 3 <= len(agreed)


def _evidence(model: Model, count: Count, lines: Sequence[Line]) -> Evidence:
    place = f"The header {count.place}" if count.in_header else count.place or "The body"
    sentence = f"{place} is the number of entities that {model.manifest.tools[count.tool].label} matches."
    ordinals = tuple(line.record.ordinal for line in lines)
    return Evidence("count", sentence, ordinals, None if count.in_header else count.place)
