"""Builds a response from a learned envelope, with the doubts that it leaves."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.records import Record
from stateview.model.expressions import UNEXPLAINED, Recorded
from stateview.model.responses import Address, Envelope
from stateview.serving.answers import Answer
from stateview.serving.expressions.computing import compute
from stateview.serving.expressions.facts import Facts
from stateview.serving.expressions.page_measures import SITUATIONS
from stateview.serving.expressions.scope import Scope, Trace
from stateview.serving.responses.headers import served_headers
from stateview.serving.responses.parts import Parts, assemble, is_container, label, outline, take_apart
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, split


def fill(
    envelope: Envelope, facts: Facts, record: Record, pointer: Pointer | None = None, shown: Json = None
) -> Answer:
    """`record` lends the values that no expression gives. `shown` goes to the pointer."""
    recorded = cache(lambda: take_apart(record, served_headers(record), pointer))
    parts: Parts = {}
    doubts = list(_general_doubts(envelope, facts))
    unexplained: list[Address] = []
    scope = Scope.of_read(facts)
    for part in envelope.parts:
        if len(part.address) > 1 and not is_container(parts.get(part.address[:-1])):
            continue
        scope.trace = Trace()
        value = compute(part.expression, scope)
        doubts += [doubt for doubt in scope.trace.doubts if doubt != UNEXPLAINED]
        if UNEXPLAINED in scope.trace.doubts or (type(value) is Recorded and not value.volatile):
            unexplained.append(part.address)
        if type(value) is Recorded:
            value = outline(recorded(), part.address) if part.address in recorded() else value.sample
        if value is not ABSENT:
            parts[part.address] = value
    if unexplained:
        names = ", ".join(map(label, sorted(unexplained)))
        doubts.append(Doubt(DoubtCode.UNEXPLAINED_RESPONSE, f"The recordings do not show how this call sets {names}."))
    built = assemble(parts, shown, split(pointer)[-1] if pointer else "")
    if built.body is ABSENT:
        return Answer(built.status, None, built.headers, doubts=tuple(doubts), encoding="empty")
    return Answer(built.status, built.body, built.headers, doubts=tuple(doubts))


def _general_doubts(envelope: Envelope, facts: Facts) -> Iterator[Doubt]:
    if envelope.lender:
        yield Doubt(
            DoubtCode.BORROWED_CONVENTION, f"No such answer was recorded here; it follows that of {envelope.lender}."
        )
    for name in envelope.unseen:
        if SITUATIONS[name].of(facts):
            yield Doubt(
                DoubtCode.UNEXPLAINED_RESPONSE, f"No recording shows the answer when {SITUATIONS[name].phrase}."
            )
