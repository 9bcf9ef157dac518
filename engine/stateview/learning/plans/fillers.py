"""What a view would show in a field that the state lacks for some entity."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Final

from stateview.model.plans import Filler
from stateview.values.equality import freeze
from stateview.values.exact import JsonObject, as_text

_FIRM_AFTER: Final = 3
_MARKS_METADATA: Final = ("@", "$", "odata.")


def filler_for(name: str, objects: Sequence[JsonObject], sources: Sequence[str]) -> Filler | None:
    """`objects` show different entities, and all of them hold the field and the `sources`."""
    return _constant(name, objects) or _composed(name, objects, sources) or _usual(name, objects)


def _constant(name: str, objects: Sequence[JsonObject]) -> Filler | None:
    """A context URL that never varies is part of the view. A `false` that never varied may still be true elsewhere."""
    value = objects[0][name]
    if type(value) is not str or any(shown[name] != value for shown in objects):
        return None
    firm = name.startswith(_MARKS_METADATA) or ("/" in value and len(objects) >= _FIRM_AFTER)
    return Filler(value, firm=firm)


def _composed(name: str, objects: Sequence[JsonObject], sources: Sequence[str]) -> Filler | None:
    """`https://shop.test/books/7` beside the id 7."""
    if len(objects) < 2 or any(type(shown[name]) is not str for shown in objects):
        return None
    for source in sources:
        parts = [as_text(shown[source]) for shown in objects]
        before, found, after = objects[0][name].rpartition(parts[0] or "\0")
        if found and all(shown[name] == before + part + after for shown, part in zip(objects, parts, strict=True)):
            return Filler(before, source, after, firm=len(objects) >= _FIRM_AFTER)
    return None


def _usual(name: str, objects: Sequence[JsonObject]) -> Filler | None:
    keys = [freeze(shown[name]) for shown in objects]
    key, count = Counter(keys).most_common(1)[0]
    return Filler(objects[keys.index(key)][name]) if count * 2 > len(objects) else None
