"""What a sheet shows: a tree of rows, any level of which may be made only when it is looked at."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Final, Generic, NamedTuple, TypedDict, TypeVar, overload

from stateview_tui.display import Link, Part, Parts, Span, links_in, muted, plain

if TYPE_CHECKING:
    from stateview.basis.calls import Call
    from stateview.manifest.tools import Exclusion
    from stateview.review.override_offers import OverrideOffer
    from stateview.review.subjects import Subject

Item = TypeVar("Item")

PROSE_LINES: Final = 1000
LABEL_WIDTH: Final = 12
BULLET: Final = muted("•")


class Topic(TypedDict, total=False):
    """What a row is about, and so what the commands act on. A row inherits from the rows that hold it."""

    value: object
    pointer: str
    body: object
    call: Call
    subject: Subject | None
    subjects: Sequence[Subject]
    """All that a row stands for, when it stands for several. A verdict is given on them together."""
    ordinal: int
    tool: str
    type_id: str | None
    parameter: str
    exclusion: Exclusion
    rival: OverrideOffer
    """The override that would choose this rival."""


class Cell(NamedTuple):
    parts: Parts
    lead: Parts = ()
    """An indent, sign or label. Wrapped lines hang after it."""
    shade: str = "plain"
    peers: tuple[str, ...] = ()
    """The paths that it must not be cut to look like, its own among them."""


class Column(NamedTuple):
    title: str = ""
    width: int = 0
    """0 shares out the room that the others leave."""
    right: bool = False
    keeps_end: bool = False
    """Text that is too long loses its start, as suits a path."""


@dataclass(slots=True)
class Columns:
    """Shared by the rows of one table."""

    members: Sequence[Column]
    first: int = 1
    """Columns between the leftmost, which stays, and this one are scrolled away."""


@dataclass(slots=True)
class Row:
    cells: Sequence[Cell]
    columns: Columns | None = None
    lines: int = 1
    """How many lines it may wrap to, even when wrapping is off."""
    gap: bool = False
    """An empty line goes above it."""
    children: Sequence[Row] = ()
    starts_open: bool = True
    folded: Sequence[Cell] | None = None
    """Shown in place of `cells` while the children are hidden."""
    unfolds_quietly: bool = False
    """It bears no mark while it is folded."""
    heads_columns: bool = False
    """It shows on which side columns are out of view."""
    stop: bool = False
    """A difference, at which stepping stops."""
    holds_stops: bool = False
    topic: Topic = field(default_factory=Topic)

    @property
    def text(self) -> str:
        return " ".join(plain([*cell.lead, *cell.parts]) for cell in self.cells)

    @property
    def links(self) -> list[Link]:
        return list(dict.fromkeys(link for cell in self.cells for link in links_in(cell.parts)))


class Lazy(Sequence[Item], Generic[Item]):
    """A sequence whose items are made when they are asked for."""

    def __init__(self, length: int, make: Callable[[int], Item]) -> None:
        self._length = length
        self._maker = make

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | Sequence[Item]:
        if isinstance(index, slice):
            return each(range(len(self))[index], self._make)
        return self._make(range(len(self))[index])

    def _make(self, index: int) -> Item:
        return self._maker(index)


class Deferred(Lazy[Item]):
    """A sequence that is not empty, and is made whole when it is first looked into."""

    def __init__(self, make: Callable[[], Sequence[Item]]) -> None:
        self._made = cache(make)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self._made())

    def _make(self, index: int) -> Item:
        return self._made()[index]


Source = TypeVar("Source")


def each(sources: Sequence[Source], make: Callable[[Source], Item]) -> Sequence[Item]:
    return Lazy(len(sources), lambda index: make(sources[index]))


def chained(first: Sequence[Item], second: Sequence[Item]) -> Sequence[Item]:
    split = len(first)
    return Lazy(split + len(second), lambda index: first[index] if index < split else second[index - split])


def prose(*parts: Part, lead: Parts = (), gap: bool = False, topic: Topic | None = None) -> Row:
    return Row([Cell(parts, lead)], lines=PROSE_LINES, gap=gap, topic=topic or {})


def bullet(*parts: Part, mark: Part = BULLET, topic: Topic | None = None) -> Row:
    return prose(*parts, lead=[mark, " "], topic=topic)


def fact(label: str, *parts: Part, topic: Topic | None = None) -> Row:
    return prose(*parts, lead=[muted(label.ljust(LABEL_WIDTH))], topic=topic)


def table_row(columns: Columns | None, *cells: Part | list[Part], topic: Topic | None = None) -> Row:
    return Row([Cell(cell if isinstance(cell, list) else [cell]) for cell in cells], columns, topic=topic or {})


def titles(columns: Columns, chosen: int | None = None, order: tuple[int, bool] | None = None) -> Row:
    """`order` is the column that the rows are sorted by, and whether they descend."""
    arrows = {order[0]: " ↓" if order[1] else " ↑"} if order else {}
    cells = [
        Cell([Span(column.title + arrows.get(at, ""), "tab" if at == chosen else "muted")])
        for at, column in enumerate(columns.members)
    ]
    return Row(cells, columns, heads_columns=True)


def section(
    title: str, rows: Sequence[Row], *note: Part, starts_open: bool = True, holds_stops: bool = False
) -> list[Row]:
    """A heading that folds its rows, or nothing if there are none."""
    if not rows:
        return []
    heading = Cell([Span(title, "heading"), "  ", *note])
    return [Row([heading], lines=3, gap=True, children=rows, starts_open=starts_open, holds_stops=holds_stops)]
