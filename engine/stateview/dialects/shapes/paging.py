"""Finds each list's cursors in the recorded results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from stateview.dialects.cursors import Cursors, CursorSample
from stateview.dialects.shapes.relations import entities_in, rows_in
from stateview.dialects.shapes.schema import Listing, Schema
from stateview.dialects.shapes.sightings import Seen, SeenObject, Step, all_objects, objects_at
from stateview.values.exact import Json, JsonObject, as_text, is_scalar
from stateview.values.pointers import Pointer, join, last_name
from stateview.values.words import words

_FIRST_WORDS: Final = frozenset({"start", "first", "prev", "previous", "before"})
_STANDARD: Final = frozenset({"startCursor", "endCursor"})


class _Page(NamedTuple):
    arguments: JsonObject
    seen: Seen


def _pages(schema: Schema, steps: Sequence[Step]) -> dict[Listing, list[_Page]]:
    pages: dict[Listing, list[_Page]] = {}
    for step in steps:
        links = [(schema.roots[step.endpoint.path, step.asked.name].link, step.asked, step.seen)]
        links += (
            (one.type.links[asked.name], asked, own) for one in all_objects(step.seen) for asked, own in one.links
        )
        for link, asked, seen in links:
            if link.listing and type(seen) is SeenObject:
                pages.setdefault(link.listing, []).append(_Page(asked.arguments, seen))
    return pages


def note_cursors(schema: Schema, steps: Sequence[Step]) -> None:
    """Those of further exchanges, so that the pages after them can be asked for."""
    for listing, pages in _pages(schema, steps).items():
        for page in pages:
            rows = rows_in(page.seen, listing.places)
            tokens = _tokens(Cursors(), listing, page.seen, len(rows)) if rows else ()
            listing.cursors.recorded.update((token, rows[place].key) for token, place in tokens if type(token) is str)


def learn_cursors(schema: Schema, steps: Sequence[Step]) -> None:
    pages = _pages(schema, steps)
    known: dict[tuple[object, str], JsonObject] = {}
    for one in entities_in(steps) if pages else ():
        known[one.type, as_text(one.key)] = one.members | known.get((one.type, as_text(one.key)), {})
    for listing, own in pages.items():
        listing.cursors = _cursors(listing, own, known) or listing.cursors
    counting = next((one.cursors for one in pages if one.cursors.counting and one.cursors.on_edge), None)
    for listing in (one for one in pages if not one.cursors.recorded and one.places[-1].node) if counting else ():
        assert counting
        listing.cursors = replace(counting, ends={}, recorded={}, is_borrowed=True)


def _cursors(listing: Listing, pages: Sequence[_Page], known: dict[tuple[object, str], JsonObject]) -> Cursors | None:
    """None where they are of another kind, such as the next row's id. Those are learned as any list's are."""
    cursors, samples = Cursors(), []
    for page in pages:
        rows = rows_in(page.seen, listing.places)
        for token, place in _tokens(cursors, listing, page.seen, len(rows)):
            if type(token) is str and rows and is_scalar(rows[place].key):
                row = known[rows[place].type, as_text(rows[place].key)] | rows[place].members
                samples.append(CursorSample(token, row, place, page.arguments))
    is_standard = bool(cursors.on_edge) or not _STANDARD.isdisjoint(map(last_name, cursors.ends))
    if not samples or not (cursors.fit(samples, listing.type.key) or is_standard):
        return None
    sent = {
        name
        for page in pages
        for name, value in page.arguments.items()
        if type(value) is str and value in cursors.recorded
    }
    cursors.arguments = sent | ({"after", "before"} if is_standard else set())
    return cursors


def _tokens(cursors: Cursors, listing: Listing, seen: Seen, count: int) -> Iterator[tuple[Json, int]]:
    """Each cursor of a page with its row's place. Notes where they stand."""
    for place in (place for place in listing.places if place.node):
        edges = objects_at(seen, place.path)
        for at, edge in enumerate(edges if len(edges) == count else ()):
            for name in (name for name in edge.members if "cursor" in words(name)):
                cursors.on_edge = name
                yield edge.members[name], at
    for pointer, value in _wrapper_members(seen, ""):
        if "cursor" in words(last_name(pointer)):
            cursors.ends[pointer] = _FIRST_WORDS.isdisjoint(words(last_name(pointer)))
            yield value, count - 1 if cursors.ends[pointer] else 0


def _wrapper_members(seen: Seen, at: Pointer) -> Iterator[tuple[Pointer, Json]]:
    if type(seen) is SeenObject and not seen.type.key:
        yield from ((join(at, name), value) for name, value in seen.members.items())
        for asked, below in seen.links:
            yield from _wrapper_members(below, join(at, asked.name))
