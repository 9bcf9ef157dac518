"""What is known of the sub-lists of parents."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from stateview.basis.calls import split_path
from stateview.basis.evidence import Evidence
from stateview.basis.profile import Profile
from stateview.learning.state.completeness import whole_for_a_viewer, whole_sub_lists
from stateview.learning.state.initial_state import Extracted
from stateview.learning.state.resource_paths import shape_of
from stateview.manifest.templates import Template
from stateview.manifest.tools import Manifest
from stateview.model.state import Collection, Entity, State
from stateview.model.types import Route
from stateview.serving.entity_lookup import part_name, viewer_part
from stateview.values.exact import as_text, is_scalar
from stateview.values.pointers import dotted, resolve, scalars
from stateview.values.text import counted
from stateview.values.words import COUNT_WORDS, noun_of

_MOST_PARENTS: Final = 2000


def with_complete_parts(state: State, extracted: Sequence[Extracted], profile: Profile) -> State:
    """A sub-list that was recorded to its end is complete, even when the collection is not."""
    collections = dict(state.collections)
    for listing in (listing for own in extracted for listing in own.listings if not collections[listing.path].complete):
        groups = whole_sub_lists(listing, profile)
        parts = frozenset(part_name(group.route, group.pages[0].reading.match, state) for group in groups)
        viewed = whole_for_a_viewer(listing, profile)
        if parts := parts | {viewer_part(group.route, group.pages[0].reading.match.viewer) for group in viewed}:
            collections[listing.path] = replace(collections[listing.path], complete_parts=parts)
    return replace(state, collections=collections)


def counted_as_empty(extracted: Sequence[Extracted], manifest: Manifest) -> Iterator[tuple[list[Collection], Evidence]]:
    """An issue whose `comments` is 0 has an empty list of comments, when that field counts every recorded list."""
    parents = {
        shape_of(manifest.tools[tool].template.segments): (own, route)
        for own in extracted
        for tool, route in own.found.routes.items()
        if route.kind == "item"
        and route.collection
        and all(part.place == "path" and not part.linked for part in route.key)
    }
    for child in extracted:
        home = child.found.type_group.home
        parent = parents.get(shape_of(home.segments[:-1])) if not home.ends_in_parameter else None
        if parent and home.parameters:
            paths = dict(islice(_child_paths(parent[0], parent[1], manifest, home), _MOST_PARENTS))
            yield from _by_counter(child, paths)


def _child_paths(parent: Extracted, route: Route, manifest: Manifest, home: Template) -> Iterator[tuple[str, Entity]]:
    names = manifest.tools[route.tool].template.parameters
    for collection in parent.collections:
        scope = route.collection.match(split_path(collection.path)) if route.collection else None
        for entity in collection.entities.values() if scope is not None else ():
            own = {part.name: resolve(entity.fields, part.field) for part in route.key}
            values = {**(scope or {}), **{name: as_text(value) for name, value in own.items() if is_scalar(value)}}
            if values.keys() >= set(names):
                yield (
                    home.fill({child: values[name] for child, name in zip(home.parameters, names, strict=True)}),
                    entity,
                )


def _by_counter(child: Extracted, parents: Mapping[str, Entity]) -> Iterator[tuple[list[Collection], Evidence]]:
    known = [
        (parents[own.path], len(own.entities)) for own in child.collections if own.complete and own.path in parents
    ]
    noun, recorded = child.found.type_group.noun, {own.path for own in child.collections}
    for field, _ in sorted(scalars(known[0][0].fields, 2)) if known else ():
        words = set(noun_of(field).split("_")) - COUNT_WORDS - {"of"}
        if words == set(noun.split("_")) and all(resolve(parent.fields, field) == size for parent, size in known):
            empty = [
                path for path, parent in parents.items() if path not in recorded and resolve(parent.fields, field) == 0
            ]
            sentence = (
                f"{counted(len(empty), 'unrecorded list')} must be empty, since the parent's `{dotted(field)}` is 0."
            )
            cited = tuple(parent.source for parent, _ in known[:4] if parent.source is not None)
            if empty:
                yield (
                    [Collection(child.type.id, path, {}, True) for path in empty],
                    Evidence("counted-empty", sentence, cited),
                )
            return
