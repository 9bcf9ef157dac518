"""Solves an example set once, however often its capture is learned."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

from stateview.basis.memory import recalled
from stateview.learning.field_rules.examples import ExampleSet, FieldSolution
from stateview.learning.field_rules.solver import solve
from stateview.model.types import EntityType
from stateview.values.equality import freeze


@dataclass(frozen=True, slots=True, eq=False)
class _Outlines:
    """Types that are compared by their outlines, and only when they are not the very same."""

    types: Mapping[str, EntityType]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Outlines) and (self.types is other.types or self._each() == other._each())

    def _each(self) -> list[object]:
        return [kind.outline for kind in self.types.values()]


def solved(examples: ExampleSet) -> list[FieldSolution]:
    """The solver reads nothing of the model but its types and entities."""
    model = examples.model
    given = {one.name: getattr(examples, one.name) for one in fields(examples) if one.name != "model"}
    for name in ("rows", "shared", "population"):
        # A row is equal only to itself.
        given[name] = [(row.want, row.base, row.seen, row.scope) for row in given[name]]
    search = "field rules", examples.type_id, *(freeze(row.want) for row in examples.rows[:1])
    solutions = recalled(model.memory, search, (given, _Outlines(model.types), model.initial), lambda: solve(examples))
    return [replace(one, rules=list(one.rules)) for one in solutions]
