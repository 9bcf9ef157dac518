"""The Entities pane: the live state, one type at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stateview.model.state import Entity
from stateview.model.types import EntityType
from stateview.values.exact import ABSENT, Json, LongNumber, as_text, is_number
from stateview.values.pointers import join, split
from stateview_tui.display import Link, Part, Parts, Span, good, joined, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.pane import Detail, Listing, Pane
from stateview_tui.session import Browsable
from stateview_tui.widgets.bar import window
from stateview_tui.widgets.json_rows import json_row, members_of, preview
from stateview_tui.widgets.object_table import object_columns, object_row
from stateview_tui.widgets.rows import Cell, Column, Columns, Lazy, Row, Topic, bullet, each, fact, section

_VALUE_AND_SOURCE = Columns([Column(), Column(width=7, right=True)])


class EntitiesPane(Pane[Entity]):
    title = "Entities"
    about = "The state itself, merged from every response, with the record that each field came from."
    empty = "The state holds no entities here."
    kinds = ("entity", "entities")
    broad = True

    def __init__(self, session: Browsable) -> None:
        super().__init__(session)
        self.columns = Columns([Column()])
        self._type_id = ""
        self._orders: dict[str, tuple[str, bool]] = {}
        """By type, the member that it is sorted by, and whether it descends."""

    @property
    def types(self) -> list[EntityType]:
        main, noise = self.ranked("type")
        return [self.model.types[key] for key in dict.fromkeys([*main, *noise, *self.model.types])]

    @property
    def order(self) -> tuple[int, bool] | None:
        """The sorted column, and whether it descends."""
        name, descending = self._orders.get(self._type_id, (None, False))
        return next(((at, descending) for at, one in enumerate(self.columns.members) if one.title == name), None)

    def listing(self) -> Listing[Entity]:
        if self._type_id not in self.model.types:
            self._type_id = next((held.id for held in self.types), "")
        entities = list(self.session.state.entities(self._type_id))
        key = self.model.types[self._type_id].key if entities else ()
        identity = [split(pointer)[0] for pointer in reversed(key) if len(split(pointer)) == 1]
        columns = object_columns(each(entities, lambda entity: entity.fields), identity)
        if columns.members != self.columns.members:
            self.columns = columns
        if self._type_id in self._orders:
            name, descending = self._orders[self._type_id]
            entities.sort(key=lambda entity: _sort_key(entity.fields.get(name, ABSENT)), reverse=descending)
        return Listing(entities)

    def take_over(self, other: EntitiesPane) -> None:
        self._type_id, self._orders = other._type_id, other._orders

    def sort_by(self, column: int) -> None:
        """Up, then down, then the state's own order."""
        name = self.columns.members[column].title
        before = self._orders.pop(self._type_id, None)
        if before != (name, True):
            self._orders[self._type_id] = name, before == (name, False)

    def neighbour(self, step: int) -> Link | None:
        keys = [held.id for held in self.types]
        return Link("entities", keys[(keys.index(self._type_id) + step) % len(keys)]) if keys else None

    def turn_to(self, link: Link) -> bool:
        before = self._type_id
        if link.kind == "entities":
            self._type_id = link.target
        elif collection := self.session.state.collections.get(link.target[0]):
            self._type_id = collection.type_id
        return self._type_id != before

    def chooser(self, width: int) -> Parts:
        """The types, with the one in view picked out."""
        types, counts = self.types, self.session.entity_counts()
        keys = [held.id for held in types]
        if self._type_id not in keys:
            return ()

        def choice(held: EntityType) -> list[Part]:
            words = f" {held.name} {counts.get(held.id, 0):,} "
            return [Span(words, "tab" if held.id == self._type_id else "muted", Link("entities", held.id))]

        return window([choice(held) for held in types], keys.index(self._type_id), width)

    def link(self, item: Entity) -> Link:
        return Link("entity", (item.collection, item.id))

    def row(self, item: Entity) -> Row:
        topic = Topic(
            type_id=item.type_id, value=item.fields, body=item.fields, subject=self.subject("type", item.type_id)
        )
        return object_row(self.columns, item.fields, topic)

    def searched_text(self, item: Entity) -> str:
        return f"{item.collection}/{item.id} {as_text(item.fields)}"

    def detail(self, item: Entity) -> Detail:
        member = members_of(item.fields)
        fields = Lazy(len(item.fields), lambda position: _field_row(item, str(member(position)[0])))
        seen = citing.cite_records(item.ordinals) or [good("no record: a write in this window made it")]
        rows = [
            fact("Type", citing.cite_type(self.model, item.type_id)),
            citing.unfolding(fact("Seen in", *seen), self.model, item.ordinals),
            *section("Shown differently", self._views(item), muted("by some routes")),
            *section("Merged value", fields, muted("and where each field came from")),
        ]
        return Detail(joined([muted(item.collection), strong(item.id)]), rows)

    def _views(self, entity: Entity) -> Sequence[Row]:
        return [
            bullet(
                *(Span(name, "name"), " is ", *preview(value), " in ", citing.cite_tool(self.model, tool)),
                mark=warn("≠"),
                topic=Topic(value=value, pointer=join("", name)),
            )
            for tool, fields in entity.view_fields.items()
            for name, value in fields.items()
        ]


def _field_row(entity: Entity, name: str) -> Row:
    row, source = json_row(entity.fields[name], join("", name), name), entity.source_of(name)
    differs = warn("≠ " if any(name in fields for fields in entity.view_fields.values()) else "")
    origin = Cell([differs, good("write") if source is None else citing.cite_record(source)])
    folded = [row.folded[0], origin] if row.folded else None
    return replace(row, cells=[row.cells[0], origin], folded=folded, columns=_VALUE_AND_SOURCE)


def _sort_key(value: Json) -> tuple[int, Any]:
    """Numbers, then text, then everything else, with null and absent members last."""
    if is_number(value):
        return 0, value.value if type(value) is LongNumber else value
    if type(value) is str:
        return 1, value.casefold()
    return (3, "") if value is None or value is ABSENT else (2, as_text(value))
