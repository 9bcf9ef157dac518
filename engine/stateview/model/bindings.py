"""What turns a call into a query tree. Each open question about a list is a slot, and learning fills the slots."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Final, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from stateview.basis.evidence import Doubt, Rival
from stateview.model.query_tree import Condition, Field, Query, SortKey

Value = TypeVar("Value")
PagingRole: TypeAlias = Literal["limit", "offset", "page", "end", "range"]


@dataclass(frozen=True, slots=True)
class Filter:
    """Keeps the entities in which any of the fields passes."""

    fields: tuple[Field, ...]
    operator: str = "eq"
    negated: bool = False
    ignore_case: bool = False
    separator: str = ""
    """Splits one value into several."""
    every: bool = False
    """All of several values must pass, not just one."""
    by_day: bool = False
    search: bool = False
    ranked: bool = False
    """Matches in an earlier field are listed first."""

    @property
    def role(self) -> str:
        return "search" if self.search else "filter"


@dataclass(frozen=True, slots=True)
class Sort:
    descending: bool = False
    """The direction when the call names none."""
    role = "sort"


@dataclass(frozen=True, slots=True)
class Direction:
    inverted: bool = False
    """`ascending=true`, as opposed to `reverse=true`."""
    role = "direction"


@dataclass(frozen=True, slots=True)
class Paging:
    meaning: PagingRole
    base: int = 0
    """The number of the first page or row. For an end or a range, 1 if the last row is included.

    For a limit, 1 if it takes the last rows and not the first.
    """

    @property
    def role(self) -> str:
        return self.meaning


@dataclass(frozen=True, slots=True)
class Cursor:
    meaning: str
    """`offset`, `page`, `opaque`, or the side of the entity that it names: `after`, `before`, `from`."""
    field: Field = ()
    encoding: str = "plain"
    before: str = ""
    """The decoded text around the part that varies."""
    after: str = ""
    known: tuple[tuple[str, int], ...] = ()
    """The offset of each opaque value that was recorded."""
    role = "cursor"


@dataclass(frozen=True, slots=True)
class Joiner:
    """Says whether all or any of the values of `target` must pass; without a target, of the call's conditions."""

    target: str = ""
    role = "expression"


@dataclass(frozen=True, slots=True)
class Inert:
    role = "inert"


Binding: TypeAlias = Filter | Sort | Direction | Paging | Cursor | Joiner | Inert


@dataclass(frozen=True, slots=True)
class SortWord:
    """What one value of a sort parameter orders by."""

    fields: tuple[Field, ...]
    descending: bool | None = None
    """Its own direction, as `newest` has."""
    as_text: bool = False


@dataclass(frozen=True, slots=True)
class DefaultFilter:
    """Applies unless the call tests the same field or gives one of the parameters `lifted_by`."""

    condition: Condition
    lifted_by: tuple[str, ...] = ()


class Slot(NamedTuple, Generic[Value]):
    kind: Literal["parameter", "value", "word", "default", "convention"]
    name: str
    unset: Value


@lru_cache(maxsize=4096)
def parameter_slot(key: str) -> Slot[Binding | None]:
    return Slot("parameter", key, None)


@lru_cache(maxsize=4096)
def value_slot(key: str, text: str) -> Slot[Condition | None]:
    """For a value that is a word rather than data: `state=all`, `assignee=me`."""
    return Slot("value", f"{key}={text}", None)


def word_slot(word: str) -> Slot[SortWord | None]:
    return Slot("word", word, None)


DEFAULT_FILTERS: Final[Slot[tuple[DefaultFilter, ...]]] = Slot("default", "default filter", ())
DEFAULT_ORDER: Final[Slot[tuple[SortKey, ...]]] = Slot("default", "default order", ())
DEFAULT_LIMIT: Final[Slot[int | None]] = Slot("default", "default page size", None)
NUMBERED_LIMIT: Final[Slot[int | None]] = Slot("default", "numbered page size", None)
MAX_LIMIT: Final[Slot[int | None]] = Slot("default", "maximum page size", None)

COLLATION: Final[Slot[str]] = Slot("convention", "collation", "binary")
NULLS: Final[Slot[str]] = Slot("convention", "nulls", "low")
TIES: Final[Slot[str]] = Slot("convention", "ties", "state")
FOLDING: Final[Slot[str]] = Slot("convention", "case folding", "unicode")
NEGATED_NULLS: Final[Slot[str]] = Slot("convention", "negated nulls", "dropped")
COMPARED_NULLS: Final[Slot[str]] = Slot("convention", "compared nulls", "dropped")
ZERO_LIMIT: Final[Slot[str]] = Slot("convention", "zero limit", "nothing")
NEGATIVE_LIMIT: Final[Slot[str]] = Slot("convention", "negative limit", "everything")
COMMA: Final[Slot[str]] = Slot("convention", "comma", "and")

Choices: TypeAlias = Mapping[Slot[Any], Any]


@dataclass(frozen=True, slots=True)
class Syntax:
    """Where a list's calls hold operators inside their values."""

    expressions: frozenset[str] = frozenset()
    """The parameters whose values are expressions."""
    plain: frozenset[str] = frozenset()
    """The parameters that were recorded with other values."""
    prefixed: bool = False
    """Values may start with an operator, as in `gt.5` or `>=5`."""


@dataclass(frozen=True, slots=True)
class SharedConventions:
    """What an application does on its lists, for the parameters that one of them never recorded."""

    parameters: Mapping[str, Binding] = field(default_factory=dict)
    idioms: Mapping[tuple[str, ...], Filter] = field(default_factory=dict)
    """By the words that remain of a filter's name once its field is taken out."""


@dataclass(frozen=True, slots=True, eq=False)
class Grammar:
    """All that serving needs to read the calls of one list."""

    choices: Choices = field(default_factory=dict)
    costs: Mapping[Slot[Any], float] = field(default_factory=dict)
    """How unlikely each choice was before any recording was seen."""
    recorded: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """By parameter, the values that were recorded."""
    syntax: Syntax = Syntax()
    shared_conventions: SharedConventions = field(default_factory=SharedConventions)
    rivals: Mapping[Slot[Any], tuple[Rival, ...]] = field(default_factory=dict)
    weak_points: Mapping[Slot[Any], Doubt] = field(default_factory=dict)
    """A doubt for every call that depends on the slot."""
    guesses: Mapping[str, str] = field(default_factory=dict)
    """By parameter, why its role was never tested. A value that was not recorded then names a doubt."""
    reproduced: frozenset[tuple[str, Query]] = frozenset()
    """The collections and queries of recorded lines, which need no caveat."""
    exhausted: Mapping[str, frozenset[frozenset[Condition]]] = field(default_factory=dict)
    """By collection, the sets of conditions whose matches were all recorded."""
