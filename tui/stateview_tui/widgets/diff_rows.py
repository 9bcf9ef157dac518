"""A value and its differences as rows, side by side or unified, with the equal parts folded."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Final, TypeAlias

from stateview.values.diff import Difference
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, join, split
from stateview.values.text import counted
from stateview_tui.display import Part, Parts, bad, good, muted, warn
from stateview_tui.widgets.json_rows import INDENT, brackets, json_row, label_of, members_of
from stateview_tui.widgets.rows import Cell, Column, Columns, Row, Topic, each, prose

_HALVES: Final = Columns([Column(), Column()])
_SIDES: Final = ((bad("- "), "removed"), (good("+ "), "added"))
_VALUE_LINES: Final = 4
_NO_SIGN: Final = "  "

_Maker: TypeAlias = Callable[[], Row]


@dataclass(frozen=True, slots=True)
class Diff:
    """The right side is never needed whole: the differences hold all in which it departs from the left."""

    left: Json
    differences: Sequence[Difference]
    titles: tuple[str, str]
    side_by_side: bool
    explain: Callable[[Difference], Parts] = field(default=lambda _: ())
    """A note to go under a difference."""

    def rows(self) -> list[Row]:
        (minus, _), (plus, _) = _SIDES
        left, right = [minus, muted(self.titles[0])], [plus, muted(self.titles[1])]
        titles = Row([Cell(left), Cell(right)], _HALVES) if self.side_by_side else prose(*left, "   ", *right)
        # What is not in the body, such as the status, has a name in the place of a pointer.
        outside = [one for one in self.differences if one.pointer[:1] not in ("", "/")]
        inside = [one for one in self.differences if one.pointer[:1] in ("", "/")]
        makers = [make for one in outside for make in self._difference(one, one.pointer, 0)]
        makers += self._member(self.left, "", None, inside, 0) if inside or not outside else ()
        rows = [make() for make in makers]
        for row in rows:
            row.topic["body"] = self.left
        return [titles, *rows]

    def _member(
        self, value: Json, pointer: Pointer, name: str | None, differences: Sequence[Difference], depth: int
    ) -> Iterator[_Maker]:
        here = [one for one in differences if one.pointer == pointer]
        inside = [one for one in differences if one.pointer != pointer]
        for difference in here:
            yield from self._difference(difference, name, depth)
        if inside and type(value) in (dict, list):
            yield partial(self._holder, value, pointer, name, inside, depth)
        elif all(one.kind == "moved" for one in here) and value is not ABSENT:
            yield lambda: self._equal(json_row(value, pointer, name, depth))

    def _holder(self, value: Json, pointer: Pointer, name: str | None, inside: Sequence[Difference], depth: int) -> Row:
        opening, closing = brackets(value)
        owner = inside[0].item_id if name is None and depth else None
        parts: list[Part] = [*label_of(name), opening, muted(f"  id {owner}" if owner else "")]
        makers: list[_Maker] = [
            *self._members(value, pointer, inside, depth + 1),
            partial(self._plain, [closing], depth),
        ]
        row = self._plain(parts, depth)
        row.children, row.holds_stops = each(makers, lambda make: make()), True
        row.topic = Topic(value=value, pointer=pointer)
        return row

    def _members(self, value: Json, pointer: Pointer, inside: Sequence[Difference], depth: int) -> Iterator[_Maker]:
        held, extras = _by_position(value, inside, len(split(pointer)))
        member, start = members_of(value), 0
        for position in sorted({*held, *extras}):
            if start < position:
                yield partial(self._equal_run, value, pointer, range(start, position), depth)
            start = position
            for extra in extras.get(position, ()):
                yield from self._difference(extra, split(extra.pointer)[-1] if type(value) is dict else None, depth)
            if position in held:
                step, inner = member(position)
                name = step if isinstance(step, str) else None
                yield from self._member(inner, join(pointer, step), name, held[position], depth)
                start += 1
        if start < len(value):
            yield partial(self._equal_run, value, pointer, range(start, len(value)), depth)

    def _equal_run(self, value: Json, pointer: Pointer, positions: range, depth: int) -> Row:
        member = members_of(value)

        def equal(position: int) -> Row:
            step, inner = member(position)
            return self._equal(json_row(inner, join(pointer, step), step if isinstance(step, str) else None, depth))

        if len(positions) == 1:
            return equal(positions[0])
        words = counted(len(positions), "equal member" if type(value) is dict else "equal item")
        cell = Cell([muted(words)], [_NO_SIGN, INDENT * depth])
        return Row([cell], children=each(positions, equal), starts_open=False)

    def _difference(self, difference: Difference, name: str | None, depth: int) -> Iterator[_Maker]:
        if difference.kind == "moved":
            words = f"moved from place {difference.recorded + 1} to {difference.rendered + 1}"
            yield lambda: replace(prose(warn(words), lead=[warn("↕ "), INDENT * depth]), stop=True)
        else:
            values = enumerate((difference.recorded, difference.rendered))
            sides = [
                partial(self._side, side, value, difference.pointer, name, depth)
                for side, value in values
                if value is not ABSENT
            ]
            if self.side_by_side and len(sides) == 2 and not _nested(difference):
                yield lambda: replace(sides[0](), cells=[sides[at]().cells[at] for at in (0, 1)], stop=True)
            else:
                yield lambda: replace(sides[0](), stop=True)
                yield from sides[1:]
        if note := self.explain(difference):
            topic = Topic(pointer=difference.pointer)
            yield lambda: prose(*note, lead=[_NO_SIGN, INDENT * depth, muted("↳ ")], topic=topic)

    def _side(self, side: int, value: Json, pointer: Pointer, name: str | None, depth: int) -> Row:
        sign, shade = _SIDES[side]

        def lay(cell: Cell) -> list[Cell]:
            signed = Cell(cell.parts, [sign, *cell.lead], shade)
            return [signed if at == side else Cell(()) for at in (0, 1)] if self.side_by_side else [signed]

        row = self._relaid(json_row(value, pointer, name, depth), lay)
        row.lines = 1 if row.children else _VALUE_LINES
        return row

    def _equal(self, row: Row) -> Row:
        return self._relaid(row, lambda cell: [cell._replace(lead=[_NO_SIGN, *cell.lead])] * (1 + self.side_by_side))

    def _plain(self, parts: Parts, depth: int) -> Row:
        return replace(self._equal(Row([Cell(parts, [INDENT * depth])])), starts_open=True)

    def _relaid(self, row: Row, lay: Callable[[Cell], list[Cell]]) -> Row:
        """A row of JSON, folded, with it and all inside it laid into this diff's columns."""
        return replace(
            row,
            cells=lay(row.cells[0]),
            folded=lay(row.folded[0]) if row.folded else None,
            columns=_HALVES if self.side_by_side else None,
            children=each(row.children, lambda child: self._relaid(child, lay)),
            starts_open=False,
        )


def _nested(difference: Difference) -> bool:
    return any(type(value) in (dict, list) and value for value in (difference.recorded, difference.rendered))


def _by_position(
    value: Json, differences: Sequence[Difference], depth: int
) -> tuple[dict[int, list[Difference]], dict[int, list[Difference]]]:
    """The differences within each member, and the extra members that go before it."""
    positions = {name: at for at, name in enumerate(value)} if type(value) is dict else None
    held: dict[int, list[Difference]] = defaultdict(list)
    extras: dict[int, list[Difference]] = defaultdict(list)
    shift = reached = 0
    for difference in differences:
        steps = split(difference.pointer)[depth:]
        whole = difference.kind if len(steps) == 1 else None
        if positions is not None:
            position = positions.get(steps[0], len(value))
        elif not steps[0].isdecimal():
            position = len(value)
        elif whole == "extra":
            # An extra item is numbered on the right side, which lacks the missing items and has the earlier extras.
            position, shift = min(max(int(steps[0]) + shift, reached), len(value)), shift - 1
        else:
            position = min(int(steps[0]), len(value))
            shift, reached = shift + (whole == "missing"), position + 1
        (extras if position == len(value) or whole == "extra" else held)[position].append(difference)
    return held, extras
