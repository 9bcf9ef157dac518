"""A pane's listing as the rows of a table, and the way from a row back to its item."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic

from stateview.basis.progress import Progress
from stateview_tui.display import Link, Span, muted
from stateview_tui.panes.pane import Detail, Group, Item, Listing, Pane
from stateview_tui.widgets.outline import Path
from stateview_tui.widgets.rows import Cell, Row, chained, each, prose


class Listed(Generic[Item]):
    def __init__(self, pane: Pane[Item], listing: Listing[Item], query: str = "") -> None:
        self.pane = pane
        self.query = query
        self._items = listing.items
        self._groups = [group for group in listing.groups if group.items]

    def __len__(self) -> int:
        return len(self._items) + sum(len(group.items) for group in self._groups)

    def rows(self) -> Sequence[Row]:
        return chained(each(self._items, self.pane.row), each(self._groups, self._group_row))

    def link_at(self, path: Path) -> Link | None:
        item = self._item_at(path)
        return None if item is None else self.pane.link(item)

    def detail_at(self, path: Path) -> Detail:
        if not path:
            return Detail(
                [], [prose(muted(f"Nothing here matches “{self.query}”." if self.query else self.pane.empty))]
            )
        if (item := self._item_at(path)) is not None:
            return self.pane.detail(item)
        group = self._groups[path[0] - len(self._items)]
        return Detail(
            [Span(group.title, "strong")], [prose(group.about), prose(muted("⏎ folds or unfolds them."), gap=True)]
        )

    def path_of(self, link: Link) -> Path | None:
        places = [((), self._items), *(((len(self._items) + at,), one.items) for at, one in enumerate(self._groups))]
        for start, items in places:
            for position, item in enumerate(items):
                if self.pane.link(item) == link:
                    return (*start, position)
        return None

    def matching(self, query: str, progress: Progress) -> Listed[Item]:
        """Only the items that hold every word of the query. Slow for a long list."""
        words = query.casefold().split()

        def kept(items: Sequence[Item]) -> list[Item]:
            texts = ((item, self.pane.searched_text(item).casefold()) for item in progress.each("searching", items))
            return [item for item, text in texts if all(word in text for word in words)]

        found = [item for items in (self._items, *(group.items for group in self._groups)) for item in kept(items)]
        return Listed(self.pane, Listing(found), query)

    def _item_at(self, path: Path) -> Item | None:
        if len(path) == 2:
            return self._groups[path[0] - len(self._items)].items[path[1]]
        return self._items[path[0]] if path and path[0] < len(self._items) else None

    def _group_row(self, group: Group[Item]) -> Row:
        heading = Cell([Span(group.title, "heading"), muted(f"  {len(group.items):,}")])
        return Row([heading], gap=True, children=each(group.items, self.pane.row), starts_open=group.starts_open)
