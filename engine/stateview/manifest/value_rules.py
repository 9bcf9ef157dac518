"""The template rule that goes by recorded values: a segment that the bodies repeat or list is a parameter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Final, NamedTuple, TypeAlias
from urllib.parse import urlsplit

from stateview.basis.calls import split_path
from stateview.capture.records import Record
from stateview.manifest.body_shapes import main_list, records_in, sounds_like_identity
from stateview.manifest.templates import Parameter
from stateview.manifest.tree import Node, Trail, answered, last_literal, likeness
from stateview.manifest.words import format_of, is_plural, split_affixes, verb_of
from stateview.values.exact import JsonObject
from stateview.values.pointers import Pointer, dotted, last_name, resolve, scalars
from stateview.values.words import noun_of, words

_LISTED_OBJECTS: Final = 1500
_NAMESPACE: Final = "_namespace"
_ABSENT_STATUSES: Final = (400, 403, 404, 410)


class _SegmentEvidence(NamedTuple):
    segments: list[str]
    field: Pointer
    rule: str
    because: str


_Finder: TypeAlias = Callable[[Node, Trail, Node], Iterator[_SegmentEvidence]]


def recorded_values(root: Node) -> None:
    for trail, node in root.walk():
        _gather_parameters(node)
        for finder in _FINDERS:
            for finding in list(finder(node, trail, root)) if node.literals() else ():
                _apply(node, finding)


def _gather_parameters(node: Node) -> None:
    """`/pages/7` and `/pages/2026-01-02` are one route, whatever the formats of their values."""
    by_affixes: dict[tuple[str, str], list[Parameter]] = {}
    for parameter in node.parameters():
        by_affixes.setdefault((parameter.prefix, parameter.suffix), []).append(parameter)
    for kept, *others in by_affixes.values():
        node.promote(others, kept, "", "")


def _apply(node: Node, finding: _SegmentEvidence) -> None:
    """The segments join a parameter that is already there, or make one named after the field."""
    by_suffix: dict[str, list[str]] = {}
    for segment in filter(node.children.__contains__, finding.segments):
        by_suffix.setdefault(split_affixes(segment)[2], []).append(segment)
    for suffix, segments in by_suffix.items():
        there = (own for own in node.parameters() if (own.prefix, own.suffix) == ("", suffix))
        parameter = next(there, Parameter("_".join(words(last_name(finding.field))) or "id", "", suffix))
        node.promote(segments, parameter, finding.rule, f"{parameter} is a parameter because {finding.because}.")


def _value(segment: str) -> str:
    return split_affixes(segment)[1]


def _shown(records: list[Record]) -> list[JsonObject]:
    """What the first read of a path shows."""
    reads = (record for record in answered(records) if record.call.method == "GET")
    return next((list(records_in(record.response.value)[:8]) for record in reads), [])


def _holders(objects: list[JsonObject], value: str, depth: int = 2) -> list[Pointer]:
    """The fields in which every object holds the value, the likeliest identity first."""
    fields = [pointer for pointer, own in scalars(objects[0], depth) if own == value] if objects else []
    common = (pointer for pointer in fields if all(resolve(other, pointer) == value for other in objects[1:]))
    return sorted(common, key=lambda pointer: (not sounds_like_identity(pointer), pointer.count("/"), pointer))


def _repeated(node: Node, trail: Trail, root: Node) -> Iterator[_SegmentEvidence]:
    """`/shelves/attic` answers `{"code": "attic"}`, and `/books/genre/poetry` lists only poetry."""
    by_field: dict[Pointer, list[str]] = {}
    for segment, child in node.literals().items():
        for field in _holders(_shown(child.records), _value(segment)):
            by_field.setdefault(field, []).append(segment)
    above = last_literal(trail)
    in_namespace = any(isinstance(own, Parameter) and own.name.endswith(_NAMESPACE) for own in trail[-1:])
    for field, segments in sorted(by_field.items(), key=lambda entry: -len(entry[1])):
        named = noun_of(above).removeprefix("by_") == noun_of(last_name(field))
        expected = sounds_like_identity(field) and (is_plural(above) or in_namespace or bool(node.parameters()))
        alike = likeness(node.children[segment] for segment in segments)
        if named or alike or (expected and (len(segments) == 1 or not any(map(is_plural, segments)))):
            yield _SegmentEvidence(segments, field, "repeated-value", f"the answers repeat it in `{dotted(field)}`")


def _listed(node: Node, trail: Trail, root: Node) -> Iterator[_SegmentEvidence]:
    """`/projects` lists the identifier `ferry`, so `/projects/ferry/issues` names a project; a status does not."""
    wanted = {_value(segment): segment for segment in node.literals()}
    by_field: dict[Pointer, dict[str, None]] = {}
    shared: set[Pointer] = set()
    budget = _LISTED_OBJECTS
    for objects in _listings(node, trail, root):
        held = Counter(pair for item in objects[:budget] for pair in scalars(item, 2) if pair[1] in wanted)
        for (field, value), count in sorted(held.items()):
            by_field.setdefault(field, {})[wanted[value]] = None
            shared.update([field] if count > 1 else [])
        if (budget := budget - len(objects) - 1) <= 0:
            break
    for field in sorted(by_field.keys() - shared, key=lambda own: (-len(by_field[own]), own)):
        segments = list(by_field[field])
        lists_kinds = likeness(node.children[segment] for segment in segments) is False
        if sounds_like_identity(field) and (is_plural(last_literal(trail)) or not lists_kinds):
            yield _SegmentEvidence(
                segments, field, "listed-value", f"the collection lists its values in `{dotted(field)}`"
            )


def _listed_as_words(node: Node, trail: Trail, root: Node) -> Iterator[_SegmentEvidence]:
    """`/tags` answers `["old", "rare"]`, so `DELETE /tags/old` names a tag. What is read there may be a type."""
    bodies = (record.response.value for record in answered(node.records) if record.call.method == "GET")
    arrays = (one for body in bodies for one in (body.values() if type(body) is dict else [body]) if type(one) is list)
    listed = {word for array in arrays for word in array[:_LISTED_OBJECTS] if type(word) is str}
    segments = [
        segment
        for segment, child in node.literals().items()
        if segment in listed and all(record.call.method != "GET" for record in child.all_records())
    ]
    yield _SegmentEvidence(segments, "/name", "listed-value", "the path above it lists its values")


def _listings(node: Node, trail: Trail, root: Node) -> Iterator[list[JsonObject]]:
    """What the collection above the segments lists or creates: at its path, its plural or its search routes."""
    noun = noun_of(last_literal(trail))
    if not noun or noun in ("api", "odata") or noun.removeprefix("v_").isdigit():
        return
    homes = [own for name, own in root.reach(trail[:-1]).children.items() if noun_of(str(name)) == noun]
    searches = [own for home in homes for name, own in home.children.items() if verb_of(str(name))]
    for record in chain.from_iterable(own.records for own in (*homes, *searches)):
        if record.succeeded and record.response.usable:
            yield list(records_in(record.response.value))
        if record.status == 201 and (location := record.response_headers.get("location")):
            yield [{"id": segment} for segment in split_path(urlsplit(location).path)[-1:]]


def _scoping(node: Node, trail: Trail, root: Node) -> Iterator[_SegmentEvidence]:
    """Below `/namespaces/shop` everything has the namespace `shop`; `/repos/ada/kit` repeats both of its names."""
    above = last_literal(trail)
    for segment, child in node.literals().items() if is_plural(above) else ():
        for tail, below in islice(child.walk(), 1, 12):
            objects = _shown(below.records)
            fields = _holders(objects, segment, depth=3)
            named = [field for field in fields if noun_of(above) in noun_of(field)]
            pair = len(tail) == 1 and len(objects) == 1 and _ends_in_own_value(below, objects)
            if named or (pair and (fields or _holders(objects, f"{segment}/{tail[0]}"))):
                name = f"/{noun_of(above)}" + ("" if named else _NAMESPACE)
                yield _SegmentEvidence([segment], name, "scoping-value", "what is read below it repeats it")
                break


def _ends_in_own_value(node: Node, objects: list[JsonObject]) -> bool:
    return bool(_holders(objects, node.records[0].call.segments[-1]))


def _sharing_routes(node: Node, trail: Trail, root: Node) -> Iterator[_SegmentEvidence]:
    """`/teams/red/members` and `/teams/blue/members` answer alike; `/items/books/7` and `/items/shops/7` do not."""
    by_route: dict[object, list[str]] = {}
    for segment, child in node.literals().items() if is_plural(last_literal(trail)) else ():
        for method, tail in () if verb_of(segment) else child.routes():
            if last_literal(tail[:1]):
                by_route.setdefault((method, tail), []).append(segment)
    for segments in by_route.values():
        if likeness(node.children[segment] for segment in segments) and not all(map(is_plural, segments)):
            name = f"/{noun_of(last_literal(trail))}"
            yield _SegmentEvidence(
                segments, name, "shared-routes", "its values have the same routes, which answer alike"
            )


def _beside_parameter(node: Node, trail: Trail, root: Node) -> Iterator[_SegmentEvidence]:
    """Beside `/pools/{name}`, `/pools/gone` was not found and `/pools/old` was deleted; `/pools/usage` answers."""
    for parameter, varying in node.parameters().items():
        routes = varying.routes()
        values = (parameter.value_in(found[0].call.segments[len(trail)]) or "" for found in routes.values())
        free_form = not all(map(format_of, values))
        segments = [
            segment
            for segment, child in node.literals().items()
            if not parameter.prefix and split_affixes(segment)[2] == parameter.suffix
            if all(map(_is_absence, child.all_records()))
            or (free_form and not verb_of(segment) and _acts_as_item(child, varying))
        ]
        yield _SegmentEvidence(segments, "", "beside-parameter", "other routes have a parameter there")


def _is_absence(record: Record) -> bool:
    return record.call.method != "POST" and record.status in _ABSENT_STATUSES


def _acts_as_item(child: Node, varying: Node) -> bool:
    reads = [record for record in child.records if record.call.method in ("GET", "POST") and not _is_absence(record)]
    if reads:
        lists = any(main_list(record.response.value) is not None for record in reads)
        changed = any(record.call.method in ("PUT", "PATCH", "DELETE") for record in child.records)
        return changed and not lists and likeness((varying, child)) is True
    return bool(child.records) or not varying.children.keys().isdisjoint(child.children)


_FINDERS: Final[tuple[_Finder, ...]] = (
    _repeated,
    _listed,
    _listed_as_words,
    _scoping,
    _sharing_routes,
    _beside_parameter,
)
