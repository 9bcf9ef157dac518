"""The tree that every list call becomes: conditions, an order and a window.

The nodes are named tuples because they key the caches, where a dataclass would hash slowly.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal, NamedTuple, TypeAlias

from stateview.values.pointers import Pointer, join


class Pick(NamedTuple):
    """The element of an array of pairs whose `member` is `key`: `loss` in `[{"key": "loss", "value": 0.2}]`."""

    member: str
    key: str


class Join(NamedTuple):
    """From a value to the entity of another type that holds it in `target`."""

    type_id: str
    target: Pointer


Field: TypeAlias = tuple[str | Pick | Join, ...]
"""The way to a value. Every array on the way is looked into."""

POSITION: Final[Field] = ()
"""An entity's place in the state, which stands in for a row number that the application does not show."""


def names_in(field: Field) -> list[str]:
    return [step if isinstance(step, str) else step.key for step in field if not isinstance(step, Join)]


def is_joined(field: Field) -> bool:
    return Join in map(type, field)


def pointer_to(field: Field) -> Pointer:
    return join("", *names_in(field))


class Test(NamedTuple):
    """Holds when any value of the field stands in the operator's relation to any of `values`."""

    field: Field
    operator: str = "eq"
    values: tuple[str, ...] = ()
    negated: bool = False
    nulls: bool = False
    """Entities without a value pass."""
    folding: str = "exact"
    by_day: bool = False
    """Instants compare by their date alone."""


class Group(NamedTuple):
    kind: Literal["and", "or", "not"]
    parts: tuple[Condition, ...]


Condition: TypeAlias = Test | Group

EVERYTHING: Final = Group("and", ())


def grouped(kind: Literal["and", "or"], parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else Group(kind, tuple(parts))


def leaves_of(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Test):
        yield condition
    else:
        for part in condition.parts:
            yield from leaves_of(part)


class SortKey(NamedTuple):
    field: Field
    descending: bool = False
    nulls_first: bool = False
    collation: str = "binary"
    as_text: bool = False
    """Strings that spell numbers or instants compare as strings all the same."""


class Order(NamedTuple):
    keys: tuple[SortKey, ...] = ()
    ties: tuple[SortKey, ...] = ()
    """Decide between entities that the keys leave level. State order decides last."""
    first: tuple[Condition, ...] = ()
    """Entities that meet an earlier one of these come first, whatever the keys say."""


class CursorPosition(NamedTuple):
    """The entity at which a cursor points."""

    field: Field
    value: str
    side: str
    """The page lies `after` it, `before` it, or starts `from` it."""


class Window(NamedTuple):
    offset: int = 0
    limit: int | None = None
    anchor: CursorPosition | None = None
    last: int | None = None
    """Of the rows that the rest leaves, only so many at the end."""


class Query(NamedTuple):
    conditions: tuple[Condition, ...] = ()
    order: Order = Order()
    window: Window = Window()
