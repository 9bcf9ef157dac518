"""How one view follows from another, so that an entity which only the list showed can be given as an item."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.learning.expression_sentences import describe
from stateview.learning.field_rules.examples import ExampleSet, FieldSolution, Row
from stateview.learning.gathered_children import gathered
from stateview.learning.plans.clock_formats import showings
from stateview.learning.structure import Structure
from stateview.model.expressions import Constant, Each, Expression, FieldRule, Serial, Stamp, Token
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, Plan, ViewRule
from stateview.serving.expressions.scope import Scope
from stateview.values.blanks import blank_like
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import dotted, join, split

_EXAMPLES: Final = 6
_PARENTS: Final = 12
_SEARCHED: Final = 6000
_FIRM_AFTER: Final = 2
_ABOUT_THE_VIEW: Final = ("_", "@", "$", "links")
"""How the names of members begin that describe the response, and not the entity."""


def learn_derived_views(model: Model, structure: Structure, context: Context) -> Model:
    views = model.served(EntityPlan) if model.profile.guesses else []
    plans = dict(model.plans)
    for plan in context.progress.each("Comparing routes", views):
        plans[plan.tool] = _derived(model, structure, plan, views)
    return replace(model, plans=plans)


def _derived(model: Model, structure: Structure, plan: EntityPlan, views: Sequence[EntityPlan]) -> EntityPlan:
    others = [one for one in views if one is not plan and one.route.type_id == plan.route.type_id]
    found = [one for other in others for one in _from_view(model, structure, plan, other)]
    evidence = [
        Evidence(
            "derived-view",
            f"For an entity that only {one.basis} showed, {dotted(rule.pointer)} is {describe(rule.value)}.",
            pointer=rule.pointer,
        )
        for one in found
        for rule in one.rules
        if one.firm or isinstance(rule.value, Each)
    ]
    return replace(plan, view_rules=(*found, *plan.view_rules), evidence=(*plan.evidence, *evidence)) if found else plan


def _from_view(model: Model, structure: Structure, plan: EntityPlan, basis: EntityPlan) -> Iterator[ViewRule]:
    settled = {rule.name for rule in plan.view_rules if rule.firm}
    lacking = [name for name in plan.required_fields if name not in basis.fields and name not in settled]
    names = [*lacking, *plan.divergent_fields]
    pairs = list(islice(_pairs(model, structure, plan, basis), _EXAMPLES)) if names else []
    for name in dict.fromkeys(names if pairs else ()):
        if all(same(own.get(name, ABSENT), other.get(name, ABSENT)) for own, other in pairs):
            continue
        from stateview.learning.field_rules.recalling import solved
        from stateview.learning.field_rules.solver import as_rules

        rows = [Row(Scope(model.initial, own=other), {name: own[name]}, {}) for own, other in pairs if name in own]
        findings = solved(ExampleSet(model, "overlay", rows, sets_constants=True)) if len(rows) == len(pairs) else []
        made_up = any(isinstance(part, Stamp | Token | Serial) for rule in as_rules(findings) for part in rule.walk())
        if findings and not made_up and not any(finding.unexplained for finding in findings):
            firm = len(pairs) >= _FIRM_AFTER and all(map(_holds_for_others, findings))
            if firm or type(pairs[0][0][name]) is dict or all(map(_holds_for_others, findings)):
                yield ViewRule(name, as_rules(findings), firm, basis.tool)
                continue
        if children := _from_rows(model, structure, plan, name):
            yield ViewRule(name, (FieldRule(join("", name), children),), False, basis.tool)
        elif all(_is_of_another_kind(own.get(name), other.get(name, ABSENT)) for own, other in pairs):
            blank = Constant(blank_like([own[name] for own, _ in pairs]))
            yield ViewRule(name, (FieldRule(join("", name), blank),), False, basis.tool)


def _from_rows(model: Model, structure: Structure, plan: EntityPlan, name: str) -> Expression | None:
    """The item's `lines`, from the rows of another list that name the item."""
    readings = structure.reads[plan.tool].representations.plain if plan.shape == "item" else ()
    items = {id(entity): shown for shown, entity in islice(showings(readings, model.initial), _PARENTS)}
    return gathered(model, model.types[plan.route.type_id], name, list(items.values()))


def _is_of_another_kind(own: Json, other: Json) -> bool:
    """The item lists the attachments that the list only counts."""
    return type(own) in (list, dict) and other is not ABSENT and type(own) is not type(other)


def _pairs(model: Model, structure: Structure, plan: Plan, basis: Plan) -> Iterator[tuple[JsonObject, JsonObject]]:
    """An entity as each of the two tools showed it."""
    own, others = (
        islice(showings(structure.reads[one.tool].representations.plain, model.initial), _SEARCHED)
        for one in (plan, basis)
    )
    theirs = {id(entity): shown for shown, entity in others}
    return ((shown, theirs.pop(id(entity))) for shown, entity in own if id(entity) in theirs)


def _holds_for_others(finding: FieldSolution) -> bool:
    """`notes: []` in three items says nothing of a fourth. A link to the collection does."""
    constant = isinstance(finding.otherwise, Constant)
    return not constant or (split(finding.pointer)[0].startswith(_ABOUT_THE_VIEW) and finding.pointer.count("/") > 1)
