"""A line's own envelope around new entities, with its counts brought up to date."""

from __future__ import annotations

from stateview.model.plans import Line, ListPlan
from stateview.values.exact import Json, is_number
from stateview.values.pointers import join, replaced, resolve


def recounted(body: Json, plan: ListPlan, line: Line, listed: int, matched: int) -> Json:
    """Only members that this envelope has are set. One that is both a counter and a total is a total."""
    counts = dict.fromkeys(line.counters, listed)
    if plan.query and line.membership != "recorded":
        counts |= {name if name.startswith("/") else join("", name): matched for name in plan.query.totals}
    for pointer, count in counts.items():
        recorded = resolve(body, pointer)
        if is_number(recorded):
            body = replaced(body, pointer, count)
        elif is_canonical_count(recorded):
            body = replaced(body, pointer, str(count))
    return body


def is_canonical_count(value: Json) -> bool:
    """`"3"` is; `"03"` and `"3 rows"` follow a rule that nothing has verified."""
    return type(value) is str and value.isascii() and value.isdigit() and (value == "0" or value[0] != "0")
