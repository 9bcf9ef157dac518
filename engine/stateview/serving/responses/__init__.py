"""Everything in a read's answer besides which entities it shows."""

from __future__ import annotations

from collections.abc import Sequence

from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import Line, Plan
from stateview.model.state import Entity, State
from stateview.serving.answers import Answer, Selection, refusal
from stateview.serving.responses.headers import served_headers
from stateview.values.exact import ABSENT, JsonObject, as_text
from stateview.values.pointers import join, replaced, resolve

__all__ = ["respond_item", "respond_list", "respond_missing", "served_headers"]


def respond_list(
    model: Model, plan: Plan, line: Line, match: Match, selection: Selection, items: Sequence[JsonObject], state: State
) -> Answer:
    assert plan.route
    keyed_by = plan.route.keyed_by
    listed = {as_text(resolve(item, keyed_by)): item for item in items} if keyed_by else list(items)
    body = replaced(line.record.response.value, plan.route.pointer, listed)
    counts = dict.fromkeys(line.counters, len(items))
    if plan.query and line.membership != "recorded":
        counts |= dict.fromkeys(plan.query.totals, len(selection.matches))
    for name, count in counts.items():
        pointer = name if name.startswith("/") else join("", name)
        if (recorded := resolve(body, pointer)) is not ABSENT:
            body = replaced(body, pointer, str(count) if type(recorded) is str else count)
    return Answer(line.record.status, body, served_headers(line.record))


def respond_item(
    model: Model, plan: Plan, line: Line, match: Match, entity: Entity, shown: JsonObject, state: State
) -> Answer:
    assert plan.route
    body = replaced(line.record.response.value, plan.route.pointer, shown)
    return Answer(line.record.status, body, served_headers(line.record))


def respond_missing(model: Model, plan: Plan, match: Match) -> Answer:
    if plan.missing_ordinal is None:
        return refusal("missing-entity", "The state holds no such entity, and no recording shows how that is answered.")
    record = model.capture.records[plan.missing_ordinal]
    body = record.response.value if record.response.usable else None
    encoding = "json" if record.response.usable else "empty"
    return Answer(record.status, body, served_headers(record), record_ordinal=record.ordinal, encoding=encoding)
