"""How an item tool says that an entity is not there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.basis.profile import Tier
from stateview.capture.records import Record
from stateview.model.model import Model
from stateview.model.timeline import Part
from stateview.model.types import Route
from stateview.serving.entity_lookup import find
from stateview.serving.items import ABSENCES
from stateview.serving.rules import Rule, first_result
from stateview.values.pointers import resolve

_OTHER_ABSENCES: Final = (403, 422, 204)


def missing_ordinal(model: Model, route: Route, records: Sequence[Record]) -> int | None:
    record = first_result(model.profile, _ABSENCE_RULES, model, route, records)
    return record.ordinal if record else None


def _earliest_absence(model: Model, route: Route, records: Sequence[Record]) -> Record | None:
    return next((record for record in records if record.status in ABSENCES), None)


def _plainest_absence(model: Model, route: Route, records: Sequence[Record]) -> Record | None:
    """A 404 is preferred to a 400, which may be about the id's spelling, and a JSON answer to a page."""
    absent = [record for record in records if record.status in ABSENCES]
    absent = [one for one in absent if one.status != 400 or not _is_held(model, route, one)]
    return min(absent, key=lambda record: (ABSENCES.index(record.status), not record.response.usable), default=None)


def _disguised_absence(model: Model, route: Route, records: Sequence[Record]) -> Record | None:
    """A 403, or a 200 with null for the entity, counts unless the state holds the entity that it was asked for."""
    odd = [record for record in records if record.status in _OTHER_ABSENCES or _shows_nothing(route, record)]
    return next((record for record in odd if not _is_held(model, route, record)), None)


def _shows_nothing(route: Route, record: Record) -> bool:
    shown = resolve(record.response.value, route.pointer)
    return record.succeeded and record.response.usable and (type(shown) is not dict or not shown)


def _is_held(model: Model, route: Route, record: Record) -> bool:
    """It was held when the record was made: an entity that a recorded write deleted is not."""
    later = model.timeline.entries[record.ordinal].part is Part.LATER
    return not later and find(route, model.manifest.matches[record.ordinal], model.initial) is not None


_ABSENCE_RULES: Final = (
    Rule(Tier.STRICT, _earliest_absence),
    Rule(Tier.EXTENDED, _plainest_absence),
    Rule(Tier.EXTENDED, _disguised_absence),
)
