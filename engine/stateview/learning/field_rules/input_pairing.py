"""Pairs each field with the value of the call that it comes from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from stateview.basis.evidence import DoubtCode
from stateview.learning.field_rules.examples import ExampleSet, Question, Row
from stateview.learning.field_rules.from_call import FORMS, SentValue
from stateview.learning.field_rules.name_hints import Likeness, likeness, member_name
from stateview.learning.field_rules.nested_children import Solve
from stateview.learning.field_rules.shapes import distinct, is_empty, is_telling
from stateview.learning.field_rules.sources import Sources
from stateview.model.expressions import Expression, Place, Read
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, holders_of, nodes, resolve, within

_MOST_FREE_INPUTS: Final = 200
"""Each is tried for every field. Any further one is paired by its name alone."""
_LEAST_TELLING_NUMBER: Final = 100


class Inputs:
    def __init__(self, examples: ExampleSet, solve: Solve) -> None:
        self._examples, self._solve = examples, solve
        self._forms = examples.model.profile.pick(FORMS)
        self._rows = [*examples.rows, *examples.shared]
        self._reads = list(dict.fromkeys(read for row in self._rows for read in _reads_of(row)))
        self._sending = {read: [row for row in self._rows if row.compute(read) is not ABSENT] for read in self._reads}
        self._sources = Sources(self._reads)
        self._free = [at for at, read in enumerate(self._reads) if not self._is_tied(read)][:_MOST_FREE_INPUTS]

    def given(self, pointer: Pointer) -> list[tuple[str, Expression]]:
        """The expressions that give the field from the call, each with its rule. Two members may write one field."""
        found: list[tuple[str, Expression]] = []
        waiting = {row for row in self._rows if row.shows(pointer)}
        questions: dict[tuple[Row, ...], Question] = {}
        for like, read in self._ranked(pointer, changes=any(row.changes(pointer) for row in waiting)):
            rows = tuple(filter(waiting.__contains__, self._sending[read]))
            own = tuple(filter(self._examples.rows.__contains__, rows))
            for tried in (rows, own) if own and len(own) < len(rows) else (rows,):
                question = questions.get(tried) or questions.setdefault(tried, Question(self._examples, pointer, tried))
                if self._plausible(question, read, like) and (fit := self._fit(question, read)):
                    found.append(fit)
                    waiting.difference_update(tried)
                    break
            if not waiting:
                break
        return found

    def misfit(self, pointer: Pointer) -> Read | None:
        """The member of the field's name, if it was sent although no rule gives the field from it."""
        read = Read("sent", pointer)
        return read if any(row in self._examples.rows for row in self._sending.get(read, ())) else None

    def _is_tied(self, read: Read) -> bool:
        """It is stored in a field of its own whenever it is sent, so only its name can pair it with another."""
        stored = (self._has_its_own_field(read, [row]) for row in self._sending[read])
        return self._examples.mode != "overlay" and all(stored)

    def _ranked(self, pointer: Pointer, *, changes: bool) -> list[tuple[Likeness, Read]]:
        """Without those that could not be plausible. A field that no row changes goes by its name alone."""
        near = {self._reads[at] for at in self._sources.named_like(pointer, wholly=True)}
        if changes:
            near.update(self._reads[at] for at in self._free)
            near.update(self._sending.keys() & (Read("sent", holder) for holder in holders_of(pointer)))
        pairs = ((likeness(read.pointer, pointer), read) for read in near)
        reached = [(like, read) for like, read in pairs if self._may_try(read, like)]
        # What a call sends goes before what it copies from the entity that it names.
        last = ("path", "item") if self._examples.mode == "create" else ("path",)
        return sorted(reached, key=lambda pair: (-pair[0], pair[1].place in last, pair[1].place, pair[1].pointer))

    def _may_try(self, read: Read, like: Likeness) -> bool:
        """`--strict` tries only the path's values, and the members that are named like the field."""
        named = read.place == "sent" and like >= Likeness.RENAMED
        return named or read.place == "path" or self._examples.model.profile.goes_by_values

    def _plausible(self, question: Question, read: Read, like: Likeness) -> bool:
        """A member named like the field is taken at its word. Any other must show itself by its value."""
        if all(want is ABSENT for want in question.wants):
            return False
        if read.place == "path":
            return self._plausible_from_path(question, read, like)
        if like >= Likeness.RENAMED:
            return bool(question.pointer) or self._examples.type_id is None
        if not question.changed:
            return False
        values = [row.compute(read) for row in question.rows]
        if not read.pointer and type(values[0]) is dict and type(question.wants[0]) not in (dict, list):
            return False
        is_plain_write = self._examples.type_id is not None and not self._examples.sets_constants
        if read == Read("sent", "") and is_plain_write:
            return False
        if self._has_its_own_field(read, question.rows) and self._examples.mode != "overlay":
            return within(question.pointer, read.pointer) and not all(map(is_empty, values))
        if like is Likeness.PARTIAL and member_name(read.pointer) == member_name(question.pointer):
            return True
        if len(distinct(values)) > 1 or any(map(_is_unlikely, values)):
            return True
        is_action = self._examples.sets_constants and self._examples.mode == "update"
        if is_action and any(row in self._examples.rows for row in question.rows):
            return True
        return like is Likeness.PARTIAL and not all(map(is_empty, values))

    def _plausible_from_path(self, question: Question, read: Read, like: Likeness) -> bool:
        if not any(row in self._examples.rows for row in question.changed):
            return False
        if self._examples.mode == "update":
            return self._examples.sets_constants and type(question.wants[0]) in (list, str)
        values = [row.compute(read) for row in question.rows]
        named = like > Likeness.NONE or question.pointer in self._examples.key or question.varies
        return named or any(map(is_telling, values)) or len(distinct(values)) > 1

    def _has_its_own_field(self, read: Read, rows: Sequence[Row]) -> bool:
        """Then other fields follow from that field, where the initial entities can confirm it."""
        return read.place == "sent" and any(resolve(row.want, read.pointer) is not ABSENT for row in rows)

    def _fit(self, question: Question, read: Read) -> tuple[str, Expression] | None:
        offer = SentValue(question, read, self._solve)
        for form in self._forms:
            for expression in form.propose(offer):
                if all(_gives(row, expression, question.pointer) for row in question.rows):
                    return ("path-value" if read.place == "path" and form.name == "sent" else form.name), expression
        return None


def _is_unlikely(value: Json) -> bool:
    """Small numbers are equal by chance too often."""
    return is_telling(value) and not (type(value) is int and abs(value) < _LEAST_TELLING_NUMBER)


def _gives(row: Row, expression: Expression, pointer: Pointer) -> bool:
    """It fits, and not merely because a format let the value through or a null stood for itself."""
    if not row.fits(expression, pointer):
        return same(row.compute(expression), None) and resolve(row.want, pointer) is ABSENT
    return not any(
        doubt.code in (DoubtCode.UNSEEN_VALUE, DoubtCode.INCOMPLETE_STATE) for doubt in row.scope.trace.doubts
    )


def _reads_of(row: Row) -> Iterator[Read]:
    scope = row.scope
    places: list[Place] = ["sent", "path", "query", "item"]
    for place in places:
        for pointer, value in nodes(getattr(scope, place)):
            if value is not ABSENT and (pointer or place in ("sent", "item")):
                yield Read(place, pointer)
    if scope.body is not scope.sent:
        inner = [pointer for pointer, value in nodes(scope.body) if value is scope.sent]
        for pointer, value in nodes(scope.body):
            if type(value) is not dict and not any(within(pointer, wrapper) for wrapper in inner):
                yield Read("body", pointer)
