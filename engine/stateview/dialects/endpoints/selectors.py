"""The RPC parameters that choose members, such as `select`, `include` or `fields`. They become a selection."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.basis.errors import InputError
from stateview.dialects.invocations import Selected
from stateview.values.exact import Json, JsonObject, items_of

_DEEPEST: Final = 32
_DEEPEST_WRAPPER: Final = 3
_ALONE: Final = frozenset({"only", "only and id"})
_Path = tuple[str, ...]


@dataclass(slots=True)
class Selectors:
    only: dict[str, type] = field(default_factory=dict)
    """By name, with the JSON type of its value, each that makes objects show the named members alone."""
    also: dict[str, type] = field(default_factory=dict)
    """Each that adds related objects to the usual members."""
    wrappers: dict[str, _Path] = field(default_factory=dict)
    """By method, where its result keeps the objects that they act on."""
    adds_id: bool = False
    """Objects show their `id` although it was not named."""

    @classmethod
    def of(cls, calls: Iterable[tuple[str, JsonObject, Json]]) -> Selectors:
        """From each call's method, parameters and result. A parameter must act so wherever it was sent."""
        effects: dict[str, set[str]] = {}
        forms: dict[str, type] = {}
        places: dict[tuple[str, str], _Path] = {}
        for method, parameters, result in calls:
            for name, value, effect, path in _effects(parameters, [result], 0):
                effects.setdefault(name, set()).add(effect)
                forms[name] = type(value)
                if effect != "none" and parameters.get(name) is value:
                    places[method, name] = path
        only = {name: forms[name] for name, own in effects.items() if own & _ALONE and "none" not in own}
        also = {name: forms[name] for name, own in effects.items() if own == {"also"}}
        wrappers = {method: path for (method, name), path in places.items() if name in only | also}
        return cls(only, also, wrappers, any("only and id" in effects[name] for name in only))

    def selected(self, method: str, parameters: JsonObject) -> Selected:
        asked = self._field(method, parameters, 0)
        inner = replace(asked, arguments={})
        for name in reversed(self.wrappers.get(method, ()) if asked.selection else ()):
            inner = Selected(method, method, selection=(replace(inner, name=name, alias=name),), whole=True)
        return replace(inner, arguments=asked.arguments)

    def _field(self, name: str, parameters: JsonObject, depth: int) -> Selected:
        if depth > _DEEPEST:
            raise InputError(f"The call selects members more than {_DEEPEST} levels deep.")
        choosing = {own: value for own, value in parameters.items() if own in self.only or own in self.also}
        chosen = {member: below for value in choosing.values() for member, below in (_named(value) or {}).items()}
        whole = not any(choosing.get(own) for own in self.only)
        chosen = {"id": {}} | chosen if self.adds_id and not whole else chosen
        selection = tuple(self._field(member, below, depth + 1) for member, below in chosen.items())
        arguments = {own: value for own, value in parameters.items() if own not in choosing}
        return Selected(name, name, arguments, selection, whole=whole)

    def parameters(self, asked: Selected) -> JsonObject:
        """The inverse of `selected`."""
        inner = asked
        for name in self.wrappers.get(asked.name, ()):
            inner = next((one for one in inner.selection if one.name == name), Selected(name, name, whole=True))
        return self._parameters(replace(inner, arguments=asked.arguments))

    def _parameters(self, asked: Selected) -> JsonObject:
        name, form = next(iter((self.also if asked.whole else self.only).items()), ("", dict))
        if not name or not asked.selection:
            return asked.arguments
        chosen = {one.name: self._parameters(one) or True for one in asked.selection}
        return {**asked.arguments, name: list(chosen) if form is list else chosen}


def _named(value: Json) -> dict[str, JsonObject] | None:
    """The members that a value may choose, each with its own parameters."""
    if type(value) is list and all(type(name) is str for name in value):
        return {name: {} for name in value}
    if type(value) is dict and all(type(one) in (bool, dict) for one in value.values()):
        return {name: {} if one is True else one for name, one in value.items() if one is not False}
    return None


def _effects(parameters: JsonObject, results: list[Json], depth: int) -> Iterator[tuple[str, Json, str, _Path]]:
    """What each parameter did to the objects in the results. Empty results do not tell."""
    levels = list(_levels(results, ()))
    for name, value in parameters.items() if levels and depth < _DEEPEST else ():
        named = _named(value)
        holding = next(((at, found) for at, found in levels if named and named.keys() <= found[0].keys()), None)
        if named is None:
            yield name, value, "none", ()
        elif holding:
            path, objects = holding
            are_objects = all(type(one.get(member)) in (dict, list, type(None)) for one in objects for member in named)
            unnamed = {member for one in objects for member in one} - named.keys()
            is_all = unnamed <= {"id"}
            alone = "only and id" if unnamed else "only"
            yield name, value, alone if is_all else "also" if are_objects else "none", path
            for member, below in named.items() if is_all or are_objects else ():
                yield from _effects(below, [one.get(member) for one in objects], depth + 1)


def _levels(values: list[Json], path: _Path) -> Iterator[tuple[_Path, list[JsonObject]]]:
    """The objects in the values, and then those in each of their members."""
    objects = [one for value in values for one in items_of(value) if type(one) is dict]
    if objects:
        yield path, objects
        for name in objects[0] if len(objects) == 1 and len(path) < _DEEPEST_WRAPPER else ():
            yield from _levels([objects[0][name]], (*path, name))


def as_parameters(sent: Json) -> JsonObject:
    """Parameters by position are `arg0`, `arg1` and so on, unless there is one object alone."""
    if type(sent) is list:
        is_object = len(sent) == 1 and type(sent[0]) is dict
        return sent[0] if is_object else {f"arg{at}": value for at, value in enumerate(sent)}
    return sent if type(sent) is dict else {} if sent is None else {"input": sent}


def as_sent(parameters: JsonObject, like: Json) -> Json:
    """The inverse of `as_parameters`, in the form of a recorded call's."""
    if type(like) is list:
        is_object = len(like) == 1 and type(like[0]) is dict
        return [parameters] if is_object else [parameters.get(f"arg{at}") for at in range(len(like))]
    return parameters if type(like) is dict or like is None else parameters.get("input")
