"""The recorded lines that a list learns from."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Final

from stateview.learning.state.totals import extent
from stateview.model.bindings import Syntax
from stateview.model.model import Model
from stateview.model.plans import Line, ListPlan, Plan
from stateview.model.state import Collection
from stateview.serving.entity_lookup import reach
from stateview.serving.queries.arguments import Argument
from stateview.serving.queries.field_names import Fields
from stateview.serving.queries.table import Table
from stateview.serving.queries.terms import (
    Node,
    Term,
    has_prefix,
    is_expression,
    open_arguments,
    read_terms,
    terms_of,
)
from stateview.serving.queries.vocabulary import hints
from stateview.values.equality import freeze
from stateview.values.sampling import spread

_MOST_LINES: Final = 96
_FEWEST_LINES: Final = 32
_ROW_BUDGET: Final = 100_000
_ROWS_SHOWN: Final = 16


@dataclass(frozen=True)
class RecordedLine:
    """A line, with its members as positions in the initial state."""

    line: Line
    collection: Collection
    table: Table
    listed: list[int]

    @cached_property
    def ordinal(self) -> int:
        return self.line.record.ordinal

    @cached_property
    def members(self) -> frozenset[int]:
        return frozenset(self.listed)

    @cached_property
    def shown(self) -> Table:
        """Some of the listed entities, in order: enough to refute most candidates without indexing the rest."""
        return self.some_of(self.listed, _ROWS_SHOWN)

    def some_of(self, rows: Sequence[int], most: int) -> Table:
        """Kept, since each round of the search asks about much the same rows."""
        taken = tuple(spread(rows, most))
        return self.table.cached(("rows", taken), lambda: self.table.showing([self.table.objects[at] for at in taken]))

    @property
    def fields(self) -> Fields:
        return Fields.of(self.table)


@dataclass(frozen=True)
class ParsedLine(RecordedLine):
    nodes: Sequence[Node]
    totals: tuple[int, ...]
    """The counts that the response reported. One of them should be the number of matches."""
    more: bool | None
    """Whether it said that another page follows."""

    @property
    def total(self) -> int | None:
        return max(self.totals, default=None)

    @cached_property
    def terms(self) -> list[Term]:
        return list(terms_of(self.nodes))


def place(model: Model, plan: Plan, line: Line) -> RecordedLine | None:
    """None when the initial state does not hold what the line lists."""
    state = line.state or model.initial
    collection = reach(plan.route, line.match, state) if plan.route else None
    if collection is None:
        return None
    table = Table.of(collection, model.types, state)
    if "positions" not in table.kept:
        table.kept["positions"] = {entity.id: row for row, entity in enumerate(table.entities)}
    listed = list(map(table.kept["positions"].get, line.member_ids))
    return None if None in listed else RecordedLine(line, collection, table, listed)


def gather_samples(model: Model, plan: ListPlan) -> tuple[list[ParsedLine], Syntax]:
    placed = [it for line in _varied(model, plan) if (it := place(model, plan, line))]
    given = [open_arguments(plan.route, it.line.match) for it in placed]
    syntax = _syntax([(argument, it) for it, found in zip(placed, given, strict=True) for argument in found])
    samples = []
    for it, found in zip(placed, given, strict=True):
        said = extent(it.line.record, plan.route.pointer, model.profile)
        totals = (*said.members.values(), *said.headers.values())
        nodes = read_terms(found, syntax, it.fields)
        samples.append(ParsedLine(it.line, it.collection, it.table, it.listed, nodes, totals, said.more))
    return samples, syntax


def _varied(model: Model, plan: Plan) -> list[Line]:
    """A bounded number of lines, taken in turn from each kind of call."""
    if len(plan.lines) <= _FEWEST_LINES:
        return list(plan.lines)
    first = place(model, plan, plan.lines[0])
    room = max(min(_ROW_BUDGET // (len(first.table.rows) + 1 if first else 1), _MOST_LINES), _FEWEST_LINES)
    kinds: dict[Hashable, list[Line]] = {}
    for line in plan.lines:
        kinds.setdefault(_kind(line), []).append(line)
    turns = zip_longest(*(_ends_first(lines, room) for lines in sorted(kinds.values(), key=_simplicity)))
    return sorted(islice(filter(None, chain.from_iterable(turns)), room), key=lambda line: line.record.ordinal)


def _simplicity(lines: list[Line]) -> int:
    return len(lines[0].match.call.query)


def _ends_first(lines: list[Line], count: int) -> list[Line]:
    """A first and a last page teach most."""
    return [lines[0], *lines[1:][-1:], *spread(lines[1:-1], count)]


def _kind(line: Line) -> Hashable:
    call = line.match.call
    names = tuple((name, text) if "sort" in hints(name) else name for name, text in call.query)
    return names, freeze(sorted(call.body) if type(call.body) is dict else None)


def _syntax(given: Sequence[tuple[Argument, RecordedLine]]) -> Syntax:
    """A parameter holds expressions if any of its values is one."""
    expressions = frozenset(argument.name for argument, it in given if is_expression(argument, it.fields))
    plain = [argument for argument, _ in given if argument.name not in expressions and argument.text]
    return Syntax(expressions, frozenset(it.name for it in plain), any(map(has_prefix, plain)))
