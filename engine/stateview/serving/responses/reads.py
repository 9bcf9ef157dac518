"""The status, headers and body of a read whose entities are chosen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from stateview.basis.evidence import OVERRIDE_RULE, Doubt, DoubtCode
from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ItemPlan, Line, ListPlan, Plan
from stateview.model.responses import ResponsePlan
from stateview.model.state import Entity, State
from stateview.serving.answers import Answer, Selection, refusal
from stateview.serving.expressions.facts import STEERING_HEADERS, Facts, Related
from stateview.serving.expressions.page_measures import SITUATIONS
from stateview.serving.nearest_call import named_values
from stateview.serving.responses.call_facts import item_facts, list_facts
from stateview.serving.responses.counts import recounted
from stateview.serving.responses.envelopes import fill
from stateview.serving.responses.field_selection import (
    ShapingRequest,
    Unreadable,
    read_shaping_request,
    without_parameters,
)
from stateview.serving.responses.headers import served_headers
from stateview.serving.responses.reshaping import Reshaper
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, is_scalar
from stateview.values.pointers import replaced, resolve, walk

_NOTHING_LEARNED = ResponsePlan()


class Shaped(NamedTuple):
    """A call's entities in the form that it asks for."""

    plain: Match
    items: Sequence[JsonObject]
    related: Sequence[Related] = ()
    doubts: tuple[Doubt, ...] = ()
    request: ShapingRequest | None = None


def unshaped(plan: EntityPlan, match: Match) -> Match | None:
    """The call without the parameters that project or expand; None when they ask for what was not learned."""
    response = plan.response
    if response is None or response.shaper is None:
        return match
    try:
        request = read_shaping_request(response.shaper.parameters, match.call)
    except Unreadable:
        return None
    is_learned = not request.summary or request.summary in response.summaries
    return plain_match(match, request) if is_learned else None


def plain_match(match: Match, request: ShapingRequest) -> Match:
    return replace(match, call=without_parameters(match.call, request.parameters)) if request.parameters else match


def shape(
    model: Model, plan: EntityPlan, match: Match, entities: Sequence[Entity], items: Sequence[JsonObject], state: State
) -> Shaped:
    shaper = plan.response and plan.response.shaper
    request = read_shaping_request(shaper.parameters, match.call) if shaper else None
    if not (shaper and request and request.parameters):
        return Shaped(match, items)
    reshaper = Reshaper(model, shaper, request, state)
    items, related = reshaper.reshaped(plan, entities, items), reshaper.side_loaded(entities)
    return Shaped(plain_match(match, request), items, related, reshaper.doubts, request)


def respond_list(
    model: Model,
    plan: ListPlan,
    line: Line,
    match: Match,
    selection: Selection,
    items: Sequence[JsonObject],
    state: State,
) -> Answer:
    response, pointer = plan.response or _NOTHING_LEARNED, plan.route.pointer
    shaped = shape(model, plan, match, selection.entities, items, state)
    shown = _keyed(plan, selection, shaped.items)
    asked = shaped.request and shaped.request.summary
    summary = response.summaries[asked] if asked else None
    is_overridden = any(one.rule == OVERRIDE_RULE for one in response.evidence)
    keeps_envelope = line.membership == "recorded" and not is_overridden
    as_recorded = keeps_envelope or _is_recorded(model, plan, line, match, state)
    line = _lender(plan, line)
    if response.envelope is None or (as_recorded and not summary):
        body = _in_recorded_envelope(line.record, pointer, shown)
        answer = _answer(line.record, recounted(body, plan, line, len(items), len(selection.matches)))
        return _with_doubts(answer, shaped.doubts)
    facts = list_facts(model, plan, match, shaped.plain, selection, state, shaped.related)
    if summary:
        answer = fill(summary, facts, model.capture.records[summary.ordinals[0]])
    elif response.past_end and facts.gives("page") and SITUATIONS["past the end"].of(facts):
        answer = fill(response.past_end, facts, model.capture.records[response.past_end.ordinals[0]])
    else:
        answer = fill(response.envelope, facts, line.record, pointer, shown)
    return _with_doubts(answer, shaped.doubts)


def respond_item(
    model: Model, plan: EntityPlan, line: Line, match: Match, entity: Entity, shown: JsonObject, state: State
) -> Answer:
    envelope, pointer = (plan.response or _NOTHING_LEARNED).envelope, plan.route.pointer
    shaped = shape(model, plan, match, [entity], [shown], state)
    as_recorded, line = _is_recorded(model, plan, line, match, state), _lender(plan, line)
    if envelope is None or as_recorded:
        answer = _answer(line.record, _in_recorded_envelope(line.record, pointer, shaped.items[0]))
    else:
        answer = fill(envelope, item_facts(match, entity, shaped.related), line.record, pointer, shaped.items[0])
    return _with_doubts(answer, shaped.doubts)


def respond_missing(model: Model, plan: ItemPlan, match: Match) -> Answer:
    if plan.response and (envelope := plan.response.missing):
        record = model.capture.records[envelope.ordinals[0]]
        lent = {theirs: match.path_values[ours] for theirs, ours in envelope.aliases}
        facts = Facts(replace(match, path_values={**match.path_values, **lent}))
        return replace(fill(envelope, facts, record), record_ordinal=record.ordinal)
    if plan.missing_ordinal is None:
        message = "The state holds no such entity, and no recording shows how the application says so."
        return refusal("missing-entity", message, plan.tool)
    record = model.capture.records[plan.missing_ordinal]
    answer = replace(_answer(record, record.response.value), record_ordinal=record.ordinal)
    others = set(model.manifest.matches[record.ordinal].path_values.values()) - set(match.path_values.values())
    texts = (as_text(value) for _, value in walk(record.response.value, elements=4) if is_scalar(value))
    if model.profile.guesses and any(other in text for text in texts for other in others):
        message = f"These are the words of #{record.ordinal}, which name another entity."
        return _with_doubts(answer, (Doubt(DoubtCode.OTHER_REQUEST, message),))
    return answer


def _lender(plan: EntityPlan, line: Line) -> Line:
    """The line that lends what no expression gives. In a check that is another one, with the same parameters if any."""
    if not plan.by_rules_alone:
        return line
    if _lender not in plan.cache:
        by_names: dict[frozenset[str], list[Line]] = {}
        for one in plan.lines:
            by_names.setdefault(_names(one), []).append(one)
        plan.cache[_lender] = by_names
    alike: Sequence[Line] = plan.cache[_lender].get(_names(line), ())
    other = next((one for one in chain(alike, plan.lines) if one.record is not line.record), line)
    return replace(other, membership=line.membership)


def _names(line: Line) -> frozenset[str]:
    return frozenset(name for name, _ in named_values(line.record.call))


def _is_recorded(model: Model, plan: EntityPlan, line: Line, match: Match, state: State) -> bool:
    """The line's own call on the untouched state needs no expression."""
    call, recorded = match.call, line.record.call
    if (
        plan.by_rules_alone
        or state is not (line.state or model.initial)
        or not (call is recorded or match.line == match.line_of(recorded))
    ):
        return False
    return all(call.headers.get(name) == recorded.headers.get(name) for name in STEERING_HEADERS)


def _keyed(plan: Plan, selection: Selection, items: Sequence[JsonObject]) -> Json:
    key = plan.route and plan.route.keyed_by
    if not key:
        return list(items)
    return {as_text(resolve(entity.fields, key)): item for entity, item in zip(selection.entities, items, strict=True)}


def _in_recorded_envelope(record: Record, pointer: str, shown: Json) -> Json:
    """An application that leaves an empty list out still does."""
    body = record.response.value
    return body if not shown and resolve(body, pointer) in (ABSENT, None) else replaced(body, pointer, shown)


def _answer(record: Record, body: Json) -> Answer:
    headers = served_headers(record)
    if body is not ABSENT:
        return Answer(record.status, body, headers)
    if record.response.text is not None:
        return Answer(record.status, record.response.text, headers, encoding="text")
    return Answer(record.status, None, headers, encoding="empty")


def _with_doubts(answer: Answer, doubts: tuple[Doubt, ...]) -> Answer:
    return replace(answer, doubts=(*doubts, *answer.doubts)) if doubts else answer
