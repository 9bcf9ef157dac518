"""An answer in a few words."""

from __future__ import annotations

from urllib.parse import unquote

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.dialects.captures import schema_in
from stateview.model.model import Model
from stateview.review.glossary import code_in_words
from stateview.serving.answers import Answer, Step
from stateview.serving.dialect_calls import root_of
from stateview.serving.nearest_call import Ranking, path_values, sent_names, sent_values
from stateview.serving.replay import nearest_record
from stateview.values.exact import ABSENT, as_text
from stateview.values.words import words


def query_steps(answer: Answer) -> str:
    """Such as `37 → genre = poetry 6 → year ↓ → first 3`. Empty unless the state gave a list."""
    return " → ".join(map(_stage, answer.selection.steps)) if answer.selection else ""


def _stage(step: Step) -> str:
    if step.kind in ("order", "window"):
        return step.label
    return f"{step.label} {len(step.entities):,}".lstrip()


def provenance(answer: Answer) -> str:
    if answer.view == "fixed":
        return "fixed by hand"
    if answer.source == "state":
        return "from state"
    why = f": {code_in_words(answer.reason)} ({answer.reason})" if answer.reason else ""
    if answer.source == "none":
        return f"refused{why}"
    return f"recording{why}" if answer.record_ordinal is None else f"recording #{answer.record_ordinal}{why}"


def nearest_recording(model: Model, call: Call) -> Record | None:
    """For a read, the one that a replay would give."""
    match = model.manifest.route(call)
    if match is None:
        return _nearest_exchange(model, call)
    if plan := model.plans.get(match.tool.name):
        return nearest_record(model, plan, match)
    records = sorted(match.tool.records_in(model.capture), key=lambda one: not one.succeeded)
    entries = [(model.manifest.matches[record.ordinal], record) for record in records]
    return Ranking(entries, (path_values, sent_values, sent_names)).best(match)


def _nearest_exchange(model: Model, call: Call) -> Record | None:
    """Of those that ask for the same field or method, the one whose request has most words in common."""
    root = root_of(model.capture, call)
    schema = schema_in(model.capture)
    tools = (
        tool
        for tool in model.manifest.tools.values()
        if tool.plain and root and schema and schema.root_of(tool.plain) is root
    )
    lowered = (model.capture.records[ordinal].lowered for tool in tools for ordinal in tool.ordinals)
    said = _words_in(call)
    return min((one.exchange for one in lowered if one), key=lambda one: len(said ^ _words_in(one.call)), default=None)


def _words_in(call: Call) -> set[str]:
    return set(words(unquote(call.target) + ("" if call.body is ABSENT else as_text(call.body))))
