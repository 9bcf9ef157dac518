"""Entities that no route of their own showed, but that stand whole inside another entity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.copies import is_copy
from stateview.learning.state.initial_state import Extracted
from stateview.model.state import Collection, Entity
from stateview.values.exact import JsonObject, items_of
from stateview.values.text import counted

_SAMPLE: Final = 40
_FEWEST_MEMBERS: Final = 4


def with_embedded_entities(extracted: Sequence[Extracted]) -> list[Extracted]:
    """`/notes/8` was never read, but task 4 held note 8 with the members that `/notes/7` has.

    A type that some route lists as a whole is left alone, since nothing tells where they would stand in that list.
    """
    return [_completed(own, extracted) if _is_only_read_in_parts(own) else own for own in extracted]


def _is_only_read_in_parts(own: Extracted) -> bool:
    in_parts = all(route.key for route in own.found.routes.values())
    return in_parts and not own.found.type_group.home.parameters and len(own.collections) == 1


def _completed(own: Extracted, extracted: Sequence[Extracted]) -> Extracted:
    held = own.collections[0]
    members = min((entity.fields.keys() for entity in held.entities.values()), key=len, default=())
    if len(members) < _FEWEST_MEMBERS:
        return own
    added: dict[str, Entity] = {}
    for parents in (collection for other in extracted if other is not own for collection in other.collections):
        for name in _holders(parents, set(members)):
            copies = [(parent, copy, own.type.identify(copy)) for parent, copy in _copies(parents, name)]
            known = [
                is_copy(copy, held.entities[key or ""].fields, own.type.key)
                for _, copy, key in copies
                if key in held.entities
            ]
            for parent, copy, key in copies if known and all(known) else ():
                if key is not None and key not in held.entities:
                    source = parent.source_of(name)
                    added.setdefault(
                        key, Entity(held.type_id, held.path, key, copy, tuple(filter(None, [source])), source)
                    )
    if not added:
        return own
    sentence = f"{counted(len(added), 'entity', 'entities')} came from whole copies inside entities of another type."
    cited = tuple(dict.fromkeys(ordinal for entity in added.values() for ordinal in entity.ordinals))[:8]
    kind = replace(own.type, evidence=(*own.type.evidence, Evidence("embedded-entities", sentence, cited)))
    return replace(own, type=kind, collections=[replace(held, entities={**held.entities, **added})])


def _holders(parents: Collection, members: set[str]) -> list[str]:
    """The parents' members that hold objects with four in five of these members."""
    names = {
        name
        for parent in islice(parents.entities.values(), _SAMPLE)
        for name, value in parent.fields.items()
        for copy in (value[:1] if type(value) is list else [value])
        if type(copy) is dict and 5 * len(members & copy.keys()) >= 4 * len(members)
    }
    return sorted(names)


def _copies(parents: Collection, name: str) -> Iterator[tuple[Entity, JsonObject]]:
    for parent in parents.entities.values():
        value = parent.fields.get(name)
        yield from ((parent, copy) for copy in items_of(value) if type(copy) is dict)
