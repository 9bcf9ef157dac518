"""Doubts about entities that a list may leave out unasked, such as finished tasks, when no recording shows one."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.state import Collection, Entity
from stateview.values.words import words

_STATE_WORDS: Final = frozenset({"status", "state", "stage"})


def names_a_state(name: str) -> bool:
    return not _STATE_WORDS.isdisjoint(words(name)[-1:])


def in_a_gap(initial: Collection, entity_id: str) -> list[Doubt]:
    """Ids 1, 7 and 8 leave room for a 3 that the list hides, where entities have a status to hide it by."""
    if not entity_id.isdecimal() or len(entity_id) > 18 or not _states(initial):
        return []
    if not any(own.isdecimal() and int(own) > int(entity_id) > 0 for own in initial.entities):
        return []
    message = f"The ids skip {entity_id}, so the list may leave out an entity that exists."
    return [Doubt(DoubtCode.INCOMPLETE_STATE, message)]


def in_a_new_state(initial: Collection, listed: Sequence[Entity]) -> list[Doubt]:
    """A write gave a listed entity a status that no recorded one had."""
    for name, values in _states(initial).items():
        for value in (entity.fields.get(name) for entity in listed if entity.source_of(name) is None):
            if type(value) is str and value not in values:
                message = f"No recording lists an entity whose {name} is {value}, so the list may leave it out."
                return [Doubt(DoubtCode.UNSEEN_VALUE, message)]
    return []


def _states(collection: Collection) -> dict[str, set[str]]:
    """By field, the values that the entities hold."""
    states: dict[str, set[str]] | None = collection.cache.get("states")
    if states is None:
        objects = [entity.fields for entity in collection.entities.values()]
        names = filter(names_a_state, dict.fromkeys(chain.from_iterable(objects)))
        held = {name: {value for one in objects if type(value := one.get(name)) is str} for name in names}
        states = collection.cache["states"] = {name: values for name, values in held.items() if values}
    return states
