"""What every dialect's exchanges are read into."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final, NamedTuple, Protocol

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.values.equality import freeze
from stateview.values.exact import ABSENT, Json, JsonObject, dumps
from stateview.values.pointers import Pointer

TYPENAME: Final = "__typename"
ERRORS: Final = "$errors"
"""The only member of what stands in a result where a field below the root failed."""


@dataclass(frozen=True, slots=True)
class Selected:
    """A field that a caller asks for. An RPC method is a root field."""

    name: str
    alias: str
    arguments: JsonObject = field(default_factory=dict)
    selection: tuple[Selected, ...] = ()
    whole: bool = False
    """Its objects also show the members that come unasked."""
    conditions: tuple[str, ...] = ()
    """The types that an object must be of to show it."""
    location: tuple[int, int] = (1, 1)
    argument_types: Mapping[str, str] = field(default_factory=dict)
    """The declared types of the arguments that were variables."""
    enums: frozenset[Pointer] = frozenset()
    """The arguments that a document spells without quotes. Positions in arrays are left out."""

    @property
    def opens(self) -> bool:
        """Otherwise its value is a scalar, even if that is a JSON object."""
        return self.whole or bool(self.selection)

    @property
    def stored_name(self) -> str:
        """`avatar(size: 40)` is another member than `avatar(size: 80)`."""
        return f"{self.name}({dumps(self.arguments, sort_keys=True).decode()[1:-1]})" if self.arguments else self.name

    @property
    def signature(self) -> Hashable:
        """Equal for fields that get the same result."""
        below = frozenset(one.signature for one in self.selection)
        return self.name, self.alias, freeze(self.arguments), below, self.whole, self.conditions


def merged_by_alias(fields: Iterable[Selected]) -> list[Selected]:
    """Two fragments may select the same field, each with members of its own."""
    merged: dict[str, Selected] = {}
    for one in fields:
        first = merged.setdefault(one.alias, one)
        if first is not one:
            merged[one.alias] = replace(first, selection=(*first.selection, *one.selection))
    return list(merged.values())


class FieldResult(NamedTuple):
    """What one root field or method gave."""

    value: Json = ABSENT
    errors: tuple[Json, ...] = ()
    status: int = 200
    fatal: bool = False
    """Its failure leaves the other fields of its operation without data too."""


@dataclass(frozen=True, slots=True)
class Invocation:
    """One operation or method call. A batch has several."""

    name: str
    fields: tuple[Selected, ...] = ()
    writes: bool | None = None
    """None where the dialect does not say."""
    sent: Json = None
    """Its part of the request."""


class Endpoint(Protocol):
    """One address that speaks a dialect."""

    @property
    def path(self) -> str: ...

    @property
    def language(self) -> str: ...

    def read(self, call: Call) -> list[Invocation] | None:
        """None for a call that is not in the dialect. Raises InputError for one that is malformed or too large."""

    def results(self, invocations: Sequence[Invocation], record: Record) -> list[list[FieldResult | None]]:
        """By invocation and field. None where the record does not tell."""

    def reply(
        self, call: Call, invocations: Sequence[Invocation], results: Sequence[Sequence[FieldResult]]
    ) -> tuple[int, Json]:
        """The status and the body."""

    def error(self, code: str, message: str) -> Json:
        """One of a field's `errors`, for a failure of the stand-in's own."""

    def call_for(self, asked: Selected, writes: bool, like: Call) -> Call | None:
        """A request for one field, sent as the recorded call was."""


def is_failure(value: Json) -> bool:
    return type(value) is dict and ERRORS in value
