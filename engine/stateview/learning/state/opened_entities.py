"""Fields that change when an entity is opened, as a message's `read` does. The initial state has them unopened."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from stateview.basis.evidence import Evidence
from stateview.learning.state.merging import Merged
from stateview.learning.structure import Reading
from stateview.model.types import Route
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, dotted, replaced, resolve

_Address = tuple[str, str]


def restore_unopened(
    merged: Merged, readings: Sequence[Reading], routes: Mapping[str, Route], volatile: Sequence[Pointer]
) -> list[Evidence]:
    """Puts the earlier values back into `merged`. `readings` are the initial ones, in order of time."""
    evidence = []
    for field in volatile:
        earlier, cited = _before_opening(readings, routes, field)
        for (collection, entity_id), value in earlier.items():
            if entity := merged.get(collection, {}).get(entity_id):
                entity.fields = replaced(entity.fields, field, value)
        if earlier:
            sentence = f"`{dotted(field)}` changed only in entities that were opened, so it starts as it was before."
            evidence.append(Evidence("changed-by-opening", sentence, cited, field))
    return evidence


def _before_opening(
    readings: Sequence[Reading], routes: Mapping[str, Route], field: Pointer
) -> tuple[dict[_Address, Json], tuple[int, ...]]:
    """Nothing if the field also changed in an entity that nobody had opened since it was last listed."""
    listed: dict[_Address, Json] = {}
    opened: dict[_Address, int] = {}
    earlier: dict[_Address, Json] = {}
    cited: list[int] = []
    for reading in readings:
        for entity_id, shown in reading.identified():
            address, value = (reading.collection or "", entity_id or ""), resolve(shown, field)
            if routes[reading.match.tool.name].kind == "item":
                opened[address] = reading.record.ordinal
            elif value is not ABSENT:
                opening = opened.pop(address, None)
                if not same(listed.setdefault(address, value), value):
                    if opening is None:
                        return {}, ()
                    earlier.setdefault(address, listed[address])
                    listed[address] = value
                    cited += opening, reading.record.ordinal
    return earlier, tuple(dict.fromkeys(cited))[:8]
