"""What becomes of the entities that name a deleted one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.field_rules.examples import sample_entities
from stateview.learning.field_rules.name_hints import likeness, member_name
from stateview.learning.writes.events import Event, History
from stateview.learning.writes.nearby_reads import denied_by, shown_in
from stateview.learning.writes.observing.examples import Example, Examples
from stateview.model.relations import OnDelete, Relation
from stateview.model.state import Entity
from stateview.serving.evaluator import evaluate
from stateview.serving.expressions.lookups import label
from stateview.serving.writes.relations import children, names_in
from stateview.values.exact import ABSENT
from stateview.values.pointers import dotted, resolve

_ORPHANS: Final = 5
_FATES: Final = {"cascade": "are deleted with it", "clear": "no longer name it", "keep": "stay as they are"}


def with_deletions(
    history: History, relations: Sequence[Relation], written: Collection[str], examples: Examples
) -> list[Relation]:
    deletes = [one for own in examples.values() for one in own if one and one.kind == "delete"]
    return [
        _with_fate(history, one, deletes) if one.field and (one.child in written or one.parent in written) else one
        for one in relations
    ]


def _with_fate(history: History, relation: Relation, deletes: Sequence[Example]) -> Relation:
    own = [example for example in deletes if example.held and example.held.type_id == relation.parent]
    seen = next((one for example in own[:_ORPHANS] for one in _fates(history, relation, example)), None)
    child, parent = (history.model.types[own].name for own in (relation.child, relation.parent))
    which = f"{child} whose {dotted(relation.field or '')} names one of the {parent} that was deleted"
    if seen:
        evidence = Evidence("on-delete", f"The {which} {_FATES[seen[0]]}.", (seen[1].ordinal,))
        upkeep = replace(relation.upkeep, on_delete=seen[0], evidence=(*relation.upkeep.evidence, evidence))
        return replace(relation, upkeep=upkeep)
    doubt = f"No recording shows what becomes of the {which}."
    return replace(relation, upkeep=replace(relation.upkeep, on_delete=_likely_fate(history, relation), doubt=doubt))


def _likely_fate(history: History, relation: Relation) -> OnDelete:
    """A child that always names one parent cannot stay without it. Values alone may match by chance."""
    if relation.child == relation.parent or not likeness(relation.field, "/" + member_name(relation.parent)):
        return "keep"
    held = [resolve(child.fields, relation.field) for child in sample_entities(history.model, relation.child)]
    return "clear" if any(value is None or value is ABSENT or type(value) is list for value in held) else "cascade"


def _fates(history: History, relation: Relation, delete: Example) -> Iterator[tuple[OnDelete, Event]]:
    assert delete.held
    name = label(resolve(delete.held.fields, relation.key))
    for orphan in islice(children(relation, delete.held, delete.state), _ORPHANS):
        for event in history.following(delete.event):
            if event.plain and (shown := shown_in(event, orphan)) is not None:
                yield "keep" if name in names_in(relation, shown) else "clear", event
            elif denied_by(history, event, orphan) or _left_out(history, event, delete, orphan):
                yield "cascade", event


def _left_out(history: History, event: Event, delete: Example, orphan: Entity) -> bool:
    """A list without conditions would have shown it."""
    if event.route is None or event.route.type_id != orphan.type_id or event.reading is None:
        return False
    selection = evaluate(history.model, delete.state, event.record.call, doubting=False)[0].selection
    listed = selection is not None and not selection.narrowed and orphan.id in (one.id for one in selection.entities)
    return listed and not event.route.key and orphan.id not in event.reading.ids
