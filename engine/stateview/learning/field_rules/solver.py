"""Finds a rule for each field that an example set's rows write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from stateview.learning.field_rules import proposers
from stateview.learning.field_rules.constants import unexplained
from stateview.learning.field_rules.examples import ExampleSet, FieldSolution, Question, Row
from stateview.learning.field_rules.input_pairing import Inputs
from stateview.learning.field_rules.nested_children import changes
from stateview.learning.field_rules.proposers import FieldProposer
from stateview.learning.field_rules.shapes import distinct, identity_member, same_copy, same_elements
from stateview.learning.field_rules.source_search import giving
from stateview.learning.field_rules.sources import Sources
from stateview.model.expressions import Constant, Doubted, Expression, FieldRule, Place, Read, first_of
from stateview.serving.expressions.lookups import label
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, holders_of, join, nodes, resolve, values_at, walk, within

_ROUNDS: Final = 12
_MOST_SOURCES: Final = 120
_LONGEST_FIXED_ARRAY: Final = 12


def solve(examples: ExampleSet) -> list[FieldSolution]:
    return _Solver(examples).solve()


def as_rules(solutions: Sequence[FieldSolution]) -> tuple[FieldRule, ...]:
    """Each rule comes after those whose fields it reads, and after the one that makes its container."""
    waiting = [
        FieldRule(
            solution.pointer, first_of(solution.given, solution.otherwise), "+".join(dict.fromkeys(solution.rules))
        )
        for solution in sorted(solutions, key=lambda solution: solution.pointer)
        if solution.given or solution.otherwise
    ]
    ordered: list[FieldRule] = []
    while waiting:
        written = Counter(rule.pointer for rule in waiting)
        inside = Counter(holder for rule in waiting for holder in holders_of(rule.pointer))
        ready = [rule for rule in waiting if not _waits(rule, written, inside)]
        ordered += ready or waiting
        done = {rule.pointer for rule in ordered}
        waiting = [rule for rule in waiting if rule.pointer not in done]
    return tuple(ordered)


def _waits(rule: FieldRule, written: Counter[Pointer], inside: Counter[Pointer]) -> bool:
    """The counts are of the waiting rules, itself included, that write at each pointer, and at or inside it."""
    needs = [read.pointer for read in rule.reads("own")]
    holders = (holder for pointer in (rule.pointer, *needs) for holder in holders_of(pointer))
    if any(written[holder] > (holder == rule.pointer) for holder in holders):
        return True
    return any(inside[need] > within(rule.pointer, need) for need in needs)


def _solve_nested(examples: ExampleSet) -> Sequence[FieldRule] | None:
    solutions = solve(examples)
    return None if any(solution.unexplained for solution in solutions) else as_rules(solutions)


class _Solver:
    def __init__(self, examples: ExampleSet) -> None:
        self._examples = examples
        self._pick = examples.model.profile.pick
        self._inputs = Inputs(examples, _solve_nested)
        self._solutions: list[FieldSolution] = []
        self._open: list[FieldSolution] = []
        self._sources = Sources(self._fixed_sources())
        self._questions: dict[FieldSolution, Question] = {}
        self._tried: dict[tuple[Pointer, int], int] = {}

    def solve(self) -> list[FieldSolution]:
        self._divide("")
        for solution in self._solutions:
            if solution.given:
                self._offer(solution.pointer)
        for solution in [one for one in self._open if one.pointer in self._examples.key]:
            self._try(solution, proposers.FOR_THE_KEY)
        for _ in range(_ROUNDS):
            if not any(self._run(stage) for stage in range(len(proposers.STAGES))):
                break
        for solution in list(self._open):
            if not self._try(solution, proposers.LAST) and (question := self._question(solution)).changed:
                solution.unexplained = True
                solution.otherwise = _best_guess(question) if self._examples.model.profile.guesses else None
                solution.rules.append("unexplained")
        return self._solutions

    def _divide(self, pointer: Pointer) -> None:
        """Finds the fields: what the call gives as a whole is one, and any other object is taken apart."""
        examples = self._examples
        rows = [row for row in examples.rows if row.shows(pointer)]
        given = self._inputs.given(pointer) if self._may_be_given_whole(pointer) else []
        if not given and (members := self._members(pointer, rows)):
            for member in members:
                self._divide(member)
            return
        solution = FieldSolution(pointer, rules=[rule for rule, _ in given])
        solution.given = first_of(*(expression for _, expression in given)) if given else self._misfit(solution, rows)
        solution.open_rows = [row for row in rows if not solution.given or row.compute(solution.given) is ABSENT]
        self._solutions.append(solution)
        changes = any(row.changes(pointer) for row in solution.open_rows)
        if solution.open_rows and (changes or examples.mode == "update"):
            self._open.append(solution)

    def _may_be_given_whole(self, pointer: Pointer) -> bool:
        """An object with the same members in every entity, such as `attributes`, has a rule for each of them."""
        examples = self._examples
        if pointer == examples.entities_at:
            return False
        if not pointer:
            return any(type(row.want) is not dict for row in examples.rows)
        held = [resolve(row.want, pointer) for row in (*examples.population, *examples.rows)]
        alike = all(type(value) is dict and value.keys() == held[0].keys() for value in held)
        if len(examples.population) < 2 or not alike or not held[0] or self._is_embedded(pointer):
            return True
        sent = [resolve(row.scope.sent, pointer) for row in (*examples.rows, *examples.shared)]
        return {type(value) for value in sent if value is not ABSENT} != {dict}

    def _is_embedded(self, pointer: Pointer) -> bool:
        kind = self._examples.model.types.get(self._examples.type_id or "")
        return kind is not None and any(one.embedded and one.field == pointer for one in kind.references)

    def _members(self, pointer: Pointer, rows: Sequence[Row]) -> list[Pointer]:
        examples = self._examples
        wants = [want for row in (*rows, *examples.shared) if (want := resolve(row.want, pointer)) is not ABSENT]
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
            elif all(map(same, own, bases)) or (pointer != examples.entities_at and any(map(identity_member, own[0]))):
                return []
            return [join(pointer, at) for at in range(len(own[0]))]
        return []

    def _make(self, pointer: Pointer, container: Json) -> None:
        self._solutions.append(FieldSolution(pointer, otherwise=Constant(container), rules=["constant"]))

    def _is_whole(self, pointer: Pointer, rows: Sequence[Row]) -> bool:
        """A copy of another entity, such as the signed-in user, or an object that a source gives as it is."""
        wants = [resolve(row.want, pointer) for row in rows]
        if not wants or type(wants[0]) not in (dict, list) or not any(row.changes(pointer) for row in rows):
            return False
        question = Question(self._examples, pointer, rows, self._sources)
        holding = (self._sources.reads[at] for at in giving(question, rows[0], wants[0]))
        if any(all(map(same, (row.compute(source) for row in rows), wants)) for source in holding):
            return True
        holds_key = any(within(key, pointer) for key in self._examples.key)
        if not pointer or holds_key or self._examples.mode == "overlay":
            return False
        if self._examples.model.profile.guesses and self._names_itself(pointer, rows):
            return False
        first = next(values_at(wants[0], ""), None)
        held = [copy for row in self._examples.population for copy in values_at(row.want, pointer)]
        copies = [value for value in held if identity_member(value)]
        if not identity_member(first) or self._sends_into(pointer):
            return False
        if type(wants[0]) is list:
            return all(any(same_copy(one, copy) for copy in copies) for one in wants[0])
        return self._is_embedded(pointer) or (len(distinct(copies)) < len(copies) and len(wants[0]) > 1)

    def _names_itself(self, pointer: Pointer, rows: Sequence[Row]) -> bool:
        """An object that holds the entity's own id is a link to it, and no copy of another."""
        key = self._examples.key[-1] if self._examples.key else None
        pairs = (
            [(label(resolve(row.want, pointer + key)), label(resolve(row.want, key))) for row in rows] if key else []
        )
        return bool(pairs) and all(inner is not None and inner == own for inner, own in pairs)

    def _sends_into(self, pointer: Pointer) -> bool:
        return any(type(resolve(row.scope.sent, pointer)) is dict for row in self._examples.rows)

    def _misfit(self, solution: FieldSolution, rows: Sequence[Row]) -> Expression | None:
        read = self._inputs.misfit(solution.pointer)
        if read is None or self._examples.mode == "overlay":
            return None
        sending = [row for row in rows if row.compute(read) is not ABSENT]
        resolve_misfit = _sent_unless_ignored if self._examples.model.profile.guesses else _sent_all_the_same
        expression = resolve_misfit(Question(self._examples, solution.pointer, sending), read)
        if expression:
            solution.rules.append("sent")
        return expression

    def _run(self, stage: int) -> bool:
        """Tries the stage on each open field that has gained a source since it was last tried."""
        settled = False
        for solution in sorted(self._open, key=self._shortest_first):
            attempt = (solution.pointer, stage)
            if self._tried.get(attempt) != len(self._sources.reads):
                self._tried[attempt] = len(self._sources.reads)
                if self._try(solution, proposers.STAGES[stage]):
                    settled = True
                    if proposers.STAGES[stage] in proposers.ONE_AT_A_TIME:
                        break
        return settled

    def _shortest_first(self, solution: FieldSolution) -> tuple[int, Pointer]:
        """A slug is settled before the URL that holds it."""
        want = self._question(solution).wants[0]
        return len(want) if type(want) is str else 0, solution.pointer

    def _question(self, solution: FieldSolution) -> Question:
        if solution not in self._questions:
            writable = solution.given is not None
            question = Question(self._examples, solution.pointer, solution.open_rows, self._sources, writable)
            self._questions[solution] = question
        return self._questions[solution]

    def _try(self, solution: FieldSolution, proposers: Sequence[FieldProposer]) -> bool:
        question = self._question(solution)
        if not question.changed and (solution.given or solution.pointer in self._examples.key):
            return False
        for proposer in self._pick(proposers):
            for expression in proposer.propose(question):
                if question.fits(expression):
                    solution.otherwise = expression
                    solution.rules.append(proposer.name)
                    self._open.remove(solution)
                    if not (solution.given or isinstance(expression, Constant) or proposer.name == "clock"):
                        self._offer(solution.pointer)
                    return True
        return False

    def _offer(self, pointer: Pointer) -> None:
        """Makes an explained field, and the members of an object in it, a source for the others."""
        if self._examples.mode == "overlay":
            return
        rows = [*self._examples.rows, *self._examples.shared, *self._examples.population[:3]]
        inside = {inner for row in rows for inner, _ in walk(resolve(row.want, pointer), pointer, depth=1)}
        self._sources.reads += [Read("own", inner) for inner in sorted(inside)]

    def _fixed_sources(self) -> Iterator[Read]:
        examples = self._examples
        if examples.mode == "update":
            yield from (Read("own", pointer) for pointer in examples.key)
            return
        places: tuple[Place, ...] = ("path", "item")
        if examples.mode == "overlay":
            places = ("side_entity", "own", "item", "before", "path", "body")
        for place in places:
            pointers = {pointer for row in examples.rows for pointer, _ in nodes(getattr(row.scope, place))}
            always_there = all(getattr(row.scope, place) is not ABSENT for row in examples.rows)
            if place in ("path", "own", "before") or not always_there:
                pointers.discard("")
            outermost_first = sorted(pointers, key=lambda one: (one.count("/"), one))
            yield from (Read(place, one) for one in outermost_first[:_MOST_SOURCES])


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
    if any(same(sent, want) or same_elements(sent, want) for sent, want in changing):
        return Doubted(read, unexplained(question))
    return None


def _best_guess(question: Question) -> Expression | None:
    """What was sent, else the value before, else the recorded one that most entities have."""
    known = [want for want in question.wants if want is not ABSENT]
    usual = max(
        reversed(known), key=lambda want: sum(same(want, one) for one in (*known, *question.held)), default=None
    )
    fallback = Constant(usual) if known else None
    kept = Read("before", question.pointer) if question.examples.mode == "update" else None
    sent = Read("sent", question.pointer)
    if question.examples.mode == "overlay" and not question.pointer and fallback:
        return Doubted(fallback, unexplained(question))
    if _keeps_unsent_children(question, sent) and (merged := next(changes(question, sent, _solve_nested), None)):
        return Doubted(first_of(merged, kept), unexplained(question))
    return Doubted(first_of(sent, kept, fallback), unexplained(question))


def _keeps_unsent_children(question: Question, sent: Read) -> bool:
    """Then the sent ones do not replace the array, though its order may be unexplained."""
    pairs = zip((row.compute(sent) for row in question.rows), question.wants, strict=True)
    return all(type(one) is list and type(want) is list and len(one) < len(want) for one, want in pairs)
