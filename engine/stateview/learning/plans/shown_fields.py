"""Which fields each view shows, always or sometimes, and how."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final, NamedTuple

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.learning.expression_sentences import describe
from stateview.learning.plans.clock_formats import (
    only_spelling,
    respelled_fields,
    same_instant,
    showings,
    shows_as_stored,
)
from stateview.learning.state.variants import members_of
from stateview.learning.structure import Reading, Structure, ToolReads
from stateview.learning.text_templates import compose
from stateview.model.expressions import Composed, Constant, FieldRule, Read
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ViewRule
from stateview.model.state import Entity
from stateview.serving.rendering import EMPTIES
from stateview.values.blanks import blank_like
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json, JsonObject, dumps
from stateview.values.pointers import join, last_name

_SAMPLE: Final = 200
_FIRM_AFTER: Final = 3
_MARKS_METADATA: Final = ("@", "$", "odata.")


class _ToolFields(NamedTuple):
    readings: Sequence[Reading]
    objects: Sequence[JsonObject]
    some: frozenset[str]
    every: frozenset[str]


class _TypeFields(NamedTuple):
    model: Model
    views: dict[str, _ToolFields]
    differing: Sequence[Entity]
    """The entities that some tool shows in its own way."""


def with_fields(model: Model, structure: Structure, context: Context) -> dict[str, EntityPlan]:
    """A field that every recording carried is required."""
    plans = {plan.tool: plan for plan in model.served(EntityPlan)}
    views: dict[str, dict[str, _ToolFields]] = {}
    for plan in context.progress.each("Drafting plans", plans.values()):
        readings = structure.reads[plan.tool].representations.plain
        views.setdefault(plan.route.type_id, {})[plan.tool] = _view(readings)
    differing: dict[str, list[Entity]] = {}
    for entity in model.initial.entities():
        if entity.view_fields:
            differing.setdefault(entity.type_id, []).append(entity)
    extended = [
        _spelled_one_way,
        _optional_elsewhere,
        _open_to_other_fields,
        _omits_empty,
        _filled,
        _divergent,
        _spells_empty,
        _agreeing,
    ]
    steps = extended if model.profile.guesses else [_spelled_otherwise]
    for type_id, own in views.items():
        kind = _TypeFields(model, own, differing.get(type_id, ()))
        for tool, view in own.items():
            if model.manifest.tools[tool].plain:
                # Its callers choose the fields, so it hides none and requires none.
                plans[tool] = replace(plans[tool], fields=tuple(sorted(view.some)), hidden_fields=frozenset())
                continue
            plans[tool] = replace(
                plans[tool], fields=tuple(sorted(view.some)), required_fields=tuple(sorted(view.every))
            )
            for learn in steps:
                plans[tool] = learn(plans[tool], view, kind)
            plans[tool] = _without_unshown(plans[tool], [structure.reads[one] for one in own])
    return plans


def _view(readings: Sequence[Reading]) -> _ToolFields:
    objects = [shown for reading in readings for shown in reading.objects]
    return _ToolFields(readings, objects, *members_of(objects))


def _without_unshown(plan: EntityPlan, siblings: Sequence[ToolReads]) -> EntityPlan:
    """The state also holds what only projections showed, and the identity of an item that does not repeat it."""
    requested = frozenset().union(*(reads.representations.on_request for reads in siblings)) - set(plan.fields)
    hidden = requested | {last_name(part.field) for part in plan.route.key if part.unshown}
    if not hidden:
        return plan
    own = next(reads.representations for reads in siblings if reads.route and reads.route.tool == plan.tool)
    sentence = f"It shows {', '.join(sorted(own.on_request))} only when a call asks for them."
    cited = tuple(reading.record.ordinal for reading in own.projected[:3])
    return replace(
        plan,
        fields=tuple(name for name in plan.fields if name not in hidden),
        required_fields=tuple(name for name in plan.required_fields if name not in hidden),
        hidden_fields=hidden | (plan.hidden_fields or frozenset()),
        on_request=requested if plan.shape == "list" else own.on_request,
        evidence=(*plan.evidence, *([Evidence("on-request", sentence, cited)] if own.on_request else [])),
    )


def _spelled_otherwise(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """A list that always gives `…Z` where the item gives `…+00:00`; not one that also shows the field as stored."""
    names = respelled_fields(kind.differing, plan.tool)
    return _spelling(plan, view, [one for one in names if not shows_as_stored(one, view.readings, kind.model.initial)])


def _spelled_one_way(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """Where views differ each keeps its spelling, since the state stores that of whichever showed the entity."""
    return _spelling(plan, view, respelled_fields(kind.differing))


def _spelling(plan: EntityPlan, view: _ToolFields, names: Sequence[str]) -> EntityPlan:
    formats = {name: spelling for name in names if (spelling := only_spelling(name, view.objects))}
    evidence = [
        Evidence("clock-spelling", f"It always spells {name} as {spelling.describe()}.", _first(view), join("", name))
        for name, spelling in formats.items()
    ]
    return replace(plan, clock_formats=formats, evidence=(*plan.evidence, *evidence))


def _optional_elsewhere(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """Three item reads all had `notes`, but the list shows entities without it: it is not required."""
    optional = frozenset().union(*(other.some - other.every for other in kind.views.values()))
    return replace(plan, required_fields=tuple(name for name in plan.required_fields if name not in optional))


def _open_to_other_fields(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """A view hides only what it was seen to hide, so a field that a write brings in is shown."""
    unseen = frozenset().union(*(other.some for other in kind.views.values())) - view.some
    hidden = unseen & frozenset().union(*(other.every for other in kind.views.values()))
    if unseen - hidden:
        hidden |= unseen & frozenset().union(*(entity.fields for _, entity in _showings(view, kind)))
    if not hidden or not view.objects:
        return replace(plan, hidden_fields=frozenset())
    evidence = Evidence("hidden-fields", f"It leaves out {', '.join(sorted(hidden))}.", _first(view))
    return replace(plan, hidden_fields=hidden, evidence=(*plan.evidence, evidence))


def _omits_empty(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """One view gives `"note": null` where another leaves the member out, and never shows it null."""
    optional = view.some - view.every
    if not optional or len(kind.views) < 2:
        return plan
    left_out: dict[str, Json] = {}
    for shown, entity in islice(_showings(view, kind), _SAMPLE * 10):
        left_out |= {name: entity.fields[name] for name in (optional - shown.keys()) & entity.fields.keys()}
    omitted = {
        name: value
        for name, value in sorted(left_out.items())
        if not value and not any(name in shown and same(shown[name], value) for shown in view.objects)
    }
    sentence = f"It leaves out {', '.join(omitted)} when empty."
    evidence = [Evidence("omits-empty", sentence, _first(view))] if omitted else []
    return replace(plan, omitted_values=omitted, evidence=(*plan.evidence, *evidence))


def _showings(view: _ToolFields, kind: _TypeFields) -> Iterator[tuple[JsonObject, Entity]]:
    return showings(view.readings, kind.model.initial)


def _filled(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """A field that another view lacks has to be made up for the entities that only that view showed."""
    everywhere = view.every.intersection(*(other.every for other in kind.views.values() if other.objects))
    wanted = [name for name in plan.required_fields if name not in everywhere]
    if not wanted:
        return plan
    sample = list({id(entity): shown for shown, entity in islice(_showings(view, kind), _SAMPLE)}.values())
    rules = [_lacking_member(name, sample, sorted(everywhere)) for name in wanted if sample]
    evidence = [
        Evidence("filler", f"{rule.name} is {describe(one.value)} in every recording.", _first(view), one.pointer)
        for rule in rules
        if rule.firm
        for one in rule.rules
    ]
    return replace(plan, view_rules=tuple(rules), evidence=(*plan.evidence, *evidence))


def _lacking_member(name: str, objects: Sequence[JsonObject], sources: Sequence[str]) -> ViewRule:
    """`objects` show different entities, and all of them hold the member and the `sources`.

    A context URL that never varies is part of the view. A `false` that never varied may still be true elsewhere.
    """
    values, pointer, enough = [shown[name] for shown in objects], join("", name), len(objects) >= _FIRM_AFTER
    keys = list(map(freeze, values))
    key, count = Counter(keys).most_common(1)[0]
    usual = values[keys.index(key)]
    if count < len(values) and (text := _composed(values, objects, sources)):
        return ViewRule(name, (FieldRule(pointer, text),), enough)
    describes_view = name.startswith(_MARKS_METADATA) and count == len(values)
    if count * 2 <= len(values) or (count < 2 and not describes_view):
        return ViewRule(name, (FieldRule(pointer, Constant(blank_like(values))),), False)
    fixed_text = count == len(values) and type(usual) is str
    firm = fixed_text and (name.startswith(_MARKS_METADATA) or ("/" in usual and enough))
    return ViewRule(name, (FieldRule(pointer, Constant(usual)),), firm)


def _composed(texts: Sequence[Json], objects: Sequence[JsonObject], sources: Sequence[str]) -> Composed | None:
    """`https://shop.test/books/7` beside the id 7."""
    holes = ((Read("own", join("", source)), [shown[source] for shown in objects]) for source in sources)
    return compose(texts, holes)


def _divergent(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """The fields in which this view and another were seen to differ. A known clock spelling is no difference."""
    names: set[str] = set()
    own = {reading.record.ordinal for reading in view.readings}
    for entity in kind.differing:
        if plan.tool in entity.view_fields:
            names.update(entity.view_fields[plan.tool].keys() - plan.clock_formats.keys())
        elif not own.isdisjoint(entity.ordinals):
            names.update(
                name
                for fields in entity.view_fields.values()
                for name, value in fields.items()
                if name in view.some and not same_instant(value, entity.fields.get(name))
            )
    return replace(plan, divergent_fields=tuple(sorted(names)))


def _spells_empty(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """One view gives `[]` where another gives null. Each keeps to its own spelling, and that is no difference."""
    both = [
        (name, value, one.fields.get(name))
        for one in kind.differing
        for own in one.view_fields.values()
        for name, value in own.items()
    ]
    otherwise = {name for name, value, other in both if value not in EMPTIES or other not in EMPTIES}
    spelled = {}
    for name in sorted({name for name, _, _ in both} - otherwise):
        empties = [shown[name] for shown in view.objects if shown.get(name, ABSENT) in EMPTIES]
        if empties and all(value == empties[0] for value in empties):
            spelled[name] = empties[0]
    evidence = [
        Evidence("empty-spelling", f"It spells an empty {name} as {dumps(value).decode()}.", _first(view))
        for name, value in spelled.items()
    ]
    divergent = tuple(name for name in plan.divergent_fields if name not in spelled)
    return replace(plan, empty_values=spelled, divergent_fields=divergent, evidence=(*plan.evidence, *evidence))


def _agreeing(plan: EntityPlan, view: _ToolFields, kind: _TypeFields) -> EntityPlan:
    """A list and a search may differ from the item in the same way, and then either speaks for the other."""
    if not plan.divergent_fields:
        return plan
    own = {id(entity): shown for shown, entity in islice(_showings(view, kind), _SAMPLE)}
    agreeing = set()
    for tool, other in kind.views.items():
        pairs = [(own[id(one)], shown) for shown, one in islice(_showings(other, kind), _SAMPLE) if id(one) in own]
        alike = (same(one.get(name), its.get(name)) for one, its in pairs for name in plan.divergent_fields)
        if tool != plan.tool and len(pairs) >= _FIRM_AFTER and all(alike):
            agreeing.add(tool)
    return replace(plan, agrees_with=frozenset(agreeing))


def _first(view: _ToolFields) -> tuple[int, ...]:
    return tuple(reading.record.ordinal for reading in view.readings if reading.objects)[:3]
