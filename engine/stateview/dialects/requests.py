"""The way back from a plain call to a request that the application understands, and from its answer to a plain one."""

from __future__ import annotations

from dataclasses import replace

import inflection

from stateview.basis.calls import Call
from stateview.capture.records import Capture, PlainRoute, Record
from stateview.dialects.captures import LoweredCapture
from stateview.dialects.cursors import END, OFFSET, Cursors
from stateview.dialects.invocations import TYPENAME, Selected
from stateview.dialects.lowering import Lowering
from stateview.dialects.plain_records import plain_record
from stateview.dialects.shapes.global_ids import unwrapped
from stateview.dialects.shapes.learning import steps_under
from stateview.dialects.shapes.paging import note_cursors
from stateview.dialects.shapes.schema import KeyArgument, Link, RootField, Schema
from stateview.dialects.shapes.types import as_key
from stateview.manifest.plain_routes import template_of
from stateview.manifest.words import verb_of
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, loads
from stateview.values.pointers import replaced, resolve
from stateview.values.words import names_an_id


def as_request(capture: Capture, route: PlainRoute, plain: Call, *, briefly: bool = False) -> Call | None:
    """It selects the most that a recorded call did, or `briefly` no nested entity.

    None where no root field leads to the route."""
    if not isinstance(capture, LoweredCapture):
        return None
    schema = capture.schema
    recorded = _fullest(capture, route)
    key = (template_of(route.segments).match(plain.segments) or {}).get("id", "")
    if recorded is None:
        return None
    record, asked = recorded
    asked = _brief(asked) if briefly and not asked.whole else asked
    root = schema.root_of(route)
    link = _link_of(schema, route)
    like = link.example
    arguments = _arguments(plain, like.arguments, link.listing.cursors if link.listing else Cursors())
    if arguments is None:
        return None
    asked = replace(asked, alias=asked.name if asked.alias else "", arguments=arguments, conditions=())
    asked = replace(asked, argument_types=like.argument_types, enums=like.enums)
    if root is None:
        return _below_its_parent(capture, route, asked, key)
    if naming := [one for one in root.keys if one.route == route and one.pointer]:
        asked = _with_key(asked, root, naming, key.split(",") if route.several else [key])
    return _sent(root, asked, record)


def may_be_sent_unasked(capture: Capture, route: PlainRoute) -> bool:
    """The dialect or a method's verb says that it reads. What its answers suggest is not enough for a live call."""
    if not isinstance(capture, LoweredCapture):
        return False
    parent = _item_root(capture.schema, route.parent)
    root = capture.schema.root_of(route) or (parent[0] if parent else None)
    return root is not None and not root.writes and (root.is_declared or verb_of(root.name) == "read")


def as_plain_record(capture: Capture, exchange: Record, plain: Call) -> Record | None:
    """What a new exchange says of the plain call that it was made for."""
    if not isinstance(capture, LoweredCapture):
        return None
    steps = steps_under(capture.schema, exchange)
    note_cursors(capture.schema, steps)
    lowering = Lowering(capture.schema, steps)
    parts = [(step, part) for step in steps for part in lowering.lower(step)]
    own = next((pair for pair in parts if pair[1].plain.call.segments == plain.segments), None)
    return replace(plain_record(*own, exchange.ordinal, 0, 1), call=plain) if own else None


def page_after(capture: Capture, record: Record) -> Call | None:
    """For a list whose answer has its last row's cursor."""
    route, call = record.route, record.call
    listing = (
        _link_of(capture.schema, route).listing
        if route and route.kind == "list" and isinstance(capture, LoweredCapture)
        else None
    )
    rows = resolve(record.response.value, listing.route.pointer or "") if listing else None
    if listing is None or not rows or not (listing.cursors.ends or listing.cursors.on_edge):
        return None
    given, after = dict(call.query), listing.cursors.onward_argument
    if listing.cursors.counting:
        skipped = given.get(OFFSET, "0")
        given[OFFSET] = str(int(skipped if skipped.isdecimal() else 0) + len(rows))
    else:
        given[after] = as_text(rows[-1].get(listing.type.key))
    return replace(call, query=tuple(given.items()))


def _fullest(capture: LoweredCapture, route: PlainRoute) -> tuple[Record, Selected] | None:
    own = (
        record for record in capture.records.values() if record.route == route and record.ordinal in capture.selections
    )
    found = ((record, capture.selections[record.ordinal]) for record in own)
    return max(found, key=lambda pair: _size(pair[1]), default=None)


def _brief(asked: Selected) -> Selected:
    is_entity = any(names_an_id(one.name) for one in asked.selection if not one.selection)
    kept = [_brief(one) for one in asked.selection if one.name != TYPENAME and not (is_entity and one.selection)]
    return replace(asked, selection=tuple(kept)) if kept else asked


def _size(asked: Selected) -> int:
    return 1 + sum(map(_size, asked.selection))


def _link_of(schema: Schema, route: PlainRoute) -> Link:
    if root := schema.root_of(route):
        return root.link
    parent = next(own for own in schema.types if own.home == route.parent)
    return parent.links[route.segments[len(parent.home) + 1]]


def _item_root(schema: Schema, home: tuple[str, ...]) -> tuple[RootField, KeyArgument] | None:
    keys = ((root, key) for root in schema.roots.values() if not root.writes for key in root.keys)
    return next((pair for pair in keys if pair[1].type.home == home and pair[1].member == pair[1].type.key), None)


def _below_its_parent(capture: LoweredCapture, route: PlainRoute, asked: Selected, key: str) -> Call | None:
    parent = _item_root(capture.schema, route.parent)
    recorded = _fullest(capture, parent[1].route) if parent else None
    if parent is None or recorded is None:
        return None
    (root, naming), (record, example) = parent, recorded
    is_one_of_several = len({one.type for one in root.keys}) > 1
    own = [asked] if example.whole else [Selected(naming.member, naming.member), asked]
    selection = tuple(replace(one, conditions=(naming.type.name,) * is_one_of_several) for one in own)
    for name in reversed(root.subject.path if root.subject else ()):
        selection = (Selected(name, name, selection=selection, whole=example.whole),)
    outer = replace(example, alias=example.name, selection=selection, conditions=())
    return _sent(root, _with_key(outer, root, [naming], [key]), record)


def _sent(root: RootField, asked: Selected, record: Record) -> Call | None:
    assert record.lowered
    namespace, _, name = asked.name.rpartition(".")
    if namespace and not asked.whole and root.endpoint.language == "GraphQL":
        asked = Selected(namespace, namespace, selection=(replace(asked, name=name, alias=name),))
    return root.endpoint.call_for(asked, root.writes, record.lowered.exchange.call)


def _with_key(asked: Selected, root: RootField, naming: list[KeyArgument], keys: list[str]) -> Selected:
    samples = [(one.pointer, resolve(root.link.example.arguments, one.pointer)) for one in naming]
    pointer, like = min(samples, key=lambda pair: (type(pair[1]) is list) != (len(keys) > 1))
    value = _like(keys if type(like) is list else keys[0], like)
    return replace(asked, arguments=replaced(asked.arguments, pointer, value))


def _arguments(plain: Call, samples: JsonObject, cursors: Cursors) -> JsonObject | None:
    """None if it needs a cursor that cannot be made."""
    if plain.method != "GET":
        sent: JsonObject = _like(plain.body, samples) if type(plain.body) is dict else {}
        return sent
    arguments: JsonObject = {}
    for name, text in plain.query:
        if name == OFFSET and cursors.counting and OFFSET not in samples:
            after = cursors.onward_argument
            arguments |= {after: cursors.at(int(text) - 1)} if text.isdecimal() and int(text) else {}
        elif name == END and cursors.counting and END not in samples and text.isdecimal():
            arguments["before"] = cursors.at(int(text))
        elif name in cursors.arguments:
            arguments[name] = cursors.recorded_for(text)
        else:
            arguments[name] = _like(_parsed(text, samples.get(name, ABSENT)), samples.get(name))
    return None if any(arguments.get(name, "") is None for name in cursors.arguments) else arguments


def _parsed(text: str, like: Json) -> Json:
    if type(like) is list and not text.startswith("["):
        return [_parsed(text, like[0] if like else ABSENT)]
    try:
        return text if type(like) is str else loads(text)
    except ValueError:
        return text


def _like(value: Json, like: Json) -> Json:
    """Each id as the recorded one in its place was sent: global, as a number or as a text. An order as an enum."""
    if type(value) is dict:
        return {name: _like(member, like.get(name) if type(like) is dict else None) for name, member in value.items()}
    if type(value) is list:
        return [_like(item, like[0] if type(like) is list and like else like) for item in value]
    if type(like) is type(value) is str and like.isupper() and like.endswith(("_ASC", "_DESC")):
        return inflection.underscore(value).upper()
    wrapped = unwrapped(like) if type(like) is str else None
    return wrapped[0].of(value) if wrapped else as_key(value, like)
