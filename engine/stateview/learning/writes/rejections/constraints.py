"""The rule that a rejected write broke. The values decide; the answer's words choose among the rules that fit."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Final

from stateview.basis.evidence import Evidence
from stateview.learning.field_rules.shapes import distinct, is_telling
from stateview.learning.writes.rejections.failures import Failure
from stateview.model.writes import Constraint
from stateview.serving.expressions.lookups import entity_index, label
from stateview.serving.writes.constraints import amount, demand, is_blank
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, leaves, resolve
from stateview.values.words import words

_CONFLICTS: Final = (409, 412)
_MOST_CHOICES: Final = 8
_NUMBER: Final = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
_EXCLUSIVE: Final = re.compile(r"(?:must|should)(?: be)? (?:less|greater|lower|higher|more|smaller) than(?! or)", re.I)
_TAKEN: Final = frozenset({"already", "exists", "taken", "unique", "duplicate", "conflict"})
_DEMANDED: Final = frozenset({"required", "missing", "blank", "empty", "null", "mandatory"})
_STATE_WORDS: Final = frozenset({"status", "state", "stage", "phase"})
_MARKS: Final = ("@", "://")


def constraints_of(failure: Failure) -> list[Constraint]:
    """One for each member that the answer names; else for the only member, or state, that can be at fault."""
    named = [member for member in failure.members if failure.names(member)]
    found = [one for member in named if (one := _of_member(failure, member))]
    if found:
        return found
    state = _of_state(failure)
    if state and state.certain:
        return [state]
    sent = [member for member in failure.members if resolve(failure.sent, member) is not ABSENT]
    suspects = [
        one for member in (failure.members if failure.held is None else sent) if (one := _of_member(failure, member))
    ]
    suspects = [one for one in suspects if _suits_the_answer(failure, one)]
    if len(suspects) == 1:
        return [_described(replace(suspects[0], certain=False))]
    return [state] if state and not suspects else []


def _suits_the_answer(failure: Failure, constraint: Constraint) -> bool:
    """Where the answer names no member, its status and words must at least suit the rule."""
    said, status = set(words(failure.text)), failure.record.status
    if constraint.kind == "unique":
        return status in _CONFLICTS or bool(_TAKEN & said)
    if constraint.kind == "required" and constraint.rejected is ABSENT:
        always = all(resolve(one.scope().sent, constraint.field) is not ABSENT for one in failure.examples)
        return status not in (403, *_CONFLICTS) and always and bool(failure.examples)
    return status not in (403, *_CONFLICTS)


def _of_member(failure: Failure, member: Pointer) -> Constraint | None:
    value = resolve(failure.sent, member)
    return next(filter(None, (rule(failure, member, value) for rule in _RULES)), None)


def _made(failure: Failure, kind: Any, field: Pointer, rejected: Json, **details: Any) -> Constraint:
    ordinal = failure.record.ordinal
    evidence, complaint = Evidence(kind, "", (ordinal,)), failure.complaint(field)
    return _described(Constraint(kind, field, evidence, ordinal, rejected=rejected, complaint=complaint, **details))


def _described(constraint: Constraint) -> Constraint:
    likely = "" if constraint.certain else " The answer does not say so outright, so like calls name a doubt."
    sentence = f"A call is rejected unless {demand(constraint)}.{likely}"
    return replace(constraint, evidence=replace(constraint.evidence, sentence=sentence))


def _required(failure: Failure, member: Pointer, value: Json) -> Constraint | None:
    """A member that some successful call left out, or left blank, in the same way is not required."""
    taken = [resolve(example.scope().sent, member) for example in failure.examples]
    if not is_blank(value) or any(same(value, one) for one in taken):
        return None
    said = bool(_DEMANDED.intersection(words(failure.words_about(member))))
    if value is ABSENT and not said and (failure.held or not taken):
        return None
    return _made(failure, "required", member, value, certain=failure.names(member))


def _unique(failure: Failure, member: Pointer, value: Json) -> Constraint | None:
    collection = failure.state.collections.get(failure.collection)
    other = entity_index(collection, member).get(label(value)) if collection else None
    if collection is None or other is None or other is failure.held:
        return None
    values = [label(resolve(entity.fields, member)) for entity in collection.entities.values()]
    filled = [one for one in values if one]
    if len(set(filled)) < len(filled):
        return None
    said = failure.record.status in _CONFLICTS or bool(_TAKEN.intersection(words(failure.text)))
    return _made(failure, "unique", member, value, certain=said and failure.names(member))


def _range(failure: Failure, member: Pointer, value: Json) -> Constraint | None:
    taken = [amount(one) for one in failure.accepted(member) if one is not None]
    number = amount(value)
    if number is None or None in taken:
        return None
    return _limits(failure, "range", member, value, number, [one for one in taken if one is not None])


def _length(failure: Failure, member: Pointer, value: Json) -> Constraint | None:
    """A text that is merely the longest so far is no evidence, so the answer must give the limit."""
    if type(value) not in (str, list):
        return None
    taken = [len(one) for one in failure.accepted(member) if type(one) is type(value) and one]
    found = _limits(failure, "length", member, value, len(value), taken)
    return found if found and found.certain else None


def _limits(
    failure: Failure, kind: str, member: Pointer, value: Json, size: float, taken: Sequence[float]
) -> Constraint | None:
    """The numbers in the answer that lie on either side of all that was accepted; else the accepted extreme."""
    if taken and min(taken) <= size <= max(taken):
        return None
    text = failure.words_about(member)
    stated = [float(number) for number in _NUMBER.findall(text)]
    if len(stated) > 1 and size in stated and not _EXCLUSIVE.search(text):
        stated.remove(size)
    if not taken:
        taken = [sum(stated) / 2] if len(stated) == 2 else []
    if not taken:
        return None
    above, open_ended = size > max(taken), bool(_EXCLUSIVE.search(text))
    lows = [one for one in stated if one <= min(taken) and (above or one >= size)]
    highs = [one for one in stated if one >= max(taken) and (not above or one <= size)]
    minimum, maximum = max(lows, default=None), min(highs, default=None)
    if minimum == maximum:
        minimum, maximum = (None, maximum) if above else (minimum, None)
    if minimum is not None and (open_ended or minimum == size) and minimum < min(taken):
        minimum = minimum + 1 if all(one == int(one) for one in taken) else math.nextafter(minimum, math.inf)
    if maximum is not None and (open_ended or maximum == size) and maximum > max(taken):
        maximum = maximum - 1 if all(one == int(one) for one in taken) else math.nextafter(maximum, -math.inf)
    if (maximum if above else minimum) is not None:
        return _made(failure, kind, member, value, minimum=minimum, maximum=maximum, certain=True)
    return _made(failure, kind, member, value, **({"maximum": max(taken)} if above else {"minimum": min(taken)}))


def choices_among(values: Sequence[Json]) -> list[Json]:
    """The values of a field that has few, which repeat; else none."""
    found = distinct(values) if all(type(value) in (str, bool) for value in values) else []
    return sorted(found, key=str) if len(found) <= min(_MOST_CHOICES, len(values) // 2) else []


def _one_of(failure: Failure, member: Pointer, value: Json) -> Constraint | None:
    taken = [one for one in failure.accepted(member) if one is not None]
    if type(value) is not str or value in taken or any(type(one) is not str for one in taken):
        return None
    listed = [one for one in _listed(failure.words_about(member), set(taken)) if one != value]
    if listed and set(taken) <= set(listed):
        return _made(failure, "one-of", member, value, values=tuple(listed), certain=True)
    choices = choices_among(taken)
    return _made(failure, "one-of", member, value, values=tuple(choices)) if choices else None


def _listed(text: str, known: set[str]) -> list[str]:
    """The words of the enumeration in `must be one of: open, 'on-hold' or done` that holds a known value."""
    item = r"""["'`]?[\w-]+["'`]?"""
    for found in re.finditer(rf"{item}(?:(?:\s*[,|]\s*(?:or |and )?| or ){item})+", text):
        items = [one for one in re.findall(r"[\w-]+", found[0]) if one not in ("or", "and")]
        if known.intersection(items):
            return list(dict.fromkeys(items))
    return []


def _form(failure: Failure, member: Pointer, value: Json) -> Constraint | None:
    """Every accepted address has an `@`, and the rejected one has none."""
    taken = [one for one in failure.accepted(member) if type(one) is str and one]
    marks = [mark for mark in _MARKS if type(value) is str and mark not in value and all(mark in one for one in taken)]
    return _made(failure, "form", member, value, values=tuple(marks)) if marks and taken else None


def _of_state(failure: Failure) -> Constraint | None:
    """The entity had a value, in a field with few, that no entity had which this tool wrote with success."""
    ranked = sorted(_states(failure), key=lambda pair: -pair[0])
    if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
        return None
    return ranked[0][1]


def _states(failure: Failure) -> Iterator[tuple[int, Constraint]]:
    """Each with how plainly the answer points at it."""
    said = f" {' '.join(words(failure.text))} "

    def is_said(value: Json) -> bool:
        return type(value) is str and is_telling(value) and bool(words(value)) and f" {' '.join(words(value))} " in said

    for field, value in leaves(failure.held.fields) if failure.held else ():
        choices = distinct(failure.stored(field))
        allowed = [resolve(example.before, field) for example in failure.examples]
        is_state = bool(_STATE_WORDS.intersection(words(field)))
        if type(value) not in (str, bool) or not (
            choices_among(failure.stored(field)) or is_state or type(value) is bool
        ):
            continue
        if any(same(value, one) for one in allowed):
            continue
        others = [one for one in choices if is_said(one) and one != value]
        if others:
            # "Only a draft can be paid" names the states that are allowed.
            rejecting = tuple(one for one in choices if one not in others)
            yield 3, _made(failure, "state", field, value, values=rejecting, certain=True)
        elif is_said(value) or (type(value) is bool and failure.names(field)):
            yield 3, _made(failure, "state", field, value, values=(value,), certain=True)
        elif is_state or allowed:
            yield 2 if is_state else 1, _made(failure, "state", field, value, values=(value,))


_RULES: Final[tuple[Callable[[Failure, Pointer, Json], Constraint | None], ...]] = (
    _required,
    _unique,
    _range,
    _length,
    _form,
    _one_of,
)
