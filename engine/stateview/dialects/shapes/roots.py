"""What each root field is: a list, an item, a document, or a write to some type."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.calls import Call
from stateview.capture.logins import LOGIN_WORDS, login_in
from stateview.dialects import routes
from stateview.dialects.shapes.nouns import nouns_in
from stateview.dialects.shapes.relations import Values, entities_in, listed_type
from stateview.dialects.shapes.schema import KeyArgument, Link, ObjectType, RootField, RowsPlace, Schema
from stateview.dialects.shapes.sightings import SeenObject, Step, all_objects, objects_at
from stateview.manifest.body_shapes import sounds_like_identity
from stateview.manifest.words import CREATING_VERBS
from stateview.values.exact import Json, as_text, is_scalar, items_of
from stateview.values.pointers import Pointer, last_name, leaves, split
from stateview.values.words import IDENTITY_WORDS, letters, singular, words

_DEEPEST_WRAPPER: Final = 3
_LONG_KEY: Final = 16
_FIRST_ARGUMENTS: Final = ("/arg0", "/input")
"""What an RPC method is sent by position, or alone."""


def learn_roots(schema: Schema, steps: Sequence[Step], links: Mapping[tuple[str, str], Link]) -> None:
    by_root: dict[tuple[str, str], list[Step]] = {}
    for step in steps:
        by_root.setdefault((step.endpoint.path, step.asked.name), []).append(step)
    known = _Known(schema, steps)
    for name, own in by_root.items():
        first, link = own[0], links[name]
        root = RootField(
            name[1], first.endpoint, first.writes, link, routes.unkeyed(first.endpoint, name[1], first.writes)
        )
        root.is_declared = first.is_declared
        schema.roots[name] = root
        if not root.writes:
            _as_read(root, own, known)
    for name, root in (pair for pair in schema.roots.items() if pair[1].writes):
        _as_write(root, by_root[name], known)
        is_wrapped, keys = bool(root.subject and root.subject.path), {key.pointer for key in root.keys}
        echoes = _echoes(by_root[name]).items()
        root.echoes = {own: at for own, at in echoes if at not in keys and (is_wrapped or "mutation" in words(own))}


def _echoes(steps: Sequence[Step]) -> dict[str, Pointer]:
    """`clientMutationId` comes back as it was sent, and is no data."""
    verdicts: dict[tuple[str, Pointer], bool] = {}
    for step in (step for step in steps if type(step.seen) is SeenObject and not step.seen.type.key):
        for pointer, value in leaves(step.asked.arguments):
            if (name := last_name(pointer)) in step.seen.members:
                verdicts[name, pointer] = verdicts.get((name, pointer), True) and step.seen.members[name] == value
    return {name: pointer for (name, pointer), holds in verdicts.items() if holds}


class _Known:
    def __init__(self, schema: Schema, steps: Sequence[Step]) -> None:
        entities = entities_in(steps)
        self.schema = schema
        self.values = Values(entities)
        self.first_steps: dict[tuple[ObjectType, str], Step] = {}
        self._first_holdings: dict[tuple[ObjectType, str, str], Step] = {}
        for one in entities:
            self.first_steps.setdefault((one.type, as_text(one.key)), one.step)
            for name in filter(_is_id, one.members):
                self._first_holdings.setdefault((one.type, name, as_text(one.members[name])), one.step)

    def was_held(self, own: ObjectType, member: str, text: str, step: Step) -> bool:
        """Before the step. `rename(name: "x")` answers with that name, which names no entity."""
        return self._first_holdings.get((own, member, text), step) is not step

    def is_new(self, entity: SeenObject) -> bool:
        return self.first_steps.get((entity.type, as_text(entity.key)), entity.step) is entity.step

    def keys_sent(self, step: Step) -> Iterator[tuple[Pointer, list[str]]]:
        """Each argument that is a scalar or an array of them."""
        for pointer, value in leaves(self.schema.plain(step.asked.arguments)):
            values: list[Json] = items_of(value)
            if values and all(map(is_scalar, values)):
                yield pointer, list(map(as_text, values))


def _single_places(link: Link, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], ObjectType]]:
    """The entities that stand alone in what a field gives: itself, or in its wrapper."""
    for own in dict.fromkeys(one.type for one in link.alternatives.values()) if not link.many else ():
        if own.key:
            yield path, own
        elif link.usual and own is link.usual.type and len(path) < _DEEPEST_WRAPPER:
            for name, below in own.links.items():
                yield from _single_places(below, (*path, name))


def _as_read(root: RootField, steps: Sequence[Step], known: _Known) -> None:
    singles = list(_single_places(root.link))
    if listed := listed_type(root.link):
        root.link.listing = routes.root_listing(root, listed[1], listed[0])
    elif len({path for path, _ in singles}) == 1:
        place = RowsPlace(singles[0][0])
        for _, own in singles:
            for pointer, member in _key_arguments(own, place, steps, known).items():
                route = routes.item(root, own, member, place, is_alone=len(singles) == 1)
                root.keys.append(KeyArgument(pointer, own, member, route))
        root.subject = place if root.keys else None
    elif not any(one.type.key for step in steps for one in all_objects(step.seen)) and not root.name.startswith("__"):
        root.route = replace(root.route, kind="unknown")


def _key_arguments(own: ObjectType, place: RowsPlace, steps: Sequence[Step], known: _Known) -> dict[Pointer, str]:
    """By argument, the member that had its value in the entities of every call that sent it."""
    members: dict[Pointer, set[str]] = {}
    for step in steps:
        shown = objects_at(step.seen, (*place.path, place.node))
        rows = [known.values.of(one) for one in shown if one.type is own and is_scalar(one.key)]
        for pointer, sent in known.keys_sent(step) if rows else ():
            holding = {name for name in rows[0] if all(not row.get(name, set()).isdisjoint(sent) for row in rows)}
            if step.writes:
                holding = {name for name in holding if name == own.key or known.was_held(own, name, sent[0], step)}
            if len(sent) == 1 or step.writes:
                members[pointer] = members.get(pointer, holding) & holding
    found = {}
    for pointer, names in members.items():
        naming = (
            name for name in names if (name == own.key or sounds_like_identity(name)) and _may_name(pointer, own, name)
        )
        if member := min(naming, key=lambda name: (name != own.key, name not in split(pointer), name), default=None):
            found[pointer] = member
    by_key = {pointer: member for pointer, member in found.items() if member == own.key}
    calls = [dict(known.keys_sent(step)) for step in steps]
    alone = (pointer for call in calls if call.keys().isdisjoint(by_key) for pointer in call)
    return by_key | {pointer: found[pointer] for pointer in alone if pointer in found}


def _may_name(pointer: Pointer, own: ObjectType, member: str) -> bool:
    """`postId` and `shelf.connect.id` name other entities than a comment, even when the numbers are equal."""
    steps = split(pointer)
    if any(step in own.links or (step in own.members and step != member and not _is_id(step)) for step in steps):
        return False
    if member in steps:
        return True
    if member != own.key and words(member)[-1] not in words(pointer) and len(steps) > 1:
        return False
    said = [word for step in steps if _is_id(step) for word in nouns_in(step) if word not in IDENTITY_WORDS]
    return not said or not set(said).isdisjoint([*nouns_in(own.name), *words(member)])


def _is_id(name: str) -> bool:
    return any(singular(word) in IDENTITY_WORDS for word in words(name)[-1:])


def _signs_in(root: RootField, steps: Sequence[Step]) -> bool:
    """It shows its user, and neither makes nor changes one."""
    said = {*words(root.name), letters(root.name)}
    has_password = any(login_in(Call("POST", "", body=step.asked.arguments)) for step in steps)
    return has_password and not LOGIN_WORDS.isdisjoint(said) and said.isdisjoint({"up", "register"})


def _as_write(root: RootField, steps: Sequence[Step], known: _Known) -> None:
    if _signs_in(root, steps):
        return
    nouns = set(nouns_in(root.name))
    says_create = not CREATING_VERBS.isdisjoint(words(root.name))
    listed = listed_type(root.link)
    places = [(RowsPlace(path), own) for path, own in _single_places(root.link)]
    places += [(listed[0][0], listed[1])] if listed else []
    if not places:
        _as_write_without_entity(root, steps, known, says_create)
        return
    root.subject, own = min(places, key=lambda pair: nouns.isdisjoint(nouns_in(pair[1].name)))
    shown = [one for step in steps for one in objects_at(step.seen, (*root.subject.path, root.subject.node))]
    are_new = all(map(known.is_new, shown))
    keys = {} if says_create and are_new else _key_arguments(own, root.subject, steps, known)
    keys = {pointer: member for pointer, member in keys.items() if member == own.key or not are_new}
    if not keys and not are_new and not says_create and len({as_text(one.key) for one in shown}) == 1 and not listed:
        root.own_key, keys = shown[0].key, {"": own.key}
    creates = not keys and (are_new or says_create) and any(step.asked.arguments for step in steps)
    root.route = routes.write(root, own, "create" if creates else "write")
    root.keys = _write_keys(root, own, keys, steps, known)


def _as_write_without_entity(root: RootField, steps: Sequence[Step], known: _Known, says_create: bool) -> None:
    """`deleteBook(id: 7)` answers `true`. Its name gives the type, unless the key is one that only a book has."""
    nouns = nouns_in(root.name)
    entity_types = [own for own in known.schema.types if own.key]
    named = [own for own in entity_types if not set(nouns_in(own.name)[-1:]).isdisjoint(nouns)]
    named.sort(key=lambda own: (nouns_in(own.name)[-1] != nouns[-1], -len(set(nouns_in(own.name)) & set(nouns))))
    named = named or _listed_beside(root, known.schema)
    given = ((step, at, keys) for step in steps for at, keys in known.keys_sent(step))
    sent = [one for one in given if any(map(_is_id, split(one[1]))) or one[1] in _FIRST_ARGUMENTS]
    for own in () if says_create else named or entity_types:
        members = sorted(filter(_is_id, own.members), key=lambda name: name == own.key)
        keys = {
            at: member
            for member in members
            for step, at, (key, *_) in sent
            if known.was_held(own, member, key, step) and _may_name(at, own, member)
            if (named and member == own.key) or len(key) >= _LONG_KEY
        }
        if keys:
            root.route = routes.write(root, own, "write")
            root.keys = _write_keys(root, own, keys, steps, known)
            return
    if document := _written_document(root, steps, known.schema):
        reply, read = root.link.only_type, document.link.only_type
        shows_it = reply and read and reply.members and reply.members.keys() <= read.members.keys()
        root.route = replace(root.route, document=document.route.segments, pointer="" if shows_it else None)
    elif named:
        root.route = routes.write(root, named[0], "write")


def _listed_beside(root: RootField, schema: Schema) -> list[ObjectType]:
    """`stock.write` acts on the one type that the reads named `stock.…` list."""
    group = root.name.rpartition(".")[0]
    beside = (one for one in schema.roots.values() if group and one.name.rpartition(".")[0] == group)
    listed = {found[1] for one in beside if (found := listed_type(one.link))}
    return list(listed) if len(listed) == 1 else []


def _written_document(root: RootField, steps: Sequence[Step], schema: Schema) -> RootField | None:
    """A read without arguments that shows most of the members which were sent."""
    sent = {last_name(pointer) for step in steps for pointer, _ in leaves(step.asked.arguments)} - {""}
    for read in schema.roots.values():
        own = read.link.only_type if not (read.writes or read.link.many or read.link.takes_arguments) else None
        if own and not own.key and not read.link.listing and 2 * len(sent & _member_names(own, 3)) > len(sent):
            return read
    return None


def _member_names(own: ObjectType, depth: int) -> set[str]:
    inner = (link.only_type for link in own.links.values() if depth and not link.many)
    return set(own.members).union(*(_member_names(one, depth - 1) for one in inner if one and not one.key))


def _write_keys(
    root: RootField, own: ObjectType, keys: Mapping[Pointer, str], steps: Sequence[Step], known: _Known
) -> list[KeyArgument]:
    values = (value for step in steps for pointer, value in leaves(step.asked.arguments) if pointer in keys)
    several = any(type(value) is list for value in values)
    return [KeyArgument(at, own, member, routes.keyed_write(root, own, member, several)) for at, member in keys.items()]
