"""What a write does to the parent of its entity: a new comment moves the clock of its issue."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.formulas.describing import describe
from stateview.learning.formulas.populations import population
from stateview.learning.formulas.solving import as_rules, solve
from stateview.learning.formulas.study import Row, Study
from stateview.learning.writes.gate.ledger import Stirring
from stateview.learning.writes.observing.examples import Example, Examples
from stateview.model.links import Link
from stateview.model.model import Model
from stateview.model.writes import Ripple, WritePlan
from stateview.serving.writes.linking import parents
from stateview.values.pointers import dotted

_MOST_ROWS: Final = 8


def with_ripples(model: Model, examples: Examples, stirrings: Sequence[Stirring]) -> dict[str, WritePlan] | None:
    """The plans with the ripples that explain what the gate found. None when there is none."""
    rows: dict[tuple[str, str, Link], list[Row]] = {}
    for stirring in stirrings:
        causes = [
            (example, link)
            for ordinal in stirring.writes
            for example in filter(None, examples.get(ordinal, ()))
            for link in model.writes[example.event.tool].links
            if _is_child(example, link, stirring)
        ]
        # Of several writes to its children, the last is the one that a clock would show.
        for example, link in causes[-1:]:
            before = stirring.entity.fields
            own = example.scope()
            scope = replace(own, before=before, own=before | stirring.shown, item=own.own, sent={}, body={}, path={})
            rows.setdefault((example.event.tool, example.kind, link), []).append(Row(scope, scope.own, before))
    plans = dict(model.writes)
    for (tool, kind, link), own_rows in rows.items():
        plans[tool] = _rippling(model, plans[tool], kind, link, own_rows[:_MOST_ROWS])
    return plans if any(plans[tool] is not model.writes[tool] for tool in plans) else None


def _is_child(example: Example, link: Link, stirring: Stirring) -> bool:
    child, parent = example.written or example.held, stirring.entity
    if child is None or (link.child, link.parent) != (child.type_id, parent.type_id):
        return False
    return any(
        (one.collection, one.id) == (parent.collection, parent.id) for one in parents(link, child, example.state)
    )


def _rippling(model: Model, plan: WritePlan, kind: str, link: Link, rows: Sequence[Row]) -> WritePlan:
    study = Study(model, "update", rows, link.parent, population=population(model, link.parent))
    changed = (one for one in solve(study) if not one.unexplained and any(row.changes(one.pointer) for row in rows))
    rules = as_rules(list(changed))
    if not rules:
        return plan
    evidence = [
        Evidence("ripple", f"In its parent in {link.parent}, {dotted(rule.pointer)} becomes {describe(rule.value)}.")
        for rule in rules
    ]
    operations = [
        replace(one, ripples=(*one.ripples, Ripple(link, rules))) if kind in (one.kind, "update") else one
        for one in plan.operations
    ]
    return replace(plan, operations=tuple(operations), evidence=(*plan.evidence, *evidence))
