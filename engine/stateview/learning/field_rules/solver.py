"""Finds a rule for each field that an example set's rows write."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from stateview.learning.field_rules import proposers
from stateview.learning.field_rules.constants import unexplained
from stateview.learning.field_rules.examples import ExampleSet, FieldProposer, FieldSolution, Question, Row
from stateview.learning.field_rules.input_pairing import Inputs
from stateview.learning.field_rules.shapes import distinct, identity_member, same_copy
from stateview.model.expressions import Constant, Doubted, Expression, FieldRule, Place, Read, first_of
from stateview.serving.expressions.lookups import values_at
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, join, nodes, resolve, within

_ROUNDS: Final = 12
_MOST_SOURCES: Final = 120
_LONGEST_FIXED_ARRAY: Final = 12


def solve(example_set: ExampleSet) -> list[FieldSolution]:
    return _Solver(example_set).solve()


def as_rules(findings: Sequence[FieldSolution]) -> tuple[FieldRule, ...]:
    """Each rule comes after those whose fields it reads, and after the one that makes its container."""
    waiting = [
        FieldRule(finding.pointer, first_of(finding.given, finding.otherwise), "+".join(dict.fromkeys(finding.rules)))
        for finding in sorted(findings, key=lambda finding: finding.pointer)
        if finding.given or finding.otherwise
    ]
    needs = {rule.pointer: [read.pointer for read in rule.reads("own")] for rule in waiting}
    ordered: list[FieldRule] = []
    while waiting:
        ready = [rule for rule in waiting if not any(_waits(rule, other, needs[rule.pointer]) for other in waiting)]
        ordered += ready or waiting
        done = {rule.pointer for rule in ordered}
        waiting = [rule for rule in waiting if rule.pointer not in done]
    return tuple(ordered)


def _waits(rule: FieldRule, other: FieldRule, needs: Sequence[Pointer]) -> bool:
    if rule is other:
        return False
    return within(rule.pointer, other.pointer) or any(
        within(need, other.pointer) or within(other.pointer, need) for need in needs
    )


def _solve_nested(example_set: ExampleSet) -> Sequence[FieldRule] | None:
    findings = solve(example_set)
    return None if any(finding.unexplained for finding in findings) else as_rules(findings)


class _Solver:
    def __init__(self, example_set: ExampleSet) -> None:
        self._example_set = example_set
        self._pick = example_set.model.profile.pick
        self._inputs = Inputs(example_set, _solve_nested)
        self._findings: list[FieldSolution] = []
        self._open: list[FieldSolution] = []
        self._sources = list(self._fixed_sources())
        self._tried: dict[tuple[Pointer, int], int] = {}

    def solve(self) -> list[FieldSolution]:
        self._divide("")
        for finding in self._findings:
            if finding.given:
                self._offer(finding.pointer)
        for finding in [one for one in self._open if one.pointer in self._example_set.key]:
            self._try(finding, proposers.FOR_THE_KEY)
        for _ in range(_ROUNDS):
            if not any(self._run(stage) for stage in range(len(proposers.STAGES))):
                break
        for finding in list(self._open):
            if not self._try(finding, proposers.LAST) and (question := self._question(finding)).changed:
                finding.unexplained = True
                explain = _best_guess if self._example_set.model.profile.guesses else _no_guess
                finding.otherwise = explain(question)
                finding.rules.append("unexplained")
        return self._findings

    def _divide(self, pointer: Pointer) -> None:
        """Finds the fields: what the call gives as a whole is one, and any other object is taken apart."""
        example_set = self._example_set
        rows = [row for row in example_set.rows if row.shows(pointer)]
        given = self._inputs.given(pointer) if self._may_be_given_whole(pointer) else []
        if not given and (members := self._members(pointer, rows)):
            for member in members:
                self._divide(member)
            return
        finding = FieldSolution(pointer, rules=[rule for rule, _ in given])
        finding.given = first_of(*(expression for _, expression in given)) if given else self._misfit(finding, rows)
        finding.open_rows = [row for row in rows if not finding.given or row.compute(finding.given) is ABSENT]
        self._findings.append(finding)
        if finding.open_rows and (
            example_set.mode == "update" or any(row.changes(pointer) for row in finding.open_rows)
        ):
            self._open.append(finding)

    def _may_be_given_whole(self, pointer: Pointer) -> bool:
        """An object with the same members in every entity, such as `attributes`, has a rule for each of them."""
        example_set = self._example_set
        if not pointer:
            return any(type(row.want) is not dict for row in example_set.rows)
        held = [resolve(row.want, pointer) for row in (*example_set.population, *example_set.rows)]
        if len(example_set.population) < 2 or any(
            type(value) is not dict or value.keys() != held[0].keys() for value in held
        ):
            return True
        sent = [
            value
            for row in (*example_set.rows, *example_set.shared)
            if (value := resolve(row.scope.sent, pointer)) is not ABSENT
        ]
        copied = any(
            one.embedded and one.field == pointer
            for one in example_set.model.types[example_set.type_id or ""].references
        )
        return not held[0] or copied or not sent or any(type(value) is not dict for value in sent)

    def _members(self, pointer: Pointer, rows: Sequence[Row]) -> list[Pointer]:
        example_set = self._example_set
        wants = [want for row in (*rows, *example_set.shared) if (want := resolve(row.want, pointer)) is not ABSENT]
        bases = [base for row in rows if (base := resolve(row.base, pointer)) is not ABSENT]
        if not wants or self._is_whole(pointer, rows):
            return []
        if all(type(value) is dict for value in (*wants, *bases)):
            if pointer and not bases and any(resolve(row.want, pointer) == {} for row in rows):
                self._make(pointer, {})
            return [join(pointer, name) for name in sorted({name for value in (*wants, *bases) for name in value})]
        own = [resolve(row.want, pointer) for row in rows]
        if own and all(map(_is_fixed_array, (*own, *bases))) and len(set(map(len, (*own, *bases)))) == 1:
            if not bases:
                self._make(pointer, own[0])
            elif any(identity_member(element) for element in own[0]) or all(map(same, own, bases)):
                return []
            return [join(pointer, at) for at in range(len(own[0]))]
        return []

    def _make(self, pointer: Pointer, container: Json) -> None:
        self._findings.append(FieldSolution(pointer, otherwise=Constant(container), rules=["constant"]))

    def _is_whole(self, pointer: Pointer, rows: Sequence[Row]) -> bool:
        """A copy of another entity, such as the signed-in user, or an object that a source gives as it is."""
        wants = [resolve(row.want, pointer) for row in rows]
        if not wants or type(wants[0]) not in (dict, list) or not any(row.changes(pointer) for row in rows):
            return False
        if any(all(map(same, (row.compute(source) for row in rows), wants)) for source in self._sources):
            return True
        if (
            not pointer
            or self._example_set.mode == "overlay"
            or any(within(key, pointer) for key in self._example_set.key)
        ):
            return False
        first = next(values_at(wants[0], ""), None)
        held = [copy for row in self._example_set.population for copy in values_at(row.want, pointer)]
        copies = [value for value in held if identity_member(value)]
        kind = self._example_set.model.types.get(self._example_set.type_id or "")
        embedded = kind and any(one.embedded and one.field == pointer for one in kind.references)
        if not identity_member(first) or self._sends_into(pointer):
            return False
        if type(wants[0]) is list:
            return all(any(same_copy(one, copy) for copy in copies) for one in wants[0])
        return bool(embedded) or (len(distinct(copies)) < len(copies) and len(wants[0]) > 1)

    def _sends_into(self, pointer: Pointer) -> bool:
        return any(type(resolve(row.scope.sent, pointer)) is dict for row in self._example_set.rows)

    def _misfit(self, finding: FieldSolution, rows: Sequence[Row]) -> Expression | None:
        read = self._inputs.misfit(finding.pointer)
        if read is None or self._example_set.mode == "overlay":
            return None
        sending = [row for row in rows if row.compute(read) is not ABSENT]
        resolve_misfit = _sent_unless_ignored if self._example_set.model.profile.guesses else _sent_all_the_same
        expression = resolve_misfit(Question(self._example_set, finding.pointer, sending), read)
        if expression:
            finding.rules.append("sent")
        return expression

    def _run(self, stage: int) -> bool:
        """Tries the stage on each open field that has gained a source since it was last tried."""
        settled = False
        for finding in sorted(self._open, key=self._shortest_first):
            attempt = (finding.pointer, stage)
            if self._tried.get(attempt) != len(self._sources):
                self._tried[attempt] = len(self._sources)
                if self._try(finding, proposers.STAGES[stage]):
                    settled = True
                    if proposers.STAGES[stage] in proposers.ONE_AT_A_TIME:
                        break
        return settled

    def _shortest_first(self, finding: FieldSolution) -> tuple[int, Pointer]:
        """A slug is settled before the URL that holds it."""
        want = resolve(finding.open_rows[0].want, finding.pointer)
        return len(want) if type(want) is str else 0, finding.pointer

    def _question(self, finding: FieldSolution) -> Question:
        sources = [one for one in self._sources if self._example_set.mode == "overlay" or not _is_about(one, finding)]
        return Question(self._example_set, finding.pointer, finding.open_rows, sources, finding.given is not None)

    def _try(self, finding: FieldSolution, proposers: Sequence[FieldProposer]) -> bool:
        question = self._question(finding)
        if not question.changed and (finding.given or finding.pointer in self._example_set.key):
            return False
        for proposer in self._pick(proposers):
            for expression in proposer.propose(question):
                if question.fits(expression):
                    finding.otherwise = expression
                    finding.rules.append(proposer.name)
                    self._open.remove(finding)
                    if not (finding.given or isinstance(expression, Constant) or proposer.name == "clock"):
                        self._offer(finding.pointer)
                    return True
        return False

    def _offer(self, pointer: Pointer) -> None:
        """Makes an explained field, and the members of an object in it, a source for the others."""
        if self._example_set.mode == "overlay":
            return
        rows = [*self._example_set.rows, *self._example_set.shared, *self._example_set.population[:3]]
        inside = {inner for row in rows for inner, _ in nodes(resolve(row.want, pointer), pointer)}
        self._sources += [Read("own", inner) for inner in sorted(inside) if inner.count("/") <= pointer.count("/") + 1]

    def _fixed_sources(self) -> Iterator[Read]:
        example_set = self._example_set
        if example_set.mode == "update":
            yield from (Read("own", pointer) for pointer in example_set.key)
            return
        places: tuple[Place, ...] = ("path", "item")
        if example_set.mode == "overlay":
            places = ("own", "side_entity", "item", "before", "path", "body")
        for place in places:
            pointers = {pointer for row in example_set.rows for pointer, _ in nodes(getattr(row.scope, place))}
            if place in ("path", "own", "before") or any(
                getattr(row.scope, place) is ABSENT for row in example_set.rows
            ):
                pointers.discard("")
            yield from (
                Read(place, one) for one in sorted(pointers, key=lambda one: (one.count("/"), one))[:_MOST_SOURCES]
            )


def _is_about(source: Read, finding: FieldSolution) -> bool:
    return source.place == "own" and within(source.pointer, finding.pointer)


def _is_fixed_array(value: Json) -> bool:
    return type(value) is list and 0 < len(value) <= _LONGEST_FIXED_ARRAY and all(type(one) is dict for one in value)


def _sent_all_the_same(question: Question, read: Read) -> Expression | None:
    """The gate will say whether it was stored. Only a member that every call left as it was is known not to be."""
    stored_nothing = all(same(row.base, row.want) for row in question.rows)
    stored_once = any(row.changes(question.pointer) for row in question.rows)
    return read if stored_nothing or (stored_once and any(want is not ABSENT for want in question.wants)) else None


def _sent_unless_ignored(question: Question, read: Read) -> Expression | None:
    """A password that reads back as stars, or a clock that is stamped whatever is sent, has another rule."""
    if all(same(row.base, row.want) for row in question.rows):
        return read
    changing = ((row.compute(read), resolve(row.want, question.pointer)) for row in question.changed)
    if any(same(sent, want) or _same_elements(sent, want) for sent, want in changing):
        return Doubted(read, unexplained(question))
    return None


def _same_elements(one: Json, other: Json) -> bool:
    return type(one) is list and type(other) is list and bool(one) and {*map(freeze, one)} == {*map(freeze, other)}


def _no_guess(question: Question) -> Expression | None:
    return None


def _best_guess(question: Question) -> Expression | None:
    """What was sent, else the value before, else the last one recorded."""
    known = [want for want in question.wants if want is not ABSENT]
    fallback = Constant(known[-1]) if known else None
    kept = Read("before", question.pointer) if question.example_set.mode == "update" else None
    return Doubted(first_of(Read("sent", question.pointer), kept, fallback), unexplained(question))
