"""Answers a call for a document: a value that holds no entities."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.calls import Call
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import Count, DocumentPlan, Line, ListPlan, Plan
from stateview.model.state import Document, State
from stateview.serving.answers import Answer, Selection
from stateview.serving.expressions.envelope_values import figure_over
from stateview.serving.lists import all_matches
from stateview.serving.record_index import Recordings
from stateview.serving.replay import same_request
from stateview.serving.responses import served_headers
from stateview.serving.responses.call_facts import conditions_of
from stateview.values.exact import ABSENT, Json, dumps
from stateview.values.pointers import replaced, resolve


def document_of(plan: Plan, line: Line) -> Document:
    """The initial document of one of the plan's lines."""
    record = line.record
    own = (other for other in plan.lines if other.record is not record and other.match.viewer == line.match.viewer)
    name = _line_name(record.call) if any(own) else ""
    return Document(plan.tool, record.call.path, record.response.value, (record.ordinal,), name, line.match.viewer)


def answer_document(model: Model, plan: DocumentPlan, match: Match, state: State) -> Answer | None:
    """A document answers its own request line. One that counts answers any."""
    lines = Recordings.of(model, plan).lines
    line = lines.best(match) if plan.counts else lines.exact(match)
    document = state.documents.get(document_of(plan, line).key) if line else None
    if line is None or document is None:
        return None
    record = line.record
    answer = Answer(
        record.status,
        document.value,
        served_headers(record),
        view="document",
        record_ordinal=record.ordinal,
        exact_match=same_request(record, match),
    )
    return with_counts(model, plan, match, state, answer)


def with_counts(model: Model, plan: DocumentPlan, match: Match, state: State, answer: Answer) -> Answer | None:
    """None when a list cannot tell how many the call matches."""
    for count in plan.counts:
        listing = model.plans[count.tool]
        selection = all_matches(model, listing, match, state) if isinstance(listing, ListPlan) else None
        if selection is None:
            return None
        number = _counted(count, match, selection)
        if count.in_header:
            answer = replace(answer, headers={**answer.headers, count.place: str(number)})
        else:
            typed = str(number) if type(resolve(answer.body, count.place)) is str else number
            answer = replace(answer, body=replaced(answer.body, count.place, typed))
        answer = replace(answer, doubts=(*answer.doubts, *selection.find_count_doubts()))
    return answer


def _counted(count: Count, match: Match, selection: Selection) -> Json:
    if count.figure:
        figure = figure_over(count.figure, selection.matches)
        return 0 if figure is None else figure
    return len(selection.matches) + count.shortfalls.get(conditions_of(match, selection), 0)


def _line_name(call: Call) -> str:
    return call.target if call.body is ABSENT else f"{call.target} {dumps(call.body, sort_keys=True).decode()}"
