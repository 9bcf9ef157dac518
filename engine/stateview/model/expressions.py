"""How a write computes a value. An expression may give nothing, which leaves its field alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Literal, TypeAlias

from stateview.basis.evidence import Doubt
from stateview.values.clocks import Spelling
from stateview.values.exact import Json
from stateview.values.pointers import Pointer

Place: TypeAlias = Literal["sent", "body", "path", "query", "own", "before", "item", "side_entity"]
"""`sent` is the body without its wrapper, `own` the entity as the write leaves it, `item` the element in hand."""


class Expression:
    __slots__ = ()

    def walk(self) -> Iterator[Expression]:
        """This expression and all that it is made of."""
        yield self
        for member in fields(self):  # type: ignore[arg-type]
            value = getattr(self, member.name)
            for part in value if type(value) is tuple else (value,):
                if isinstance(part, Expression):
                    yield from part.walk()

    def remade(self, change: Callable[[Expression], Expression]) -> Expression:
        """The expression with `change` applied to each part, the innermost first."""

        def remade(value: object) -> object:
            if type(value) is tuple:
                return tuple(map(remade, value))
            return value.remade(change) if isinstance(value, Expression) else value

        members = (remade(getattr(self, member.name)) for member in fields(self))  # type: ignore[arg-type]
        return change(type(self)(*members))

    @property
    def stamps(self) -> bool:
        return any(isinstance(part, Stamp) for part in self.walk())

    def reads(self, *places: Place) -> list[Read]:
        return [part for part in self.walk() if isinstance(part, Read) and part.place in places]


@dataclass(frozen=True, slots=True)
class Read(Expression):
    place: Place
    pointer: Pointer


@dataclass(frozen=True, slots=True)
class Constant(Expression):
    value: Json


@dataclass(frozen=True, slots=True)
class Drop(Expression):
    """Removes the field."""


@dataclass(frozen=True, slots=True)
class Stamp(Expression):
    spelling: Spelling | None
    """None writes the day alone."""
    offset: int = 0
    """In seconds from now, as for an expiry."""


@dataclass(frozen=True, slots=True)
class Serial(Expression):
    """One step above every number that the field holds or has held."""

    type_id: str | None
    """Whose entities hold the numbers. None for a number that only answers show."""
    field: Pointer
    per_collection: bool = False
    per_field: Read | None = None
    """Counts apart for each value of this field."""
    step: int = 1
    floor: int = 0
    """The recordings show that the application had got this far."""
    prefix: str | None = None
    """The number is text, after this prefix."""
    width: int = 0
    reuses: bool = False
    """A deleted number is given out again."""


@dataclass(frozen=True, slots=True)
class Token(Expression):
    """A made-up identifier. Each `#` of the layout is one character of the alphabet."""

    layout: str
    alphabet: str
    above: Serial | None = None
    """Each one sorts after those that this field holds, as identifiers that begin with a time do."""


@dataclass(frozen=True, slots=True)
class Formatted(Expression):
    source: Expression
    format: str
    argument: Json = None


@dataclass(frozen=True, slots=True)
class Composed(Expression):
    """The parts, joined as text."""

    parts: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Combined(Expression):
    operator: str
    left: Expression
    right: Expression
    key: Pointer = ""
    """What tells the elements of an array apart."""


@dataclass(frozen=True, slots=True)
class FieldRule(Expression):
    pointer: Pointer
    value: Expression
    rule: str = ""
    """The catalogue entry that found it."""


@dataclass(frozen=True, slots=True)
class Built(Expression):
    """An object made by its own rules; null or nothing when `source` is."""

    source: Expression
    rules: tuple[FieldRule, ...]


@dataclass(frozen=True, slots=True)
class Each(Expression):
    source: Expression
    element: Expression


@dataclass(frozen=True, slots=True)
class Pool:
    """The entities of a type, or the copies that they hold in one field."""

    type_id: str
    field: Pointer = ""


@dataclass(frozen=True, slots=True)
class Lookup(Expression):
    """The object whose member at `key` equals the source."""

    source: Expression
    key: Pointer
    pools: tuple[Pool, ...]
    take: Pointer = ""
    like: Json = None
    """A recorded copy. The object is cut to its members."""
    recorded: tuple[Json, ...] = ()
    """Copies that only the answers to writes showed."""
    closed: bool = False
    """The pools hold all that may be named, so any other name is refused."""


@dataclass(frozen=True, slots=True)
class Case(Expression):
    when: Json
    then: Expression


@dataclass(frozen=True, slots=True)
class Choice(Expression):
    source: Expression
    cases: tuple[Case, ...]


@dataclass(frozen=True, slots=True)
class First(Expression):
    """The first option that gives something."""

    options: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class OnChange(Expression):
    """Gives nothing unless the write changed a field that `value` reads."""

    value: Expression


@dataclass(frozen=True, slots=True)
class Doubted(Expression):
    value: Expression
    doubt: Doubt


@dataclass(frozen=True, slots=True)
class Rivalled(Expression):
    """The recordings fit the rival as well. A call on which the two differ is in doubt."""

    value: Expression
    rival: Expression
    doubt: Doubt


def first_of(*options: Expression | None) -> Expression:
    given = tuple(option for option in options if option is not None)
    return given[0] if len(given) == 1 else First(given)
