"""The call to record next: one that a rival answers differently."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, Final

from stateview.basis.calls import Call
from stateview.learning.queries.hypothesis import AnySlot, Hypothesis
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model import bindings
from stateview.model.bindings import Cursor, Direction, Filter, Paging, Sort, parameter_slot
from stateview.model.query_tree import Field
from stateview.model.types import Route
from stateview.serving.queries.arguments import arguments, with_argument
from stateview.serving.queries.doubts import answers_otherwise
from stateview.serving.queries.execution import run
from stateview.serving.queries.query_building import interpret
from stateview.serving.queries.sentences import describe_field
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.sort_spellings import sort_items
from stateview.serving.queries.terms import Term, open_arguments, read_terms
from stateview.values.exact import ABSENT
from stateview.values.scalars import FOLDINGS, to_integer

_TRIALS: Final = 10
_SORT_SLOTS: Final = (bindings.COLLATION, bindings.NULLS, bindings.TIES)
_LIMIT_VALUES: Final[dict[AnySlot, str]] = {
    bindings.ZERO_LIMIT: "0",
    bindings.NEGATIVE_LIMIT: "-1",
    bindings.MAX_LIMIT: "1000",
}


def settling_calls(hypothesis: Hypothesis, route: Route, slot: AnySlot, rivals: list[Any]) -> list[Call | None]:
    """Beside each rival, a recorded call with one value changed. They are tried on a sample of the entities."""
    found: list[Call | None] = [None] * len(rivals)
    for sample, call in islice(_trials(hypothesis, slot, rivals), _TRIALS):
        table = sample.fields.sample if len(sample.table.rows) > 500 else sample.table
        given = open_arguments(route, replace(sample.line.match, call=call))
        nodes = read_terms(given, hypothesis.grammar.syntax, sample.fields)
        slots = SlotReader(hypothesis.grammar, hypothesis.choices, table)
        query = interpret(nodes, slots).query
        outcome = run(table, query)
        for index, rival in enumerate(rivals if slot in slots.used else ()):
            choices = {**hypothesis.choices, slot: rival}
            if found[index] is None and answers_otherwise(nodes, query, outcome, hypothesis.grammar, choices, table):
                found[index] = call
        if None not in found:
            break
    return found


def _trials(hypothesis: Hypothesis, slot: AnySlot, rivals: list[Any]) -> Iterator[tuple[ParsedLine, Call]]:
    for key, uses in hypothesis.uses.items():
        binding = hypothesis.value(parameter_slot(key))
        if slot.kind != "parameter" or slot.name == key:
            sample, term = min(uses, key=lambda use: (not use[1].text, len(use[0].terms)))
            for text in _values(slot, [binding, *rivals] if slot.kind == "parameter" else [binding], sample, term):
                if call := _changed(sample.line.match.call, term, text):
                    yield sample, call
    for sample in hypothesis.touching(slot)[:2]:
        call = sample.line.match.call
        for term in sample.terms:
            if isinstance(hypothesis.value(parameter_slot(term.key)), Paging | Cursor | Direction):
                yield sample, with_argument(call, term.parameter, ABSENT)


def _values(slot: AnySlot, options: list[Any], sample: ParsedLine, term: Term) -> Iterator[str]:
    chosen = options[0]
    filters = [it for it in options if isinstance(it, Filter)]
    if filters and slot.kind == "parameter":
        yield from _filter_values(filters, sample, term)
    elif filters and slot is bindings.FOLDING and chosen.ignore_case:
        texts = (text for field in chosen.fields for text in _held(sample, field) if not text.isascii())
        for word in islice((word for text in texts for word in text.split() if not word.isascii()), 2):
            yield from (word.swapcase(), FOLDINGS["accents"](word))
    elif isinstance(chosen, Paging) and slot.kind == "parameter":
        yield from ("2", "1")
    elif chosen == Paging("limit") and slot in _LIMIT_VALUES:
        yield _LIMIT_VALUES[slot]
    elif isinstance(chosen, Sort) and (slot in _SORT_SLOTS or slot.kind == "parameter"):
        for item in sort_items(term.texts)[:1]:
            yield from (term.text.replace(item.word, describe_field(it), 1) for it in _telling_fields(slot, sample))


def _filter_values(filters: list[Filter], sample: ParsedLine, term: Term) -> Iterator[str]:
    first = _held(sample, filters[0].fields[0]) if filters[0].fields else []
    everywhere = {field for field in filters[0].fields if all(field in it.fields for it in filters)}
    disputed = [field for it in filters for field in it.fields if field not in everywhere]
    for text in [*first[len(first) // 2 :][:1], *(it for field in disputed[:2] for it in _held(sample, field)[:1])]:
        yield max(text.split() or [text], key=len) if filters[0].search else text
    yield term.text.swapcase()
    yield ",".join(first[:2])
    for text in first[:1]:
        yield from (text[1:-1][:6], " ".join(text.split()[::-1][:2]), text[:3], text[:10])
    yield from ("true", "false")


def _telling_fields(slot: AnySlot, sample: ParsedLine) -> Iterator[Field]:
    for field in sample.fields.own:
        column = sample.fields.sample.column(field)
        tied = 1 < len(column.values) < len(column.cells) - len(column.nulls)
        telling = {bindings.NULLS: column.nulls and column.values, bindings.TIES: tied}
        if not column.many and telling.get(slot, column.kind == "text" and any(map(_has_capital, column.values))):
            yield field


def _has_capital(value: object) -> bool:
    return isinstance(value, str) and value != value.lower()


def _held(sample: ParsedLine, field: Field) -> list[str]:
    return [text for text in sample.fields.sample.column(field).texts("exact") if text]


def _changed(call: Call, term: Term, text: str) -> Call | None:
    """The term's value is replaced where it stands, so that an expression around it stays."""
    argument = arguments(call).get(term.parameter)
    if argument is None or not text or text == term.text or term.text not in argument.text:
        return None
    before, _, after = argument.text.rpartition(term.text) if term.text else (argument.text, "", "")
    new = before + text + after
    if argument.place == "query":
        return with_argument(call, argument.name, new)
    value = new if type(argument.values[0]) is str or to_integer(new) is None else int(new)
    return with_argument(call, argument.name, [value] if argument.listed else value)
