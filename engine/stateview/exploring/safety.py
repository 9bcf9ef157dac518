"""Which calls may be sent to a real application. The capture is not trusted to say."""

from __future__ import annotations

import re
from typing import Final
from urllib.parse import unquote

from stateview.basis.calls import Call
from stateview.dialects.requests import may_be_sent_unasked
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.serving.queries.arguments import arguments
from stateview.values.words import words

CHANGES_SOMETHING: Final = "its name says that it changes something"
_MAY_SIGN_OUT: Final = re.compile(r"(?i)(?:log|sign)[\W_]?(?:out|off)|end[\W_]?session|abmelden|deconnexion")
_CHANGING = (
    "delete remove destroy purge drop wipe truncate reset revoke cancel clear create add insert update set save "
    "send approve reject unsubscribe subscribe disable enable toggle restart shutdown stop start execute"
)
_CHANGING_WORDS: Final = frozenset(_CHANGING.split())
_COMMAND_NAMES: Final = frozenset({"action", "cmd", "command", "do", "op", "operation", "method", "task", "act"})
_MUTATION: Final = re.compile(r"(?:^|[\s}])(?:mutation|subscription)\b[^{]*\{")


def why_not(model: Model, tool: Tool) -> str | None:
    """Why a read tool is never called. None if it may be."""
    records = tool.records_in(model.capture)
    if _MAY_SIGN_OUT.search(str(tool.template)) or not model.sessions.sign_outs.isdisjoint(tool.ordinals):
        return "it signs out"
    if any(record.origin != model.manifest.origin for record in records):
        return "it is on another origin"
    if tool.plain and tool.name in model.plans and not may_be_sent_unasked(model.capture, tool.plain):
        is_method = tool.heading[0] == "method"
        return "only its answers suggest that it reads" if is_method else "it is only reached through other fields"
    if any(_commands_a_change(segment) for segment in tool.template.segments[-2:] if isinstance(segment, str)):
        return CHANGES_SOMETHING
    return None


def may_read(model: Model, tool: Tool, call: Call) -> bool:
    """Whether the call only reads, on that tool, whatever values the capture put into it."""
    if call.method not in ("GET", "POST") or tool.name not in model.plans or why_not(model, tool):
        return False
    return stays_on(model, tool, call) and not any(
        _commands(one.path[-1], one.texts) for one in arguments(call).values()
    )


def stays_on(model: Model, tool: Tool, call: Call) -> bool:
    """No value of it leads to another route, as `..` or `logout` would."""
    match = model.manifest.route(call)
    if match is None or match.tool is not tool or not call.path.startswith("/") or call.path.startswith("//"):
        return False
    steps = re.split(r"[/\\;]", unquote(unquote(call.path)))
    values = match.path_values.values()
    names_a_change = any(value.lower() in _CHANGING_WORDS or _MAY_SIGN_OUT.search(value) for value in values)
    return not names_a_change and {".", ".."}.isdisjoint(step.strip() for step in steps)


def _commands_a_change(segment: str) -> bool:
    """`delete` and `deleteAll` do, and `updates` or `data-set` do not."""
    return next(iter(words(segment)), "") in _CHANGING_WORDS


def _commands(name: str, texts: tuple[str, ...]) -> bool:
    """`?action=delete`, `?logout=1`, a method override, or a GraphQL mutation."""
    if name.lower() == "_method" or _MAY_SIGN_OUT.fullmatch(name) or any(map(_MUTATION.search, texts)):
        return True
    changes = (_MAY_SIGN_OUT.search(text) or not _CHANGING_WORDS.isdisjoint(words(text)) for text in texts)
    return name.lower() in _COMMAND_NAMES and any(changes)
