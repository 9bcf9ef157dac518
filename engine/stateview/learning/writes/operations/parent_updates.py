"""What a write does to the parent of its entity: a new comment moves the clock of its issue."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.expression_sentences import describe
from stateview.learning.field_rules.examples import ExampleSet, Row, population
from stateview.learning.field_rules.recalling import solved
from stateview.learning.field_rules.solver import as_rules
from stateview.learning.writes.gate.write_log import UnexplainedChange
from stateview.learning.writes.observing.examples import Example, Examples
from stateview.model.model import Model
from stateview.model.relations import Relation
from stateview.model.writes import ParentUpdate, WritePlan
from stateview.serving.writes.relations import maintained, parents
from stateview.values.pointers import dotted

_MOST_ROWS: Final = 8


def with_parent_updates(
    model: Model, examples: Examples, unexplained_changes: Sequence[UnexplainedChange]
) -> dict[str, WritePlan] | None:
    """The plans with the parent updates that explain what the gate found. None when there is none."""
    rows: dict[tuple[str, str, Relation], list[Row]] = {}
    for change in unexplained_changes:
        causes = [
            (example, relation)
            for ordinal in change.writes
            for example in filter(None, examples.get(ordinal, ()))
            for relation in maintained(model)
            if _is_child(example, relation, change)
        ]
        # Of several writes to its children, the last is the one that a clock would show.
        for example, relation in causes[-1:]:
            before = change.entity.fields
            own = example.scope()
            scope = replace(own, before=before, own=before | change.shown, item=own.own, sent={}, body={}, path={})
            rows.setdefault((example.event.tool, example.kind, relation), []).append(Row(scope, scope.own, before))
    plans = dict(model.writes)
    for (tool, kind, relation), own_rows in rows.items():
        plans[tool] = _with_parent_update(model, plans[tool], kind, relation, own_rows[:_MOST_ROWS])
    return plans if any(plans[tool] is not model.writes[tool] for tool in plans) else None


def _is_child(example: Example, relation: Relation, change: UnexplainedChange) -> bool:
    child, parent = example.written or example.held, change.entity
    if child is None or (relation.child, relation.parent) != (child.type_id, parent.type_id):
        return False
    return any(
        (one.collection, one.id) == (parent.collection, parent.id) for one in parents(relation, child, example.state)
    )


def _with_parent_update(model: Model, plan: WritePlan, kind: str, relation: Relation, rows: Sequence[Row]) -> WritePlan:
    example_set = ExampleSet(model, "update", rows, relation.parent, population=population(model, relation.parent))
    changed = (
        one for one in solved(example_set) if not one.unexplained and any(row.changes(one.pointer) for row in rows)
    )
    rules = as_rules(list(changed))
    if not rules:
        return plan
    parent_name = model.types[relation.parent].name
    evidence = [
        Evidence("ripple", f"In its parent in {parent_name}, {dotted(rule.pointer)} becomes {describe(rule.value)}.")
        for rule in rules
    ]
    operations = [
        replace(one, parent_updates=(*one.parent_updates, ParentUpdate(relation, rules)))
        if kind in (one.kind, "update")
        else one
        for one in plan.operations
    ]
    return replace(plan, operations=tuple(operations), evidence=(*plan.evidence, *evidence))
