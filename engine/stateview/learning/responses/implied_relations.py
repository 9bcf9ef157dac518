"""The expansions that the relations between types imply, under the names that calls would give them."""

from __future__ import annotations

from typing import Final

from stateview.model.model import Model
from stateview.model.relations import Relation
from stateview.model.shaping import Expansion
from stateview.serving.responses.reshaping import type_noun
from stateview.values.pointers import split
from stateview.values.words import KEY_WORDS, noun_of, words

_NO_NOUN: Final = KEY_WORDS | {"ids", "data", "fk"}


def implied_expansions(model: Model) -> dict[str, dict[str, list[Expansion]]]:
    """By type and name. One that goes by a field's name comes before one that goes by a type's."""
    relations = [relation for relation in model.relations if relation.field]
    by_field = [(one.child, _to_parents(one, name)) for one in relations for name in _field_names(one)]
    by_type = []
    for one in relations:
        to_children = Expansion(type_noun(model, one.child), one, to_children=True, many=True, nothing=[])
        by_type += [(one.child, _to_parents(one, type_noun(model, one.parent))), (one.parent, to_children)]
    found: dict[str, dict[str, list[Expansion]]] = {}
    for type_id, expansion in (*by_field, *by_type):
        found.setdefault(type_id, {}).setdefault(noun_of(expansion.name), []).append(expansion)
    return found


def _to_parents(relation: Relation, name: str) -> Expansion:
    return Expansion(name, relation, many=relation.many, nothing=[] if relation.many else None)


def _field_names(relation: Relation) -> list[str]:
    """`author` and `author_id`, for the field `author_id`."""
    names = split(relation.field)
    stems = ["_".join(word for word in words(name) if word not in _NO_NOUN) for name in names]
    return [*[stem for stem in stems if stem][-1:], *(() if relation.embedded else names[-1:])]
