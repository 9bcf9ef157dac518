"""Which rows of a tree are in view. Only open rows are tracked, so that a tree's size costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from stateview_tui.widgets.rows import Row

Path: TypeAlias = tuple[int, ...]
"""A row's position at each level."""


@dataclass(slots=True)
class _Level:
    rows: Sequence[Row]
    size: int
    """The rows in view, those of open levels below included."""
    below: dict[int, _Level] = field(default_factory=dict)


class Outline:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._top = _Level(rows, len(rows))
        self._made: dict[Path, Row] = {}
        self.choices: dict[Path, bool] = {}
        """The rows that were opened or folded on request."""
        self.holds_stops = isinstance(rows, list) and any(row.holds_stops for row in rows)
        self._open_built((), rows)

    def __len__(self) -> int:
        return self._top.size

    def row(self, path: Path) -> Row:
        if path not in self._made:
            self._made[path] = self._children(path[:-1])[path[-1]]
        return self._made[path]

    def holds(self, path: Path) -> bool:
        return all(path[depth] < len(self._children(path[:depth])) for depth in range(len(path)))

    def path_at(self, index: int) -> Path:
        level, path = self._top, list[int]()
        while True:
            for position in sorted(level.below):
                if index <= position:
                    return (*path, index)
                inner = level.below[position]
                if index <= position + inner.size:
                    path.append(position)
                    level, index = inner, index - position - 1
                    break
                index -= inner.size
            else:
                return (*path, index)

    def reveal(self, path: Path) -> int:
        """Open the rows that hold this one, and give its index."""
        for depth in range(1, len(path)):
            self._open(path[:depth])
        index = len(path) - 1
        for level, position in zip(self._levels(path), path, strict=False):
            index += position + sum(inner.size for at, inner in level.below.items() if at < position)
        return index

    def is_open(self, path: Path) -> bool:
        return len(self._levels(path)) > len(path)

    def choose(self, path: Path, opened: bool) -> None:
        self.choices[path] = opened
        if opened:
            self.reveal((*path, 0))
        elif self.is_open(path):
            *holders, inner = self._levels(path)
            del holders[-1].below[path[-1]]
            for level in holders:
                level.size -= inner.size

    def unfold(self, start: int, count: int) -> bool:
        """Open the rows of this stretch that start open, as the view comes near them. True if any did."""
        before, index = len(self), start
        while index < min(start + count, len(self)):
            path = self.path_at(index)
            row = self.row(path)
            if row.children and self.choices.get(path, row.starts_open):
                self._open(path)
            index += 1
        return len(self) != before

    def find(self, start: Path, step: int, wanted: Callable[[Row], bool], enter: Callable[[Row], bool]) -> Path | None:
        """The nearest wanted row after `start`, or before it, going round. Folded rows are searched if entered."""
        for bound in (start, None):
            for path, row in _walk(self._top.rows, (), bound, step, enter):
                if wanted(row):
                    return path
        return None

    def _children(self, path: Path) -> Sequence[Row]:
        return self.row(path).children if path else self._top.rows

    def _levels(self, path: Path) -> list[_Level]:
        levels = [self._top]
        for position in path:
            if position not in levels[-1].below:
                break
            levels.append(levels[-1].below[position])
        return levels

    def _open(self, path: Path) -> None:
        levels, rows = self._levels(path), self.row(path).children
        if len(levels) == len(path):
            levels[-1].below[path[-1]] = _Level(rows, len(rows))
            for level in levels:
                level.size += len(rows)

    def _open_built(self, path: Path, rows: Sequence[Row]) -> None:
        """Rows in a plain list are already made, so they need not wait for the view to come near."""
        for position, row in enumerate(rows if isinstance(rows, list) else ()):
            if row.children and row.starts_open:
                self._open((*path, position))
                self._open_built((*path, position), row.children)


def _walk(
    rows: Sequence[Row], path: Path, bound: Path | None, step: int, enter: Callable[[Row], bool]
) -> Iterator[tuple[Path, Row]]:
    """The rows in reading order, or against it, that lie strictly beyond `bound`."""
    first = bound[0] if bound else 0 if step > 0 else len(rows) - 1
    for position in range(first, len(rows) if step > 0 else -1, step):
        row, here = rows[position], (*path, position)
        inner = bound[1:] if bound and position == first else None
        if step > 0 and inner is None:
            yield here, row
        if row.children and enter(row) and (step > 0 or inner != ()):
            yield from _walk(row.children, here, inner, step, enter)
        if step < 0 and inner != ():
            yield here, row
