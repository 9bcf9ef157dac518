"""An answer that is too long for a client says how to narrow it, and `_show` narrows any list."""

from __future__ import annotations

from typing import Annotated, Final

import msgspec

from stateview.basis.errors import InputError
from stateview.basis.limits import KIB, describe_size
from stateview.model.model import Model
from stateview.model.plans import roles_of
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import Pointer, join, replaced, resolve
from stateview.workspace.tool_arguments import SHOW, signature_of

LONG: Final = 24 * KIB
"""A common client stops at 25,000 tokens, and may count a result's text and its structured copy."""
SHOW_SCHEMA: Final = {
    "type": "object",
    "description": "Shortens the result only: `limit` items from `offset`, each with just these `fields`.",
    "properties": {
        "fields": {"type": "array", "items": {"type": "string"}},
        "offset": {"type": "integer", "minimum": 0},
        "limit": {"type": "integer", "minimum": 1},
    },
}
_NARROWING_ROLES: Final = ("limit", "page", "offset", "filter", "search", "shape")
_NAMED: Final = 8


class Slice(msgspec.Struct, forbid_unknown_fields=True):
    fields: list[str] | None = None
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0
    limit: Annotated[int, msgspec.Meta(ge=1)] | None = None

    def of(self, items: list[Json]) -> list[Json]:
        chosen = items[self.offset :][: self.limit]
        if self.fields is None:
            return chosen
        return [
            {name: one[name] for name in self.fields if name in one} if type(one) is dict else one for one in chosen
        ]


def read_slice(given: Json, name: str) -> Slice:
    try:
        return msgspec.convert(given, Slice, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{name} is not valid: {error}.") from None


def entities_at(model: Model, tool: str) -> Pointer | None:
    """Where a list tool's body holds its items."""
    plan = model.plans.get(tool)
    return plan.route.pointer if plan and plan.route and plan.route.kind == "list" else None


def shown(document: JsonObject, pointer: Pointer, part: Slice) -> JsonObject:
    items = resolve(document["body"], pointer)
    if type(items) is not list:
        return document
    chosen = part.of(items)
    note = f"{SHOW} kept {len(chosen)} of the {len(items)} items that the answer lists."
    return {"note": note, **replaced(document, join("", "body") + pointer, chosen)}


def advice(model: Model, tool: str, size: int) -> str:
    safe = signature_of(model, tool).safe_names
    roles = roles_of(model.plans.get(tool))
    names = [safe[name] for kind in _NARROWING_ROLES for name in safe if name in roles and roles[name].role == kind]
    ways = [f"give {', '.join(names[:_NAMED])}"] if names else []
    if entities_at(model, tool) is not None:
        ways.append(f'pass {SHOW}, such as {{"limit": 10, "fields": ["id"]}}')
    how = f"To narrow it, {', or '.join(ways)}." if ways else "No argument of this tool narrows it."
    return f"This answer is {describe_size(size)}, which a client may cut off. {how}"
