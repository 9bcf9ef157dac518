"""Narrows the sources to those whose value in a row could give a wanted one. The proposers decide among them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import islice

from stateview.learning.field_rules import from_relations
from stateview.learning.field_rules.examples import Question, Row
from stateview.learning.field_rules.shapes import is_telling
from stateview.model.expressions import Lookup, Read
from stateview.serving.expressions.formats import apply_format, as_decimal
from stateview.serving.expressions.lookups import label
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer

Rewriting = tuple[str, Json]
"""A format and its argument."""


def values_in(question: Question, row: Row) -> Sequence[Json]:
    """By position, what each source holds in the row."""
    reads = question.sources.reads
    return question.sources.column(row, lambda at: row.compute(reads[at]))


def with_values(question: Question, row: Row, positions: Sequence[int] | set[int]) -> list[tuple[Read, Json]]:
    """Those of the sources that the row has, the ones named like the field first."""
    if not positions:
        return []
    reads, values = question.sources.reads, values_in(question, row)
    return [(reads[at], values[at]) for at in question.ranked(positions) if values[at] is not ABSENT]


def giving(question: Question, row: Row, want: Json, rewriting: Rewriting | None = None) -> Sequence[int]:
    """At least the sources that hold the wanted value, or that give it when they are rewritten."""
    values = values_in(question, row)

    def keys_at(position: int) -> tuple[Hashable, ...]:
        value = apply_format(rewriting[0], values[position], rewriting[1]) if rewriting else values[position]
        return () if value is ABSENT else (rough_key(value),)

    return question.sources.having((row, rewriting), keys_at, rough_key(want))


def rough_key(value: Json) -> Hashable:
    """Equal for equal values. An array or an object goes by its size, which costs nothing to find."""
    key: Hashable = (type(value) is list, len(value)) if type(value) in (list, dict) else value
    return key


def labels_in(question: Question, row: Row) -> Sequence[str | None]:
    values = values_in(question, row)
    return question.sources.column((row, "labels"), lambda at: label(values[at]))


def standing_in(question: Question, row: Row, text: str) -> list[int]:
    """The sources whose value is a part of the text."""
    return [at for at, part in enumerate(labels_in(question, row)) if part and part in text]


def ending_with(question: Question, row: Row, text: str) -> list[int]:
    return [at for at, whole in enumerate(labels_in(question, row)) if whole and whole.endswith(text)]


def rewritten_in(question: Question, row: Row, text: str, rewriting: Rewriting) -> list[int]:
    """The telling texts that are a part of this one once they are rewritten."""
    values = values_in(question, row)

    def rewritten(position: int) -> Json:
        value = values[position]
        return apply_format(rewriting[0], value, rewriting[1]) if type(value) is str and is_telling(value) else None

    parts = question.sources.column((row, rewriting), rewritten)
    return [at for at, part in enumerate(parts) if part is not None and part in text]


def first_numbers(question: Question, row: Row, most: int) -> list[tuple[Read, Json]]:
    """As `with_values` would order all the numbers."""
    values = values_in(question, row)
    numbers = question.sources.having((row, "numbers"), lambda at: [as_decimal(values[at]) is not None], True)
    named = question.sources.named_like(question.pointer)
    others = (at for at in numbers if at not in named and question.may_use(at))
    return with_values(question, row, {*named.intersection(numbers), *islice(others, most)})[:most]


def referent_members(question: Question, row: Row) -> Sequence[list[tuple[Lookup, Pointer, Json]]]:
    """By position, the members of the entity that each source names."""
    reads, values = question.sources.reads, values_in(question, row)

    def members_at(position: int) -> list[tuple[Lookup, Pointer, Json]]:
        return list(from_relations.members_of_referent(question, reads[position], values[position], row.scope.state))

    return question.sources.column((row, "referents"), members_at)


def naming_a_holder(question: Question, row: Row, want: Json) -> Sequence[int]:
    """At least the sources that name an entity which holds the wanted value."""
    members = referent_members(question, row)

    def keys_at(position: int) -> set[Hashable]:
        return {rough_key(held) for _, _, held in members[position]}

    return question.sources.having((row, "referents"), keys_at, rough_key(want))


def in_the_population(question: Question) -> Sequence[list[Json]]:
    """By position, what each source holds in the initial entities."""
    reads, population = question.sources.reads, question.examples.population
    return question.sources.column(("held", *population), lambda at: [row.compute(reads[at]) for row in population])
