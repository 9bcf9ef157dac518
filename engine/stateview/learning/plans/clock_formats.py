"""Views that spell a clock otherwise than the state stores it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from stateview.learning.structure import Reading
from stateview.model.state import Entity, State
from stateview.values.clocks import Spelling, read_clock
from stateview.values.exact import Json, JsonObject


def same_instant(one: Json, other: Json) -> bool:
    first, second = read_clock(one), read_clock(other)
    return first is not None and second is not None and first.seconds == second.seconds


def respelled_fields(entities: Iterable[Entity], tool: str | None = None) -> list[str]:
    """The fields in which the tool, or any tool, gives the stored instant in other words."""
    return sorted(
        {
            name
            for entity in entities
            for shown_by, fields in entity.view_fields.items()
            for name, value in fields.items()
            if tool in (None, shown_by) and same_instant(value, entity.fields.get(name))
        }
    )


def only_spelling(name: str, objects: Iterable[JsonObject]) -> Spelling | None:
    spellings = {clock.spelling for shown in objects if (clock := read_clock(shown.get(name)))}
    return spellings.pop() if len(spellings) == 1 else None


def shows_as_stored(name: str, readings: Sequence[Reading], state: State) -> bool:
    pairs = showings(readings, state)
    return any(shown.get(name) is not None and shown[name] == entity.fields.get(name) for shown, entity in pairs)


def showings(readings: Sequence[Reading], state: State) -> Iterator[tuple[JsonObject, Entity]]:
    """Each recorded object, with the entity that it shows."""
    for reading in readings:
        for entity_id, shown in reading.identified():
            if entity := state.get(reading.collection or "", entity_id or ""):
                yield shown, entity
