"""Values worth giving a parameter."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Final

from stateview.model.plans import Plan
from stateview.model.queries import Role
from stateview.model.state import State
from stateview.model.types import Route
from stateview.values.exact import ABSENT, JsonObject, as_text, items_of
from stateview.values.pointers import Pointer, resolve

_SAMPLE: Final = 1000
_LONGEST_VALUE: Final = 60


def values_for(state: State, plan: Plan, role: Role) -> list[str]:
    """The recorded values, then those that the state suggests."""
    objects = sample(state, plan.route)
    suggested: list[str] = []
    if role.role == "filter" and role.fields:
        suggested = field_values(objects, role.fields[0])
    elif role.role == "search":
        words = (
            word.lower() for field in role.fields for text in field_values(objects, field) for word in text.split()
        )
        suggested = [word for word, _ in Counter(words).most_common() if word.isalpha() and len(word) > 3]
    elif role.role == "sort":
        suggested = list(_sort_values(role, objects))
    elif role.role == "direction":
        suggested = ["ASC", "DESC"] if any(value.isupper() for value in role.values) else ["asc", "desc"]
    return list(dict.fromkeys([*role.values, *suggested]))


def sample(state: State, route: Route | None) -> list[JsonObject]:
    return [entity.fields for entity in islice(state.entities(route.type_id), _SAMPLE)] if route else []


def field_values(objects: list[JsonObject], field: Pointer) -> list[str]:
    """The short scalars that the field holds, directly or in an array; the commonest first."""
    held = (resolve(shown, field) for shown in objects)
    scalars = (item for value in held for item in items_of(value))
    texts = (as_text(item) for item in scalars if item not in (None, ABSENT, "") and type(item) not in (dict, list))
    return [text for text, _ in Counter(texts).most_common() if len(text) <= _LONGEST_VALUE]


def _sort_values(role: Role, objects: list[JsonObject]) -> Iterator[str]:
    """Each recorded spelling, such as `-year` or `year:desc`, with the other fields in its place.

    The field must stand there as a whole word: `-@rowid` is no spelling of `id`.
    """
    names = [name for shown in objects[:1] for name, value in shown.items() if type(value) not in (dict, list)]
    for recorded in (value for value in role.values if "," not in value):
        for named in sorted(names, key=len, reverse=True):
            if found := re.search(
                rf"(?<![\w@$.]){re.escape(named)}(?=$|[^\w]|_(?:asc|desc)$)", recorded, re.IGNORECASE
            ):
                yield from (recorded[: found.start()] + name + recorded[found.end() :] for name in names)
                break
