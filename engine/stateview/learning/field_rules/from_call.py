"""Candidates for fields that take their value from the call."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, NamedTuple

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.basis.profile import Tier
from stateview.learning.field_rules import format_candidates, from_relations, nested_children
from stateview.learning.field_rules.examples import Question, Row
from stateview.learning.field_rules.name_hints import Likeness, likeness
from stateview.learning.field_rules.nested_children import Solve
from stateview.learning.field_rules.shapes import distinct, identity_member, is_empty
from stateview.model.expressions import Built, Combined, Each, Expression, FieldRule, Formatted, Lookup, Read, Rivalled
from stateview.serving.expressions.lookups import label
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, is_number
from stateview.values.pointers import dotted, join, resolve

_DEEPEST_NESTING: Final = 2


@dataclass(frozen=True)
class SentValue:
    """A value of the call, in the rows that send it, as the source of a field."""

    question: Question
    source: Read
    solve: Solve
    """Learns the rules of a nested object; None if some member stays unexplained."""

    @cached_property
    def sample(self) -> tuple[Json, Json]:
        """What was sent and what was stored, in a row where neither is empty if there is one."""
        rows, wants = self.question.rows, self.question.wants
        pairs = [(row.compute(self.source), want) for row, want in zip(rows, wants, strict=True)]
        return max(pairs, key=lambda pair: (not same(*pair), not is_empty(pair[0]), not is_empty(pair[1])))


class Form(NamedTuple):
    name: str
    tier: Tier
    propose: Callable[[SentValue], Iterator[Expression]]


def _rival(question: Question, clause: str) -> Doubt:
    return Doubt(DoubtCode.RIVAL, f"No recording shows whether {dotted(question.pointer)} {clause}.")


def _as_sent(offer: SentValue) -> Iterator[Expression]:
    yield offer.source


def _path_number(offer: SentValue) -> Iterator[Expression]:
    if offer.source.place in ("path", "query") and is_number(offer.sample[1]):
        yield Formatted(offer.source, "number")


def _in_the_types_form(offer: SentValue) -> Iterator[Expression]:
    """The recordings sent `"6.00"`, but every price has two decimals, so `6` would get them too."""
    question, source = offer.question, offer.source
    want = offer.sample[1]
    if type(want) is list:
        yield _ordered(question, source, likely=False)
    elif type(want) is dict and question.examples.mode == "update" and question.pointer:
        merged = Combined("merged", Read("before", question.pointer), source)
        if question.fits(merged):
            yield Rivalled(source, (merged,), _rival(question, "is replaced or merged"))
            yield merged
    elif format_candidates.may_be_parsed(question.held):
        yield Rivalled(source, (Formatted(source, "shortest"),), _rival(question, "keeps the spelling of a number"))
    else:
        yield format_candidates.as_the_type_spells(source, question.held)


def _ordered(question: Question, array: Expression, *, likely: bool) -> Expression:
    """Sorted if a recording shows it. If only the initial entities suggest it, the other order is a rival."""
    keys = format_candidates.sort_keys([*question.wants, *question.held])
    if not keys:
        return array
    first = next(held[0] for held in (*question.wants, *question.held) if type(held) is list and held)
    identity = join("", identity_member(first) or "")
    ordered = Formatted(array, "sorted", min(keys, key=lambda key: key[0] != identity))
    if not question.fits(array):
        return ordered
    doubt = _rival(question, "keeps the order in which it is sent")
    return Rivalled(ordered, (array,), doubt) if likely else Rivalled(array, (ordered,), doubt)


def _reformatted(offer: SentValue) -> Iterator[Expression]:
    """A name that holds a path value is left to be composed, since it may hold other values too."""
    value, want = offer.sample
    if offer.source.place == "path":
        return
    named = likeness(offer.source.pointer, offer.question.pointer) > Likeness.NONE
    if named or type(want) not in (bool, int) or len(distinct(offer.question.wants)) > 1:
        yield from format_candidates.reformattings(offer.source, value, want)
    yield from format_candidates.framings(offer.source, value, want)
    if offer.source.pointer == offer.question.pointer:
        yield from format_candidates.slugs(offer.source, want)


def _referent(offer: SentValue) -> Iterator[Expression]:
    """Only an entity that the state holds will do."""
    for lookup in from_relations.copies(offer.question, offer.source, *offer.sample):
        assert isinstance(lookup, Lookup)
        if owners := tuple(place for place in lookup.places if not place.field):
            yield replace(lookup, places=owners, recorded=(), closed=True)


def _copy(offer: SentValue) -> Iterator[Expression]:
    value, want = offer.sample
    yield from _element_forms(offer.question, offer.source, value, want)
    if type(want) is list and len(want) == 1 and type(want[0]) is dict and label(value):
        yield from (Formatted(one, "listed") for one in _element_forms(offer.question, offer.source, value, want[0]))


def _element_forms(question: Question, source: Read, value: Json, want: Json) -> Iterator[Expression]:
    yield from from_relations.copies(question, source, value, want)
    if (member := identity_member(want)) and len(want) == 1 and same(want[member], value):
        yield Built(source, (FieldRule(join("", member), source),))
    yield from from_relations.namesakes(question, source, value, want)
    if type(value) is dict and type(want) is dict and len(value) < len(want):
        for name in sorted(value.keys() & want.keys(), key=lambda one: (one != identity_member(value), one)):
            inner = replace(source, pointer=join(source.pointer, name))
            yield from from_relations.copies(question, inner, value[name], want)


def _copies(offer: SentValue) -> Iterator[Expression]:
    """`labels: [1, 10]` stored as the two labels."""
    for element in _elements(offer):
        yield _ordered(offer.question, Each(offer.source, element), likely=True)


def _elements(offer: SentValue) -> Iterator[Expression]:
    value, want = offer.sample
    if not (type(value) is list and type(want) is list and value and want):
        return
    item = Read("item", "")
    for stored in want:
        yield from _element_forms(offer.question, item, value[0], stored)
    if type(value[0]) is not dict:
        yield from format_candidates.reformattings(item, value[0], want[0])
    if type(want[0]) is dict:
        yield from _built(offer, item, _element_rows(offer))
    elif type(value[0]) is dict:
        yield from (Read("item", join("", name)) for name in sorted(value[0]))


def _element_rows(offer: SentValue) -> list[Row]:
    rows = []
    for row, want in zip(offer.question.rows, offer.question.wants, strict=True):
        value = row.compute(offer.source)
        if type(value) is list and type(want) is list and len(value) == len(want):
            rows += [Row(replace(row.scope, item=one), stored, {}) for one, stored in zip(value, want, strict=True)]
    return rows


def _built(offer: SentValue, source: Read, rows: Sequence[Row]) -> Iterator[Expression]:
    examples = offer.question.examples
    if rows and examples.depth < _DEEPEST_NESTING and all(type(row.want) is dict for row in rows):
        rules = offer.solve(examples.nested(rows))
        if rules and any(read.pointer.startswith(source.pointer) for one in rules for read in one.reads(source.place)):
            yield Built(source, tuple(rules))


def _nullable_object(offer: SentValue) -> Iterator[Expression]:
    """`parent_id: 3` stored as `parent: {id: 3}`, where others have `parent: null`."""
    question = offer.question
    if None in (*question.wants, *question.held) and type(offer.sample[1]) is dict:
        pairs = zip(question.rows, question.wants, strict=True)
        yield from _built(offer, offer.source, [Row(row.scope, want, {}) for row, want in pairs if want is not None])


def _combined(offer: SentValue) -> Iterator[Expression]:
    """`POST /books/7/tags` adds to an array, `POST /stock/7/adjust` to a number; a PATCH may merge an object."""
    question, (value, want) = offer.question, offer.sample
    if question.examples.mode != "update" or not question.changed:
        return
    held = Read("before", question.pointer)
    if is_number(want):
        yield from (Combined(operator, held, offer.source) for operator in ("plus", "minus"))
    elif type(want) is dict and type(value) is dict and question.pointer:
        if all(want.get(name, ABSENT) == member for name, member in value.items() if member is not None):
            yield Combined("merged", held, offer.source)
    elif type(want) is list:
        yield from _array_edits(offer, held)


def _is_named_by_the_path(row: Row, element: Json) -> bool:
    """Then the call changes that element, and sends no new one."""
    member = identity_member(element)
    named = list(row.scope.path.values())[-1:] if type(row.scope.path) is dict else []
    return member is not None and label(element[member]) in named


def _array_edits(offer: SentValue, held: Read) -> Iterator[Expression]:
    question = offer.question
    row = question.changed[0]
    old, new, value = row.compute(held), resolve(row.want, question.pointer), row.compute(offer.source)
    if type(new) is not list:
        return
    old = old if type(old) is list else []
    moved = next((one for one in (*new, *old) if (one in old) != (one in new)), None)
    members = sorted(moved, key=lambda one: (one != identity_member(moved), one)) if type(moved) is dict else []
    keys = [join("", name) for name in members] or [""]
    if offer.source.place != "path" and len(old) == len(new) and _is_named_by_the_path(row, moved):
        return
    yield from (Combined("excluding", held, offer.source, key) for key in keys)
    for name in (
        name
        for name, word in (row.scope.path.items() if type(row.scope.path) is dict else ())
        if word in old and type(value) is str
    ):
        # `PUT /tags/old {"name": "new"}` puts one word in the place of another.
        others = Combined("excluding", held, Read("path", join("", name)))
        yield _ordered(question, Combined("including", others, offer.source), likely=True)
    many = type(value) is list and bool(value)
    source = Read("item", "") if many else offer.source
    scope = replace(row.scope, item=value[0]) if many else row.scope
    elements = [source, *_element_forms(question, source, value[0] if many else value, moved)]
    for element in (*elements, *_built(offer, source, [Row(scope, moved, {})])):
        added = Each(offer.source, element) if many else element
        yield _ordered(question, Combined("including", held, added, keys[0]), likely=True)
        yield Combined("appended", held, added)


def _nested(
    propose: Callable[[Question, Read, Solve], Iterator[Expression]],
) -> Callable[[SentValue], Iterator[Expression]]:
    return lambda offer: (
        iter(()) if offer.question.examples.depth else propose(offer.question, offer.source, offer.solve)
    )


FORMS: Final = (
    Form("sent", Tier.EXTENDED, _in_the_types_form),
    Form("sent", Tier.CORE, _as_sent),
    Form("path-value", Tier.CORE, _path_number),
    Form("reference", Tier.STRICT, _referent),
    Form("reference", Tier.EXTENDED, _copy),
    Form("reformatted", Tier.EXTENDED, _reformatted),
    Form("each", Tier.EXTENDED, _copies),
    Form("object", Tier.EXTENDED, _nullable_object),
    Form("nested", Tier.EXTENDED, _nested(nested_children.additions)),
    Form("combined", Tier.EXTENDED, _combined),
    Form("nested", Tier.EXTENDED, _nested(nested_children.amendments)),
    Form("nested", Tier.EXTENDED, _nested(nested_children.changes)),
)
