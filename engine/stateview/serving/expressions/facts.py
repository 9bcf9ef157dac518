"""What is known of one read and its result: all that an envelope may depend on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Final, NamedTuple

from stateview.manifest.tools import Match
from stateview.model.state import Entity
from stateview.serving.queries.arguments import Argument, arguments
from stateview.serving.queries.vocabulary import hints
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import Pointer, resolve, resolve_each, split

STEERING_HEADERS: Final = ("prefer", "range")
"""The request headers that are known to change a list's envelope."""


class Related(NamedTuple):
    """An entity that is side-loaded beside those listed."""

    relation: str
    entity: Entity
    shown: JsonObject


@dataclass
class Facts:
    match: Match
    entities: Sequence[Entity] = ()
    """Those shown."""
    matches: Sequence[Entity] = ()
    total: int = 0
    offset: int = 0
    limit: int | None = None
    related: Sequence[Related] = ()
    count_all: Callable[[], int] = field(default=int)
    make_cursor: Callable[[], Json] = field(default=lambda: None)
    collection: Iterable[Entity] = ()
    """All that the list holds, whatever the conditions."""
    roles: Mapping[str, str] = field(default_factory=dict)

    @property
    def listed(self) -> int:
        return len(self.entities)

    @cached_property
    def arguments(self) -> Mapping[str, Argument]:
        """The call's arguments, its path values as `{name}` and its steering headers as `name:`."""
        call = self.match.call
        others = {f"{{{name}}}": value for name, value in self.match.path_values.items()}
        others |= {f"{name}:": call.headers[name] for name in STEERING_HEADERS if name in call.headers}
        return {name: Argument(name, (name,), (value,)) for name, value in others.items()} | arguments(call)

    @cached_property
    def cursor(self) -> Json:
        return self.make_cursor()

    @cached_property
    def kept(self) -> dict[Hashable, Any]:
        """For what is worked out from these facts once."""
        return {}

    def held(self, pointer: Pointer, *, whole: bool) -> list[Json]:
        """What the matches hold in a field, or else the `whole` collection."""
        if (pointer, whole) not in self.kept:
            entities = self.collection if whole else self.matches
            self.kept[pointer, whole] = resolve_each([entity.fields for entity in entities], pointer)
        values: list[Json] = self.kept[pointer, whole]
        return values

    def gives(self, role: str) -> bool:
        """A parameter is given that has the role, or whose name suggests it."""
        return any(role in hints(name) or self.roles.get(name) == role for name in self.arguments)

    def read(self, place: str, pointer: Pointer) -> Json:
        if place in ("first", "last"):
            return resolve(self.entities[0 if place == "first" else -1].fields, pointer) if self.entities else None
        if place == "url":
            call = self.match.call
            return call.path.removesuffix("/") if pointer == "/path" else call.target.partition("?")[2]
        given = self.arguments.get(split(pointer)[0])
        if given is None:
            return ABSENT
        if place == "argument":
            return given.text
        return list(given.values) if given.listed else given.text.split(",")
