"""Puts the analyst's rules for written fields in place of those that were found."""

from __future__ import annotations

from collections.abc import Sequence

from stateview.basis.evidence import OVERRIDE_RULE
from stateview.basis.overrides import SetFieldRule
from stateview.learning.field_rules.examples import ExampleSet, FieldSolution
from stateview.learning.overrides.rule_texts import field_expression
from stateview.manifest.tools import Tool
from stateview.values.clocks import Spelling, read_clock
from stateview.values.pointers import Pointer, resolve, within


def with_field_rules(examples: ExampleSet, tool: Tool, found: Sequence[FieldSolution]) -> Sequence[FieldSolution]:
    model = examples.model
    for override in model.overrides:
        if isinstance(override, SetFieldRule) and model.manifest.tool_for(override) is tool:
            field = override.field
            expression = field_expression(override.rule, field, examples.type_id, _spelling(examples, field))
            others = [solution for solution in found if not within(solution.pointer, field)]
            found = [*others, FieldSolution(field, otherwise=expression, rules=[OVERRIDE_RULE])]
    return found


def _spelling(examples: ExampleSet, field: Pointer) -> Spelling | None:
    clocks = (read_clock(resolve(row.want, field)) for row in (*examples.rows, *examples.population))
    return next((clock.spelling for clock in clocks if clock), None)
