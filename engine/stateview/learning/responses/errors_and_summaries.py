"""The answers that show no entities: for a missing one, for a page past the end, and for a summary."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Final

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.learning.responses.examples import Observation, observe, selection_for
from stateview.learning.responses.member_rules import member_rules
from stateview.learning.responses.sentences import evidence_for
from stateview.learning.responses.shaping_roles import shaping_request_of
from stateview.learning.responses.shared_envelopes import envelope_of
from stateview.learning.responses.unrecorded_absences import guessed_absence, plainest_error
from stateview.manifest.tools import Match
from stateview.model.expressions import Aggregate, Constant, Quantity, Recorded, guessed, unrivalled
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ItemPlan, ListPlan, Plan
from stateview.model.responses import Envelope, EnvelopePart, ResponsePlan
from stateview.model.timeline import Part
from stateview.serving.expressions.facts import Facts
from stateview.serving.expressions.page_measures import SITUATIONS
from stateview.serving.responses.call_facts import list_facts
from stateview.serving.responses.field_selection import ShapingRequest
from stateview.serving.responses.parts import BODY
from stateview.serving.responses.reads import plain_match
from stateview.values.words import words

_SAMPLE: Final = 12
_PAGE_ERRORS: Final = (400, 404, 416, 422)


def with_missing(model: Model, context: Context) -> dict[str, EntityPlan]:
    """An item tool that never met a missing entity words it like the tool with the nearest path."""
    items = model.served(ItemPlan)
    own: dict[str, Envelope] = {}
    for plan in items:
        context.progress.check()
        if observations := _absences(model, plan):
            own[plan.tool] = _doubting_echoes(envelope_of(member_rules(plan.tool, observations)), observations[0])
    lenders, error = _lenders(model, own), cache(partial(plainest_error, model))
    plans = {}
    for plan in items:
        if envelope := own.get(plan.tool) or (plan.missing_ordinal is None and _borrowed(model, plan, lenders)):
            evidence = _evidence(envelope, "missing", "For an entity that does not exist, ")
            plans[plan.tool] = _with(plan, replace(_response(plan), missing=envelope), evidence)
        elif plan.missing_ordinal is None:
            guess, because = guessed_absence(plan, error())
            plans[plan.tool] = _with(plan, replace(_response(plan), missing=guess), [because])
    return plans


def _doubting_echoes(envelope: Envelope, example: Observation) -> Envelope:
    """`No key 'backup'` for `/keys/backup.` names what was asked in a spelling that no rule gives."""
    asked = [set(words(value)) for value in list(example.facts.match.path_values.values())[-1:] if words(value)]

    def doubted(part: EnvelopePart) -> EnvelopePart:
        text = part.expression.value if isinstance(part.expression, Constant) else None
        echoes = type(text) is str and any(own <= set(words(text)) for own in asked)
        return replace(part, expression=guessed(part.expression)) if echoes else part

    return replace(envelope, parts=tuple(map(doubted, envelope.parts)))


def _absences(model: Model, plan: ItemPlan) -> list[Observation]:
    """Those that are worded like the plan's own: an error about a missing parent is another one."""
    if plan.missing_ordinal is None:
        return []
    usual = model.capture.records[plan.missing_ordinal]
    if usual.response.text is not None:
        return []
    others = [] if usual.succeeded else [one for one in _records(model, plan) if one.status == usual.status]
    records = [usual, *(record for record in others[:_SAMPLE] if record is not usual)]
    found = [observe(record, Facts(model.manifest.matches[record.ordinal]), None) for record in records]
    return [one for one in found if _members(one) == _members(found[0])]


def _members(observation: Observation) -> set[Hashable]:
    return {address for address in observation.parts if address[:1] == BODY and observation.record.response.usable}


def with_past_end(model: Model, context: Context) -> dict[str, EntityPlan]:
    """`?page=9` answered 404 where the matches fill four pages."""
    lists = [plan for plan in model.served(ListPlan) if plan.query and plan.response]
    own: dict[str, Envelope] = {}
    for plan in lists:
        context.progress.check()
        refused = [record for record in _initial(model, plan) if record.status in _PAGE_ERRORS][:_SAMPLE]
        observations = [one for record in refused if (one := _observe_selection(model, plan, record))]
        beyond = [one for one in observations if one.facts.gives("page") and SITUATIONS["past the end"].of(one.facts)]
        if beyond:
            own[plan.tool] = replace(envelope_of(member_rules(plan.tool, beyond)), unseen=())
    lenders = _lenders(model, own)
    plans = {}
    for plan in lists:
        usual = _response(plan).envelope
        untested = usual is not None and "past the end" in usual.unseen
        if envelope := own.get(plan.tool) or (untested and _borrowed(model, plan, lenders)):
            evidence = _evidence(envelope, "past-the-end", "For a page past the end, ")
            plans[plan.tool] = _with(plan, replace(_response(plan), past_end=envelope), evidence)
    return plans


def with_summaries(model: Model, context: Context) -> dict[str, EntityPlan]:
    """`?aggregate[count]=id` answers with a figure over the matches. Each such request is learned by itself."""
    lists = [plan for plan in model.served(ListPlan) if _summarises(plan)]
    own = {plan.tool: dict(_summaries(model, plan)) for plan in context.progress.each("Explaining", lists)}
    lent = {key: replace(envelope, lender=tool) for tool in reversed(own) for key, envelope in own[tool].items()}
    plans = {}
    for plan in lists:
        evidence = [one for envelope in own[plan.tool].values() for one in evidence_for(envelope, "In a summary, ")]
        plans[plan.tool] = _with(plan, replace(_response(plan), summaries=lent | own[plan.tool]), evidence)
    return plans


def _summarises(plan: EntityPlan) -> bool:
    shaper = _response(plan).shaper
    return shaper is not None and any(parameter.shaping_role == "summarise" for parameter in shaper.parameters)


def _summaries(model: Model, plan: ListPlan) -> Iterator[tuple[Hashable, Envelope]]:
    asked: dict[Hashable, list[Record]] = {}
    for record in _initial(model, plan):
        request = _shaping_request(plan, model.manifest.matches[record.ordinal]) if record.succeeded else None
        if request and request.summary and record.response.usable:
            asked.setdefault(request.summary, []).append(record)
    for key, records in asked.items():
        if observations := [one for record in records[:_SAMPLE] if (one := _observe_selection(model, plan, record))]:
            envelope = envelope_of(member_rules(plan.tool, observations))
            kinds = {type(node) for part in envelope.parts for node in unrivalled(part.expression).walk()}
            if kinds & {Quantity, Aggregate} and Recorded not in kinds:
                yield key, envelope


def _shaping_request(plan: EntityPlan, match: Match) -> ShapingRequest | None:
    shaper = _response(plan).shaper
    return shaping_request_of(shaper.parameters if shaper else (), match.call)


def _observe_selection(model: Model, plan: ListPlan, record: Record) -> Observation | None:
    match = model.manifest.matches[record.ordinal]
    request = _shaping_request(plan, match)
    plain = plain_match(match, request) if request else match
    selection = selection_for(model, plan, plain)
    if selection is None:
        return None
    return observe(record, list_facts(model, plan, match, plain, selection, model.initial, ()), None)


def _records(model: Model, plan: Plan) -> Iterator[Record]:
    return (model.capture.records[ordinal] for ordinal in model.manifest.tools[plan.tool].ordinals)


def _initial(model: Model, plan: Plan) -> Iterator[Record]:
    late = (Part.LATER, Part.CHECKED)
    return (record for record in _records(model, plan) if model.timeline.entries[record.ordinal].part not in late)


def _lenders(model: Model, own: dict[str, Envelope]) -> dict[tuple[str, ...], Envelope]:
    """By each beginning of their paths."""
    lenders: dict[tuple[str, ...], Envelope] = {}
    for tool, envelope in own.items():
        for prefix in _prefixes(model, tool):
            lenders.setdefault(prefix, replace(envelope, lender=tool))
    return lenders


def _borrowed(model: Model, plan: Plan, lenders: dict[tuple[str, ...], Envelope]) -> Envelope | None:
    envelope = next((lenders[prefix] for prefix in _prefixes(model, plan.tool) if prefix in lenders), None)
    if envelope is None or envelope.lender is None:
        return None
    theirs, ours = (model.manifest.tools[tool].template.parameters for tool in (envelope.lender, plan.tool))
    return replace(envelope, aliases=tuple(zip(reversed(theirs), reversed(ours), strict=False)))


def _prefixes(model: Model, tool: str) -> Sequence[tuple[str, ...]]:
    """The longest first."""
    segments = tuple(map(str, model.manifest.tools[tool].template.segments))
    return [segments[:length] for length in range(len(segments), -1, -1)]


def _evidence(envelope: Envelope, rule: str, special_answer: str) -> Iterator[Evidence]:
    source = f"is taken from {envelope.lender}" if envelope.lender else "was recorded"
    yield Evidence(rule, f"{special_answer}the answer {source}.", envelope.ordinals)
    if not envelope.lender:
        yield from evidence_for(envelope, special_answer)


def _response(plan: EntityPlan) -> ResponsePlan:
    return plan.response or ResponsePlan()


def _with(plan: EntityPlan, response: ResponsePlan, evidence: Iterable[Evidence]) -> EntityPlan:
    return replace(plan, response=replace(response, evidence=(*response.evidence, *evidence)))
