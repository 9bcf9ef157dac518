"""Which entities a list gives each user, or each value of the header that chooses its answer."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Final, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.capture.records import Capture
from stateview.learning.state.type_discovery import Discovered
from stateview.learning.structure import Reading
from stateview.manifest.body_shapes import sounds_like_identity
from stateview.manifest.tools import Chooser
from stateview.model.types import Audience, Route
from stateview.values.exact import JsonObject, as_text, is_scalar
from stateview.values.pointers import Pointer, dotted, resolve, scalars
from stateview.values.text import counted
from stateview.values.words import names_a_person

_Shown: TypeAlias = Mapping[str, Mapping[str, JsonObject]]
"""By viewer, the entities that they were shown, by id."""
_FEWEST_ALIKE: Final = 3
"""So many of each viewer's entities must share a value that nothing else ties to that viewer."""


def with_audiences(found: Discovered, readings: Mapping[str, Sequence[Reading]], capture: Capture) -> Discovered:
    routes = dict(found.routes)
    for tool, route in found.routes.items():
        if route.kind == "list" and readings[tool] and (chooser := readings[tool][0].match.tool.chosen_by):
            everywhere = _shown([reading for own in readings.values() for reading in own], chooser)
            routes[tool] = _with_audience(route, readings[tool], everywhere, chooser, found.type.key, capture)
    return found._replace(routes=routes)


def _with_audience(
    route: Route,
    readings: Sequence[Reading],
    everywhere: _Shown,
    chooser: Chooser,
    key: Sequence[Pointer],
    capture: Capture,
) -> Route:
    listed = _shown(readings, chooser)
    also_sees = _also_sees(readings, chooser)
    ever_listed = {entity_id for own in listed.values() for entity_id in own}
    theirs = {viewer: own.keys() - ever_listed | listed.get(viewer, {}).keys() for viewer, own in everywhere.items()}
    anyones = {entity_id for viewer, own in theirs.items() if viewer for entity_id in own}
    hidden = {
        viewer: frozenset(anyones.difference(*(theirs[one] for one in (viewer, *also_sees[viewer]))))
        for viewer in listed
    }
    owned = ((field, owners) for field in _fields(listed, key) if (owners := _owners(field, listed, chooser, capture)))
    field, owners = max(owned, key=lambda pair: (len(pair[1]), sounds_like_identity(pair[0])), default=("", {}))
    audience = Audience(chooser, hidden, also_sees, field, owners)
    return replace(route, audience=audience, evidence=(*route.evidence, *_evidence(audience, listed, readings)))


def _shown(readings: Sequence[Reading], chooser: Chooser) -> _Shown:
    shown: dict[str, dict[str, JsonObject]] = {}
    for reading in readings:
        pairs = reading.identified()
        shown.setdefault(chooser.viewer_of(reading.match.call), {}).update((own, one) for own, one in pairs if own)
    return shown


def _also_sees(readings: Sequence[Reading], chooser: Chooser) -> dict[str, frozenset[str]]:
    """An administrator's calls listed all that the same calls listed for another. So did those in another language."""
    lines: dict[str, dict[Hashable, set[str | None]]] = {}
    for reading in readings:
        call = reading.match.call
        lines.setdefault(chooser.viewer_of(call), {}).setdefault(call.line, set()).update(reading.ids)

    def covers(own: Mapping[Hashable, set[str | None]], other: Mapping[Hashable, set[str | None]]) -> bool:
        shared = [line for line in own.keys() & other.keys() if other[line]]
        return bool(shared) and all(own[line] >= other[line] for line in shared)

    return {
        viewer: frozenset(name for name, other in lines.items() if name != viewer and covers(own, other))
        for viewer, own in lines.items()
    }


def _fields(listed: _Shown, key: Sequence[Pointer]) -> list[Pointer]:
    examples = (next(iter(own.values())) for own in listed.values() if own)
    return sorted({field for example in examples for field, _ in scalars(example, 2)}.difference(key))


def _owners(field: Pointer, listed: _Shown, chooser: Chooser, capture: Capture) -> dict[str, str]:
    """By viewer, the value that all their entities hold in the field, where that is no accident."""
    held = {viewer: [resolve(one, field) for one in own.values()] for viewer, own in listed.items() if own}
    texts = {viewer: set(map(as_text, values)) for viewer, values in held.items()}
    alike = {
        viewer: min(texts[viewer])
        for viewer, values in held.items()
        if len(texts[viewer]) == 1 and is_scalar(values[0])
    }
    if len(set(alike.values())) < len(alike) or len(set().union(*texts.values())) < 2:
        return {}
    if len(alike) > 1 and all(len(held[viewer]) >= _FEWEST_ALIKE for viewer in alike):
        return alike
    names = {viewer: _names_of(viewer, chooser, capture) for viewer in alike}
    is_telling = len(alike) > 1 or names_a_person(field)
    return alike if is_telling and all(value.lower() in names[viewer] for viewer, value in alike.items()) else {}


def _names_of(viewer: str, chooser: Chooser, capture: Capture) -> set[str]:
    profile = capture.users[viewer].profile if chooser.is_user else {}
    names = (as_text(value) for field, value in scalars(profile, 1) if sounds_like_identity(field))
    return {name.lower() for name in (viewer, *names)}


def _evidence(audience: Audience, listed: _Shown, readings: Sequence[Reading]) -> Iterator[Evidence]:
    for viewer, own in listed.items():
        cited = [one.record.ordinal for one in readings if audience.chooser.viewer_of(one.match.call) == viewer]
        others = " and ".join(sorted(audience.also_sees[viewer]))
        if viewer in audience.owners:
            what = f"the entities whose `{dotted(audience.field)}` is {audience.owners[viewer]}"
        else:
            recorded = counted(len(own), "recorded entity", "recorded entities")
            what = f"{recorded} and their own new ones" + (f", and those of {others}" if others else "")
        yield Evidence("audience", f"For {audience.chooser.phrase(viewer)} it lists {what}.", tuple(cited[:4]))
