"""Values sent as `{"json": …, "meta": {"values": {"0.createdAt": ["Date"]}}}`, as superjson writes them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from stateview.values.exact import ABSENT, Json, JsonObject, kind_of
from stateview.values.pointers import join, replaced, resolve

_UNDEFINED: Final = ["undefined"]
_STEP: Final = re.compile(r"(?:\\.|[^.])+")


def is_typed(value: Json) -> bool:
    return type(value) is dict and "json" in value and value.keys() <= {"json", "meta"}


def untyped(value: JsonObject) -> Json:
    """A member that was `undefined` travels as null, and is left out."""
    plain = value["json"]
    for steps, note in _notes(value):
        if note == _UNDEFINED and steps and not steps[-1].isdigit():
            plain = replaced(plain, join("", *steps), ABSENT)
    return plain


def _notes(value: JsonObject) -> Iterator[tuple[list[str], Json]]:
    notes = resolve(value, "/meta/values")
    for path, note in notes.items() if type(notes) is dict else [("", notes)] if type(notes) is list else ():
        yield [step.replace("\\.", ".") for step in _STEP.findall(path)], note


@dataclass(slots=True)
class TypedJson:
    notes: dict[tuple[str, str], Json] = field(default_factory=dict)
    """By a member's name and the JSON type of its value. The whole value has an empty name."""
    extras: JsonObject = field(default_factory=dict)
    """What `meta` has beside its notes."""

    @classmethod
    def of(cls, values: Sequence[JsonObject]) -> TypedJson:
        learned = cls()
        for value in values:
            for steps, note in _notes(value):
                name = next((step for step in reversed(steps) if not step.isdigit()), "")
                if note != _UNDEFINED or not steps:
                    learned.notes[name, kind_of(resolve(value["json"], join("", *steps)))] = note
                    learned.extras = {own: one for own, one in value["meta"].items() if type(one) not in (dict, list)}
        return learned

    def typed(self, value: Json) -> JsonObject:
        notes = dict(self._noted(value, "", ""))
        return {"json": value, "meta": {"values": notes.get("", notes), **self.extras}} if notes else {"json": value}

    def _noted(self, value: Json, path: str, name: str) -> Iterator[tuple[str, Json]]:
        if type(value) is dict:
            for own, member in value.items():
                yield from self._noted(member, path + "." + own.replace(".", "\\."), own)
        elif type(value) is list:
            for at, item in enumerate(value):
                yield from self._noted(item, f"{path}.{at}", name)
        elif note := self.notes.get((name, kind_of(value))):
            yield path[1:], note
