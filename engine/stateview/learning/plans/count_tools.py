"""Tools that show no entities but tell of a list: count endpoints, statistics and HEAD."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.learning.expression_sentences import describe
from stateview.learning.responses.figure_candidates import fields_holding, names_state, states_in
from stateview.learning.state.resource_paths import Shape, last_noun, resource_of
from stateview.manifest.tools import Match, Tool
from stateview.model.expressions import Aggregate
from stateview.model.model import Model
from stateview.model.plans import Count, DocumentPlan, EntityPlan, Line, ListPlan, Plan
from stateview.model.timeline import Part
from stateview.serving.entity_lookup import reach
from stateview.serving.expressions.envelope_values import figure_over
from stateview.serving.lists import all_matches
from stateview.serving.reads import answer_head
from stateview.serving.responses.call_facts import conditions_of
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text, is_number
from stateview.values.pointers import last_name, leaves, resolve
from stateview.values.words import COUNT_WORDS, letters, words

_MOST_MEMBERS: Final = 60
_MOST_LINES: Final = 40
_MOST_LISTS: Final = 12
_SAMPLE: Final = 60


def as_count(model: Model, plan: Plan, context: Context) -> Plan:
    """`/books/count?genre=poetry` gives what `/books?genre=poetry` matches, and `/stats` gives `{"books": 37}`.

    A number that merely equals a list's size is no count: the path or the member must name the list.
    """
    if not isinstance(plan, DocumentPlan):
        return plan
    tool, lines = model.manifest.tools[plan.tool], plan.lines[:_MOST_LINES]
    members = islice(leaves(lines[0].record.response.value), _MOST_MEMBERS)
    figures = [pointer for pointer, value in members if _may_be_a_figure(value)]
    counts = []
    for pointer in figures:
        told = [(line.match, resolve(line.record.response.value, pointer)) for line in lines]
        if all(value is not ABSENT for _, value in told) and (count := _explained(model, tool, pointer, told)):
            counts.append(count)
    if not counts:
        return plan
    evidence = [_evidence(model, count, lines) for count in counts]
    numbers = [pointer for pointer in figures if type(resolve(lines[0].record.response.value, pointer)) is not list]
    unexplained = set(numbers).difference(count.place for count in counts)
    return replace(plan, counts=tuple(counts), follows_writes=bool(unexplained), evidence=(*plan.evidence, *evidence))


def _may_be_a_figure(value: Json) -> bool:
    if type(value) is list:
        return len(value) > 2 and all(type(item) is str for item in value)
    return type(value) in (int, str) and as_text(value).isdecimal()


def _explained(model: Model, tool: Tool, pointer: str, told: Sequence[tuple[Match, Json]]) -> Count | None:
    if type(told[0][1]) is list:
        return next(_figures(model, _lists_beside(model, tool), pointer, told), None)
    named, texts = _named_lists(model, tool, pointer), [(match, as_text(value)) for match, value in told]
    if whole := next((listing for listing in named if _gives(model, listing, texts)), None):
        return Count(whole.tool, pointer)
    if figure := next(_figures(model, named or _lists_beside(model, tool), pointer, told), None):
        return figure
    at_own_path = (one for one in named if _resource(model, one.tool) == _resource(model, tool.name))
    return next(filter(None, (_with_unseen(model, one, pointer, texts) for one in at_own_path)), None)


def _figures(
    model: Model, lists: Sequence[ListPlan], pointer: str, told: Sequence[tuple[Match, Json]]
) -> Iterator[Count]:
    """`open: 12` counts the matches whose status is `open`, and a list of tags holds the values of a field."""
    name, value = letters(last_name(pointer)), told[0][1]
    for listing in lists[:_MOST_LISTS] if value else ():
        held = list(islice(model.initial.entities(listing.route.type_id), _SAMPLE))
        if type(value) is list:
            options = [Aggregate("distinct", field) for field in fields_holding(held, value)]
        else:
            options = [Aggregate("count", *state) for state in states_in(held) if names_state(name, *state)]
            numbers = (field for entity in held[:1] for field, own in leaves(entity.fields) if is_number(own))
            options += [Aggregate("sum", field) for field in numbers if names_state(name, field, True)]
        selections = [all_matches(model, listing, match, model.initial) for match, _ in told] if options else []
        for option in options:
            pairs = zip(selections, told, strict=True)
            if all(found and same(figure_over(option, found.matches), said) for found, (_, said) in pairs):
                yield Count(listing.tool, pointer, figure=option)


def _with_unseen(model: Model, listing: ListPlan, pointer: str, told: Sequence[tuple[Match, str]]) -> Count | None:
    """`/books/count` says 55 where the only page of `/books` that anybody opened showed 20."""
    collection = reach(listing.route, told[0][0], model.initial)
    if collection is None or collection.complete or not (set(words(pointer)) <= COUNT_WORDS):
        return None
    shortfalls = {}
    for match, text in told:
        selection = all_matches(model, listing, match, model.initial)
        if selection is None or not text.isdecimal() or int(text) < len(selection.matches):
            return None
        shortfalls[conditions_of(match, selection)] = int(text) - len(selection.matches)
    return Count(listing.tool, pointer, shortfalls=shortfalls) if any(shortfalls.values()) else None


def _resource(model: Model, tool: str) -> Shape:
    return resource_of(model.manifest.tools[tool].template.segments)


def _lists_beside(model: Model, tool: Tool) -> list[ListPlan]:
    """Those that its path values suit, the ones with the best-known queries first."""
    tools = model.manifest.tools
    wanted = set(tool.template.parameters)
    found = [plan for plan in model.served(ListPlan) if set(tools[plan.tool].template.parameters) == wanted]
    return sorted(found, key=lambda plan: (tools[plan.tool].method != tool.method, -len(plan.lines)))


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
    return [plan for plan in _lists_beside(model, tool) if any(noun <= stems for noun in _nouns(model, plan))]


def _nouns(model: Model, plan: EntityPlan) -> list[set[str]]:
    """The words of its collection's name, and of its own path's."""
    segments = model.types[plan.route.type_id].collection_template.split("/")
    last = next((segment for segment in reversed(segments) if segment and "{" not in segment), "?")
    names = (last, last_noun(_resource(model, plan.tool)))
    return [{word.rstrip("s") for word in words(name)} or {"?"} for name in names]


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
    if count.figure:
        sentence = f"{place} is {describe(count.figure)} of {model.manifest.tools[count.tool].label}."
    elif count.shortfalls:
        sentence += f" It also counts up to {max(count.shortfalls.values()):,} that no recording showed."
    ordinals = tuple(line.record.ordinal for line in lines)
    return Evidence("count", sentence, ordinals, None if count.in_header else count.place)
