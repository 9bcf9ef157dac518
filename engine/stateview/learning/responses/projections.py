"""What an application keeps when a call selects some fields."""

from __future__ import annotations

from collections.abc import Sequence

from stateview.learning.responses.purposes import opened_members, selection_in
from stateview.learning.responses.samples import Sample
from stateview.model.model import Model
from stateview.model.shaping import Projection
from stateview.serving.responses.wishes import EVERY, Wishes
from stateview.values.pointers import join, split


def learn_projection(model: Model, asked: Sequence[tuple[Sample, Wishes]]) -> Projection:
    """A member is kept if no selection lost it, and a companion if only selections without the identity did."""
    groups: set[str] = set()
    unasked: dict[str, set[tuple[bool, bool]]] = {}
    for sample, wishes in asked:
        selected = selection_in(wishes).selected
        if not sample.objects or not selected or EVERY in selected:
            continue
        whole, shown = sample.wholes[0], sample.objects[0]
        inner = selected.keys() - whole.keys()
        groups.update(name for name, value in shown.items() if type(value) is dict and inner & value.keys())
        with_identity = selected.keys() >= set(_identity(model, sample.type_id))
        for name in whole.keys() - selected.keys():
            if join("", name) not in opened_members(sample):
                unasked.setdefault(name, set()).add((name in shown, with_identity))
    fates = {name: unasked[name] for name in sorted(unasked) if name not in groups}
    kept = tuple(name for name, seen in fates.items() if all(present for present, _ in seen))
    companions = tuple(name for name, seen in fates.items() if seen == {(True, True), (False, False)})
    identities = sorted({name for type_id in model.types for name in _identity(model, type_id)})
    untested = () if any(name in fates for name in identities) else tuple(identities)
    return Projection(kept, companions, tuple(sorted(groups)), untested)


def _identity(model: Model, type_id: str) -> list[str]:
    return [name for pointer in model.types[type_id].key for name in split(pointer)[:1]]
