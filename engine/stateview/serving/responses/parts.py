"""A response taken apart into addressed parts, and put together again."""

from __future__ import annotations

import enum
import re
from collections.abc import Mapping
from typing import Final, NamedTuple, TypeAlias

from stateview.capture.records import Record
from stateview.model.responses import Address
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, join, replaced, resolve

Parts: TypeAlias = dict[Address, Json]

STATUS: Final = ("status",)
BODY: Final = ("body",)
HEADERS: Final = ("header",)
LINK_HEADER: Final = ("header", "link")
LIST_NAME: Final = "*"
"""Stands for the name of the member that holds the entities, so that lists of different types compare."""

_WIDEST_OBJECT: Final = 48
_LONGEST_ARRAY: Final = 6
_DEEPEST: Final = 7
_LINK_ENTRY: Final = re.compile(r'\s*<([^>]*)>;\s*rel="([^"]*)"\s*(?:,|$)')


class Placeholder(enum.Enum):
    SHOWN = "the entities"
    OBJECT = "an object"
    ARRAY = "an array"
    LINKS = "links"
    TIGHT_LINKS = "links, with no space between them"


class Assembled(NamedTuple):
    status: int
    headers: dict[str, str]
    body: Json


def take_apart(record: Record, headers: Mapping[str, str], pointer: Pointer | None) -> Parts:
    """Containers come before what they hold. With a pointer, the entities there are replaced by a mark."""
    parts: Parts = {STATUS: record.status, HEADERS: Placeholder.OBJECT}
    for name in sorted(headers):
        parts[*HEADERS, name] = headers[name]
    link = headers.get("link", "")
    if link and not _LINK_ENTRY.sub("", link):
        parts[LINK_HEADER] = Placeholder.TIGHT_LINKS if '",<' in link else Placeholder.LINKS
        parts.update({(*LINK_HEADER, relation): url for url, relation in _LINK_ENTRY.findall(link)})
    body = record.response.value
    if pointer is not None and resolve(body, pointer) not in (ABSENT, None):
        body = replaced(body, pointer, Placeholder.SHOWN)
    _open(body, BODY, "", pointer, parts)
    return parts


def _open(value: Json, address: Address, at: Pointer, shown_at: Pointer | None, parts: Parts) -> None:
    parts[address] = value
    leads_to_entities = shown_at is not None and shown_at.startswith(at + "/")
    if not leads_to_entities and container_of(value, address) is None:
        return
    if type(value) is dict:
        for name, member in value.items():
            inner = join(at, name)
            _open(member, (*address, LIST_NAME if inner == shown_at else name), inner, shown_at, parts)
    elif type(value) is list:
        for position, (name, item) in enumerate(zip(_item_names(value), value, strict=True)):
            _open(item, (*address, name), join(at, position), shown_at, parts)


def _item_names(items: list[Json]) -> list[str]:
    """Links that come and go are known by their relation, other items by their position."""
    relations = [item.get("rel", item.get("relation")) if type(item) is dict else None for item in items]
    named = all(type(relation) is str for relation in relations) and len(set(relations)) == len(items)
    return list(map(str, relations if named else range(len(items))))


def container_of(value: Json, address: Address) -> Placeholder | None:
    """The kind of container, for a value that is small enough to be explained member by member."""
    if len(address) > _DEEPEST:
        return None
    if type(value) is dict and len(value) <= _WIDEST_OBJECT:
        return Placeholder.OBJECT
    if type(value) is list and 0 < len(value) <= _LONGEST_ARRAY and type(value[0]) in (dict, Placeholder):
        return Placeholder.ARRAY
    return None


def is_container(part: Json) -> bool:
    return type(part) is Placeholder and part is not Placeholder.SHOWN


def outline(parts: Parts, address: Address) -> Json:
    """The part at an address, with a mark in place of a container that was opened."""
    value = parts.get(address, ABSENT)
    if type(value) is dict and any(len(other) > len(address) and other[: len(address)] == address for other in parts):
        return Placeholder.OBJECT
    return container_of(value, address) or value


def assemble(parts: Parts, shown: Json, list_name: str) -> Assembled:
    """`parts` holds marks for its containers, and nothing whose container is missing."""
    built: dict[Address, Json] = {(): {}}
    for address, value in parts.items():
        if type(value) is Placeholder:
            value = shown if value is Placeholder.SHOWN else [] if value is Placeholder.ARRAY else {}
        built[address] = value
        holder, name = built[address[:-1]], address[-1]
        if type(holder) is list:
            holder.append(value)
        else:
            holder[list_name if name == LIST_NAME else name] = value
    headers = built.get(HEADERS, {})
    if type(links := headers.get("link")) is dict:
        separator = "," if parts[LINK_HEADER] is Placeholder.TIGHT_LINKS else ", "
        headers["link"] = separator.join(f'<{url}>; rel="{relation}"' for relation, url in links.items()) or None
    texts = {name: as_text(value) for name, value in headers.items() if value is not None}
    return Assembled(built[STATUS], texts, built.get(BODY, ABSENT))


def label(address: Address) -> str:
    """An address as a sentence names it."""
    kind, *names = address
    if kind == "header":
        return f"the {names[1]} link of the Link header" if len(names) > 1 else f"the header {''.join(names)}"
    if not names:
        return f"the {kind}"
    return "the member with the entities" if names[-1] == LIST_NAME else ".".join(names)
