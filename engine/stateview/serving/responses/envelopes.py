"""Builds a response from a learned envelope, with the doubts that it leaves."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.records import Record
from stateview.model.envelope_expressions import Expression, Recorded
from stateview.model.responses import Address, Envelope, EnvelopePart
from stateview.serving.answers import Answer
from stateview.serving.responses.call_facts import Facts
from stateview.serving.responses.expressions import Unsure, evaluate
from stateview.serving.responses.headers import served_headers
from stateview.serving.responses.page_measures import SITUATIONS
from stateview.serving.responses.parts import Parts, assemble, is_container, label, outline, take_apart
from stateview.values.equality import same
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
    for slot in envelope.slots:
        if len(slot.address) > 1 and not is_container(parts.get(slot.address[:-1])):
            continue
        value = evaluate(slot.expression, facts)
        if slot.rivals or slot.unaided:
            doubts += _slot_doubts(slot, value, facts)
        if type(value) is Unsure or (type(value) is Recorded and not value.volatile):
            unexplained.append(slot.address)
        while type(value) is Unsure:
            value = value.value
        if type(value) is Recorded:
            value = outline(recorded(), slot.address) if slot.address in recorded() else value.sample
        if value is not ABSENT:
            parts[slot.address] = value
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


def _slot_doubts(slot: EnvelopePart, value: Json, facts: Facts) -> Iterator[Doubt]:
    def differs(other: Expression) -> bool:
        return not same(evaluate(other, facts), value)

    if slot.unaided and differs(slot.unaided):
        yield Doubt(DoubtCode.BORROWED_CONVENTION, f"The rule for {label(slot.address)} is taken from {slot.lender}.")
    elif any(map(differs, slot.rivals)):
        yield Doubt(
            DoubtCode.RIVAL, f"Another rule for {label(slot.address)} fits the recordings and gives another value."
        )
