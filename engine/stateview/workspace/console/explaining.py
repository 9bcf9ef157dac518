"""An answer in a few words."""

from __future__ import annotations

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.model.model import Model
from stateview.review.glossary import code_in_words
from stateview.serving.answers import Answer, Step
from stateview.serving.nearest_call import Ranking, path_values, sent_names, sent_values
from stateview.serving.replay import nearest_record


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
        return None
    if plan := model.plans.get(match.tool.name):
        return nearest_record(model, plan, match)
    records = sorted((model.capture.records[at] for at in match.tool.ordinals), key=lambda one: not one.succeeded)
    entries = [(model.manifest.matches[record.ordinal], record) for record in records]
    return Ranking(entries, (path_values, sent_values, sent_names)).best(match)
