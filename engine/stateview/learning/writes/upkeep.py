"""Learns from the initial entities what one type holds about another: copies, counters and lists of children."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from operator import eq, ge
from typing import Final, Literal

from stateview.basis.evidence import Evidence
from stateview.learning.field_rules.examples import sample_entities
from stateview.learning.field_rules.name_hints import likeness, member_name, stem
from stateview.learning.field_rules.shapes import distinct, is_telling
from stateview.model.expressions import Built, Constant, Expression, FieldRule, Read
from stateview.model.model import Model
from stateview.model.relations import ChildCount, ChildList, Relation, Upkeep
from stateview.model.state import Entity
from stateview.serving.expressions.lookups import label
from stateview.serving.writes.relations import maintained, names_in, parents, share_of
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, dotted, join, leaves, resolve
from stateview.values.scalars import order_key
from stateview.values.words import COUNT_WORDS, ID_WORDS, words

_ParentAndChildren = tuple[Entity, list[Entity]]
_MOST_CONDITIONS: Final = 40
_MOST_VALUES: Final = 5
_CONVINCING: Final = 3


def with_upkeep(model: Model, written: Collection[str]) -> list[Relation]:
    """The relations, with what the initial entities show of those in which some tool writes a side."""
    return [
        _enriched(model, one, written) if one.child in written or one.parent in written else one
        for one in maintained(model)
    ]


def _enriched(model: Model, relation: Relation, written: Collection[str]) -> Relation:
    by_parent = _children_by_parent(model, relation) if relation.child in written else []
    may_mirror = relation.parent in written and relation.field and not relation.embedded
    upkeep = replace(
        relation.upkeep,
        child_counts=tuple(_child_counts(model, relation, by_parent)),
        child_lists=tuple(_child_lists(model, relation, by_parent)),
        mirrors=tuple(_mirrors(model, relation)) if may_mirror else (),
    )
    return replace(relation, upkeep=replace(upkeep, evidence=tuple(_evidence(model, relation, upkeep))))


def _children_by_parent(model: Model, relation: Relation) -> list[_ParentAndChildren]:
    """Some parents, each with all its children. One whose children no read listed is left out."""
    sample = sample_entities(model, relation.parent)
    by_name: dict[str | None, list[Entity]] = {}
    if not relation.field:
        for held in model.initial.collections.values():
            if held.type_id == relation.child:
                first = Entity(relation.child, held.path, "", {})
                for parent in parents(relation, first, model.initial):
                    by_name.setdefault(f"{parent.collection}/{parent.id}", []).extend(held.entities.values())
                    sample.append(parent)
        known = {f"{one.collection}/{one.id}": one for one in sample}
        return [(known[name or ""], children) for name, children in islice(by_name.items(), 40)]
    for child in model.initial.entities(relation.child):
        for name in names_in(relation, child.fields):
            by_name.setdefault(name, []).append(child)
    return [(parent, by_name.get(label(resolve(parent.fields, relation.key)), [])) for parent in sample]


def _columns(
    by_parent: Sequence[_ParentAndChildren], kind: type
) -> Iterator[tuple[Pointer, list[tuple[Json, list[Entity]]]]]:
    """Each field of this kind that parents have, with its value and the children in each that has it."""
    fields = {pointer for parent, _ in by_parent[:8] for pointer, value in leaves(parent.fields) if type(value) is kind}
    for field in sorted(fields):
        pairs = [(resolve(parent.fields, field), children) for parent, children in by_parent]
        yield field, [pair for pair in pairs if type(pair[0]) is kind]


def _child_counts(model: Model, relation: Relation, by_parent: Sequence[_ParentAndChildren]) -> Iterator[ChildCount]:
    """A number equal to the count of children in every parent. Where some children are unknown it may be higher."""
    conditions = [None, *islice(_conditions(by_parent), _MOST_CONDITIONS)]
    child = stem(member_name(model.types[relation.child].collection_template))
    example = next((children[0].fields for _, children in by_parent if children), {})
    numbers = (own for own, value in leaves(example) if type(value) is int)
    amounts = sorted(own for own in numbers if ID_WORDS.isdisjoint(words(own)))
    for field, pairs in _columns(by_parent, int):
        named = set(child) <= set(stem(field))
        if field in (relation.key, *model.types[relation.parent].key):
            continue
        said = set(words(field))
        options = [ChildCount(field, summed=own) for own in amounts if set(words(own)) <= said]
        options = [one for one in options if (relation.child, one.summed) != (relation.parent, field)]
        options += [ChildCount(field, condition) for condition in conditions]
        # `open_count` may be 3 in every parent. Its name says that it counts, and the values say what.
        is_figure = not COUNT_WORDS.isdisjoint(said) and len(pairs) >= _CONVINCING
        for child_count in sorted(
            options, key=lambda one: not (one.condition and likeness(as_text(one.condition[1]), field))
        ):
            # One parent refutes most options. Only a number that is named after the children may be higher.
            if not all((ge if named else eq)(number, _total(child_count, children)) for number, children in pairs):
                continue
            found = [(number, _total(child_count, children)) for number, children in pairs]
            exact = [number for number, counted in found if number == counted]
            varied = len(set(exact)) > (1 if named or child_count.condition is None else 2) or (named and any(exact))
            varied |= (is_figure or bool(child_count.summed)) and all(exact) and len(exact) == len(found)
            enough = len(exact) == len(found) or (named and 2 * len(exact) > len(found))
            if varied and enough:
                yield child_count
                break


def _total(child_count: ChildCount, children: Sequence[Entity]) -> int:
    return sum(share_of(child_count, one) for one in children)


def _conditions(by_parent: Sequence[_ParentAndChildren]) -> Iterator[tuple[Pointer, Json]]:
    children = list(islice((child for _, own in by_parent for child in own), 200))
    for field, first in sorted(leaves(children[0].fields), key=lambda pair: pair[0]) if children else ():
        values = distinct(resolve(child.fields, field) for child in children) if type(first) in (str, bool) else []
        if 1 < len(values) <= _MOST_VALUES:
            yield from ((field, value) for value in values if value is not ABSENT)


def _child_lists(model: Model, relation: Relation, by_parent: Sequence[_ParentAndChildren]) -> Iterator[ChildList]:
    """An array that names exactly the parent's children, by their identity or in copies of them."""
    child_key = model.types[relation.child].key[-1]
    for field, pairs in _columns(by_parent, list):
        filled = [pair for pair in pairs if pair[0] and pair[1]]
        if not filled:
            continue
        entry_key = child_key if type(filled[0][0][0]) is dict else ""
        named = [({label(resolve(one, entry_key)) for one in entries}, children) for entries, children in pairs]
        own = [(names, {label(resolve(child.fields, child_key)) for child in children}) for names, children in named]
        if all(names >= held for names, held in own) and 2 * sum(names == held for names, held in own) > len(own):
            entries, children = filled[0]
            name = label(resolve(entries[0], entry_key))
            child = next((one for one in children if label(resolve(one.fields, child_key)) == name), None)
            if child:
                entry = _entry(entries[0], child, child_key)
                yield ChildList(field, entry, entry_key, child_key, _order([pair[0] for pair in pairs], entry_key))


def _entry(entry: Json, child: Entity, child_key: Pointer) -> Expression:
    if type(entry) is not dict:
        return Read("item", child_key)
    members = (join("", name) for name in sorted(entry))
    rules = (
        FieldRule(one, Constant(resolve(entry, one)) if resolve(child.fields, one) is ABSENT else Read("item", one))
        for one in members
    )
    return Built(Read("item", ""), tuple(rules))


def _order(arrays: Sequence[list[Json]], key: Pointer) -> Literal["key", "first", "last"]:
    keys = [[order_key(resolve(entry, key)) for entry in array] for array in arrays if len(array) > 1]
    if keys and all(one == sorted(one) for one in keys):
        return "key"
    return "first" if keys and all(one == sorted(one, reverse=True) for one in keys) else "last"


def _mirrors(model: Model, relation: Relation) -> Iterator[tuple[Pointer, Pointer]]:
    """`author_name` in each book equals `name` in its author."""
    found = ((child, parents(relation, child, model.initial)) for child in sample_entities(model, relation.child))
    pairs = [(child.fields, own[0].fields) for child, own in found if len(own) == 1]
    for own, value in sorted(leaves(pairs[0][0]), key=lambda pair: pair[0]) if pairs else ():
        for theirs in sorted(one for one, other in leaves(pairs[0][1]) if is_telling(value) and same(value, other)):
            values = [(resolve(child, own), resolve(parent, theirs)) for child, parent in pairs]
            if (
                own not in (relation.field, *model.types[relation.child].key)
                and all(same(*pair) for pair in values)
                and len(distinct(one for one, _ in values)) > 1
            ):
                yield own, theirs
                break


def _evidence(model: Model, relation: Relation, upkeep: Upkeep) -> Iterator[Evidence]:
    child, parent = model.types[relation.child].name, model.types[relation.parent].name
    for count in upkeep.child_counts:
        which = f" whose {dotted(count.condition[0])} is {as_text(count.condition[1])}" if count.condition else ""
        does = f"sums the {dotted(count.summed)} of" if count.summed else "counts"
        yield Evidence("counter", f"{dotted(count.field)} of {parent} {does} its {child}{which}, and is kept in step.")
    for listing in upkeep.child_lists:
        yield Evidence("roster", f"{dotted(listing.field)} of {parent} lists its {child}, and is kept in step.")
    for own, theirs in upkeep.mirrors:
        sentence = f"{dotted(own)} of {child} repeats {dotted(theirs)} of {parent}, and is kept in step."
        yield Evidence("embedded-copy", sentence)
    if relation.embedded:
        sentence = f"{dotted(relation.field)} of {child} holds a copy from {parent}, which is kept in step."
        yield Evidence("embedded-copy", sentence)
