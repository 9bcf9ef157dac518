"""From a call's sort and direction values to an order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.model.bindings import COLLATION, DEFAULT_ORDER, NULLS, TIES, Direction, Sort, SortWord, word_slot
from stateview.model.query_tree import POSITION, Order, SortKey
from stateview.serving.queries.sentences import describe_field
from stateview.serving.queries.slot_reader import SlotReader
from stateview.serving.queries.sort_spellings import SortItem, direction_in, sort_items
from stateview.serving.queries.terms import Term
from stateview.serving.queries.weights import NameCost
from stateview.values.words import words

_NULLS_FIRST: Final = {"low": (True, False), "high": (False, True), "first": (True, True), "last": (False, False)}
_MOST_KEYS: Final = 8
# Words that name an order without naming its field, with the field's likely name and the direction.
NAMED_ORDERS: Final = {
    **dict.fromkeys(("newest", "latest", "recent", "new"), (("created",), True)),
    **dict.fromkeys(("oldest", "earliest", "old"), (("created",), False)),
    **dict.fromkeys(("alpha", "alphabetical", "alphabetically", "az"), (("name",), False)),
}


def order_for(
    sorts: Sequence[tuple[Term, Sort]], directions: Sequence[tuple[Term, Direction]], slot_reader: SlotReader
) -> Order:
    given = [it for term, binding in directions for it in _directions(term, binding, slot_reader)]
    keys: list[SortKey] = []
    items = [(item, sort) for term, sort in sorts for item in sort_items(term.texts)][:_MOST_KEYS]
    for position, (item, sort) in enumerate(items):
        word = _word(item, slot_reader)
        wanted = (item.descending, *given[position : position + 1], word.descending, sort.descending)
        descending = next(it for it in wanted if it is not None)
        for field in word.fields:
            keys.append(_settled(SortKey(field, descending, as_text=word.as_text), slot_reader, item.nulls_first))
    if not keys:
        keys = list(slot_reader.get(DEFAULT_ORDER))
        if given:
            keys = [key._replace(descending=given[0]) for key in keys or [SortKey(POSITION)]]
        keys = [_settled(key, slot_reader) for key in keys]
    if not keys or any(_tells_all_apart(key, slot_reader) for key in keys):
        return Order(tuple(keys))
    return Order(tuple(keys), _tie_breakers(keys[0], slot_reader))


def _directions(term: Term, binding: Direction, slot_reader: SlotReader) -> list[bool]:
    found = [direction_in(piece.strip()) for piece in term.text.split(",") if piece]
    if None in found:
        slot_reader.unknown(f"{term.key}={term.text} is no direction, so it was ignored.")
    return [it != binding.inverted for it in found if it is not None]


def _word(item: SortItem, slot_reader: SlotReader) -> SortWord:
    if word := slot_reader.get(word_slot(item.word)):
        return word
    name, descending = NAMED_ORDERS.get(item.word.lower(), (words(item.word), None))
    fits = slot_reader.fields.fitting(name)
    if fits and fits[0].cost <= NameCost.PLAUSIBLE:
        if fits[0].cost > NameCost.EXACT or descending is not None:
            slot_reader.borrowed(
                f"The order {item.word} was never recorded, and was read as {describe_field(fits[0].field)}."
            )
        return SortWord((fits[0].field,), descending)
    if name == ("id",):
        slot_reader.borrowed("The entities show no id, so the order id was read as the order in which they were added.")
        return SortWord((POSITION,))
    if slot_reader.table.rows:
        slot_reader.unknown(f"The order {item.word} names no field, so it was ignored.")
    return SortWord(())


def _settled(key: SortKey, slot_reader: SlotReader, nulls_first: bool | None = None) -> SortKey:
    """With the conventions that can matter for its field."""
    if key.field == POSITION:
        return key
    column = slot_reader.table.column(key.field)
    if nulls_first is None:
        nulls_first = bool(column.nulls) and _NULLS_FIRST[slot_reader.get(NULLS)][key.descending]
    collation = slot_reader.get(COLLATION) if column.kind == "text" or key.as_text else key.collation
    return SortKey(key.field, key.descending, nulls_first, collation, key.as_text)


def _tells_all_apart(key: SortKey, slot_reader: SlotReader) -> bool:
    if key.field == POSITION:
        return True
    column = slot_reader.table.column(key.field)
    distinct = not column.many and len(column.values) + bool(column.nulls) == len(column.cells)
    return distinct and (column.kind != "text" or key.collation == "binary")


def _tie_breakers(first: SortKey, slot_reader: SlotReader) -> tuple[SortKey, ...]:
    ties, identity = slot_reader.get(TIES), slot_reader.table.identity
    if ties == "default":
        return tuple(_settled(key, slot_reader) for key in slot_reader.get(DEFAULT_ORDER))
    if ties in ("id", "id-descending", "id-following"):
        return (SortKey(identity, first.descending if ties == "id-following" else ties != "id"),)
    if ties == "reversed" or (ties == "following" and first.descending):
        return (SortKey(POSITION, True),)
    return ()
