"""A read tool that shows entities, and where its bodies keep them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Literal

from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.learning.state.resource_paths import Shape, resource_of, without_item, without_verb_segment
from stateview.manifest.body_shapes import BodyShape
from stateview.manifest.templates import Parameter, Template
from stateview.manifest.tools import Match, Tool
from stateview.model.types import KeyPart
from stateview.values.exact import Json, JsonObject
from stateview.values.pointers import Pointer, replaced, resolve
from stateview.values.sampling import spread

_SAMPLED_READS: Final = 48
_SAMPLED_PER_LIST: Final = 120


@dataclass(frozen=True)
class Reads:
    """A tool's successful reads with a usable body, in order of time."""

    tool: Tool
    answers: Sequence[tuple[Record, Match]]
    sampled: bool
    """Whether a sample of them decides. Under `--strict` an identity must hold for every listed item."""

    @cached_property
    def sample(self) -> Sequence[tuple[Record, Match]]:
        return spread(self.answers, _SAMPLED_READS, dense_start=True) if self.sampled else self.answers

    @property
    def cited(self) -> tuple[int, ...]:
        return tuple(record.ordinal for record, _ in self.answers[:8])


@dataclass(frozen=True, eq=False)
class Source:
    reads: Reads
    kind: Literal["item", "list"]
    pointer: Pointer
    key: tuple[KeyPart, ...] = ()
    """What names an item."""
    keyed_by: Pointer | None = None
    evidence: Evidence | None = None
    numbered: bool = False
    """Lists show as a number the identity that this item does not repeat."""

    @property
    def tool(self) -> Tool:
        return self.reads.tool

    def objects(self, body: Json, match: Match) -> Sequence[JsonObject]:
        found = resolve(body, self.pointer)
        if self.kind == "item":
            for part in (part for part in self.key if part.unshown and type(found) is dict):
                text = match.path_values[part.name]
                found = replaced(found, part.field, int(text) if self.numbered and text.isdecimal() else text)
            return (found,) if type(found) is dict else ()
        if self.keyed_by is not None and type(found) is dict:
            found = list(found.values())
        return found if type(found) is list and set(map(type, found)) == {dict} else ()

    @cached_property
    def shown(self) -> list[tuple[Match, Sequence[JsonObject]]]:
        """What the sample of its reads shows."""
        most = _SAMPLED_PER_LIST if self.reads.sampled else None
        return [(match, self.objects(record.response.value, match)[:most]) for record, match in self.reads.sample]

    @cached_property
    def members(self) -> BodyShape | None:
        plainest = sorted(self.shown, key=lambda pair: bool(pair[0].call.query))
        return BodyShape.of([objects for _, objects in plainest if objects][:12])

    @cached_property
    def collection(self) -> Template:
        """Its template without the parameters that name an item. `Books({id})` leaves `Books`."""
        naming = {part.name for part in self.key if part.place == "path"}
        segments = [
            own.prefix.partition("(")[0] if isinstance(own, Parameter) and own.name in naming else own
            for own in self.tool.template.segments
        ]
        kept = zip(segments, self.tool.template.segments, strict=True)
        return Template(tuple(own for own, original in kept if own or original == ""))

    @cached_property
    def home(self) -> Template:
        """The collection without a verb: `/books/search` and `/books/get` read `/books`."""
        by_path = any(part.place == "path" for part in self.key)
        return (
            self.collection
            if by_path and self.tool.template.ends_in_parameter
            else without_verb_segment(self.collection)
        )

    @cached_property
    def resource(self) -> Shape:
        resource = resource_of(self.tool.template.segments)
        naming = sum(part.place == "path" for part in self.key)
        if naming and resource[-naming:] == (None,) * naming:
            return resource[:-naming]
        return without_item(resource_of(self.collection.segments)) if naming else resource

    @property
    def scope(self) -> tuple[str, ...]:
        """The parameters that name its parent."""
        return self.collection.parameters
