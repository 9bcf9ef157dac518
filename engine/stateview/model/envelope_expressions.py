"""The expressions that explain a member or a header of a response."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer


@dataclass(frozen=True, slots=True)
class Atom:
    """A situation by its name, or with `parameter` a test of the call: `given`, or `asks` for the `word`."""

    name: str
    parameter: str = ""
    word: str = ""
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Condition:
    atoms: tuple[Atom, ...]
    either: bool = False
    """One atom is enough."""


@dataclass(frozen=True, slots=True)
class Constant:
    value: Json


@dataclass(frozen=True, slots=True)
class Recorded:
    """No rule: the value in the recording that lends the envelope, else `sample`."""

    sample: Json = ABSENT
    volatile: bool = False
    """It changes by itself, so that any recorded value is as good as another."""


@dataclass(frozen=True, slots=True)
class Quantity:
    """A count or a position, by its name."""

    name: str
    omitted: int | None = None
    """The value at which the member is left out, as a link to the first page drops `page`."""


@dataclass(frozen=True, slots=True)
class Flag:
    condition: Condition


@dataclass(frozen=True, slots=True)
class Echo:
    """A value of the call."""

    parameter: str
    form: Literal["text", "parsed", "list"] = "text"
    default: Expression = Constant(ABSENT)


@dataclass(frozen=True, slots=True)
class Place:
    """The call's `path`, its `query` string, or the `noun` in its path."""

    part: Literal["path", "query", "noun"]
    singular: bool = False
    case: Literal["kept", "lower", "capital", "title"] = "kept"
    joiner: str | None = None
    """What stands between the noun's words."""


@dataclass(frozen=True, slots=True)
class Field:
    """A field of the first or the last entity shown."""

    pointer: Pointer
    last: bool = False


@dataclass(frozen=True, slots=True)
class Aggregate:
    """A figure over a field of all the matches. A `tally` counts each value, and `each` lists those shown."""

    function: Literal["sum", "min", "max", "mean", "tally", "each"]
    pointer: Pointer


@dataclass(frozen=True, slots=True)
class Cursor:
    """The token that asks for the next page."""


@dataclass(frozen=True, slots=True)
class SideLoaded:
    """The related entities that the call asked for."""

    order: Literal["mention", "relation", "text", "number"]


@dataclass(frozen=True, slots=True)
class Text:
    parts: tuple[str | Expression, ...]


@dataclass(frozen=True, slots=True)
class Link:
    """A URL made from the call's own."""

    base: Expression
    sets: tuple[tuple[str, Expression], ...] = ()
    """The parameters that it gives another value, adds or drops."""
    carries: bool = True
    """It repeats the call's other parameters."""
    order: Literal["kept", "sorted", "last", "first"] = "kept"
    """Where those in `sets` stand."""
    ranking: tuple[str, ...] = ()
    """Where given, the parameters stand in this order, whatever the call's."""
    bare: str = ""
    """The punctuation that is not percent-encoded."""
    plus: bool = True
    """A space is written as a plus."""


@dataclass(frozen=True, slots=True)
class PageMenu:
    """One entry for each page, between one for the page before and one for the page after."""

    link: Link
    parameter: str
    entries: tuple[Json, Json, Json]
    """As recorded: the entry before the pages, one page's, and the entry after them."""
    members: tuple[tuple[str, Literal["url", "label", "number", "current"]], ...]


@dataclass(frozen=True, slots=True)
class Choice:
    condition: Condition
    then: Expression
    otherwise: Expression


@dataclass(frozen=True, slots=True)
class Guess:
    """An expression that no recording bears out."""

    expression: Expression


Expression: TypeAlias = (
    Constant
    | Recorded
    | Quantity
    | Flag
    | Echo
    | Place
    | Field
    | Aggregate
    | Cursor
    | SideLoaded
    | Text
    | Link
    | PageMenu
    | Choice
    | Guess
)


def within(expression: Expression) -> Iterator[Expression]:
    """The expression and all that it is made of."""
    yield expression
    inner: Iterable[str | Expression] = ()
    match expression:
        case Text():
            inner = expression.parts
        case Link():
            inner = (expression.base, *(value for _, value in expression.sets))
        case PageMenu():
            inner = (expression.link,)
        case Choice():
            inner = (expression.then, expression.otherwise)
        case Guess():
            inner = (expression.expression,)
    for part in inner:
        if not isinstance(part, str):
            yield from within(part)
