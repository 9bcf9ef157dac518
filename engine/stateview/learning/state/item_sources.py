"""Finds the entity of an item read, and the field that repeats what the call asked for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Final, TypeAlias

from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.learning.state.entity_sources import Reads, Source
from stateview.learning.state.identity import identity_rank
from stateview.learning.state.resource_paths import resource_of
from stateview.manifest.body_shapes import main_list, object_lists, sounds_like_identity, wrapped_objects
from stateview.manifest.templates import Parameter
from stateview.manifest.tools import Match
from stateview.model.types import KeyPart, link_tail
from stateview.serving.entity_lookup import key_value
from stateview.serving.queries.vocabulary import hints
from stateview.serving.variants import names_projection
from stateview.values.exact import Json, as_text
from stateview.values.pointers import Pointer, dotted, join, last_name, resolve, scalars, split

_Place: TypeAlias = tuple[Pointer, Pointer]
"""Where the entity sits in the body, and its field."""
_Search: TypeAlias = Callable[[Json, str], Iterable[_Place]]

_FRAMES: Final = frozenset({"metadata", "meta", "info", "sys", "attributes", "properties", "fields", "_links", "links"})


def proved_item(reads: Reads) -> Source | None:
    """`GET /books/7` answers `{"id": 7}`, bare, wrapped or as an only element, and so does every other read."""
    if not reads.tool.template.ends_in_parameter:
        return None
    part = KeyPart("path", reads.tool.template.parameters[-1], "")
    found = _places(reads.answers, part, _top_level)
    common = set.intersection(*found) if found else set()
    return _source(reads, part, min(common, key=_rank)) if common else None


def moves_about(reads: Reads) -> bool:
    """Every read shows the item, though not in one place."""
    if not reads.tool.template.ends_in_parameter:
        return False
    found = _places(reads.answers, KeyPart("path", reads.tool.template.parameters[-1], ""), _top_level)
    return bool(found) and bool(set.intersection(*({field for _, field in places} for places in found)))


def item_by_path(reads: Reads) -> Source | None:
    """The path's last value is in any field, nested or a link, of an entity up to two levels down.

    `/books/7/details` shows book 7. `/authors/7/books`, which lists one book of author 7, does not.
    """
    template = reads.tool.template
    if not template.parameters:
        return None
    part = KeyPart("path", template.parameters[-1], "")
    source = _best(reads, part, _nested) or _best(reads, replace(part, linked=True), _linked)
    if source is None or _lists(source, surely_item=template.ends_in_parameter):
        return None
    if not template.ends_in_parameter and not sounds_like_identity(source.key[0].field):
        return None
    return _with_leading_parts(source)


def item_by_argument(reads: Reads) -> Source | None:
    """`GET /books/get?id=7` and `POST /GetBook {"id": 7}` show book 7; `?page=2` only echoes."""
    if not reads.sample:
        return None
    for part in _arguments(reads.sample[0][1]):
        source = _best(reads, part, _nested)
        if source and sounds_like_identity(source.key[0].field) and not _lists(source, surely_item=False):
            return source
    return None


def item_of_a_list(reads: Reads, lists: Sequence[Source]) -> Source | None:
    """`/books/7` has no 7 in it, but it shows texts that only row 7 of `/books` has."""
    template = reads.tool.template
    if not template.ends_in_parameter or any(type(record.response.value) is not dict for record, _ in reads.sample):
        return None
    name, resource = template.parameters[-1], resource_of(template.segments)[:-1]
    rows = [row for own in lists if own.resource == resource for _, objects in own.shown for row in objects]
    fields = [field for field, _ in scalars(rows[0], 1) if sounds_like_identity(field)] if rows else []
    for field in sorted(fields, key=identity_rank):
        texts = {as_text(resolve(row, field)): _texts_in(row) for row in rows}
        holders = Counter(text for own in texts.values() for text in own)
        shared = [
            texts[match.path_values[name]] & _texts_in(record.response.value)
            for record, match in reads.sample
            if match.path_values[name] in texts
        ]
        if shared and 4 * sum(any(holders[text] == 1 for text in own) for own in shared) >= 3 * len(shared):
            sentence = f"{reads.tool.label} shows the listed entity whose `{dotted(field)}` is {{{name}}}."
            evidence = Evidence("listed-key", sentence, reads.cited, field)
            part, numbered = KeyPart("path", name, field, unshown=True), type(resolve(rows[0], field)) is int
            return Source(reads, "item", "", (part,), evidence=evidence, numbered=numbered)
    return None


def _texts_in(holder: Json) -> set[str]:
    return {value for _, value in scalars(holder, 1) if type(value) is str and value}


def _arguments(match: Match) -> list[KeyPart]:
    body = match.call.body
    parts = [KeyPart("query", name, "") for name, _ in match.call.query]
    parts += [KeyPart("body", pointer, "") for pointer, _ in (scalars(body, 2) if type(body) is dict else ())]
    named = [part for part in parts if not hints(part.name)]
    return sorted(named, key=lambda part: identity_rank("/" + part.name.removeprefix("/")))[:6]


def _lists(source: Source, surely_item: bool) -> bool:
    """The match was a coincidence: an only element of a list, or a page that names its parent."""
    bodies = [record.response.value for record, _ in source.reads.sample]
    field = source.key[0].field
    if "0" in split(source.pointer):
        several = any(len(items) > 1 for body in bodies for _, items in object_lists(body, depth=2))
        return several or not surely_item or not sounds_like_identity(field)
    frame = not source.pointer and all(main_list(body) is not None and len(body) <= 6 for body in bodies if body)
    return frame and not surely_item


def _places(answers: Sequence[tuple[Record, Match]], part: KeyPart, search: _Search) -> list[set[_Place]]:
    """For each read that speaks of identity. A null shows nothing, and a projection may leave the item out."""
    found = []
    for record, match in answers:
        value, body = key_value(part, match), record.response.value
        places = set(search(body, value)) if value is not None else set()
        if places or (body not in (None, [], {}) and not names_projection(match.call)):
            found.append(places)
    return found


def _top_level(body: Json, value: str) -> Iterator[_Place]:
    for pointer, holder in wrapped_objects(body, 1):
        yield from ((pointer, field) for field, own in scalars(holder, 1) if as_text(own) == value)


def _nested(body: Json, value: str) -> Iterator[_Place]:
    for pointer, holder in wrapped_objects(body, 3):
        for field in (field for field, own in scalars(holder, 1) if as_text(own) == value):
            framed = last_name(pointer) in _FRAMES
            yield (pointer.rpartition("/")[0], join("", last_name(pointer)) + field) if framed else (pointer, field)


def _linked(body: Json, value: str) -> Iterator[_Place]:
    for pointer, holder in wrapped_objects(body, 1):
        links = ((field, own) for field, own in scalars(holder, 3) if type(own) is str and "/" in own)
        if last_name(pointer) not in _FRAMES:
            yield from ((pointer, field) for field, own in links if link_tail(own) == value)


def _best(reads: Reads, part: KeyPart, search: _Search) -> Source | None:
    """The place that most reads agree on. A second field of the same entity may name the others.

    A wrapper that holds null says that there is no such entity, and has no vote.
    """
    found = _places(reads.sample, part, search)
    votes = Counter(place for places in found for place in places)
    if not votes:
        return None
    best = min(votes, key=lambda place: (-votes[place], _rank(place)))
    # `{"id": 7, "result": {"id": 7, …}}` is an envelope that repeats the id.
    inner = (place for place in sorted(votes) if place[1] == best[1] and last_name(place[0]) in ("result", "data"))
    best = next((place for place in inner if not best[0] and votes[place] == votes[best]), best)
    bodies = (record.response.value for record, _ in reads.sample)
    showing = len(found) - sum(body is not None and resolve(body, best[0]) is None for body in bodies)
    others = Counter(place for places in found if best not in places for place in places if place[0] == best[0])
    second = min(others, key=lambda place: (-others[place], _rank(place)), default=None)
    if second and sounds_like_identity(second[1]):
        votes[best] += others[second]
        first, other = sorted((best, second), key=_rank)
        return (
            _source(reads, replace(part, other_fields=(other[1],)), first) if votes[best] * 4 >= showing * 3 else None
        )
    return _source(reads, part, best) if votes[best] * 4 >= showing * 3 else None


def _rank(place: _Place) -> tuple[object, ...]:
    pointer, field = place
    return not sounds_like_identity(field), pointer.count("/"), identity_rank(field), pointer


def _source(reads: Reads, part: KeyPart, place: _Place) -> Source:
    pointer, field = place
    asked = f"{{{part.name}}}" if part.place == "path" else f"`{dotted(part.name) or part.name}`"
    fields = " or ".join(f"`{dotted(own)}`" for own in (field, *part.other_fields))
    sentence = f"{reads.tool.label} repeats the requested {asked} {'at the end of' if part.linked else 'in'} {fields}."
    evidence = Evidence("repeated-key", sentence, reads.cited, field)
    return Source(reads, "item", pointer, (replace(part, field=field),), evidence=evidence)


def _with_leading_parts(source: Source) -> Source:
    """`/repos/{owner}/{name}` names one repository by both segments, when it repeats both."""
    segments = source.tool.template.segments
    for own in reversed(segments[:-1] if source.tool.template.ends_in_parameter else ()):
        if not isinstance(own, Parameter):
            break
        held = [
            {field for field, value in scalars(objects[0], 3) if as_text(value) == match.path_values[own.name]}
            for match, objects in source.shown
            if objects and not names_projection(match.call)
        ]
        common = set.intersection(*held) - {part.field for part in source.key} if held else set()
        if not common:
            break
        source = replace(source, key=(KeyPart("path", own.name, min(common, key=identity_rank)), *source.key))
    return source
