"""How a value is computed: a field that a write sets or a view shows, or a part of an envelope.

An expression may give nothing, which leaves a field alone and leaves a part of an envelope out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Final, Literal, TypeAlias

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.values.clocks import Spelling
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, join

CallPlace: TypeAlias = Literal["argument", "argument_list", "url", "first", "last"]
"""What an envelope reads: an argument as text or as its values, the call's URL, the first or the last entity shown."""
Place: TypeAlias = (
    Literal["sent", "body", "path", "query", "own", "before", "item", "side_entity", "keys", "user"] | CallPlace
)
"""`sent` is the body without its wrapper, `own` the entity as the write leaves it, `item` the element in hand,
`keys` those of all the entities that a call names, `user` the caller's name."""
LinkOrder: TypeAlias = Literal["kept", "sorted", "last", "first", "fixed"]


class Expression:
    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]] = ()

    def walk(self) -> Iterator[Expression]:
        """This expression and all that it is made of."""
        yield self
        for name in self.__match_args__:
            if isinstance(member := getattr(self, name), _MADE_OF):
                yield from _walk(member)

    def remade(self, change: Callable[[Expression], Expression]) -> Expression:
        """The expression with `change` applied to each part, the innermost first."""

        def remade(value: object) -> object:
            if type(value) is tuple:
                return tuple(map(remade, value))
            return value.remade(change) if isinstance(value, Expression) else value

        members = (remade(getattr(self, name)) for name in self.__match_args__)
        return change(type(self)(*members))

    @property
    def stamps(self) -> bool:
        return any(isinstance(part, Stamp) for part in self.walk())

    def reads(self, *places: Place) -> list[Read]:
        return [part for part in self.walk() if isinstance(part, Read) and part.place in places]


_MADE_OF: Final = (Expression, tuple)


def _walk(member: object) -> Iterator[Expression]:
    if isinstance(member, Expression):
        yield from member.walk()
    elif type(member) is tuple:
        for part in member:
            yield from _walk(part)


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
    either_spelling: bool = False
    """Some entities hold the number as text, and others as a number."""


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
    needs_all: bool = True
    """Without one of its parts it gives nothing. Otherwise the text has a gap, and is in doubt."""


@dataclass(frozen=True, slots=True)
class Combined(Expression):
    operator: str
    left: Expression
    right: Expression
    key: Pointer | tuple[Pointer, ...] = ""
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
class Amended(Expression):
    """The array with one element written by its own rules, as an entity would be."""

    array: Expression
    key: Pointer
    name: Expression
    """What that element holds at `key`."""
    rules: tuple[FieldRule, ...]


@dataclass(frozen=True, slots=True)
class LookupPlace:
    """Where a lookup searches: the entities of a type, or the copies that they hold in one field."""

    type_id: str
    field: Pointer = ""


@dataclass(frozen=True, slots=True)
class Lookup(Expression):
    """The object whose member at `key` equals the source."""

    source: Expression
    key: Pointer
    places: tuple[LookupPlace, ...]
    take: Pointer = ""
    like: Json = None
    """A recorded copy. The object is cut to its members."""
    recorded: tuple[Json, ...] = ()
    """Copies that only the answers to writes showed."""
    closed: bool = False
    """The places hold all that may be named, so any other name is refused."""
    respells: bool = False
    """A number becomes text, or text a number, where `like` has it so."""


@dataclass(frozen=True, slots=True)
class Children(Expression):
    """The entities of a type that hold the parent's id in a field, and a value in each of `having`."""

    type_id: str
    field: Pointer
    parent: Expression
    having: tuple[Pointer, ...] = ()
    by: tuple[Pointer, ...] = ()
    """The fields that order them."""
    falling: bool = False
    precedence: tuple[tuple[str, ...], ...] = ()
    """The order of their values in those fields, less the parent's id, where that is neither rising nor falling."""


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
    """The recordings fit the rivals as well. A call on which one gives another value is in doubt."""

    value: Expression
    rivals: tuple[Expression, ...]
    doubt: Doubt


# The rest need the facts of a read, and so occur only in envelopes.


@dataclass(frozen=True, slots=True)
class Condition(Expression):
    """A situation by its name, or with `parameter` a test of the call: `given`, or `asks` for the `word`."""

    name: str
    parameter: str = ""
    word: str = ""
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Recorded(Expression):
    """No rule: the value in the recording that lends the envelope, else `sample`."""

    sample: Json = ABSENT
    volatile: bool = False
    """It changes by itself, so that any recorded value is as good as another."""


@dataclass(frozen=True, slots=True)
class Quantity(Expression):
    """A count or a position, by its name."""

    name: str
    omitted: int | None = None
    """The value at which the member is left out, as a link to the first page drops `page`."""


@dataclass(frozen=True, slots=True)
class Noun(Expression):
    """The name of the type, as the call's path has it."""

    singular: bool
    case: str
    """`kept`, `lower`, `capital` or `title`."""
    joiner: str | None
    """What stands between the noun's words."""


@dataclass(frozen=True, slots=True)
class Aggregate(Expression):
    """A figure over a field of all the matches. A `tally` counts each value, and `distinct` lists them."""

    function: Literal["sum", "min", "max", "mean", "tally", "count", "distinct"]
    pointer: Pointer
    value: Json = None
    """A `count` is of the entities that hold this."""
    whole: bool = False
    """It is taken over the whole collection, whatever the call's conditions."""


@dataclass(frozen=True, slots=True)
class NextCursor(Expression):
    """The token that asks for the next page."""


@dataclass(frozen=True, slots=True)
class SideLoaded(Expression):
    """The related entities that the call asked for."""

    order: Literal["mention", "relation", "text", "number"]


@dataclass(frozen=True, slots=True)
class Link(Expression):
    """A URL made from the call's own."""

    base: Expression
    sets: tuple[tuple[str, Expression], ...] = ()
    """The parameters that it gives another value, adds or drops."""
    carries: bool = True
    """It repeats the call's other parameters."""
    order: LinkOrder = "kept"
    """Where those in `sets` stand. `fixed` puts all in the order of `names`."""
    bare: str = ""
    """The punctuation that is not percent-encoded."""
    plus: bool = True
    """A space is written as a plus."""
    names: tuple[str, ...] = ()


UNEXPLAINED: Final = Doubt(DoubtCode.UNEXPLAINED_RESPONSE, "The recordings do not show how this call sets a value.")


def first_of(*options: Expression | None) -> Expression:
    given = tuple(option for option in options if option is not None)
    return given[0] if len(given) == 1 else First(given)


def when(condition: Condition, then: Expression, otherwise: Expression) -> Choice:
    return Choice(condition, (Case(True, then), Case(False, otherwise)))


def argument(name: str) -> Read:
    return Read("argument", join("", name))


def guessed(expression: Expression) -> Doubted:
    """No recording bears it out."""
    return Doubted(expression, UNEXPLAINED)


def unrivalled(expression: Expression) -> Expression:
    return unrivalled(expression.value) if isinstance(expression, Rivalled) else expression


def first_case(expression: Expression) -> Expression:
    return expression.cases[0].then if isinstance(expression, Choice) else expression
