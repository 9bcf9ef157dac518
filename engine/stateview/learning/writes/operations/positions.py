"""Where a written entity stands in its collection."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final, NamedTuple

from stateview.basis.profile import Tier
from stateview.learning.default_order import fields_in_order
from stateview.learning.writes.events import Event
from stateview.learning.writes.nearby_reads import shown_in
from stateview.learning.writes.observing.examples import Example
from stateview.model.model import Model
from stateview.model.state import Entity, State
from stateview.model.writes import Position
from stateview.serving.evaluator import evaluate
from stateview.serving.rules import Rule
from stateview.serving.writes.state_draft import Draft
from stateview.values.exact import ABSENT
from stateview.values.pointers import leaves, resolve

_SAME, _LAST, _FIRST = Position("same"), Position("last"), Position("first")
_ORDERED_ENTITIES: Final = 4
_SAMPLE: Final = 200
_MOST_ORDERS: Final = 3
_EXAMPLES: Final = 4
_LARGE: Final = 1000
"""In a larger collection, a likeliest position that fits is not compared with the others."""


class Placing(NamedTuple):
    position: Position
    ordinals: tuple[int, ...] = ()
    """The reads that ruled out another position."""
    open: bool = False
    """Another position fits them as well, or this one does not fit them all."""


def usual_position(model: Model, collection: str) -> Position:
    return _options(model, collection, creating=True)[0]


def learn_position(model: Model, examples: Sequence[Example]) -> Placing:
    """Tries each position on the lists read next. A sorted list shows one only through a tie, as it does in serving."""
    creating = examples[0].kind == "create"
    options = _options(model, examples[0].collection, creating=creating)
    # An order by a field that the written entity lacks says nothing of its place.
    options = [one for one in options if not one.field or resolve(examples[0].after, one.field) is not ABSENT]
    misses = dict.fromkeys(options, 0)
    telling: list[int] = []
    for example in examples[:_EXAMPLES]:
        verdicts = _verdicts(model, example, options)
        for ordinal, fits in verdicts.items():
            if len(set(fits)) > 1:
                telling.append(ordinal)
                misses = {option: misses[option] + (not fit) for option, fit in zip(options, fits, strict=True)}
    best = min(options, key=misses.__getitem__)
    tied = [option for option in options if misses[option] == misses[best] and option.kind != "sorted"]
    return Placing(
        # An entity that was last already stays there whether or not an update moves it to the end.
        replace(best, proved=bool(telling) and not (best == _SAME and len(tied) > 1)),
        tuple(telling),
        bool(misses[best]) or (creating and not telling and len(tied) > 1),
    )


def leaves_the_lists(model: Model, example: Example) -> bool:
    """A list that serving would show the written entity in was recorded without it."""
    entity = example.written
    if entity is None or any(shown_in(event, entity) is not None for event in example.listings):
        return False
    state = _placed(example, _SAME)
    return any(entity.id in (_served_ids(model, state, event) or ()) for event in example.listings)


def _verdicts(model: Model, example: Example, options: Sequence[Position]) -> dict[int, list[bool]]:
    """By read, whether each position reproduces it."""
    assert example.written
    verdicts: dict[int, list[bool]] = {event.ordinal: [] for event in example.listings}
    held = example.state.collections.get(example.collection)
    by_order: dict[tuple[str, ...], list[bool]] = {}
    for option in options if len(options) > 1 and verdicts else ():
        state = _placed(example, option)
        order = tuple(state.collections[example.written.collection].entities)
        if order not in by_order:
            by_order[order] = [_agrees(model, state, event, example.written) for event in example.listings]
        for event, agrees in zip(example.listings, by_order[order], strict=True):
            verdicts[event.ordinal].append(agrees)
        if held and len(held.entities) > _LARGE and option is options[0] and all(map(all, verdicts.values())):
            return {}
    return verdicts


def _placed(example: Example, position: Position) -> State:
    assert example.written
    draft = Draft(example.state)
    draft.put(example.held, example.written, position)
    return draft.state


def _served_ids(model: Model, state: State, event: Event) -> list[str] | None:
    selection = evaluate(model, state, event.record.call, doubting=False)[0].selection
    return None if selection is None else [entity.id for entity in selection.entities]


def _agrees(model: Model, state: State, event: Event, entity: Entity) -> bool:
    """Only initial entities serve as landmarks, since the places of other written ones are still unknown."""
    assert event.reading
    served, recorded = _served_ids(model, state, event) or [], event.reading.ids
    if entity.id not in served or entity.id not in recorded:
        return (entity.id in served) == (entity.id in recorded)
    initial = model.initial.collections.get(entity.collection)
    untouched = {one for one in served if initial and initial.entities.get(one) is state.get(entity.collection, one)}
    landmarks = untouched & set(recorded) or set(served) & set(recorded)
    ahead = [landmarks.intersection(ids[: ids.index(entity.id)]) for ids in (served, list(recorded))]
    return ahead[0] == ahead[1]


def _options(model: Model, collection: str, *, creating: bool) -> list[Position]:
    rules = model.profile.pick(_FOR_CREATES if creating else _FOR_UPDATES)
    return list(dict.fromkeys(option for rule in rules for option in rule.apply(model, collection)))


def _orders(model: Model, path: str) -> Iterator[Position]:
    """The fields by which the initial collection is sorted, the identity first."""
    held = model.initial.collections.get(path)
    if held is None or len(held.entities) < _ORDERED_ENTITIES:
        return
    objects = [entity.fields for entity in islice(held.entities.values(), _SAMPLE)]
    key = model.types[held.type_id].key
    fields = sorted((pointer for pointer, _ in leaves(objects[0])), key=lambda one: (one not in key, one))
    for field, trend in fields_in_order([objects], fields, ("accentless", "binary")):
        if trend.changes >= _ORDERED_ENTITIES - 1:
            yield Position("sorted", field, trend.descending, folded=trend.collation != "binary")


def _in_the_collections_order(model: Model, path: str) -> list[Position]:
    return list(islice(_orders(model, path), _MOST_ORDERS))


def _moved_by_its_own_order(model: Model, path: str) -> list[Position]:
    """Renaming moves an entity in a list by name. A list by id, in which other fields rise by chance, moves none."""
    orders = _in_the_collections_order(model, path)
    held = model.initial.collections.get(path)
    return [] if not held or not orders or orders[0].field in model.types[held.type_id].key else orders


_FOR_CREATES: Final = (
    Rule(Tier.EXTENDED, _in_the_collections_order),
    Rule(Tier.CORE, lambda model, path: [_LAST, _FIRST]),
)
_FOR_UPDATES: Final = (
    Rule(Tier.EXTENDED, _moved_by_its_own_order),
    Rule(Tier.CORE, lambda model, path: [_SAME]),
    Rule(Tier.EXTENDED, _in_the_collections_order),
    Rule(Tier.EXTENDED, lambda model, path: [_LAST, _FIRST]),
)
