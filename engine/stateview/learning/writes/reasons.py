"""Why a write is withheld, in words, and what to record to mend it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from stateview.model.plans import Reason

_WORDING: Final = {
    "no-state-target": (
        "It writes to nothing that the state holds.",
        "Record a read of what it changes, before and after it. If it changes nothing, mark it as harmless.",
    ),
    "no-call": ("No recorded call of it succeeded.", "Record a call that succeeds, and a read after it."),
    "body-unusable": (
        "Its request or its answer is not usable JSON.",
        "Record it with both bodies included, and within the limit on a body.",
    ),
    "no-observation": (
        "Nothing shows what it did: neither its answer nor a later read has the entity, or no earlier read had it.",
        "Record a read of the entity before the write and another after it.",
    ),
    "unexplained-change": (
        "It changed {detail} without sending it, and no rule says how.",
        "Record it twice, on different entities, with a read after each.",
    ),
    "contradicted": (
        "A later read disagrees with what it would do.",
        "Record it again with a read straight after it, while nobody else changes the data.",
    ),
    "side-effect": (
        "A later read shows a change to {detail}, which it did not write.",
        "Record it alone, with reads of both before and after it.",
    ),
    "unconfirmed": (
        "It is modelled, but no later read shows whether it took effect.",
        "Record it again, followed by {detail}.",
    ),
    "incomplete-entities": (
        "No entity read before the writes holds all that its answer shows: {detail}.",
        "Record a read of one entity in full before the first write.",
    ),
    "unknown-clock": (
        "It stamps a clock, and the capture has no times to start one from.",
        "Record it with a recorder that keeps each request's start time.",
    ),
}


def withheld(code: str, ordinals: Iterable[int], detail: str = "") -> Reason:
    sentence, remedy = _WORDING[code]
    return Reason(code, sentence.format(detail=detail), tuple(ordinals), remedy.format(detail=detail))
