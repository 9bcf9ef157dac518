"""Page sizes and conventions: the choices that belong to no parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Final

from stateview.learning.queries.hypothesis import AnySlot, Candidate, Hypothesis
from stateview.learning.queries.recorded_lines import ParsedLine
from stateview.model import bindings
from stateview.model.bindings import COLLATION, DEFAULT_LIMIT, MAX_LIMIT, NULLS, NUMBERED_LIMIT, TIES, Paging
from stateview.serving.queries.vocabulary import hints
from stateview.serving.queries.weights import RANK, SizeCost
from stateview.values.pointers import leaves, split

# The likeliest option comes first, with the sentence that states it.
CONVENTIONS: Final[Mapping[AnySlot, Mapping[str, str]]] = {
    COLLATION: {
        "binary": "Text sorts by code point, capitals first",
        "caseless": "Text sorts ignoring case",
        "dictionary": "Text sorts as in a dictionary, with accents and case only breaking ties",
        "ascii-caseless": "Text sorts ignoring the case of ASCII letters",
        "accentless": "Text sorts ignoring case and accents",
        "letters-only": "Text sorts by its letters and digits, ignoring spaces and punctuation",
    },
    NULLS: {
        "low": "Nulls sort below every value",
        "high": "Nulls sort above every value",
        "last": "Nulls come last in both directions",
        "first": "Nulls come first in both directions",
    },
    TIES: {
        "state": "Ties stay in the order of the state",
        "default": "Ties stay in the list's default order",
        "id": "Ties go by rising identity",
        "id-descending": "Ties go by falling identity",
        "id-following": "Ties go by identity, in the direction of the sort",
        "following": "Ties stay in the order of the state, reversed when the sort descends",
        "reversed": "Ties come in the reverse order of the state",
    },
    bindings.FOLDING: {
        "unicode": "Ignoring case covers every script",
        "ascii": "Ignoring case covers only ASCII letters",
        "accents": "Ignoring case also ignores accents",
    },
    bindings.NEGATED_NULLS: {
        "dropped": "A negated test leaves out entities without a value",
        "kept": "A negated test keeps entities without a value",
    },
    bindings.COMPARED_NULLS: {
        "dropped": "A comparison leaves out entities without a value",
        "low": "A comparison takes null for less than every value",
        "high": "A comparison takes null for more than every value",
    },
    bindings.ZERO_LIMIT: {
        "nothing": "A page size of 0 lists nothing",
        "everything": "A page size of 0 lists every match",
        "default": "A page size of 0 is ignored",
    },
    bindings.NEGATIVE_LIMIT: {
        "everything": "A negative page size, or all, lists every match",
        "default": "A negative page size, or all, is ignored",
    },
    bindings.COMMA: {
        "and": "A comma between conditions means and",
        "or": "A comma between conditions means or",
    },
}
SIZES: Final = (DEFAULT_LIMIT, NUMBERED_LIMIT, MAX_LIMIT)

_USUAL_SIZES: Final = (10, 20)
_USUAL_DEFAULTS: Final = (20, 25, 30, 50, 100)
_SIZES_TRIED: Final = 4


def convention_candidates(slot: AnySlot) -> list[Candidate]:
    return [Candidate(RANK * rank, option) for rank, option in enumerate(CONVENTIONS[slot])]


def size_candidates(hypothesis: Hypothesis, slot: AnySlot) -> Iterator[Candidate]:
    """The lengths of the longest lines that the size applies to."""
    touched = hypothesis.touching(slot)
    lengths = sorted({len(it.listed) for it in touched if it.listed}, reverse=True)[:_SIZES_TRIED]
    if slot is NUMBERED_LIMIT:
        # A page number means nothing without a size, so one is assumed where none was seen.
        yield from (Candidate(RANK * rank, size) for rank, size in enumerate(_USUAL_SIZES))
    yield Candidate(SizeCost.UNNUMBERED if slot is NUMBERED_LIMIT else 0.0, None)
    yield from (Candidate(SizeCost.LONGEST_LINE, length) for length in lengths)
    if slot is DEFAULT_LIMIT:
        for sample in touched[:_SIZES_TRIED]:
            yield from (Candidate(SizeCost.ECHOED, size) for size in _echoed_sizes(sample))


def unseen_default_sizes(hypothesis: Hypothesis) -> list[Candidate]:
    """A list that takes a size may have a default just above all that was seen without one."""
    if hypothesis.value(DEFAULT_LIMIT) is not None or Paging("limit") not in hypothesis.choices.values():
        return []
    longest = max((len(it.listed) for it in hypothesis.touching(DEFAULT_LIMIT)), default=0)
    return [Candidate(SizeCost.UNSEEN, size) for size in _USUAL_DEFAULTS if size >= longest][:1]


def _echoed_sizes(sample: ParsedLine) -> Iterator[int]:
    """An envelope that says `"limit": 20` beside fewer entities names a default that no line had to show."""
    for pointer, value in leaves(sample.line.record.response.value):
        if pointer and type(value) is int and value > len(sample.listed) and value != sample.total:
            name = split(pointer)[-1]
            if "limit" in hints(name) and name.lower() not in ("count", "length", "rows", "num"):
                yield value
