"""Answers a selected field by plain calls, in the caller's own shape."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.errors import InputError
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.dialects.invocations import TYPENAME, FieldResult, Selected, is_failure, merged_by_alias
from stateview.dialects.plain_calls import (
    PlainAnswer,
    PlainCall,
    keyed_calls,
    list_call,
    plain_call,
    selects_rows,
    unkeyed_call,
)
from stateview.dialects.shapes.global_ids import unwrapped
from stateview.dialects.shapes.schema import Alternative, KeyArgument, Link, Listing, ObjectType, RootField, Schema
from stateview.dialects.shapes.sightings import FRAME
from stateview.dialects.wrappers import OnDemand, whole_wrapper, wrapper_of_keys
from stateview.values.blanks import blank_like
from stateview.values.exact import ABSENT, Json, JsonObject, is_scalar
from stateview.values.partial import combined
from stateview.values.pointers import resolve

MOST_OBJECTS: Final = 100_000
_Path = tuple[str, ...]
_UNKNOWN: Final = Alternative(ObjectType(""))


class Raising:
    """For one root field. `ask` carries out a plain call."""

    def __init__(self, schema: Schema, ask: Callable[[PlainCall], PlainAnswer]) -> None:
        self._schema = schema
        self._ask = ask
        self._answers: dict[Hashable, PlainAnswer] = {}
        self._objects = 0
        self._shown: dict[Hashable, tuple[Selected, Json, int]] = {}
        self._unseen: dict[str, None] = {}
        self._doubts: list[Doubt] = []

    @property
    def doubts(self) -> list[Doubt]:
        message = (
            f"No recording shows {', '.join(list(self._unseen)[:6])} for all that this answer holds, so it is blank."
        )
        return [*self._doubts, *([Doubt(DoubtCode.MISSING_FIELD, message)] if self._unseen else [])]

    def root(self, root: RootField, asked: Selected) -> FieldResult | None:
        """None if its plain call was refused."""
        link, path = root.link, (root.name,)
        if link.listing:
            answer = self._list(link.listing, asked, None)
        elif (other := self._of_another_type(root, asked)) is not None:
            return other
        elif keyed := list(keyed_calls(self._schema, root, asked)):
            key, answer = self._first_found(keyed, asked)
            if not root.writes and root.subject and not root.subject.path:
                link = Link(
                    {name: one for name, one in link.alternatives.items() if one.type is key.type} | link.alternatives
                )
        else:
            answer = self._answer(unkeyed_call(self._schema, root, asked))
        if answer.is_refused:
            return None
        if answer.status < 400:
            return FieldResult(self._value(_with_echoes(answer.body, root, asked), link, asked, path))
        told = answer.body if type(answer.body) is dict and "status" in answer.body else {}
        if not told.keys() & {"data", "errors"} or type(told["status"]) is not int:
            return FieldResult([] if link.many else None)
        data = told.get("data", ABSENT)
        data = data if data is ABSENT else self._value(_with_echoes(data, root, asked), root.link, asked, path)
        if data is None and link.many and not told.get("errors"):
            data = []
        return FieldResult(data, tuple(told.get("errors") or ()), told["status"], bool(told.get("fatal")))

    def below(self, parent: ObjectType, key: str, asked: Selected) -> Json:
        """One field of an entity."""
        return {asked.alias: self._member({parent.key: key}, Alternative(parent), asked, (asked.name,))}

    def _of_another_type(self, root: RootField, asked: Selected) -> FieldResult | None:
        """`node(id:)` was only recorded for some types, and the global id names another."""
        sent = resolve(asked.arguments, root.keys[0].pointer) if root.keys and not root.writes else None
        wrapped = unwrapped(sent) if type(sent) is str else None
        own = self._schema.type_of_global_id(wrapped[0]) if wrapped else None
        if wrapped is None or own is None or any(key.type is own for key in root.keys):
            return None
        self._doubts.append(Doubt(DoubtCode.UNSEEN_VALUE, f"{root.name} was never recorded with an id of this type."))
        keys = (key for other in self._schema.roots.values() if not other.writes for key in other.keys)
        routes = [key.route for key in keys if (key.type, key.member, key.route.pointer) == (own, own.key, "")]
        answer = self._answer(plain_call(route, {}, wrapped[1])) if (route := next(iter(routes), own.by_key)) else None
        names = {condition for one in asked.selection for condition in one.conditions}
        if answer is None or answer.status >= 400 or (root.keys[0].type.name not in names and own.name not in names):
            return FieldResult(None)
        typename = own.name if own.name in self._schema.typenames.values() else ""
        alternative = Alternative(own, typename, meets={own.name}, misses={one.name for one in self._schema.types})
        return FieldResult(self._object(answer.body, alternative, None, asked, ()))

    def _first_found(
        self, keyed: Sequence[tuple[KeyArgument, PlainCall]], asked: Selected
    ) -> tuple[KeyArgument, PlainAnswer]:
        """`node(id:)` may give any type, and a global id says which."""
        sent = resolve(asked.arguments, keyed[0][0].pointer)
        wrapped = unwrapped(sent) if type(sent) is str else None
        own = self._schema.type_of_global_id(wrapped[0]) if wrapped else None
        for key, plain in [pair for pair in keyed if pair[0].type is own] or keyed:
            answer = self._answer(plain)
            if answer.status != 404 or plain.call.method != "GET":
                return key, answer
        return key, answer

    def _answer(self, plain: PlainCall) -> PlainAnswer:
        line = plain.call.line
        if line not in self._answers:
            self._answers[line] = self._ask(plain)
        return self._answers[line]

    def _list(self, listing: Listing, asked: Selected, parent: Json) -> PlainAnswer:
        """Its body is the whole wrapper, with the rows in each of their places."""
        wanted = {one.stored_name for one in asked.selection} - {TYPENAME, ""}
        if not selects_rows(listing, asked) and listing.counted and wanted <= listing.counted:
            return self._answer(list_call(self._schema, listing, asked, parent, rows=False))
        plain = list_call(self._schema, listing, asked, parent, rows=True)
        answer = self._answer(plain._replace(counts_only=not selects_rows(listing, asked)))
        if (
            answer.status >= 400
            or not listing.route.pointer
            or type(resolve(answer.body, listing.route.pointer)) is not list
        ):
            return answer
        if (wanted & listing.counted) - answer.body.keys():
            count = self._answer(list_call(self._schema, listing, asked, parent, rows=False))
            answer = answer._replace(body=combined(answer.body, count.body)) if count.status < 400 else answer
        return answer._replace(body=whole_wrapper(listing, answer, asked))

    def _value(self, stored: Json, link: Link | None, asked: Selected, path: _Path) -> Json:
        if type(stored) is OnDemand:
            stored, doubt = stored.give()
            self._doubts += filter(None, [doubt])
        if stored is None or not asked.opens or is_failure(stored):
            return stored
        if type(stored) is list:
            return [self._value(item, link, asked, path) for item in stored]
        named = link.alternatives.get(stored.get(TYPENAME, "?")) if link and type(stored) is dict else None
        alternative = named or (link and link.usual) or _UNKNOWN
        own = alternative.type
        is_reference = is_scalar(stored) or (
            named is not None and stored.keys() == {TYPENAME, own.key} and not own.is_mixed
        )
        if own.key and is_reference:
            stored = self._entity(own, stored if is_scalar(stored) else stored[own.key])
        if type(stored) is not dict or (alternative is _UNKNOWN and not asked.selection):
            return stored
        if link and own.is_mixed:
            alternative = link.alternatives.get(stored.get(TYPENAME, "")) or Alternative(own, stored.get(TYPENAME, ""))
        return self._object(stored, alternative, link, asked, path)

    def _entity(self, own: ObjectType, key: Json) -> Json:
        """Of an entity that no recording showed, only the key is known."""
        answer = self._answer(plain_call(own.by_key, {}, key)) if own.by_key and key != "" else None
        return answer.body if answer and answer.status < 400 else {own.key: key}

    def _object(
        self, stored: JsonObject, alternative: Alternative, link: Link | None, asked: Selected, path: _Path
    ) -> Json:
        """An entity that one field reaches again is shown as before, so that a cycle of lists soon meets the limit."""
        key = stored.get(alternative.type.key)
        place = (alternative.type, key, id(asked)) if is_scalar(key) else None
        before = self._objects
        _, shown, size = self._shown.get(place) or (asked, None, 1)
        self._objects += size
        if self._objects > MOST_OBJECTS:
            raise InputError(f"The answer would hold more than {MOST_OBJECTS:,} objects.")
        if shown is None:
            shown = self._members(stored, alternative, link, asked, path)
            self._shown.update({place: (asked, shown, self._objects - before)} if place else {})
        return shown

    def _members(
        self, stored: JsonObject, alternative: Alternative, link: Link | None, asked: Selected, path: _Path
    ) -> Json:
        own = alternative.type
        fields = merged_by_alias(
            one for one in asked.selection if one.name and _applies(one, alternative, link, stored)
        )
        shown: JsonObject = {}
        for name in _unasked(stored, alternative) if asked.whole else ():
            fields += (
                []
                if any(one.alias == name for one in fields)
                else [Selected(name, name, whole=name in own.links and name not in path)]
            )
        for one in fields:
            if one.name == TYPENAME and not asked.whole:
                shown[one.alias] = self._typename(alternative, link, path)
            else:
                shown[one.alias] = self._member(stored, alternative, one, (*path, one.name))
        return shown

    def _typename(self, alternative: Alternative, link: Link | None, path: _Path) -> str:
        is_one_type = link is not None and link.only_type is not None and not alternative.type.is_mixed
        if is_one_type and path in self._schema.typenames:
            return self._schema.typenames[path]
        names = {one.typename for one in link.alternatives.values()} if link and is_one_type else {alternative.typename}
        if len(names) > 1 or not alternative.typename:
            self._unseen[f"the {TYPENAME} of {'.'.join(path)}"] = None
        return alternative.typename or alternative.type.name

    def _member(self, stored: JsonObject, alternative: Alternative, asked: Selected, path: _Path) -> Json:
        own = alternative.type
        if asked.name == FRAME and own.frame_typename is not None:
            return self._members(stored, replace(alternative, typename=own.frame_typename), None, asked, path)
        link, value = own.links.get(asked.name), stored.get(asked.stored_name, ABSENT)
        if link and link.listing and not is_failure(value) and is_scalar(stored.get(own.key)):
            answer = self._list(link.listing, asked, stored[own.key])
            value = answer.body if answer.status < 400 else ABSENT
        elif link and link.key_places and type(value) is list:
            value = wrapper_of_keys(link, value)
        elif link and link.holder and not link.listing and not asked.arguments:
            value = stored.get(link.holder, value) if not is_failure(value) else value
            value = {link.through: value} if link.through and value is not ABSENT and not is_failure(value) else value
        if value is ABSENT:
            self._unseen[f"{own.name}.{asked.name}".lstrip(".")] = None
            return self._blank(own, link, asked, path)
        wrapping = own.global_ids.get((asked.name, alternative.typename if own.is_mixed else ""))
        return wrapping.of(value) if wrapping else self._value(value, link, asked, path)

    def _blank(self, own: ObjectType, link: Link | None, asked: Selected, path: _Path) -> Json:
        """In the recorded shape, so that a client which trusts its schema does not break."""
        if link and link.many:
            return []
        if link and link.usual and not link.usual.type.key and len(path) < 40:
            return self._object({}, link.usual, link, replace(asked, whole=False), path)
        return blank_like([own.members.get(asked.name)]) if not link else None


def _with_echoes(value: Json, root: RootField, asked: Selected) -> Json:
    sent = ((name, resolve(asked.arguments, pointer)) for name, pointer in root.echoes.items())
    return value | {name: None if one is ABSENT else one for name, one in sent} if type(value) is dict else value


def _unasked(stored: JsonObject, alternative: Alternative) -> list[str]:
    """What the field was seen to show, and whatever a write added that no field was seen to hide."""
    own = alternative.type
    usual = alternative.unasked or {name: None for name in own.members if not name.startswith("_")}
    hidden = (own.members.keys() | own.links.keys() | own.added) - usual.keys()
    held = [name for name in usual if name in stored or name in own.links]
    lacking = [name for name in usual if name not in held and name in (alternative.always or ())]
    return [*held, *lacking, *(name for name in stored if name not in usual and name not in hidden)]


def _applies(asked: Selected, alternative: Alternative, link: Link | None, stored: JsonObject) -> bool:
    """A condition that was never tried on this type applies if the type has the field."""
    others = link.alternatives.keys() - {alternative.typename} if link and not _is_one_type(link) else set()
    for condition in asked.conditions:
        if condition == alternative.typename or condition in alternative.meets:
            continue
        own = alternative.type
        is_held = asked.stored_name in stored or asked.name in own.links or asked.name == TYPENAME
        is_other = condition in alternative.misses or condition in others
        if is_other or (alternative.typename and not is_held and (own.is_mixed or asked.name not in own.members)):
            return False
    return True


def _is_one_type(link: Link) -> bool:
    return link.only_type is not None and not link.only_type.is_mixed
