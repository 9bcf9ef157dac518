"""Learns how an application's calls project and expand entities, and gives each tool what applies to it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.basis.context import Context
from stateview.learning.responses import expansions
from stateview.learning.responses.observations import varied_sample
from stateview.learning.responses.projections import learn_projection
from stateview.learning.responses.purposes import PURPOSES, PurposeRule, named_paths, purpose_of, wishes_of
from stateview.learning.responses.references import implied_relations
from stateview.learning.responses.samples import Sample, sample_of
from stateview.learning.responses.shaped_plans import with_shaper
from stateview.learning.structure import Reading, Structure, ToolReads
from stateview.manifest.words import noun_of
from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.model.shaping import Relation, Shaper, ShapingParameter
from stateview.serving.queries.arguments import Path, arguments, path_of
from stateview.serving.queries.vocabulary import letters
from stateview.serving.responses.wishes import Wishes
from stateview.values.pointers import join, split

_SUMMARY_NAME: Final = re.compile(r"aggregates?|aggs?|aggregations?|apply|groupby|count(only)?|summary")


@dataclass(slots=True)
class _Tool:
    plan: Plan
    readings: list[Reading]
    """The initial ones that may name a shaping parameter."""
    samples: list[Sample]
    paths: list[Path]
    """The parameters that may be such."""
    names: set[str]
    """The first parts of the names of all that it was called with."""
    parameters: dict[Path, ShapingParameter] = field(default_factory=dict)


def learn_shaping(model: Model, structure: Structure, context: Context) -> Model:
    rules = model.profile.pick(PURPOSES)
    showing = [plan for plan in model.plans.values() if rules and plan.shape in ("item", "list")]
    each = context.progress.each("Learning projections", showing)
    tools = [_survey(model, plan, structure.reads[plan.tool], rules) for plan in each]
    if not any(tool.parameters for tool in tools):
        return model
    _share_parameters(tools)
    asked = [pair for tool in tools for pair in _asked(tool)]
    model, relations = _learn_relations(model, asked, context)
    common = Shaper((), learn_projection(model, asked), relations, _container(relations), _views(model))
    plans = dict(model.plans)
    for tool in context.progress.each("Learning projections", tools):
        shaper = replace(common, parameters=tuple(tool.parameters.values()))
        plans[tool.plan.tool] = with_shaper(model, model.plans[tool.plan.tool], shaper, tool.readings)
    return replace(model, plans=plans)


def _survey(model: Model, plan: Plan, reads: ToolReads, rules: Sequence[PurposeRule]) -> _Tool:
    """Calls that name the same parameters are judged once."""
    reshaped = {reading.record.ordinal for reading in reads.representations.projected}
    named: dict[tuple[str, ...], list[Path]] = {}
    readings = []
    for reading in reads.initial:
        call = reading.match.call
        names = (*(name for name, _ in call.query), *(call.body if type(call.body) is dict else ()))
        if names not in named or reading.record.ordinal in reshaped:
            named[names] = list(dict.fromkeys([*named.get(names, ()), *named_paths(call, rules)]))
        if named[names] or reading.record.ordinal in reshaped:
            readings.append(reading)
    chosen = varied_sample(readings, lambda reading: (reading.match.call.query, len(reading.objects) > 0))
    found = [(reading, sample_of(model, plan, reading)) for reading in chosen]
    samples = [sample for _, sample in found if sample]
    paths = {path for paths in named.values() for path in paths} | _unnamed_paths(samples, reads, rules)
    tool = _Tool(plan, readings, samples, sorted(paths), {path_of(name)[0] for names in named for name in names})
    for path in tool.paths:
        if purpose := purpose_of(path, samples, model.profile):
            tool.parameters[path] = ShapingParameter(path, purpose)
    for path in sorted(_summary_paths(reads.initial) if plan.shape == "list" else ()):
        tool.parameters[path] = ShapingParameter(path, "summarise")
    return tool


def _unnamed_paths(samples: Sequence[Sample], reads: ToolReads, rules: Sequence[PurposeRule]) -> set[Path]:
    """Those that alone tell a reshaped reading from the plain ones."""
    keys = {path_of(key.partition("=")[0])[:1] for key in reads.representations.query_keys}
    calls = (sample.reading.match.call for sample in samples)
    unexplained = (call for call in calls if not any(named_paths(call, rules)))
    return {argument.path[:1] for call in unexplained for argument in arguments(call).values()} & keys


def _summary_paths(readings: Sequence[Reading]) -> set[Path]:
    """`aggregate[count]=id` answers with an object that is no entity."""
    strangers = (reading for reading in readings if len(reading.ids) == 1 and reading.ids[0] is None)
    paths = (argument.path for reading in strangers for argument in arguments(reading.match.call).values())
    return {path[:1] for path in paths if _SUMMARY_NAME.fullmatch(letters(path[0]))}


def _share_parameters(tools: Sequence[_Tool]) -> None:
    """A parameter does on other tools what it does on one. Only on another type is that a doubt."""
    by_type: dict[str, dict[Path, ShapingParameter]] = {}
    lent: dict[Path, ShapingParameter] = {}
    for tool in tools:
        assert tool.plan.route
        by_type.setdefault(tool.plan.route.type_id, {}).update(tool.parameters)
        for path, parameter in tool.parameters.items():
            lent.setdefault(path, replace(parameter, lender=tool.plan.tool))
    for tool in tools:
        assert tool.plan.route
        for path, parameter in (lent | by_type[tool.plan.route.type_id]).items():
            used_otherwise = path[0] in tool.names and path not in tool.paths and len(path) == 1
            if not used_otherwise and (parameter.purpose != "summarise" or tool.plan.shape == "list"):
                tool.parameters.setdefault(path, parameter)


def _asked(tool: _Tool) -> Iterator[tuple[Sample, Wishes]]:
    for sample in tool.samples:
        wishes = wishes_of(list(tool.parameters.values()), sample.reading.match.call)
        if wishes and wishes.parameters:
            yield sample, wishes


def _learn_relations(
    model: Model, asked: Sequence[tuple[Sample, Wishes]], context: Context
) -> tuple[Model, dict[str, dict[str, Relation]]]:
    implied = implied_relations(model)
    relations = {type_id: {name: found[0] for name, found in own.items()} for type_id, own in implied.items()}
    for expansion in expansions.gather(asked):
        context.progress.check()
        name = noun_of(expansion.name)
        relation, state = expansions.explain(model, expansion, implied.get(expansion.type_id, {}).get(name, ()))
        relations.setdefault(expansion.type_id, {})[name] = relation
        if relation.held:
            model = replace(model, initial=state, plans=_hiding(model, expansion.type_id, split(relation.held)[0]))
    for sample, wishes in asked:
        own = relations.get(sample.type_id, {})
        for name in map(noun_of, wishes.side_loaded.expanded):
            if name in own and own[name].member is None:
                own[name] = replace(own[name], member="")
    return model, relations


def _hiding(model: Model, type_id: str, name: str) -> dict[str, Plan]:
    """The state now holds a member that the type's plain views never showed."""

    def hide(plan: Plan) -> Plan:
        if not plan.route or plan.route.type_id != type_id or plan.hidden_fields is None or name in plan.fields:
            return plan
        return replace(plan, hidden_fields=plan.hidden_fields | {name})

    return {tool: hide(plan) for tool, plan in model.plans.items()}


def _container(relations: dict[str, dict[str, Relation]]) -> str:
    members = (relation.member for own in relations.values() for relation in own.values())
    return next((join("", *split(member)[:-1]) for member in members if member), "")


def _views(model: Model) -> dict[str, str]:
    """A list shows an entity without the trimmings of an item's answer."""
    showing = [plan for plan in model.plans.values() if plan.route and plan.fields and plan.shape != "recorded"]
    ranked = sorted(showing, key=lambda plan: (plan.shape == "list", len(plan.lines)))
    return {plan.route.type_id: plan.tool for plan in ranked if plan.route}
