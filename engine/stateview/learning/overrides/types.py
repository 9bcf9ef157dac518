"""Declared and denied relations, and completeness, as the analyst said."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.calls import Call
from stateview.basis.context import Context
from stateview.basis.overrides import Complete, Completeness, DeclareRelation, DenyRelation, Override
from stateview.learning.structure import Structure
from stateview.model.relations import Relation
from stateview.model.state import Collection
from stateview.model.types import EntityType
from stateview.values.exact import items_of
from stateview.values.pointers import dotted, resolve


def with_type_overrides(structure: Structure, context: Context) -> Structure:
    for override in context.overrides:
        if kind := _type_read_by(Call(override.method, override.path), structure):
            structure = _obeying(override, kind, structure)
    return structure


def _obeying(override: Override, kind: EntityType, structure: Structure) -> Structure:
    match override:
        case Completeness():
            return _with_completeness(override, kind, structure)
        case DenyRelation():
            evidence = replace(
                override.evidence(f"`{dotted(override.field)}` names no other entity."), pointer=override.field
            )
            others = tuple(one for one in kind.relations if one.field != override.field)
            kind = replace(
                kind, relations=others, unrelated=(*kind.unrelated, override.field), evidence=(*kind.evidence, evidence)
            )
        case DeclareRelation() if parent := _type_read_by(override.other_call, structure):
            others = tuple(one for one in kind.relations if one.field != override.field)
            kind = replace(kind, relations=(*others, _relation(override, kind, parent, structure)))
    return replace(structure, types={**structure.types, kind.id: kind})


def _type_read_by(call: Call, structure: Structure) -> EntityType | None:
    match = structure.manifest.route(call)
    reads = structure.reads.get(match.tool.name) if match else None
    return structure.types.get(reads.route.type_id) if reads and reads.route else None


def _relation(override: DeclareRelation, child: EntityType, parent: EntityType, structure: Structure) -> Relation:
    held = [resolve(entity.fields, override.field) for entity in structure.state.entities(child.id)]
    many = any(type(value) is list for value in held)
    embedded = any(type(one) is dict for value in held for one in items_of(value))
    verb = "holds copies of" if embedded else "names"
    sentence = f"`{dotted(override.field)}` {verb} {parent.name} by their `{dotted(override.key)}`."
    evidence = replace(override.evidence(sentence), pointer=override.field)
    return Relation(child.id, override.field, parent.id, override.key, embedded, many, evidence)


def _with_completeness(override: Completeness, kind: EntityType, structure: Structure) -> Structure:
    complete = isinstance(override, Complete)
    collections = {
        path: _declared(held, complete) if held.type_id == kind.id else held
        for path, held in structure.state.collections.items()
    }
    sentence = "The application holds no others." if complete else "The application may hold others."
    others = (one for one in kind.evidence if "complete" not in one.rule)
    kind = replace(kind, evidence=(*others, override.evidence(sentence)))
    state = replace(structure.state, collections=collections)
    return replace(structure, types={**structure.types, kind.id: kind}, state=state)


def _declared(collection: Collection, complete: bool) -> Collection:
    return replace(
        collection, complete=complete, complete_parts=frozenset(), unseen=0 if complete else collection.unseen
    )
