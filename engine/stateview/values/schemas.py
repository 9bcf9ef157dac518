"""The JSON Schema that some example values suggest. Every example is valid by it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import inf
from typing import Final

from stateview.values.exact import Json, JsonObject, kind_of

_WORD: Final = re.compile(r"[^\W\d][\w.:+-]{0,29}|")
_MOST_CHOICES: Final = 8
_EXAMPLES_PER_CHOICE: Final = 3
_MOST_MEMBERS: Final = 300


def schema_of(values: Sequence[Json], *, depth: float = inf, exact: bool = True) -> JsonObject:
    """With `exact`, it also has enumerations and required members, which other values may not keep to."""
    kinds = sorted({"integer" if type(value) is int else kind_of(value) for value in values})
    kinds = [kind for kind in kinds if kind != "integer" or "number" not in kinds]
    schema: JsonObject = {"type": kinds[0] if len(kinds) == 1 else kinds} if kinds else {}
    if exact and (choices := choices_in(values)):
        schema["enum"] = choices
    if depth < 1:
        return schema
    if "array" in kinds:
        items = [item for value in values if type(value) is list for item in value]
        schema["items"] = schema_of(items, depth=depth, exact=exact)
    return schema | _members([value for value in values if type(value) is dict], depth - 1, exact)


def choices_in(values: Sequence[Json]) -> list[Json]:
    """Two to eight words that keep recurring, as a status does. Empty if the values are no enumeration."""
    texts = [value for value in values if value is not None]
    if not all(type(text) is str for text in texts):
        return []
    distinct = sorted(set(texts))
    recur = 1 < len(distinct) <= min(_MOST_CHOICES, len(texts) // _EXAMPLES_PER_CHOICE)
    if not (recur and all(map(_WORD.fullmatch, distinct))):
        return []
    return [*distinct, *([None] if len(texts) < len(values) else [])]


def _members(objects: Sequence[JsonObject], depth: float, exact: bool) -> JsonObject:
    by_name: dict[str, list[Json]] = {}
    for members in objects:
        for name, value in members.items():
            by_name.setdefault(name, []).append(value)
    if len(by_name) > _MOST_MEMBERS:
        return {}
    properties = {name: schema_of(own, depth=depth, exact=exact) for name, own in by_name.items()}
    required = [name for name, own in by_name.items() if exact and len(own) == len(objects)]
    return ({"properties": properties} if properties else {}) | ({"required": required} if required else {})
