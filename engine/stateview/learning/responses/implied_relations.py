"""The relations that references between types imply, under the names that calls would give them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from stateview.model.model import Model
from stateview.model.shaping import Relation
from stateview.model.types import EntityType, Reference
from stateview.serving.responses.reshaping import type_noun
from stateview.values.exact import Json
from stateview.values.pointers import split
from stateview.values.words import KEY_WORDS, noun_of, words

_NO_NOUN: Final = KEY_WORDS | {"ids", "data", "fk"}


def implied_relations(model: Model) -> dict[str, dict[str, list[Relation]]]:
    """By type and name. A relation goes by its field's name, else by the name of the type that it leads to."""
    found: dict[str, dict[str, list[Relation]]] = {}
    named = [entry for kind in model.types.values() for one in kind.references for entry in _named(model, kind, one)]
    for _, type_id, relation in sorted(named, key=lambda entry: entry[0]):
        found.setdefault(type_id, {}).setdefault(noun_of(relation.name), []).append(relation)
    return found


def _named(model: Model, kind: EntityType, reference: Reference) -> Iterator[tuple[bool, str, Relation]]:
    """Whether the name is only the type's, the type that has the relation, and the relation."""
    field = reference.field + reference.target_field if reference.embedded else reference.field
    nothing: Json = [] if reference.many else None
    forward = Relation("", field, None, reference.target_type, reference.target_field, reference.many, nothing=nothing)
    stems = ("_".join(word for word in words(name) if word not in _NO_NOUN) for name in split(reference.field))
    for stem in list(filter(None, stems))[-1:]:
        yield False, kind.id, replace(forward, name=stem)
    yield True, kind.id, replace(forward, name=type_noun(model, reference.target_type))
    if not reference.embedded:
        yield False, kind.id, replace(forward, name=split(reference.field)[-1])
    backward = Relation(type_noun(model, kind.id), reference.target_field, None, kind.id, field, True, nothing=[])
    yield True, reference.target_type, backward
