"""Overrides that say how a value or a whole answer is made."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Self

from stateview.basis.calls import Call, split_query
from stateview.basis.overrides.base import FieldOverride, Override
from stateview.values.exact import ABSENT, Json, dumps, loads
from stateview.values.pointers import dotted
from stateview.values.text import shortened

_SHOWN_OF_AN_ANSWER: Final = 60


@dataclass(frozen=True)
class SetMemberRule(Override):
    kind, format = "member-rule", 2
    saved_as = ("target", "value")

    member: str
    """A pointer into the envelope, or a header's name."""
    rule: str
    """Such as `total`, `when more` or `constant 20`."""

    def describe(self, subject: str, meaning: str = "") -> str:
        member = dotted(self.member) if self.member.startswith("/") else f"the header {self.member}"
        return f"Set the rule of {member} to {meaning or self.rule} in {subject}"


@dataclass(frozen=True)
class SetFieldRule(FieldOverride):
    kind, format = "field-rule", 2
    saved_as = ("target", "value")

    rule: str
    """Such as `sent /title`, `slug of field /title`, `now` or `constant "open"`."""

    def describe(self, subject: str, meaning: str = "") -> str:
        return f"Set the rule of {dotted(self.field)} to {meaning or self.rule} in {subject}"


@dataclass(frozen=True)
class SetAnswer(Override):
    format = 2

    answer: str
    """A status, then a JSON body if there is one: `404 {"detail": "Not found."}`."""

    def __post_init__(self) -> None:
        status = self.answer.partition(" ")[0]
        if not (status.isascii() and status.isdecimal() and len(status) == 3 and "200" <= status <= "599"):
            raise ValueError('an answer starts with a status from 200 to 599, as in 404 {"error": "not found"}')
        _json_in(self.answer[3:], "the answer's body")

    @property
    def status(self) -> int:
        return int(self.answer[:3])

    @property
    def body(self) -> Json:
        return _json_in(self.answer[3:], "the answer's body")


class SetMissingAnswer(SetAnswer):
    """In the body's texts, a path parameter in braces stands for its value: `"No book {id}"`."""

    kind = "missing-answer"
    saved_as = ("value",)

    def describe(self, subject: str) -> str:
        return f"Answer a missing item with {shortened(self.answer, _SHOWN_OF_AN_ANSWER)} in {subject}"


@dataclass(frozen=True)
class FixAnswer(SetAnswer):
    """One call gets this answer, whatever the state holds. It need not belong to a tool."""

    kind = "fixed-answer"
    saved_as = ("value", "target")
    optional = ("target",)

    arguments: str = ""
    """What follows the path in the call: `?page=2`, a JSON body, or both with a space between."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.call

    @classmethod
    def of(cls, call: Call, answer: str) -> Self:
        query = call.target.removeprefix(call.path)
        return cls(call.method, call.path, answer, f"{query} {json_text(call.body)}".strip())

    @cached_property
    def call(self) -> Call:
        query, _, body = self.arguments.partition(" ") if self.arguments.startswith("?") else ("", "", self.arguments)
        return Call(self.method, self.path, split_query(query[1:]), _json_in(body, "the call's body"))

    @property
    def question(self) -> Hashable:
        return self.kind, self.call.line

    def describe(self, subject: str) -> str:
        return f"Fix the answer to {self.method} {self.call.target} as {shortened(self.answer, _SHOWN_OF_AN_ANSWER)}"


def answer_text(status: int, body: Json) -> str:
    return f"{status} {json_text(body)}".strip()


def json_text(value: Json) -> str:
    return "" if value is ABSENT else dumps(value).decode()


def _json_in(text: str, what: str) -> Json:
    try:
        return loads(text.encode()) if text.strip() else ABSENT
    except ValueError as error:
        raise ValueError(f"{what} is not valid JSON ({error})") from None
