"""Solves an example set once, however often its capture is learned."""

from __future__ import annotations

from dataclasses import fields, replace

from stateview.basis.memory import recalled
from stateview.learning.field_rules.examples import ExampleSet, FieldSolution
from stateview.learning.field_rules.solver import solve
from stateview.values.equality import freeze


def solved(examples: ExampleSet) -> list[FieldSolution]:
    """The solver reads nothing of the model but its types and entities."""
    model = examples.model
    given = {one.name: getattr(examples, one.name) for one in fields(examples) if one.name != "model"}
    for name in ("rows", "shared", "population"):
        # A row is equal only to itself.
        given[name] = [(row.want, row.base, row.seen, row.scope) for row in given[name]]
    search = "field rules", examples.type_id, *(freeze(row.want) for row in examples.rows[:1])
    types = [kind.outline for kind in model.types.values()]
    solutions = recalled(model.memory, search, (given, types, model.initial), lambda: solve(examples))
    return [replace(one, rules=list(one.rules)) for one in solutions]
