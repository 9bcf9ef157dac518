"""The evidence for an envelope: what each of its parts is, in words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from stateview.basis.evidence import DoubtCode, Evidence
from stateview.learning.expression_sentences import describe
from stateview.model import expressions as x
from stateview.model.responses import Envelope, EnvelopePart
from stateview.serving.responses.parts import BODY, label
from stateview.values.pointers import join

_MOST_CITED: Final = 8


def evidence_for(envelope: Envelope, special_answer: str = "") -> Iterator[Evidence]:
    """One entry for each part that is not a constant. `special_answer` opens the sentences."""
    for part in sorted(envelope.parts, key=lambda part: part.address):
        best = x.unrivalled(part.expression)
        if not isinstance(best, x.Constant):
            sentence = f"{special_answer}{label(part.address)} is {describe(best)}.{_weak_points(part)}"
            pointer = join("", *part.address[1:]) if part.address[:1] == BODY else None
            opening = sentence[0].upper() if sentence.startswith("the ") else sentence[0]
            yield Evidence(_rule(part), opening + sentence[1:], envelope.ordinals[:_MOST_CITED], pointer)


def _rule(part: EnvelopePart) -> str:
    main = x.first_case(x.unrivalled(part.expression))
    if isinstance(main, x.Recorded):
        return "volatile-member" if main.volatile else "unexplained-member"
    return "borrowed-expression" if part.lender else "response-expression"


def _weak_points(part: EnvelopePart) -> str:
    lent = f" The rule is taken from {part.lender}." if part.lender else ""
    rivalled = (node for node in part.expression.walk() if isinstance(node, x.Rivalled))
    rivals = [describe(rival) for node in rivalled if node.doubt.code is DoubtCode.RIVAL for rival in node.rivals]
    best = describe(x.unrivalled(part.expression))
    other = next((text for text in rivals if text != best), None)
    return f"{lent} It could as well be {other}." if other else lent
