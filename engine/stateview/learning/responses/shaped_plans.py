"""Keeps the shaping parameters that reproduce a tool's recordings, and takes them out of its lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import DoubtCode, Evidence
from stateview.learning.responses.examples import varied_sample
from stateview.learning.responses.shaped_readings import ShapedReading, shaped_reading_of
from stateview.learning.responses.shaping_roles import shaping_request_of
from stateview.learning.structure import Reading
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, Line
from stateview.model.queries import Role
from stateview.model.responses import ResponsePlan
from stateview.model.shaping import Expansion, Shaper, ShapingParameter, ShapingRole
from stateview.serving.entity_lookup import collection_path
from stateview.serving.queries.arguments import arguments, name_of
from stateview.serving.responses.field_selection import ShapingRequest
from stateview.serving.responses.reads import plain_match
from stateview.serving.responses.reshaping import Reshaper
from stateview.values.equality import same
from stateview.values.exact import ABSENT, JsonObject
from stateview.values.pointers import dotted, replaced

_MOST_CITED: Final = 8
_EFFECTS: Final[dict[ShapingRole, str]] = {
    "select": "selects the fields that are shown",
    "exclude": "names fields that are left out",
    "expand": "names relations whose entities are put into the answer's",
    "side-load": "names relations whose entities are listed beside the answer's",
    "summarise": "asks for figures in place of entities",
    "hide": "leaves out {members} when it is {value}",
    "narrow": "keeps the {members} whose {field} is its value",
    "skip": "skips that many of the {members}",
}


def with_shaper(model: Model, plan: EntityPlan, shaper: Shaper, readings: Sequence[Reading]) -> EntityPlan:
    """A parameter stands if it reproduces at least half of the recordings that give it."""
    trials: dict[ShapingParameter, list[tuple[Reading, bool]]] = {parameter: [] for parameter in shaper.parameters}
    for reading in varied_sample(readings, lambda reading: reading.match.call.query):
        request = shaping_request_of(shaper.parameters, reading.match.call)
        if not (request and request.parameters):
            continue
        if request.summary:
            passed = True
        elif sample := shaped_reading_of(model, plan, reading):
            passed = _reproduces(model, shaper, sample, request)
        else:
            continue
        for parameter in request.parameters:
            trials[parameter].append((reading, passed))
    kept = {
        _judged(parameter, [passed for _, passed in found]): [reading for reading, passed in found if passed]
        for parameter, found in trials.items()
        if 2 * sum(passed for _, passed in found) >= len(found)
    }
    if not kept:
        return plan
    shaper = replace(shaper, parameters=tuple(kept))
    roles = {name_of(parameter.path): _role(shaper, parameter, shown) for parameter, shown in kept.items() if shown}
    evidence = tuple(_relation_evidence(model, plan, shaper, roles))
    response = ResponsePlan(evidence, roles, shaper)
    return replace(plan, response=response, lines=_plain_lines(model, plan, shaper, readings))


def _judged(parameter: ShapingParameter, results: Sequence[bool]) -> ShapingParameter:
    return replace(parameter, lender=None if results else parameter.lender, flawed=not all(results))


def _reproduces(model: Model, shaper: Shaper, sample: ShapedReading, request: ShapingRequest) -> bool:
    """A name that is neither a field nor a relation shows that the parameter is something else, such as a filter."""
    reshaper = Reshaper(model, shaper, request, model.initial)
    items = reshaper.reshaped(sample.plan, sample.entities, sample.wholes)
    reshaper.side_loaded(sample.entities)
    if any(doubt.code == DoubtCode.UNKNOWN_PARAMETER for doubt in reshaper.doubts) and same(items, sample.wholes):
        return False
    volatile = sample.plan.volatile_fields
    pairs = zip(items, sample.objects, strict=True)
    return not sample.certain or all(same(_apart_from(one, volatile), _apart_from(it, volatile)) for one, it in pairs)


def _apart_from(shown: JsonObject, pointers: Sequence[str]) -> JsonObject:
    for pointer in pointers:
        shown = replaced(shown, pointer, ABSENT)
    return shown


def _plain_lines(model: Model, plan: EntityPlan, shaper: Shaper, readings: Sequence[Reading]) -> tuple[Line, ...]:
    """Lines are known by their plain calls from here on. A projection without identities becomes a line too."""
    lines = {line.record.ordinal: line for line in plan.lines}
    unlined = {reading.match.line: reading for reading in readings if None in reading.ids}
    for reading in unlined.values():
        sample = shaped_reading_of(model, plan, reading) if reading.record.ordinal not in lines else None
        if sample and sample.certain:
            ids, path = tuple(entity.id for entity in sample.entities), collection_path(plan.route, reading.match)
            lines[reading.record.ordinal] = Line(reading.record, reading.match, path, ids, shaped=True)
    for ordinal in (reading.record.ordinal for reading in readings if reading.record.ordinal in lines):
        line = lines[ordinal]
        if (request := shaping_request_of(shaper.parameters, line.match.call)) and request.parameters:
            lines[ordinal] = replace(line, match=plain_match(line.match, request))
    return tuple(lines.values())


def _role(shaper: Shaper, parameter: ShapingParameter, readings: Sequence[Reading]) -> Role:
    name, projection = name_of(parameter.path), shaper.projection
    details = {"members": ", ".join(parameter.members), "value": parameter.value, "field": dotted(parameter.field)}
    sentence = f"{name} {_EFFECTS[parameter.shaping_role].format(**details)}."
    if parameter.shaping_role == "select":
        sentence += f" Always kept: {', '.join(projection.kept)}." * bool(projection.kept)
        sentence += f" Kept beside the identity: {', '.join(projection.companions)}." * bool(projection.companions)
    ordinals = tuple(reading.record.ordinal for reading in readings[:_MOST_CITED])
    given = (argument for reading in readings for argument in arguments(reading.match.call).values())
    values = sorted({argument.text for argument in given if argument.path[: len(parameter.path)] == parameter.path})
    evidence = Evidence(parameter.shaping_role, sentence, ordinals)
    return Role(name, "shape", evidence, values=tuple(values), details={"effect": parameter.shaping_role})


def _relation_evidence(model: Model, plan: EntityPlan, shaper: Shaper, roles: dict[str, Role]) -> Iterator[Evidence]:
    ordinals = sorted({ordinal for role in roles.values() for ordinal in role.evidence.ordinals})
    own = shaper.expansions.get(plan.route.type_id, {})
    for expansion in (own[name] for name in sorted(own) if roles and own[name].member is not None):
        sentence = f"Expanding {expansion.name} gives {_source(model, expansion)}."
        yield Evidence("relation", sentence, tuple(ordinals[:_MOST_CITED]), expansion.member or None)


def _source(model: Model, expansion: Expansion) -> str:
    if expansion.target_type is None:
        return "what recordings showed for the entity, and is unknown for others"
    target = model.types[expansion.target_type].collection_template
    if expansion.held:
        return f"the entities of {target} that recordings showed for the entity"
    return f"the entities of {target} whose {dotted(expansion.target_field)} is the entity's {dotted(expansion.field)}"
