"""Candidates for an array of children that stand inside their parent and are written through it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Final, NamedTuple, TypeAlias

from stateview.learning.field_rules.examples import ExampleSet, Question, Row
from stateview.learning.field_rules.shapes import distinct, identity_member
from stateview.model import expressions as x
from stateview.serving.expressions.generating import highest
from stateview.serving.expressions.lookups import label
from stateview.values.equality import freeze
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import Pointer, join, resolve
from stateview.values.scalars import order_key

Solve: TypeAlias = Callable[[ExampleSet], Sequence[x.FieldRule] | None]
_MOST_KEY_MEMBERS: Final = 6


class _Edit(NamedTuple):
    """One recorded write of the array."""

    row: Row
    old: list[JsonObject]
    new: list[JsonObject]
    sent: Json


def _edits(question: Question, source: x.Read) -> list[_Edit]:
    """None unless the field is an array of objects in all of them."""
    found = [
        _Edit(row, resolve(row.base, question.pointer), want, row.compute(source))
        for row, want in zip(question.rows, question.wants, strict=True)
    ]
    is_nested = all(_holds_objects(edit.old) and _holds_objects(edit.new) for edit in found)
    return found if is_nested and question.examples.mode == "update" and question.changed else []


def _holds_objects(value: Json) -> bool:
    return type(value) is list and all(type(element) is dict for element in value)


def amendments(question: Question, source: x.Read, solve: Solve) -> Iterator[x.Expression]:
    """`PATCH /orders/7/lines/3` changes the element that the path names."""
    edits = _edits(question, source)
    if not edits or label(edits[0].sent) is None or any(len(edit.old) != len(edit.new) for edit in edits):
        return
    pairs = [
        next((pair for pair in zip(edit.old, edit.new, strict=True) if pair[0] != pair[1]), None) for edit in edits
    ]
    changed = [(edit, pair) for edit, pair in zip(edits, pairs, strict=True) if pair]
    first = changed[0][1][0] if changed else {}
    for member in sorted(first, key=lambda one: (one != identity_member(first), one)):
        if all(label(old.get(member)) == label(edit.sent) for edit, (old, _) in changed):
            rows = [Row(replace(edit.row.scope, before=old, own=new), new, old) for edit, (old, new) in changed]
            examples = replace(question.examples.nested(rows), mode="update")
            if rules := solve(examples):
                yield x.Amended(x.Read("before", question.pointer), join("", member), source, tuple(rules))


def additions(question: Question, source: x.Read, solve: Solve) -> Iterator[x.Expression]:
    """`POST /orders/7/lines` adds an element, whose id may be the next among the children of all parents."""
    edits = _edits(question, source)
    gains = [(edit, [one for one in edit.new if one not in edit.old]) for edit in edits]
    if not edits or any(
        len(new) != 1 or len(edit.new) != len(edit.old) + 1 or type(edit.sent) is not dict for edit, new in gains
    ):
        return
    rows = [Row(edit.row.scope, new[0], {}) for edit, new in gains]
    member, type_id = identity_member(rows[0].want), question.examples.type_id
    if member is None or type_id is None or any(type(row.want.get(member)) is not int for row in rows):
        return
    serial, key = x.Serial(type_id, join(question.pointer, member)), join("", member)
    gaps = [row.want[member] - highest(serial, row.scope) for row in rows]
    others = [replace(row, want={name: value for name, value in row.want.items() if name != member}) for row in rows]
    if min(gaps) > 0 and (rules := solve(question.examples.nested(others))):
        numbered = x.FieldRule(key, replace(serial, floor=rows[0].want[member] - 1), "next-in-sequence")
        element, held = x.Built(source, (numbered, *rules)), x.Read("before", question.pointer)
        is_first = all(edit.new[0] is new[0] for edit, new in gains) and any(edit.old for edit in edits)
        yield x.Combined("appended", element, held) if is_first else x.Combined("appended", held, element)


def changes(question: Question, source: x.Read, solve: Solve) -> Iterator[x.Expression]:
    """The call sends some children. Each replaces or joins those held, or by a word such as `DELETE` removes one."""
    edits = _edits(question, source)
    if not edits or not all(edit.sent and _holds_objects(edit.sent) for edit in edits):
        return
    for key in _keys(edits):
        stored = [(edit, one, _with_key(edit.new, one, key)) for edit in edits for one in edit.sent]
        rows = [Row(replace(edit.row.scope, item=one), kept, {}) for edit, one, kept in stored if kept]
        rules = solve(question.examples.nested(rows)) if rows else None
        element = x.Built(x.Read("item", ""), tuple(rules or ()))
        removed = [one for _, one, kept in stored if kept is None]
        written = _by_word(element, rows, removed) if removed and rows else element
        if rules and written:
            yield from _arranged(question, source, x.Each(source, written), key)


def _keys(edits: Sequence[_Edit]) -> Iterator[tuple[Pointer, ...]]:
    """The one or two members that every sent child has, and that tell the held ones apart."""
    sent = [one for edit in edits for one in edit.sent]
    arrays = [array for edit in edits for array in (edit.old, edit.new)]
    everywhere = [*sent, *(one for array in arrays for one in array)]
    members = [name for name in sorted(sent[0]) if all(label(one.get(name)) is not None for one in everywhere)]
    members.sort(key=lambda name: name != identity_member(sent[0]))
    for size in (1, 2):
        for names in combinations(members[:_MOST_KEY_MEMBERS], size):
            if all(len({tuple(one[name] for name in names) for one in array}) == len(array) for array in arrays):
                yield tuple(join("", name) for name in names)


def _with_key(array: Sequence[JsonObject], sent: JsonObject, key: Sequence[Pointer]) -> JsonObject | None:
    return next((one for one in array if all(resolve(one, part) == resolve(sent, part) for part in key)), None)


def _by_word(element: x.Expression, rows: Sequence[Row], removed: Sequence[JsonObject]) -> x.Expression | None:
    """The member that is not stored, and has one value in every child that was removed and never in another."""
    kept = [row.scope.item for row in rows]
    for name in sorted(removed[0].keys() - rows[0].want.keys()):
        words = distinct(one.get(name, ABSENT) for one in removed)
        others = distinct(one[name] for one in kept if name in one)
        if len(words) == 1 and type(words[0]) in (str, bool) and freeze(words[0]) not in map(freeze, others):
            cases = (x.Case(words[0], x.Drop()), *(x.Case(other, element) for other in others))
            return x.First((x.Choice(x.Read("item", join("", name)), cases), element))
    return None


def _arranged(question: Question, source: x.Read, written: x.Each, key: tuple[Pointer, ...]) -> Iterator[x.Expression]:
    """In order of the key, else where the replaced child stood, else last."""
    held = x.Read("before", question.pointer)
    dropped = x.Combined("excluding", source, written, key)
    in_place = x.Combined("including", x.Combined("excluding", held, dropped, key), written, key)
    arrays = [array for array in question.wants if len(array) > 2]
    for order in dict.fromkeys((key, key[::-1])) if arrays else ():
        keys = [[[order_key(resolve(one, part)) for part in order] for one in array] for array in arrays]
        if any(own != sorted(own) for own in keys):
            continue
        ordered: x.Expression = in_place
        for part in reversed(order):
            ordered = x.Formatted(ordered, "sorted", (part, False))
        yield ordered
    yield in_place
    yield x.Combined("including", x.Combined("excluding", held, source, key), written, key)
    yield x.Combined("including", written, x.Combined("excluding", held, source, key), key)
