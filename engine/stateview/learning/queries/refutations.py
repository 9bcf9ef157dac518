"""Why a candidate does not explain a line: the entity that it gets wrong."""

from __future__ import annotations

from itertools import zip_longest

from stateview.learning.queries.recorded_lines import RecordedLine
from stateview.model.queries import Refutation
from stateview.model.query_tree import Condition, Query, leaves_of
from stateview.serving.queries.execution import QueryResult
from stateview.serving.queries.matching import matching
from stateview.serving.queries.sentences import describe_condition, describe_field
from stateview.values.exact import ABSENT, dumps

_LONGEST_VALUE = 60


def refute(candidate: str, line: RecordedLine, query: Query, outcome: QueryResult) -> Refutation:
    def name(row: int) -> str:
        return line.table.entities[row].id

    for row in line.listed:
        for condition in query.conditions:
            if row not in matching(line.table, condition):
                sentence = (
                    f"{name(row)} is listed but fails {describe_condition(condition)}{_held(line, condition, row)}."
                )
                return Refutation(candidate, sentence, name(row))
    for position, (listed, computed) in enumerate(zip_longest(line.listed, outcome.page), 1):
        if listed is None or (computed is not None and computed not in line.members):
            return Refutation(candidate, f"{name(computed)} would be listed, and is not.", name(computed))
        if computed is None:
            return Refutation(candidate, f"{name(listed)} is listed, but would fall outside the page.", name(listed))
        if listed != computed:
            sentence = f"{name(listed)} is listed in place {position}, where {name(computed)} would stand."
            return Refutation(candidate, sentence, name(listed))
    return Refutation(candidate, "It fits this call, but other calls rule it out.")


def _held(line: RecordedLine, condition: Condition, row: int) -> str:
    fields = {test.field for test in leaves_of(condition)}
    if len(fields) != 1:
        return ""
    (field,) = fields
    cell = line.table.column(field).cells[row]
    value = "absent" if cell is ABSENT else dumps(cell if type(cell) is not list else _present(cell)).decode()
    return f": its {describe_field(field)} is {value[:_LONGEST_VALUE]}"


def _present(cell: list[object]) -> list[object]:
    return [_present(it) if type(it) is list else it for it in cell if it is not ABSENT]
