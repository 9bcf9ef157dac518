"""Template rules that go by how segments are spelled, and by how sibling routes vary.

Each is called for every node, parents first. A `cautious` one also asks that the siblings' answers are alike.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from typing import TypeVar

from stateview.manifest.templates import Parameter
from stateview.manifest.tree import Node, RouteKey, Trail, last_literal, likeness
from stateview.manifest.words import format_of, is_plural, split_affixes, verb_of
from stateview.values.words import noun_of

Key = TypeVar("Key")

_OPAQUE = re.compile(r"(?=.*[a-z])(?=.*[0-9])[a-z0-9]{12,}")
_MIXED = re.compile(r"([a-z]{2,8}_)?(?=(.*[0-9]+[A-Za-z]){2})[A-Za-z0-9]{14,}")
_FORMATS = {"id": "digits", "uuid": "a UUID", "hash": "32 or more hex digits", "date": "a date"}


def formats(node: Node, trail: Trail) -> None:
    """`/books/7` is `/books/{id}`; `/reports/2026-02-30` is no date and stays."""
    found = {segment: format_of(segment) for segment in node.literals()}
    for name, segments in _grouped(found).items():
        node.promote(segments, Parameter(name), "format", f"{{{name}}} is a parameter because it is {_FORMATS[name]}.")


def affixed_values(node: Node, trail: Trail) -> None:
    """`Books(7)`, `Books('x')`, `7.json` and `7:cancel` hold a value; `books.json` does not."""
    found = {segment: _affixed(*split_affixes(segment)) for segment in node.literals()}
    for parameter, segments in _grouped(found).items():
        node.promote(
            segments, parameter, "affixed-value", f"The segment {parameter} holds a value between fixed parts."
        )


def several_values(node: Node, trail: Trail) -> None:
    """`/books/1,3` is `/books/{id}`; `/books/new,used` stays."""
    formats = {
        segment: {format_of(part) for part in re.split("[,;]", segment)}
        for segment in node.literals()
        if re.search("[,;]", segment)
    }
    found = {segment: own.pop() if len(own) == 1 else None for segment, own in formats.items()}
    for name, segments in _grouped(found).items():
        node.promote(
            segments, Parameter(name), "several-values", f"{{{name}}} holds several values, each {_FORMATS[name]}."
        )


def _affixed(prefix: str, value: str, suffix: str) -> Parameter | None:
    name = format_of(value) or ("key" if prefix else "uid" if _OPAQUE.fullmatch(value) else None)
    return Parameter(name, prefix, suffix) if name and suffix else None


def after_uid_literal(node: Node, trail: Trail) -> None:
    """`/dashboards/uid/sales` is `/dashboards/uid/{uid}`."""
    if last_literal(trail) == "uid" and (segments := list(node.literals())):
        node.promote(segments, Parameter("uid"), "after-uid-literal", "{uid} is a parameter because it follows `uid`.")


def opaque_token(node: Node, trail: Trail) -> None:
    """`be1x9k2m4p7q` is a token; `notifications` has no digit."""
    if segments := [segment for segment in node.literals() if _OPAQUE.fullmatch(segment)]:
        sentence = "{uid} is a parameter because it mixes 12 or more letters and digits."
        node.promote(segments, Parameter("uid"), "opaque-token", sentence)


def mixed_token(node: Node, trail: Trail) -> None:
    """`cus_N4x9Kq2LmP7sTa` and `01HQ3V5K8MZP2R7T9XW4YB6CDE` are tokens; `ListS3Buckets` is a name."""
    if segments := [segment for segment in node.literals() if _MIXED.fullmatch(segment) and not verb_of(segment)]:
        node.promote(segments, Parameter("uid"), "mixed-token", "{uid} is a parameter because it looks generated.")


def sibling_pair_variance(node: Node, trail: Trail, cautious: bool = False) -> None:
    """`/repos/a/x/issues`, `/repos/a/y/issues` and `/repos/b/z/issues` vary in a pair; two pairs are too few."""
    if not is_plural(plural := last_literal(trail)):
        return
    by_route: dict[RouteKey, dict[tuple[str, str], Node]] = {}
    for first, child in node.literals().items():
        for second, grandchild in child.literals().items():
            for route in grandchild.routes():
                by_route.setdefault(route, {})[first, second] = grandchild
    varying = [pairs for (_, tail), pairs in by_route.items() if _vary_together(pairs, bool(tail))]
    pairs = {pair: below for found in varying for pair, below in found.items()}
    if pairs and not (cautious and (likeness(pairs.values()) is False or _are_routes(pairs))):
        _promote_pairs(node, pairs, noun_of(plural))


def _vary_together(pairs: dict[tuple[str, str], Node], has_tail: bool) -> bool:
    firsts, seconds = (len(set(side)) for side in zip(*pairs, strict=True))
    return len(pairs) >= 3 and (seconds >= 2 if has_tail else firsts >= 2 and seconds >= 3)


def _are_routes(pairs: Iterable[tuple[str, str]]) -> bool:
    """`/projects/a/issues`, `/projects/a/labels` and `/projects/b/members` are sub-lists, not names."""
    return all(is_plural(second) or verb_of(second) for _, second in pairs)


def _promote_pairs(node: Node, pairs: Iterable[tuple[str, str]], noun: str) -> None:
    outer, inner = Parameter(f"{noun}_namespace"), Parameter(f"{noun}_name")
    sentence = f"{outer} and {inner} are parameters because three or more pairs of them share their routes."
    gathered = Node()
    for first, second in pairs:
        child = node.children[first]
        gathered.reach((first, second)).absorb(child.children.pop(second))
        if not child.children and not child.records:
            del node.children[first]
    both = gathered.promote(list(gathered.children), outer, "sibling-pair-variance", sentence)
    both.promote(list(both.children), inner, "sibling-pair-variance", sentence)
    node.absorb(gathered)


def sibling_variance(node: Node, trail: Trail, cautious: bool = False) -> None:
    """`/api/plugins/p1/settings` and `/api/plugins/p2/settings` vary in an id; `/api/plugins/errors` is a word."""
    if len(trail) < 2:
        return
    by_route: dict[RouteKey, list[str]] = {}
    for segment, child in node.literals().items():
        for route in child.routes() if re.search(r"[0-9:-]", segment) else ():
            by_route.setdefault(route, []).append(segment)
    above = last_literal(trail)
    segments = list(dict.fromkeys(own for group in by_route.values() for own in _id_like(group, is_plural(above))))
    if segments and not (cautious and _unlike(node, segments)):
        parameter = Parameter(f"{noun_of(above)}_id".lstrip("_"))
        sentence = f"{parameter} is a parameter because routes that are otherwise equal differ there by an id."
        own = Node() if cautious else _take_own_routes(node, segments, by_route)
        node.promote(segments, parameter, "sibling-variance", sentence)
        node.absorb(own)


def _take_own_routes(node: Node, segments: list[str], by_route: dict[RouteKey, list[str]]) -> Node:
    """A route that only one sibling has does not vary. It is for `prefix-variance` to join it."""
    own = Node()
    for (method, tail), group in by_route.items():
        if len(sharing := set(group).intersection(segments)) == 1:
            trail = (sharing.pop(), *tail)
            holder = node.reach(trail)
            own.reach(trail).records += [record for record in holder.records if record.call.method == method]
            holder.records = [record for record in holder.records if record.call.method != method]
    return own


def _id_like(siblings: list[str], under_plural: bool) -> list[str]:
    marked = [segment for segment in siblings if re.search(r"[0-9:]", segment)]
    hyphenated = [segment for segment in siblings if "-" in segment] if under_plural else []
    return (marked if len(marked) >= 2 else []) + (hyphenated if len(hyphenated) >= 3 else [])


def _unlike(node: Node, segments: list[str]) -> bool:
    """Different answers, verbs, or values between fixed parts, which another rule reads better."""
    alike = likeness(node.children[segment] for segment in segments)
    affixed = any(split_affixes(segment)[2] for segment in segments)
    return affixed or alike is False or (alike is None and any(map(verb_of, segments)))


def prefix_variance(node: Node, trail: Trail, cautious: bool = False) -> None:
    """Beside `/plugins/{plugin_id}` with the value `p1`, `/plugins/p7/health` joins; `/plugins/errors` does not."""
    for parameter, varying in node.parameters().items():
        literals = node.literals()
        values = {record.call.segments[len(trail)] for record in varying.all_records()} if literals else set()
        shapes = set(map(_shape, values)) - {None}
        joining = [
            segment
            for segment, child in literals.items()
            if parameter.value_in(segment) and (segment in values or _shape(segment) in shapes)
            if not (cautious and segment not in values and (verb_of(segment) or likeness((varying, child)) is False))
        ]
        node.promote(joining, parameter, "prefix-variance", f"{parameter} is a parameter in other routes.")


def _shape(segment: str) -> Hashable:
    """The classes of characters in a segment. A plain word has no shape, or every route would be like it."""
    classes = frozenset("9" if char.isdigit() else "a" if char.isalpha() else char for char in segment)
    return None if segment.removesuffix(".json").isalpha() else classes


def _grouped(keys: dict[str, Key | None]) -> dict[Key, list[str]]:
    groups: dict[Key, list[str]] = {}
    for segment, key in keys.items():
        if key is not None:
            groups.setdefault(key, []).append(segment)
    return groups
