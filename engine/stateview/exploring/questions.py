"""Which reads to send next. It depends on the model alone, and sends nothing."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.exploring.entity_calls import calls_by_entity, other_options
from stateview.exploring.list_calls import further_pages, other_values
from stateview.exploring.safety import may_read
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.state import State
from stateview.review.next_recordings import what_to_record

Topic: TypeAlias = Literal["pages", "missing", "readings", "items", "values"]
TOPICS: Final[dict[Topic, str]] = {
    "pages": "further pages",
    "missing": "an id that does not exist",
    "readings": "calls that tell readings apart",
    "items": "entities that were not opened",
    "values": "other values and orders",
}
"""What teaches most comes first."""
_ADVISED: Final[dict[str, Topic]] = {
    "pages": "pages",
    "missing": "missing",
    "rival": "readings",
    "guess": "readings",
}
_READINGS_PER_ROUND: Final = 6


@dataclass(frozen=True, slots=True)
class Question:
    """Calls to one tool that ask the same kind of thing."""

    tool: Tool
    topic: Topic
    calls: tuple[Call, ...]


def open_questions(model: Model, state: State, asked: set[Hashable]) -> list[Question]:
    """`state` is the application's as it is now. `asked` holds the lines that were sent, even in vain."""
    known = asked | {match.line for match in model.manifest.matches.values()}
    found = []
    for tool, topic, calls in _proposals(model, state):
        fresh = {call.line: call for call in calls if call.line not in known and may_read(model, tool, call)}
        chosen = list(fresh.values())[: _READINGS_PER_ROUND if topic == "readings" else None]
        known |= {call.line for call in chosen}
        if chosen:
            found.append(Question(tool, topic, tuple(chosen)))
    return sorted(found, key=lambda question: list(TOPICS).index(question.topic))


def answered_in_json(model: Model, tool: Tool) -> list[Record]:
    """In order of time."""
    records = tool.records_in(model.capture)
    usable = [record for record in records if record.succeeded and record.response.usable]
    return sorted(usable, key=lambda record: (record.started or 0, record.ordinal))


def _proposals(model: Model, state: State) -> Iterator[tuple[Tool, Topic, Iterable[Call]]]:
    tools = model.manifest.tools
    recorded = {name: records for name in model.plans if (records := answered_in_json(model, tools[name]))}
    for name, records in recorded.items():
        yield tools[name], "pages", further_pages(model, model.plans[name], records)
    for advice in what_to_record(model):
        if advice.tool in recorded and advice.kind in _ADVISED:
            yield tools[advice.tool], _ADVISED[advice.kind], advice.calls
    for name, records in recorded.items():
        yield from ((tools[name], "items", calls) for calls in calls_by_entity(model, state, tools[name], records))
        yield from ((tools[name], "values", calls) for calls in other_values(model, state, model.plans[name], records))
        yield from ((tools[name], "values", calls) for calls in other_options(model, tools[name], records))
