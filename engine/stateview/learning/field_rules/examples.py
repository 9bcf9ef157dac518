"""The examples from which one set of field rules is learned."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, Literal, TypeAlias

from stateview.basis.calls import split_path
from stateview.learning.field_rules.name_hints import likeness, member_name, stem
from stateview.learning.field_rules.shapes import is_empty, same_copy
from stateview.learning.field_rules.sources import Sources
from stateview.manifest.templates import Template
from stateview.model.expressions import Expression, Lookup
from stateview.model.model import Model
from stateview.model.state import Entity
from stateview.model.types import EntityType
from stateview.serving.expressions.computing import DROPPED, compute
from stateview.serving.expressions.scope import Refused, Scope, Trace
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, resolve, resolve_each, split, within
from stateview.values.sampling import spread

_SAMPLE: Final = 39
"""With 40, a type of 40 or 80 entities would be sampled otherwise than when older reviews were marked."""


@dataclass(frozen=True, slots=True, eq=False)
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
        if self.scope.trace.guesses or self.scope.trace.doubts:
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

    @cached_property
    def types_by_stem(self) -> dict[tuple[str, ...], list[EntityType]]:
        named: dict[tuple[str, ...], list[EntityType]] = {}
        for kind in self.model.types.values():
            named.setdefault(stem(member_name(kind.collection_template)), []).append(kind)
        return named

    def nested(self, rows: Sequence[Row]) -> ExampleSet:
        return ExampleSet(self.model, "overlay", rows, sets_constants=True, depth=self.depth + 1)


@dataclass(frozen=True)
class Question:
    """How one field gets its value in the `rows`."""

    examples: ExampleSet
    pointer: Pointer
    rows: Sequence[Row]
    sources: Sources = field(default_factory=Sources)
    """The values that are already explained."""
    writable: bool = False
    """A call may send it."""

    @cached_property
    def wants(self) -> list[Json]:
        return [resolve(row.want, self.pointer) for row in self.rows]

    @cached_property
    def held(self) -> list[Json]:
        """The field's values in the initial entities."""
        return resolve_each([row.want for row in self.examples.population], self.pointer)

    @cached_property
    def changed(self) -> list[Row]:
        return [row for row in self.rows if row.changes(self.pointer)]

    @cached_property
    def varies(self) -> bool:
        values = [value for value in (*self.wants, *self.held) if value is not ABSENT]
        return any(not same(values[0], value) for value in values)

    @cached_property
    def wants_differ(self) -> bool:
        return any(not same(self.wants[0], want) for want in self.wants)

    @cached_property
    def texts(self) -> list[tuple[Row, str]]:
        """The rows that have a text in the field: those that change it, if any does."""
        wants = ((row, resolve(row.want, self.pointer)) for row in self.changed or self.rows)
        return [(row, want) for row, want in wants if type(want) is str and want]

    @cached_property
    def held_texts(self) -> list[tuple[Row, str]]:
        pairs = zip(self.examples.population, self.held, strict=True)
        return [(row, held) for row, held in pairs if type(held) is str and held]

    @cached_property
    def telling_write(self) -> list[Row]:
        """Of the rows that change the field, the first with a value to go by."""
        return _first_telling((row, resolve(row.want, self.pointer)) for row in self.changed)

    @cached_property
    def telling_row(self) -> list[Row]:
        """The same of all rows, and then of the initial entities."""
        return _first_telling(zip((*self.rows, *self.examples.population), (*self.wants, *self.held), strict=True))

    def may_use(self, position: int) -> bool:
        """A field does not follow from itself, except in an overlay, where `own` is the finished entity."""
        source = self.sources.reads[position]
        return self.examples.mode == "overlay" or source.place != "own" or not within(source.pointer, self.pointer)

    def ranked(self, positions: Iterable[int]) -> list[int]:
        """Those of the sources that it may use, the ones named like the field first."""
        reads = self.sources.reads
        return sorted(filter(self.may_use, positions), key=lambda at: (-likeness(reads[at].pointer, self.pointer), at))

    def fits(self, expression: Expression) -> bool:
        return all(row.fits(expression, self.pointer) for row in self.rows)


def _first_telling(wants: Iterable[tuple[Row, Json]]) -> list[Row]:
    shown = [(row, want) for row, want in wants if want is not ABSENT]
    return [row for row, want in shown if not is_empty(want)][:1] or [row for row, _ in shown[:1]]


@dataclass(slots=True, eq=False)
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
    return spread(list(model.initial.entities(type_id)), size)


def population(model: Model, type_id: str | None, collection: Template | None = None) -> list[Row]:
    """Each row has the path values that a call to its collection would have."""
    rows = []
    for entity in sample_entities(model, type_id) if type_id else ():
        path = (collection and collection.match(split_path(entity.collection))) or {}
        rows.append(Row(Scope(model.initial, entity.collection, path=path, own=entity.fields), entity.fields))
    return rows
