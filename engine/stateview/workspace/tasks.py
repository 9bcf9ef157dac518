"""Tasks for agents: a prompt, and what must be different in the state when it is done."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal

import msgspec

from stateview.basis.errors import InputError
from stateview.capture.secrets import mask_text
from stateview.capture.secrets.live import mask_value
from stateview.model.expressions import FieldRule, Serial, Stamp, Token
from stateview.model.model import Model
from stateview.model.state import State
from stateview.review.files import describe_failure, write_atomically
from stateview.review.formats.state import encode_state
from stateview.values.clocks import read_clock
from stateview.values.exact import JsonObject, dumps
from stateview.values.pointers import Pointer, within
from stateview.workspace.verifier import difference

KIND: Final = "stateview-task"
SMOKE_TASK: Final = "smoke"
_NAME: Final = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")
_CLOCK_SLACK_SECONDS: Final = 2


class ExpectedChange(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    collection: str
    id: str | None = None
    fields: dict[str, Any] | None = None
    free: list[str] | None = None


class TaskFile(msgspec.Struct, forbid_unknown_fields=True):
    kind: Literal["stateview-task"]
    format: Literal[1]
    prompt: str
    expected: dict[Literal["created", "changed", "deleted"], list[ExpectedChange]]


def tasks_folder(capture: Path) -> Path:
    return capture.with_name(f"{capture.name}.tasks")


def save_task(folder: Path, name: str, prompt: str, model: Model, state: State) -> Path:
    """Never writes over a task."""
    if not _NAME.fullmatch(name) or name == SMOKE_TASK or not prompt:
        raise InputError(
            "Give a name in lower-case letters, digits and hyphens, then the prompt: task close-bug Close…"
        )
    expected = expected_changes(model, state)
    if not any(expected.values()):
        raise InputError("No write has changed the state. Make the writes that the task asks for, then save it.")
    document = {"kind": KIND, "format": 1, "prompt": mask_text(prompt, model.capture), "expected": expected}
    path = folder / f"{name}.json"
    if path.exists():
        raise InputError(f"{path} exists. Choose another name, or remove it.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, dumps(document, indent=True) + b"\n")
    except OSError as error:
        raise InputError(f"The task cannot be written to {path}: {describe_failure(error)}.") from None
    return path


def read_task(path: Path) -> TaskFile:
    if not _NAME.fullmatch(path.stem) or path.stem == SMOKE_TASK:
        raise InputError(
            f"{path} cannot name a task. Use lower-case letters, digits and hyphens, and not {SMOKE_TASK}."
        )
    try:
        return msgspec.convert(json.loads(path.read_bytes()), TaskFile)
    except OSError as error:
        raise InputError(f"The task {path} cannot be read: {describe_failure(error)}.") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is no task: {error}.") from None


def expected_changes(model: Model, state: State) -> JsonObject:
    """Without the ids and clocks that the writes made up, which differ when the same is done in other steps."""
    before, after = (mask_value(json.loads(encode_state(one, model)), model.capture) for one in (model.initial, state))
    changes, generated = difference(before, after), _Generated(model, state)
    for change in changes["created"]:
        free = generated.among(change)
        change["fields"] = {at: value for at, value in change["fields"].items() if at not in free}
        if not free.isdisjoint(generated.key_of(change)):
            del change["id"]
    for change in changes["changed"]:
        change["free"] = sorted(generated.among(change))
        change["fields"] = {at: value for at, value in change["fields"].items() if at not in change["free"]}
    return dict(changes)


@dataclass(frozen=True, slots=True)
class _Generated:
    model: Model
    state: State

    def key_of(self, change: JsonObject) -> tuple[Pointer, ...]:
        held = self.state.collections.get(change["collection"])
        return self.model.types[held.type_id].key if held else ()

    def among(self, change: JsonObject) -> set[Pointer]:
        held = self.state.collections.get(change["collection"])
        writes = [write for write in self.model.writes.values() if held and write.type_id == held.type_id]
        fields = set(_made_up([rule for write in writes for one in write.operations for rule in one.rules]))
        return {
            at
            for at, value in change["fields"].items()
            if any(within(at, field) for field in fields) or self._is_stamp(value)
        }

    def _is_stamp(self, value: object) -> bool:
        clock, end = read_clock(value), self.model.timeline.end
        if clock is None or end is None:
            return False
        return end - _CLOCK_SLACK_SECONDS <= clock.seconds <= end + self.state.writes + _CLOCK_SLACK_SECONDS


def _made_up(rules: list[FieldRule]) -> Iterator[Pointer]:
    """The fields that hold a generated value, or that are made from one. A rule follows those that it reads."""
    found: set[Pointer] = set()
    for rule in rules:
        generates = any(isinstance(part, Stamp | Serial | Token) for part in rule.value.walk())
        if generates or any(read.pointer in found for read in rule.value.reads("own")):
            found.add(rule.pointer)
            yield rule.pointer
