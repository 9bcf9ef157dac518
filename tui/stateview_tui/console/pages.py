"""What the console shows when it has no answer to show: its help, and the calls from outside."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.model.model import Model
from stateview.model.state import State
from stateview.review.glossary import code_in_words
from stateview.values.pointers import dotted
from stateview.workspace.call_parsing import format_call, starts_document
from stateview.workspace.console.completions import Completion
from stateview.workspace.console.examples import example_calls
from stateview.workspace.console.explaining import provenance
from stateview.workspace.stand_in import Activity
from stateview_tui.display import Part, accent, joined, keycap, muted, warn
from stateview_tui.panes import citing
from stateview_tui.widgets.json_rows import json_rows
from stateview_tui.widgets.rows import Cell, Column, Columns, Row, Topic, bullet, each, prose, section

COMMANDS: Final = {
    "help": "Show example calls made from this capture",
    "undo": "Take back the last write",
    "reset": "Go back to the starting state",
    "log": "Show the calls from outside clients",
    "task": "Save what the writes changed, as a task for an agent",
}
_CALLS: Final = Columns([Column(width=27), Column()])


def help_rows(model: Model) -> list[Row]:
    examples = [
        Row([Cell([muted(one.purpose)]), Cell([citing.cite_call(one.text)])], _CALLS, 2, topic=Topic(value=one.text))
        for one in example_calls(model)
    ]
    commands = [prose(words, lead=[keycap(name.ljust(7))]) for name, words in COMMANDS.items()]
    forms = [
        prose("[METHOD] /path?query [JSON body]", muted("  GET is the default, and a full URL will do")),
        prose("tool_name name=value …"),
        *([prose("{ field { … } } [variables]", muted("  a GraphQL document"))] if starts_document("{", model) else []),
        *([prose("as USER …", muted(f"  by {' or '.join(model.capture.users)}"))] if model.capture.users else []),
    ]
    return [
        *section("Try one", examples, muted("↓ then ⏎, or click")),
        *section("A call is", forms, muted("a read is answered as you type, a write on ⏎")),
        *section("Commands", commands),
    ]


def task_rows(model: Model, state: State) -> list[Row]:
    """What `task` would save."""
    from stateview.workspace.tasks import expected_changes

    changes = [(kind, one) for kind, own in expected_changes(model, state).items() for one in own]
    rows = [
        prose(
            accent(kind.ljust(8)),
            one["collection"],
            muted(f" {one.get('id', '')}  {', '.join(map(dotted, one.get('fields', ())))}"),
        )
        for kind, one in changes
    ]
    usage = prose(accent("task NAME PROMPT"), muted(" saves these as what an agent must achieve:"))
    return [usage, *(rows or [prose(muted("Nothing yet. First make the writes that the task asks for."))])]


def unfinished_rows(completions: Sequence[Completion]) -> list[Row]:
    """A path that is still being typed is not yet a refusal."""
    heading = prose(muted("No recorded route fits yet. Tab completes it to one of these:"))
    heading.children = each(completions, lambda one: bullet(citing.cite_call(one.text)))
    return [heading]


def choice_rows(completions: Sequence[Completion]) -> list[Row]:
    """A GraphQL document that is still being typed."""
    width = max(len(one.label) for one in completions) + 2
    heading = prose(muted("The document is not complete yet. Tab adds one of these:"))
    heading.children = each(completions, lambda one: Row([Cell([accent(one.label.ljust(width)), muted(one.hint)])]))
    return [heading]


def activity_parts(activity: Activity) -> list[Part]:
    answer = activity.answer
    sandbox = accent(f"sandbox {activity.sandbox}" if activity.sandbox else "")
    doubts = warn(", ".join(code_in_words(doubt.code) for doubt in answer.doubts))
    call: list[Part] = [citing.status_of(answer.status), f" {activity.call.method} {activity.call.target}"]
    return joined([call, muted(provenance(answer)), doubts, sandbox])


def log_rows(activities: Sequence[Activity], url: str | None) -> Sequence[Row]:
    """The latest first."""
    if not activities:
        waiting = (
            f"Serving at {url}. Calls appear here as they arrive." if url else "Start with --port to serve this state."
        )
        return [prose(muted(waiting))]

    def row(activity: Activity) -> Row:
        body = activity.answer.body
        topic = Topic(call=activity.call, body=body, value=format_call(activity.call))
        return Row([Cell(activity_parts(activity))], children=json_rows(body), starts_open=False, topic=topic)

    return each(activities[::-1], row)
