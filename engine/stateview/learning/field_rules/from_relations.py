"""Candidates for values that a write copies from another entity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stateview.learning.copies import is_copy
from stateview.learning.field_rules.examples import Question
from stateview.learning.field_rules.name_hints import names_an_identity, stem
from stateview.learning.field_rules.shapes import distinct, identity_member, same_copy
from stateview.model.expressions import Constant, Each, Expression, Lookup, LookupPlace, Read
from stateview.model.state import State
from stateview.serving.entity_lookup import holders
from stateview.serving.expressions.lookups import label, look_up
from stateview.values.exact import ABSENT, Json, JsonObject, items_of
from stateview.values.pointers import Pointer, join, nodes, resolve, values_at


def copies(question: Question, source: Expression, value: Json, want: Json) -> Iterator[Expression]:
    """`author_id: 7` or `author: "ada"` stored as `author: {id: 7, login: "ada"}`."""
    name = label(value)
    if name is None or type(want) is not dict or len(want) < 2:
        return
    keys = [join("", member) for member in sorted(want) if label(want[member]) == name]
    for key in sorted(keys, key=lambda one: one != join("", identity_member(want) or "")):
        if (lookup := copy_lookup(question, source, key, want)) is not None:
            yield lookup


def copy_lookup(question: Question, source: Expression, key: Pointer, like: JsonObject) -> Lookup | None:
    """Copies come first, since they have the form that the field needs. None when nothing says it is a copy."""
    examples = question.examples
    state = question.rows[0].scope.state if question.rows else examples.model.initial
    owner = next(_owners(state, key, like), None)
    held = [copy for row in examples.population for copy in values_at(row.want, question.pointer)]
    if owner is None and not (identity_member(like) and _repeat(held, key)):
        return None
    type_id = examples.type_id
    places = [LookupPlace(type_id, field) for field in _fields_like(question, like)] if type_id else []
    recorded = distinct(copy for want in question.wants for copy in values_at(want, "") if type(copy) is dict)
    closed = owner is not None and names_an_identity(key) and examples.model.initial.is_complete(owner)
    places += [LookupPlace(owner)] if owner else []
    return Lookup(source, key, tuple(places), like=like, recorded=tuple(recorded), closed=closed) if places else None


def _repeat(held: Sequence[Json], key: Pointer) -> bool:
    """Several entities hold the same object under one key."""
    by_key = {label(resolve(copy, key)): copy for copy in held}
    return len(by_key) < len(held) and all(same_copy(copy, by_key[label(resolve(copy, key))]) for copy in held)


def _fields_like(question: Question, like: JsonObject) -> list[Pointer]:
    """The field itself, then the type's others that hold such copies: `assignee` beside `assignees`."""
    others = {
        pointer
        for row in question.examples.population
        for pointer in (join("", name) for name in row.want)
        for copy in values_at(row.want, pointer)
        if type(copy) is dict and len(like) > 3 and copy.keys() == like.keys()
    }
    return [question.pointer, *sorted(others - {question.pointer})] if question.pointer else []


def _owners(state: State, key: Pointer, copy: JsonObject) -> Iterator[str]:
    """The types with an entity of which this is a copy."""
    name = label(resolve(copy, key)) or ""
    for type_id in _types_with(state, key):
        if any(is_copy(copy, entity.fields, (key,)) for entity in holders(state, type_id, key, name)):
            yield type_id


def _types_with(state: State, key: Pointer) -> list[str]:
    firsts = (next(iter(held.entities.values()), None) for held in state.collections.values())
    return sorted({entity.type_id for entity in firsts if entity and resolve(entity.fields, key) is not ABSENT})


def referents(question: Question, field: Pointer) -> list[tuple[str, Pointer]]:
    """The types, with their keys, that a field may name: by what the reads showed, or failing that by its name."""
    model, type_id = question.examples.model, question.examples.type_id
    known = [
        (reference.parent, reference.key)
        for reference in (model.types[type_id].references if type_id else ())
        if field == reference.key_in_child
    ]
    if not known and type_id and stem(field) == ("parent",):
        return [(type_id, model.types[type_id].key[-1])]
    named = question.examples.types_by_stem.get(stem(field), ())
    return known or [(kind.id, kind.key[0]) for kind in named if len(kind.key) == 1 and kind.id != type_id]


def members_of_referent(
    question: Question, source: Read, value: Json, state: State
) -> Iterator[tuple[Lookup, Pointer, Json]]:
    """Each with the lookup of the whole entity."""
    for type_id, key in referents(question, source.pointer) if label(value) else ():
        whole = Lookup(source, key, (LookupPlace(type_id),))
        for pointer, held in nodes(look_up(whole, label(value) or "", state, "")):
            if pointer != key and held is not ABSENT:
                yield whole, pointer, held


def namesakes(question: Question, source: Read, value: Json, want: Json) -> Iterator[Expression]:
    """`shelf: "attic"`, or the path `/shelves/attic/books`, stored as `shelf_id: 4` or `shelf: {id: 4}`."""
    examples, name = question.examples, label(value)
    state, member = question.rows[0].scope.state, identity_member(want)
    if name is None or not (member or label(want)):
        return
    for type_id, key in referents(question, join(question.pointer, member) if member else question.pointer):
        wanted = label(resolve(want, key) if member else want) or ""
        for pointer, held in nodes(look_up(Lookup(source, key, (LookupPlace(type_id),)), wanted, state, "")):
            if label(held) == name and pointer != key:
                closed = source.place == "path" and examples.model.initial.is_complete(type_id)
                lookup = Lookup(source, pointer, (LookupPlace(type_id),), closed=closed)
                yield replace(lookup, like=want, respells=True) if member else replace(lookup, take=key)


def standing_copies(question: Question) -> Iterator[Expression]:
    """Every new post's author is the signed-in user, as the state has that user now."""
    if question.examples.mode != "create" or not question.changed or len(distinct(question.wants)) > 1:
        return
    want = question.wants[0]
    held = items_of(want)
    member = identity_member(held[0]) if held else None
    if member is None or len(held[0]) < 2 or any(identity_member(copy) != member for copy in held):
        return
    source = Read("item", "") if type(want) is list else Constant(want[member])
    if lookup := copy_lookup(question, source, join("", member), held[0]):
        lookup = replace(lookup, closed=False)
        yield Each(Constant([copy[member] for copy in held]), lookup) if type(want) is list else lookup
