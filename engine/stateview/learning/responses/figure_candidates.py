"""Proposals for members that tell of many entities at once: counts, sums, facets and the values in use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Final, Literal

from stateview.learning.responses.member_values import NAMED, PLAIN, MemberValues, Proposal
from stateview.model import expressions as x
from stateview.model.state import Entity
from stateview.values.exact import Json, as_text, is_number, items_of
from stateview.values.pointers import Pointer, last_name, leaves
from stateview.values.words import letters

_FUNCTIONS: Final[dict[Literal["sum", "min", "max", "mean"], str]] = {
    "sum": ".*(sum|total).*",
    "min": ".*(min|lowest).*",
    "max": ".*(max|highest).*",
    "mean": ".*(avg|average|mean).*",
}
_SAMPLE: Final = 60
_MOST_STATES: Final = 8
_CONVINCING: Final = 3
"""So many different figures do not agree by chance."""


def sums(member: MemberValues) -> Iterator[Proposal]:
    """`sum.price`. The name must tell the function and the field, unless the figures vary enough to prove them.

    What stands for no matches is a case of its own, which the search explains beside this one.
    """
    if not all(cell.facts.matches for cell in member.cells) or not any(map(is_number, member.values)):
        return
    example = member.cells[0].facts.matches[0].fields
    for pointer in sorted(pointer for pointer, value in leaves(example) if is_number(value)):
        names_field = member.suggests(f".*{letters(last_name(pointer))}.*")
        for function, pattern in _FUNCTIONS.items():
            if names_field and member.suggests(pattern):
                yield from member.fitting(NAMED, _figure(member, function, pointer))
            elif function == "sum" and _is_convincing(member):
                yield from member.fitting(PLAIN, _figure(member, function, pointer))


def _figure(member: MemberValues, function: Literal["sum", "min", "max", "mean"], pointer: Pointer) -> x.Expression:
    """A database's `sum` of nothing is null, and an application's own total is 0."""
    figure = x.Aggregate(function, pointer)
    if function != "sum" or member.suggests(".*sum.*"):
        return figure
    return x.when(x.Condition("no match", negated=True), figure, x.guessed(x.Constant(0)))


def counts(member: MemberValues) -> Iterator[Proposal]:
    """`unread: 20` counts the entities whose `read` is false, among the matches or in the whole collection."""
    if member.kinds != {int} or not any(member.values):
        return
    facts, convincing = member.cells[0].facts, _is_convincing(member)
    if states_in not in facts.kept:
        facts.kept[states_in] = states_in(facts.collection)
    for pointer, value in facts.kept[states_in]:
        named = any(names_state(name, pointer, value) for name in member.names)
        if named or convincing:
            figures = (x.Aggregate("count", pointer, value, whole) for whole in (False, True))
            yield from member.fitting(NAMED if named else PLAIN, *figures)


def tallies(member: MemberValues) -> Iterator[Proposal]:
    """A facet: `{"poetry": 6, "travel": 9}` counts the matches by a field."""
    cell = next((cell for cell in member.cells if cell.value and cell.facts.matches), None)
    if cell and member.kinds == {dict} and all(type(count) is int for count in cell.value.values()):
        for pointer, value in sorted(leaves(cell.facts.matches[0].fields)):
            if type(value) is not str or value in cell.value:
                yield from member.fitting(NAMED, x.Aggregate("tally", pointer))


def values_in_use(member: MemberValues) -> Iterator[Proposal]:
    """`tags: ["billing", "orders"]` lists the values that the entities hold in one field."""
    cell = next((cell for cell in member.cells if type(cell.value) is list and len(cell.value) > 1), None)
    if cell and member.kinds == {list} and type(cell.value[0]) is str:
        for pointer in fields_holding(cell.facts.collection, cell.value):
            figures = (x.Aggregate("distinct", pointer, whole=whole) for whole in (False, True))
            yield from member.fitting(NAMED, *figures)


def states_in(entities: Iterable[Entity]) -> list[tuple[Pointer, Json]]:
    """Each value of the flags, and of the texts that take few values."""
    held: dict[Pointer, dict[object, Json]] = {}
    for entity in islice(entities, _SAMPLE):
        for pointer, value in leaves(entity.fields):
            if type(value) is bool:
                held[pointer] = {True: True, False: False}
            elif type(value) is str:
                held.setdefault(pointer, {})[value] = value
    few = (pointer for pointer in sorted(held) if 1 < len(held[pointer]) <= _MOST_STATES)
    return [(pointer, value) for pointer in few for value in held[pointer].values()]


def names_state(name: str, pointer: Pointer, value: Json) -> bool:
    """`unread` names the flag `is_read`, and `open_count` the status `open`."""
    word = letters(last_name(pointer)).removeprefix("is") if type(value) is bool else letters(as_text(value))
    if len(word) <= 2 or word not in name:
        return False
    return any(prefix + word in name for prefix in ("un", "not", "non", "in")) == (value is False)


def fields_holding(entities: Iterable[Entity], texts: list[Json]) -> list[Pointer]:
    return sorted(
        {
            pointer
            for entity in islice(entities, _SAMPLE)
            for pointer, value in leaves(entity.fields)
            if any(item in texts for item in items_of(value))
        }
    )


def _is_convincing(member: MemberValues) -> bool:
    return len({value for value in member.values if is_number(value) and value}) >= _CONVINCING
