"""Candidates that need no other field: constants, steps and toggles."""

from __future__ import annotations

from collections.abc import Iterator

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.field_rules.examples import Question
from stateview.learning.field_rules.shapes import distinct, is_empty
from stateview.model.expressions import (
    Combined,
    Composed,
    Constant,
    Doubted,
    Drop,
    Expression,
    Formatted,
    Read,
    Rivalled,
)
from stateview.values.equality import same
from stateview.values.exact import ABSENT
from stateview.values.pointers import dotted, resolve


def increments(question: Question) -> Iterator[Expression]:
    """`version` goes up by one. Any other step must be seen twice."""
    olds = [resolve(row.base, question.pointer) for row in question.rows]
    if question.examples.mode != "update" or any(type(value) is not int for value in (*olds, *question.wants)):
        return
    steps = {new - old for old, new in zip(olds, question.wants, strict=True)}
    if len(steps) == 1 and (step := steps.pop()) and (abs(step) == 1 or len(distinct(olds)) > 1):
        yield Combined("plus", Read("before", question.pointer), Constant(step))


def toggles(question: Question) -> Iterator[Expression]:
    """One recording of `POST /todos/7/toggle` fits "becomes true" as well, so the verb decides."""
    if question.examples.mode != "update" or not question.changed or type(question.wants[0]) is not bool:
        return
    flipped, constant = Formatted(Read("before", question.pointer), "negated"), Constant(question.wants[0])
    if not question.fits(constant):
        yield flipped
    elif any(word in question.examples.verb.lower() for word in ("toggle", "flip", "switch")):
        message = f"No recording shows whether {dotted(question.pointer)} is toggled or always set."
        yield Rivalled(flipped, (constant,), Doubt(DoubtCode.RIVAL, message))


def suffixes(question: Question) -> Iterator[Expression]:
    """Trashing an entity may turn its slug `tea` into `tea__trashed`."""
    for row in question.changed[:1] if question.examples.mode == "update" else ():
        old, new = resolve(row.base, question.pointer), resolve(row.want, question.pointer)
        if type(old) is str and type(new) is str and old and old in new:
            head, _, tail = new.partition(old)
            yield Composed((Constant(head), Read("before", question.pointer), Constant(tail)))


def resets(question: Question) -> Iterator[Expression]:
    """A PUT that leaves a field out drops it, or sets it back to its default."""
    if question.examples.replaces and question.changed and (question.writable or is_empty(question.wants[0])):
        yield _as_recorded(question)


def constants(question: Question) -> Iterator[Expression]:
    """A plain update that changed a field once may have computed the value, so that alone makes no constant."""
    if not question.changed:
        return
    want, examples = question.wants[0], question.examples
    plain = type(want) is bool or want is None or want is ABSENT
    if examples.mode != "update" or examples.sets_constants or plain or len(question.changed) > 1:
        yield _as_recorded(question)


def lone_constants(question: Question) -> Iterator[Expression]:
    """A value seen once, in a field where every initial entity has its own, is unlikely to be a default."""
    held = [value for value in question.held if not is_empty(value)]
    if len(question.rows) != 1 or not question.changed or is_empty(question.wants[0]) or len(held) < 3:
        return
    if len(distinct(held)) == len(held) and not any(same(question.wants[0], value) for value in held):
        for expression in constants(question):
            yield Doubted(expression, unexplained(question))


def unexplained(question: Question) -> Doubt:
    return Doubt(
        DoubtCode.UNEXPLAINED_RESPONSE, f"No rule explains what this write puts in {dotted(question.pointer)}."
    )


def _as_recorded(question: Question) -> Expression:
    return Drop() if question.wants[0] is ABSENT else Constant(question.wants[0])
