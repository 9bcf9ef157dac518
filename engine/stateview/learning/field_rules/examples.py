"""The examples from which one set of field rules is learned."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, Literal, TypeAlias

from stateview.basis.calls import split_path
from stateview.learning.field_rules.shapes import distinct, same_copy
from stateview.manifest.templates import Template
from stateview.model.expressions import Expression, Lookup, Read
from stateview.model.model import Model
from stateview.model.state import Entity
from stateview.serving.expressions.computing import DROPPED, compute
from stateview.serving.expressions.scope import Refused, Scope, Trace
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, resolve, split
from stateview.values.sampling import spread

_SAMPLE: Final = 39
"""With 40, a type of 40 or 80 entities would be sampled otherwise than when older reviews were marked."""


@dataclass(frozen=True, slots=True)
class Row:
    """One recorded outcome: the rules must turn `base` into `want`."""

    scope: Scope
    want: Json
    base: Json = ABSENT
    seen: frozenset[str] | None = None
    """The members of `want` that a recording showed. None when all were."""

    def shows(self, pointer: Pointer) -> bool:
        return self.seen is None or not pointer or split(pointer)[0] in self.seen

    def changes(self, pointer: Pointer) -> bool:
        return not same(resolve(self.base, pointer), resolve(self.want, pointer))

    def compute(self, expression: Expression) -> Json:
        self.scope.trace = Trace()
        try:
            return compute(expression, self.scope)
        except Refused:
            return ABSENT

    def fits(self, expression: Expression, pointer: Pointer) -> bool:
        """A generated value fits any of its kind: the rule that proposed it has looked at the recorded ones."""
        value, want = self.compute(expression), resolve(self.want, pointer)
        if value is ABSENT or value is DROPPED:
            return same(resolve(self.base, pointer) if value is ABSENT else ABSENT, want)
        if same(value, want) or (self.scope.trace.generated and type(value) is type(want)):
            return True
        return any(isinstance(part, Lookup) for part in expression.walk()) and same_copy(value, want)


@dataclass(frozen=True)
class ExampleSet:
    model: Model
    mode: Literal["create", "update", "overlay"]
    """An overlay builds on a finished entity: an answer, another view, an element of an array."""
    rows: Sequence[Row]
    type_id: str | None = None
    shared: Sequence[Row] = ()
    """The rows of the type's other write tools."""
    population: Sequence[Row] = ()
    """A sample of the type's initial entities."""
    sets_constants: bool = False
    """One example is enough for a constant, as for an action."""
    replaces: bool = False
    """It is a PUT, which may reset what it does not send."""
    schemaless: bool = False
    """The application's creates were seen to leave out what they were not sent."""
    verb: str = ""
    depth: int = 0
    entities_at: Pointer | None = None
    """The array in which an answer lists the written entities."""

    @property
    def key(self) -> tuple[Pointer, ...]:
        return self.model.types[self.type_id].key if self.type_id else ()

    def nested(self, rows: Sequence[Row]) -> ExampleSet:
        return ExampleSet(self.model, "overlay", rows, sets_constants=True, depth=self.depth + 1)


@dataclass(frozen=True)
class Question:
    """How one field gets its value in the `rows`."""

    examples: ExampleSet
    pointer: Pointer
    rows: Sequence[Row]
    sources: Sequence[Read] = ()
    """The values that are already explained."""
    writable: bool = False
    """A call may send it."""

    @cached_property
    def wants(self) -> list[Json]:
        return [resolve(row.want, self.pointer) for row in self.rows]

    @cached_property
    def held(self) -> list[Json]:
        """The field's values in the initial entities."""
        return [resolve(row.want, self.pointer) for row in self.examples.population]

    @cached_property
    def changed(self) -> list[Row]:
        return [row for row in self.rows if row.changes(self.pointer)]

    @cached_property
    def varies(self) -> bool:
        return len(distinct(value for value in (*self.wants, *self.held) if value is not ABSENT)) > 1

    def fits(self, expression: Expression) -> bool:
        return all(row.fits(expression, self.pointer) for row in self.rows)


@dataclass(slots=True)
class FieldSolution:
    """How a field gets its value: from the call if it is `given` there, `otherwise` by itself."""

    pointer: Pointer
    given: Expression | None = None
    otherwise: Expression | None = None
    rules: list[str] = field(default_factory=list)
    open_rows: Sequence[Row] = ()
    """The rows in which the call did not give it."""
    unexplained: bool = False


Propose: TypeAlias = Callable[[Question], Iterable[Expression]]


def sample_entities(model: Model, type_id: str, size: int = _SAMPLE) -> list[Entity]:
    """Spread evenly over the type."""
    held = [one for one in model.initial.collections.values() if one.type_id == type_id]
    entities = [entity for collection in held for entity in collection.entities.values()]
    return spread(entities, size)


def population(model: Model, type_id: str | None, collection: Template | None = None) -> list[Row]:
    """Each row has the path values that a call to its collection would have."""
    rows = []
    for entity in sample_entities(model, type_id) if type_id else ():
        path = (collection and collection.match(split_path(entity.collection))) or {}
        rows.append(Row(Scope(model.initial, entity.collection, path=path, own=entity.fields), entity.fields))
    return rows
