"""Turns a patch into the plain update that has the same effect on one entity."""

from __future__ import annotations

from dataclasses import replace

from stateview.manifest.tools import Match
from stateview.model.writes import Target
from stateview.serving.expressions.operators import OPERATORS
from stateview.serving.expressions.scope import Refused
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import replaced, resolve, split


def is_json_patch(body: Json) -> bool:
    return type(body) is list and bool(body) and all(map(_is_step, body))


def _is_step(step: Json) -> bool:
    return type(step) is dict and type(step.get("op")) is str and type(step.get("path")) is str


def as_plain_update(target: Target, match: Match, before: Json) -> tuple[Match, tuple[str, ...]]:
    """The call with each member that the patch touches sent whole, and the members that it removes. Raises Refused."""
    patch = resolve(match.call.body, target.wrapper) if target.patch else None
    if type(before) is not dict or not target.patch:
        return match, ()
    if target.patch == "json" and type(patch) is list:
        after = _applied(patch, before)
        paths = (step.get(name) for step in patch if step["op"] != "test" for name in ("path", "from"))
        touched = [name for path in paths if type(path) is str for name in split(path)[:1] or {**before, **after}]
    elif target.patch == "merge" and type(patch) is dict:
        after, touched = OPERATORS["merged"].apply(before, patch, ""), list(patch)
    else:
        return match, ()
    body = replaced(match.call.body, target.wrapper, {name: after[name] for name in touched if name in after})
    return replace(match, call=replace(match.call, body=body)), tuple(name for name in before if name not in after)


def _applied(patch: list[Json], before: JsonObject) -> JsonObject:
    import jsonpatch
    from jsonpointer import JsonPointerException

    if not all(map(_is_step, patch)):
        raise Refused("invalid-body", "Each step of a JSON Patch is an object with an op and a path.")
    try:
        after = jsonpatch.apply_patch(before, patch)
    except (jsonpatch.JsonPatchException, JsonPointerException, TypeError) as error:
        raise Refused("invalid-body", f"The JSON Patch does not apply to this entity: {str(error)[:120]}") from None
    if type(after) is not dict:
        raise Refused("invalid-body", "The JSON Patch leaves no object.")
    return after


def without(fields: Json, removed: tuple[str, ...]) -> Json:
    return {name: value for name, value in fields.items() if name not in removed} if removed else fields
