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
    sorts: Sequence[tuple[Term, Sort]], directions: Sequence[tuple[Term, Direction]], slots: SlotReader
) -> Order:
    given = [it for term, binding in directions for it in _directions(term, binding, slots)]
    keys: list[SortKey] = []
    items = [(item, sort) for term, sort in sorts for item in sort_items(term.texts)][:_MOST_KEYS]
    for position, (item, sort) in enumerate(items):
        word = _word(item, slots)
        wanted = (item.descending, *given[position : position + 1], word.descending, sort.descending)
        descending = next(it for it in wanted if it is not None)
        for field in word.fields:
            keys.append(_settled(SortKey(field, descending, as_text=word.as_text), slots, item.nulls_first))
    if not keys:
        keys = list(slots.get(DEFAULT_ORDER))
        if given:
            keys = [key._replace(descending=given[0]) for key in keys or [SortKey(POSITION)]]
        keys = [_settled(key, slots) for key in keys]
    if not keys or any(_tells_all_apart(key, slots) for key in keys):
        return Order(tuple(keys))
    return Order(tuple(keys), _tie_breakers(keys[0], slots))


def _directions(term: Term, binding: Direction, slots: SlotReader) -> list[bool]:
    found = [direction_in(piece.strip()) for piece in term.text.split(",") if piece]
    if None in found:
        slots.unknown(f"{term.key}={term.text} is no direction, so it was ignored.")
    return [it != binding.inverted for it in found if it is not None]


def _word(item: SortItem, slots: SlotReader) -> SortWord:
    if word := slots.get(word_slot(item.word)):
        return word
    name, descending = NAMED_ORDERS.get(item.word.lower(), (words(item.word), None))
    fits = slots.fields.fitting(name)
    if fits and fits[0].cost <= NameCost.PLAUSIBLE:
        if fits[0].cost > NameCost.EXACT or descending is not None:
            slots.borrowed(
                f"The order {item.word} was never recorded, and was read as {describe_field(fits[0].field)}."
            )
        elif fits[0].field == slots.table.identity and _is_a_name(slots):
            slots.borrowed(f"The {item.word} shown is a name, and the application may sort by a number of its own.")
        return SortWord((fits[0].field,), descending)
    if name == ("id",):
        slots.borrowed("The entities show no id, so the order id was read as the order in which they were added.")
        return SortWord((POSITION,))
    if slots.table.rows:
        slots.unknown(f"The order {item.word} names no field, so it was ignored.")
    return SortWord(())


def _is_a_name(slots: SlotReader) -> bool:
    """The identity only repeats a field such as `name`."""
    sample, identity = slots.fields.sample, slots.table.identity
    named = (field for field in slots.fields.own if field != identity and "name" in words(describe_field(field)))
    return any(sample.column(field).cells == sample.column(identity).cells for field in named)


def _settled(key: SortKey, slots: SlotReader, nulls_first: bool | None = None) -> SortKey:
    """With the conventions that can matter for its field."""
    if key.field == POSITION:
        return key
    column = slots.table.column(key.field)
    if nulls_first is None:
        nulls_first = bool(column.nulls) and _NULLS_FIRST[slots.get(NULLS)][key.descending]
    collation = slots.get(COLLATION) if column.kind == "text" or key.as_text else key.collation
    return SortKey(key.field, key.descending, nulls_first, collation, key.as_text)


def _tells_all_apart(key: SortKey, slots: SlotReader) -> bool:
    if key.field == POSITION:
        return True
    column = slots.table.column(key.field)
    distinct = not column.many and len(column.values) + bool(column.nulls) == len(column.cells)
    return distinct and (column.kind != "text" or key.collation == "binary")


def _tie_breakers(first: SortKey, slots: SlotReader) -> tuple[SortKey, ...]:
    ties, identity = slots.get(TIES), slots.table.identity
    if ties == "default":
        return tuple(_settled(key, slots) for key in slots.get(DEFAULT_ORDER))
    if ties in ("id", "id-descending", "id-following"):
        return (SortKey(identity, first.descending if ties == "id-following" else ties != "id"),)
    if ties == "reversed" or (ties == "following" and first.descending):
        return (SortKey(POSITION, True),)
    return ()
