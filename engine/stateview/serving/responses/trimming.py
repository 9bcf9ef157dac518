"""Parameters that leave out some of an entity's members, or some of the children nested in it."""

from __future__ import annotations

from stateview.model.shaping import ShapingParameter
from stateview.serving.entity_lookup import texts_at
from stateview.values.exact import JsonObject
from stateview.values.scalars import to_integer


def trimmed(shown: JsonObject, parameter: ShapingParameter, text: str) -> JsonObject:
    if parameter.shaping_role == "hide":
        hidden = parameter.members if text == parameter.value else ()
        return {name: value for name, value in shown.items() if name not in hidden}
    name = parameter.members[0]
    children = shown.get(name)
    if type(children) is not list or not text:
        return shown
    if parameter.shaping_role == "skip":
        return shown | {name: children[max(to_integer(text) or 0, 0) :]}
    return shown | {name: [child for child in children if text in texts_at(child, parameter.field)]}
