"""Learns how an application's calls project and expand entities, and gives each tool what applies to it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.basis.context import Context
from stateview.learning.responses import expansions
from stateview.learning.responses.examples import varied_sample
from stateview.learning.responses.implied_relations import implied_expansions
from stateview.learning.responses.shaped_plans import with_shaper
from stateview.learning.responses.shaped_readings import ShapedReading, shaped_reading_of
from stateview.learning.responses.shaping_roles import (
    named_paths,
    opened_members,
    selection_in,
    shaping_request_of,
    shaping_role_of,
)
from stateview.learning.responses.trimming_roles import trimming_parameter
from stateview.learning.structure import Reading, Structure, ToolReads
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, Plan
from stateview.model.shaping import TRIMMING_ROLES, Expansion, Projection, Shaper, ShapingParameter
from stateview.serving.queries.arguments import Path, arguments, path_of
from stateview.serving.responses.field_selection import EVERY, ShapingRequest
from stateview.values.pointers import join, split
from stateview.values.words import letters, noun_of

_MOST_KEPT: Final = 6
_SUMMARY_NAME: Final = re.compile(r"aggregates?|aggs?|aggregations?|apply|groupby|count(only)?|summary")


@dataclass(slots=True)
class _ToolShaping:
    plan: EntityPlan
    readings: list[Reading]
    """The initial ones that may name a shaping parameter."""
    samples: list[ShapedReading]
    paths: list[Path]
    """The parameters that may be such."""
    names: set[str]
    """The first parts of the names of all that it was called with."""
    parameters: dict[Path, ShapingParameter] = field(default_factory=dict)


def learn_shaping(model: Model, structure: Structure, context: Context) -> Model:
    showing = model.served(EntityPlan) if model.profile.guesses else []
    each = context.progress.each("Learning choices of fields", showing)
    tools = [_survey(model, plan, structure.reads[plan.tool]) for plan in each]
    if not any(tool.parameters for tool in tools):
        return model
    _share_parameters(tools)
    asked = [pair for tool in tools for pair in _asked(tool)]
    model, by_type = _learn_expansions(model, asked, context)
    common = Shaper((), learn_projection(model, asked), by_type, _container(by_type), _views(model))
    plans = dict(model.plans)
    for tool in context.progress.each("Learning choices of fields", tools):
        shaper = replace(common, parameters=tuple(tool.parameters.values()))
        plans[tool.plan.tool] = with_shaper(model, model.view(tool.plan.tool) or tool.plan, shaper, tool.readings)
    return replace(model, plans=plans)


def _survey(model: Model, plan: EntityPlan, reads: ToolReads) -> _ToolShaping:
    """Calls that name the same parameters are judged once."""
    reshaped = {reading.record.ordinal for reading in reads.representations.projected}
    named: dict[tuple[str, ...], list[Path]] = {}
    readings = []
    for reading in reads.initial:
        call = reading.match.call
        names = (*(name for name, _ in call.query), *(call.body if type(call.body) is dict else ()))
        if names not in named or reading.record.ordinal in reshaped:
            named[names] = list(dict.fromkeys([*named.get(names, ()), *named_paths(call)]))
        if named[names] or reading.record.ordinal in reshaped:
            readings.append(reading)
    chosen = varied_sample(readings, lambda reading: (reading.match.call.query, len(reading.objects) > 0))
    found = [(reading, shaped_reading_of(model, plan, reading)) for reading in chosen]
    samples = [sample for _, sample in found if sample]
    paths = {path for paths in named.values() for path in paths} | _unnamed_paths(samples, reads)
    tool = _ToolShaping(plan, readings, samples, sorted(paths), {path_of(name)[0] for names in named for name in names})
    for path in tool.paths:
        if shaping_role := shaping_role_of(path, samples):
            tool.parameters[path] = ShapingParameter(path, shaping_role)
        elif trimming := trimming_parameter(path, samples):
            tool.parameters[path] = trimming
    for path in sorted(_summary_paths(reads.initial) if plan.shape == "list" else ()):
        tool.parameters[path] = ShapingParameter(path, "summarise")
    return tool


def _unnamed_paths(samples: Sequence[ShapedReading], reads: ToolReads) -> set[Path]:
    """Those that alone tell a reshaped reading from the plain ones."""
    keys = {path_of(key.partition("=")[0])[:1] for key in reads.representations.query_keys}
    calls = (sample.reading.match.call for sample in samples)
    unexplained = (call for call in calls if not any(named_paths(call)))
    return {argument.path[:1] for call in unexplained for argument in arguments(call).values()} & keys


def _summary_paths(readings: Sequence[Reading]) -> set[Path]:
    """`aggregate[count]=id` answers with an object that is no entity."""
    strangers = (reading for reading in readings if len(reading.ids) == 1 and reading.ids[0] is None)
    paths = (argument.path for reading in strangers for argument in arguments(reading.match.call).values())
    return {path[:1] for path in paths if _SUMMARY_NAME.fullmatch(letters(path[0]))}


def _share_parameters(tools: Sequence[_ToolShaping]) -> None:
    """A parameter does on other tools what it does on one. Only on another type is that a doubt."""
    by_type: dict[str, dict[Path, ShapingParameter]] = {}
    lent: dict[Path, ShapingParameter] = {}
    for tool in tools:
        shared = {path: one for path, one in tool.parameters.items() if one.shaping_role not in TRIMMING_ROLES}
        by_type.setdefault(tool.plan.route.type_id, {}).update(shared)
        for path, parameter in shared.items():
            lent.setdefault(path, replace(parameter, lender=tool.plan.tool))
    for tool in tools:
        for path, parameter in (lent | by_type[tool.plan.route.type_id]).items():
            used_otherwise = path[0] in tool.names and path not in tool.paths and len(path) == 1
            if not used_otherwise and (parameter.shaping_role != "summarise" or tool.plan.shape == "list"):
                tool.parameters.setdefault(path, parameter)


def _asked(tool: _ToolShaping) -> Iterator[tuple[ShapedReading, ShapingRequest]]:
    for sample in tool.samples:
        request = shaping_request_of(list(tool.parameters.values()), sample.reading.match.call)
        if request and request.parameters:
            yield sample, request


def _learn_expansions(
    model: Model, asked: Sequence[tuple[ShapedReading, ShapingRequest]], context: Context
) -> tuple[Model, dict[str, dict[str, Expansion]]]:
    implied = implied_expansions(model)
    by_type = {type_id: {name: found[0] for name, found in own.items()} for type_id, own in implied.items()}
    for recorded in expansions.gather(asked):
        context.progress.check()
        name = noun_of(recorded.name)
        expansion, state = expansions.explain(model, recorded, implied.get(recorded.type_id, {}).get(name, ()))
        by_type.setdefault(recorded.type_id, {})[name] = expansion
        if expansion.held:
            model = replace(model, initial=state, plans=_hiding(model, recorded.type_id, split(expansion.held)[0]))
    for sample, request in asked:
        own = by_type.get(sample.type_id, {})
        for name in map(noun_of, request.side_loaded.expanded):
            if name in own and own[name].member is None:
                own[name] = replace(own[name], member="")
    return model, by_type


def _hiding(model: Model, type_id: str, name: str) -> dict[str, Plan]:
    """The state now holds a member that the type's plain views never showed."""

    def hide(plan: EntityPlan) -> EntityPlan:
        if plan.hidden_fields is None or name in plan.fields:
            return plan
        return replace(plan, hidden_fields=plan.hidden_fields | {name})

    return {**model.plans, **{plan.tool: hide(plan) for plan in model.views_of(type_id)}}


def _container(by_type: dict[str, dict[str, Expansion]]) -> str:
    members = (expansion.member for own in by_type.values() for expansion in own.values())
    return next((join("", *split(member)[:-1]) for member in members if member), "")


def _views(model: Model) -> dict[str, str]:
    """A list shows an entity without the trimmings of an item's answer."""
    showing = [plan for plan in model.served(EntityPlan) if plan.fields]
    ranked = sorted(showing, key=lambda plan: (plan.shape == "list", len(plan.lines)))
    return {plan.route.type_id: plan.tool for plan in ranked if plan.route}


def learn_projection(model: Model, asked: Sequence[tuple[ShapedReading, ShapingRequest]]) -> Projection:
    """A member is kept if no selection lost it, and a companion if only selections without the identity did."""
    groups: set[str] = set()
    unasked: dict[str, set[tuple[bool, bool]]] = {}
    for sample, request in asked:
        selected = selection_in(request).selected
        if not sample.objects or not selected or EVERY in selected:
            continue
        whole, shown = sample.wholes[0], sample.objects[0]
        spared = (whole.keys() & shown.keys()) - selected.keys()
        if len(spared) > max(_MOST_KEPT, len(whole) // 2) and not sample.plan.on_request:
            # It chose among the relations, and says nothing of what a selection of fields keeps.
            continue
        inner = selected.keys() - whole.keys()
        groups.update(name for name, value in shown.items() if type(value) is dict and inner & value.keys())
        with_identity = selected.keys() >= set(_identity(model, sample.type_id))
        for name in whole.keys() - selected.keys():
            if join("", name) not in opened_members(sample):
                unasked.setdefault(name, set()).add((name in shown, with_identity))
    fates = {name: unasked[name] for name in sorted(unasked) if name not in groups}
    kept = tuple(name for name, seen in fates.items() if all(present for present, _ in seen))
    companions = tuple(name for name, seen in fates.items() if seen == {(True, True), (False, False)})
    identities = sorted({name for type_id in model.types for name in _identity(model, type_id)})
    untested = () if any(name in fates for name in identities) else tuple(identities)
    return Projection(kept, companions, tuple(sorted(groups)), untested)


def _identity(model: Model, type_id: str) -> list[str]:
    return [name for pointer in model.types[type_id].key for name in split(pointer)[:1]]
