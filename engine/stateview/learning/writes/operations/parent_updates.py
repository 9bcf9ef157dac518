"""What a write does to the parent of its entity: a new comment moves the clock of its issue."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.expression_sentences import describe
from stateview.learning.field_rules.examples import ExampleSet, Row, population
from stateview.learning.field_rules.solver import as_rules, solve
from stateview.learning.writes.gate.write_log import UnexplainedChange
from stateview.learning.writes.observing.examples import Example, Examples
from stateview.model.links import Link
from stateview.model.model import Model
from stateview.model.writes import ParentUpdate, WritePlan
from stateview.serving.writes.relations import parents
from stateview.values.pointers import dotted

_MOST_ROWS: Final = 8


def with_parent_updates(
    model: Model, examples: Examples, unexplained_changes: Sequence[UnexplainedChange]
) -> dict[str, WritePlan] | None:
    """The plans with the parent updates that explain what the gate found. None when there is none."""
    rows: dict[tuple[str, str, Link], list[Row]] = {}
    for unexplained_change in unexplained_changes:
        causes = [
            (example, link)
            for ordinal in unexplained_change.writes
            for example in filter(None, examples.get(ordinal, ()))
            for link in model.writes[example.event.tool].links
            if _is_child(example, link, unexplained_change)
        ]
        # Of several writes to its children, the last is the one that a clock would show.
        for example, link in causes[-1:]:
            before = unexplained_change.entity.fields
            own = example.scope()
            scope = replace(
                own, before=before, own=before | unexplained_change.shown, item=own.own, sent={}, body={}, path={}
            )
            rows.setdefault((example.event.tool, example.kind, link), []).append(Row(scope, scope.own, before))
    plans = dict(model.writes)
    for (tool, kind, link), own_rows in rows.items():
        plans[tool] = _rippling(model, plans[tool], kind, link, own_rows[:_MOST_ROWS])
    return plans if any(plans[tool] is not model.writes[tool] for tool in plans) else None


def _is_child(example: Example, link: Link, unexplained_change: UnexplainedChange) -> bool:
    child, parent = example.written or example.held, unexplained_change.entity
    if child is None or (link.child, link.parent) != (child.type_id, parent.type_id):
        return False
    return any(
        (one.collection, one.id) == (parent.collection, parent.id) for one in parents(link, child, example.state)
    )


def _rippling(model: Model, plan: WritePlan, kind: str, link: Link, rows: Sequence[Row]) -> WritePlan:
    example_set = ExampleSet(model, "update", rows, link.parent, population=population(model, link.parent))
    changed = (
        one for one in solve(example_set) if not one.unexplained and any(row.changes(one.pointer) for row in rows)
    )
    rules = as_rules(list(changed))
    if not rules:
        return plan
    evidence = [
        Evidence("ripple", f"In its parent in {link.parent}, {dotted(rule.pointer)} becomes {describe(rule.value)}.")
        for rule in rules
    ]
    operations = [
        replace(one, parent_updates=(*one.parent_updates, ParentUpdate(link, rules)))
        if kind in (one.kind, "update")
        else one
        for one in plan.operations
    ]
    return replace(plan, operations=tuple(operations), evidence=(*plan.evidence, *evidence))
