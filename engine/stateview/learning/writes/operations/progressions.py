"""How a written entity moved on by itself while the client polled it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.field_rules.examples import ExampleSet, Row
from stateview.learning.field_rules.generated import stamp_like
from stateview.learning.field_rules.recalling import solved
from stateview.learning.field_rules.solver import as_rules
from stateview.learning.writes.events import Event, History
from stateview.learning.writes.nearby_reads import shown_in
from stateview.learning.writes.observing.examples import Example
from stateview.model.expressions import FieldRule
from stateview.model.timeline import Part
from stateview.model.writes import Progression
from stateview.serving.expressions.scope import Scope
from stateview.serving.writes.state_draft import changed_members
from stateview.values.exact import JsonObject
from stateview.values.pointers import dotted, leaves, resolve
from stateview.values.text import counted

_Polls = list[tuple[Event, JsonObject]]
_MOST_POLLS: Final = 40
_EXAMPLES: Final = 4


def learn_progression(history: History, examples: Sequence[Example]) -> tuple[Progression, Evidence] | None:
    """From the examples that took as many polls as the quickest of those that went furthest."""
    polled = [(example, polls) for example in examples[:_EXAMPLES] if (polls := _polls(history, example))]
    if not polled:
        return None
    _, best = max(polled, key=lambda pair: (_steps(pair[1]), -len(pair[1])))
    alike = [pair for pair in polled if len(pair[1]) == len(best) and _steps(pair[1]) == _steps(best)]
    stages = tuple(_stage(history, alike, at) for at in range(len(best) - 1))
    fields = ", ".join(sorted({dotted(rule.pointer) for stage in stages for rule in stage}))
    sentence = f"Its entity then moves on by itself: {fields} settles after {counted(len(best), 'poll')}."
    return Progression(best[0][0].tool, stages), Evidence(
        "polled", sentence, tuple(one.ordinal for one, _ in best[-3:])
    )


def _steps(polls: _Polls) -> int:
    return sum(_moves(earlier, later) for (_, earlier), (_, later) in pairwise(polls))


def _moves(earlier: JsonObject, later: JsonObject) -> bool:
    """A word or a flag changed. A clock or a number alone may change in any entity, for ever."""
    changed = (value for pointer, value in leaves(later) if resolve(earlier, pointer) != value)
    return any(type(value) in (str, bool) and stamp_like(value) is None for value in changed)


def _polls(history: History, example: Example) -> _Polls:
    """What one tool showed of the entity before the next write, up to its last change."""
    by_tool: dict[str, _Polls] = {}
    entity, model = example.written, history.model
    for event in history.following(example.event) if entity else ():
        assert entity
        if event.part is Part.WRITE and event.tool not in model.timeline.harmless_tools:
            break
        if event.plain and (shown := shown_in(event, entity)) is not None:
            if event.tool in model.read_effects:
                break
            by_tool.setdefault(event.tool, []).append((event, shown))
    polls = max(by_tool.values(), key=_steps, default=[])[:_MOST_POLLS]
    last = max((at for at in range(1, len(polls)) if _moves(polls[at - 1][1], polls[at][1])), default=-1)
    return polls[: last + 1]


def _stage(history: History, polled: Sequence[tuple[Example, _Polls]], at: int) -> tuple[FieldRule, ...]:
    rows = []
    for example, polls in polled:
        (_, before), (event, after) = polls[at], polls[at + 1]
        scope = Scope(example.state, example.collection, event.record.started or 0, own=after, before=before)
        rows.append(Row(scope, after, before))
    if not any(changed_members(row.base, row.want) for row in rows):
        return ()
    example_set = ExampleSet(history.model, "update", rows, polled[0][0].target.type_id, sets_constants=True)
    changed = [one for one in solved(example_set) if any(row.changes(one.pointer) for row in rows)]
    return as_rules(changed)
