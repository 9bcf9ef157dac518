"""Gives entities the form that a call asks for: fewer members, or related entities in them or beside them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.model import Model
from stateview.model.plans import EntityPlan
from stateview.model.shaping import Expansion, Shaper
from stateview.model.state import Entity, State
from stateview.serving.expressions.facts import Related
from stateview.serving.rendering import render
from stateview.serving.responses.field_selection import EVERY, FieldSelection, ShapingRequest
from stateview.serving.responses.relations import is_known, keys_of, relatives
from stateview.serving.responses.trimming import trimmed
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import Pointer, join, replaced, resolve, split
from stateview.values.words import noun_of


class Reshaper:
    """Serves one call. What it had to guess gathers in `doubts`."""

    def __init__(self, model: Model, shaper: Shaper, request: ShapingRequest, state: State) -> None:
        self._model, self._shaper, self._request, self._state = model, shaper, request, state
        self._doubts: dict[Doubt, None] = {}
        for parameter in request.parameters:
            name = parameter.path[-1]
            if parameter.lender:
                self._doubt(DoubtCode.BORROWED_CONVENTION, f"What {name} does is taken from {parameter.lender}.")
            if parameter.flawed:
                self._doubt(DoubtCode.UNEXPLAINED_RESPONSE, f"Some recordings that give {name} are not reproduced.")

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(self._doubts)

    def reshaped(self, plan: EntityPlan, entities: Sequence[Entity], items: Sequence[JsonObject]) -> list[JsonObject]:
        own = self._request.own
        selected = own.selected | self._sparse(plan.route.type_id).selected
        selection = FieldSelection(selected, own.excluded, own.expanded)
        if plan.on_request:
            items = [
                item | _requested(entity.shown_by(plan.tool), selected)
                for entity, item in zip(entities, items, strict=True)
            ]
        fields = (*plan.fields, *plan.on_request)
        shaped = [self._shape(entity, item, selection, fields) for entity, item in zip(entities, items, strict=True)]
        for name in self._request.by_type.keys() & plan.on_request:
            self._doubt(DoubtCode.BORROWED_CONVENTION, f"No recording selects inside {name}; it follows a reference.")
            shaped = [self._with_stub_filled(*pair, name) for pair in zip(entities, shaped, strict=True)]
        for parameter, text in self._request.trims:
            shaped = [trimmed(item, parameter, text) for item in shaped]
            if parameter.shaping_role == "hide" and text != parameter.value:
                self._doubt(DoubtCode.UNSEEN_VALUE, f"No recording shows what {parameter.path[-1]}={text} leaves out.")
        return shaped

    def _with_stub_filled(self, entity: Entity, shown: JsonObject, name: str) -> JsonObject:
        """`fields[Queue]=Name` adds the queue's name to the stub that stands for it."""
        expansion = self._shaper.expansions.get(entity.type_id, {}).get(noun_of(name))
        found = relatives(expansion, entity, self._state) if expansion and expansion.target_type else []
        if not found or type(shown.get(name)) is not dict:
            return shown
        return shown | {name: shown[name] | _requested(found[0].fields, self._request.by_type[name].selected)}

    def side_loaded(self, entities: Sequence[Entity]) -> list[Related]:
        """Each related entity once, and none that is listed itself."""
        seen = {(entity.collection, entity.id) for entity in entities}
        found: list[Related] = []
        for name, entity in self._reached(entities, self._request.side_loaded):
            if (entity.collection, entity.id) not in seen:
                seen.add((entity.collection, entity.id))
                found.append(Related(name, entity, self._copy(entity, None, self._sparse(entity.type_id))))
        return found

    def _reached(self, entities: Sequence[Entity], selection: FieldSelection) -> Iterator[tuple[str, Entity]]:
        for entity in entities:
            for name, expansion, inner in self._asked_for(entity, selection.expanded, {}):
                found = relatives(expansion, entity, self._state) if expansion.target_type else []
                yield from ((name, one) for one in found)
                yield from self._reached(found, inner)

    def _sparse(self, type_id: str) -> FieldSelection:
        noun = type_noun(self._model, type_id)
        named = (selection for name, selection in self._request.by_type.items() if noun_of(name) == noun)
        return next(named, FieldSelection())

    def _shape(self, entity: Entity, shown: JsonObject, selection: FieldSelection, fields: Sequence[str]) -> JsonObject:
        through = {
            name: inner for name, inner in selection.selected.items() if inner and self._opens(entity, shown, name)
        }
        added: list[Pointer] = []
        for name, expansion, inner in self._asked_for(entity, through | selection.expanded, shown):
            member = expansion.member if expansion.member and not inner.source else join(self._shaper.container, name)
            if resolve(shown, member) is ABSENT or name in through:
                added.append(member)
            shown = replaced(shown, member, self._expansion(expansion, entity, inner))
        if selection.selected and EVERY not in selection.selected:
            shown = self._selection(entity, shown, selection, added, fields)
        for names in selection.excluded:
            shown = _without(shown, names)
        return shown

    def _opens(self, entity: Entity, shown: JsonObject, name: str) -> bool:
        """`author.name` looks into an author that is there, and fetches one that is only named."""
        value = shown.get(name)
        first = value[0] if type(value) is list and value else value
        is_relation = noun_of(name) in self._shaper.expansions.get(entity.type_id, {})
        return type(first) is not dict and (is_relation or name == EVERY or name not in shown)

    def _asked_for(
        self, entity: Entity, asked: dict[str, FieldSelection], shown: JsonObject
    ) -> Iterator[tuple[str, Expansion, FieldSelection]]:
        known = self._shaper.expansions.get(entity.type_id, {})
        for name, inner in asked.items():
            if name == EVERY:
                starred = [expansion for expansion in known.values() if expansion.starred]
                if not starred:
                    self._doubt(DoubtCode.UNKNOWN_PARAMETER, "No recording shows which relations a wildcard expands.")
                yield from ((expansion.name, expansion, inner) for expansion in starred if expansion.name not in asked)
            elif expansion := known.get(noun_of(inner.source or name)):
                if expansion.member is None:
                    self._doubt(DoubtCode.BORROWED_CONVENTION, f"No recording expands {name}; it follows a reference.")
                yield name, expansion, inner
            elif name not in shown and join("", name) != self._shaper.container:
                self._doubt(
                    DoubtCode.UNKNOWN_PARAMETER, f"No recording shows what expanding {name} gives, so it is left out."
                )

    def _expansion(self, expansion: Expansion, entity: Entity, selection: FieldSelection) -> Json:
        if not is_known(expansion, entity):
            self._doubt(DoubtCode.INCOMPLETE_STATE, f"No recording shows the {expansion.name} of every entity listed.")
            return resolve(entity.fields, expansion.member or "") if expansion.copies else ABSENT
        if expansion.partial:
            self._doubt(DoubtCode.INCOMPLETE_STATE, f"Recordings show only some members of {expansion.name}.")
        if expansion.target_type:
            found = [self._copy(one, expansion.members, selection) for one in relatives(expansion, entity, self._state)]
        elif expansion.held:
            return _narrowed(resolve(entity.fields, expansion.held), selection)
        else:
            found = [_narrowed(expansion.copies[key], selection) for key in keys_of(expansion, entity)]
        if not found:
            return expansion.nothing
        return found if expansion.many else found[0]

    def _copy(self, entity: Entity, members: Sequence[str] | None, selection: FieldSelection) -> JsonObject:
        view = self._model.view(self._shaper.views.get(entity.type_id, ""))
        shown = render(view, entity) if view else entity.fields
        if members is not None:
            shown = {name: shown.get(name, entity.fields.get(name)) for name in members if name in entity.fields}
        return self._shape(entity, shown, selection, view.fields if view else ()) if selection else shown

    def _selection(
        self,
        entity: Entity,
        shown: JsonObject,
        selection: FieldSelection,
        added: Sequence[Pointer],
        fields: Sequence[str],
    ) -> JsonObject:
        """An expansion outlives a selection that does not name it, unless it sits in a container of its own."""
        projection = self._shaper.projection
        identity = [split(pointer)[0] for pointer in self._model.types[entity.type_id].key]
        with_identity = all(name in selection.selected for name in identity)
        if any(name in projection.untested and name not in selection.selected for name in identity):
            self._doubt(DoubtCode.RIVAL, "Every recorded selection named the identity, so it may be kept unasked.")
        unasked = projection.kept + projection.companions if with_identity else projection.kept
        result = {name: shown[name] for name in unasked if name in shown}
        for name, inner in selection.selected.items():
            places = (join("", name), *(join("", group, name) for group in projection.groups))
            place = next((place for place in places if resolve(shown, place) is not ABSENT), None)
            if place is not None:
                result = replaced(result, place, _narrowed(resolve(shown, place), inner))
            elif name not in fields and not inner and not any(group in shown for group in projection.groups):
                self._doubt(DoubtCode.UNKNOWN_PARAMETER, f"No recording shows a field {name}, so it is left out.")
        for member in added:
            if len(names := split(member)) == 1 or names[0] in projection.groups:
                result = replaced(result, member, resolve(shown, member))
        return {name: result[name] for name in shown if name in result}

    def _doubt(self, code: DoubtCode, message: str) -> None:
        self._doubts[Doubt(code, message)] = None


def type_noun(model: Model, type_id: str) -> str:
    segments = model.types[type_id].collection_template.split("/")
    return noun_of(next((segment for segment in reversed(segments) if segment and "{" not in segment), ""))


def _requested(fields: JsonObject, selected: Mapping[str, FieldSelection]) -> JsonObject:
    return {name: fields[name] for name in selected if name in fields}


def _narrowed(value: Json, selection: FieldSelection) -> Json:
    """A selection inside a value that is no entity of the state."""
    if not selection.selected or EVERY in selection.selected:
        return value
    if type(value) is list:
        return [_narrowed(item, selection) for item in value]
    if type(value) is not dict:
        return value
    return {
        name: _narrowed(member, selection.selected[name])
        for name, member in value.items()
        if name in selection.selected
    }


def _without(value: Json, names: Sequence[str]) -> Json:
    if type(value) is list:
        return [_without(item, names) for item in value]
    if type(value) is not dict or not names or names[0] not in value:
        return value
    return replaced(value, join("", names[0]), _without(value[names[0]], names[1:]) if names[1:] else ABSENT)
