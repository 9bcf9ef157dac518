"""Finds the list in a tool's bodies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.state.entity_sources import Reads, Source
from stateview.learning.state.identity import identity_rank
from stateview.learning.state.resource_paths import last_noun, resource_of
from stateview.manifest.body_shapes import has_id, is_list_name, is_object_list, object_lists
from stateview.serving.queries.vocabulary import hints
from stateview.values.exact import Json, JsonObject, as_text
from stateview.values.pointers import Pointer, dotted, join, last_name, resolve, scalars, split
from stateview.values.words import IDENTITY_NAMES, TOTAL_WORDS, noun_of, words

_PAGE_WORDS: Final = TOTAL_WORDS | ({"next", "more", "meta", "pagination", "paging", "embedded"})


def top_level_list(reads: Reads) -> Source | None:
    """The body, or one of its members. An envelope that is itself an entity holds no list."""
    if reads.tool.template.ends_in_parameter:
        return None
    found = [dict(_top_level(record.response.value)) for record, _ in reads.answers]
    common = set.intersection(*map(set, found)) if found else set()
    if not common:
        return None
    listed = {pointer: [item for lists in found for item in lists[pointer][:3]] for pointer in common}
    ranked = sorted(common, key=lambda at: (not _identified(listed[at]), -sum(len(own[at]) for own in found), at))
    return _source(reads, ranked[0]) if listed[ranked[0]] or not list_moves_about(reads) else None


def list_moves_about(reads: Reads) -> bool:
    """The reads list identified objects, though not in one place."""
    found = [dict(_top_level(record.response.value)) for record, _ in reads.answers]
    filled = {pointer for lists in found for pointer, items in lists.items() if _identified(items)}
    return bool(filled) and all(found) and not any(all(pointer in lists for lists in found) for pointer in filled)


def _top_level(body: Json) -> Iterator[tuple[Pointer, list[JsonObject]]]:
    if is_object_list(body):
        yield "", body
    elif type(body) is dict and not has_id(body, IDENTITY_NAMES):
        yield from ((join("", name), value) for name, value in body.items() if is_object_list(value))


def _identified(items: list[JsonObject]) -> bool:
    return bool(items) and type(items[0]) is dict and has_id(items[0], IDENTITY_NAMES)


def nested_list(reads: Reads) -> Source | None:
    """The likeliest array at any depth, which an empty answer may leave out.

    `_embedded.books` and `hits.hits` are lists. The `widgets` among the members of `/settings` are not.
    """
    noun = last_noun(resource_of(reads.tool.template.segments))
    present: Counter[Pointer] = Counter()
    sizes: Counter[Pointer] = Counter()
    for record, _ in reads.sample:
        for pointer, items in object_lists(record.response.value, noun):
            present[pointer] += 1
            sizes[pointer] += len(items)
    named = {pointer for pointer in present if _is_named_as_list(pointer, noun)}
    likely = [pointer for pointer in present if pointer in named or (sizes[pointer] and _in_page(reads, pointer))]
    ranked = sorted(
        likely, key=lambda at: (not sizes[at], at not in named, -present[at], at.count("/"), -sizes[at], at)
    )
    return _source(reads, ranked[0]) if ranked else None


def _is_named_as_list(pointer: Pointer, noun: str) -> bool:
    own = noun_of(last_name(pointer))
    return not pointer or is_list_name(last_name(pointer)) or (bool(noun and own) and (own in noun or noun in own))


def _in_page(reads: Reads, pointer: Pointer) -> bool:
    """The calls vary, or the array stands nearly alone, or beside members that pages have."""
    if len({(match.call.path, match.call.query) for _, match in reads.sample}) > 1:
        return True
    body = reads.sample[0][0].response.value
    holder = resolve(body, pointer.rpartition("/")[0])
    if type(holder) is not dict or len(split(pointer)) > 2 or has_id(holder, IDENTITY_NAMES):
        return False
    paged = any(hints(name) or not _PAGE_WORDS.isdisjoint(words(name)) for name in (*holder, *body))
    return (len(holder) <= 3 and len(body) <= 3) or (paged and len(holder) <= 12)


def keyed_map(reads: Reads) -> Source | None:
    """`{"a1": {"id": "a1"}, "b2": {"id": "b2"}}` lists two entities, bare or in one wrapper."""
    for record, _ in reads.sample:
        body = record.response.value
        wrapped = (
            ((join("", name), body[name]) for name in sorted(body)) if type(body) is dict and len(body) < 12 else ()
        )
        for pointer, holder in (("", body), *wrapped):
            if (field := _key_field(holder)) is not None:
                sentence = f"{reads.tool.label} lists an object whose member names are the values of `{dotted(field)}`."
                evidence = Evidence("keyed-map", sentence, (record.ordinal,), pointer)
                return Source(reads, "list", pointer, keyed_by=field, evidence=evidence)
    return None


def _key_field(holder: Json) -> Pointer | None:
    if type(holder) is not dict or len(holder) < 2 or set(map(type, holder.values())) != {dict}:
        return None
    fields: set[Pointer] | None = None
    for name in sorted(holder)[:30]:
        own = {field for field, value in scalars(holder[name], 1) if as_text(value) == name}
        if not (fields := own if fields is None else fields & own):
            return None
    return min(fields or (), key=identity_rank)


def _source(reads: Reads, pointer: Pointer) -> Source:
    where = f"in `{dotted(pointer)}`" if pointer else "as its body"
    return Source(
        reads,
        "list",
        pointer,
        evidence=Evidence("list", f"{reads.tool.label} has a list {where}.", reads.cited, pointer),
    )
