"""Whether a call is one that an operation can carry out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.manifest.tools import Match
from stateview.model.writes import Operation, Target
from stateview.serving.expressions.scope import Refused
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, kind_of
from stateview.values.pointers import Pointer, dotted, leaves, resolve, within


def member_names(target: Target, pointers: Sequence[Pointer]) -> list[str]:
    """As people write them, without the wrapper."""
    inner = (one.removeprefix(target.wrapper) if within(one, target.wrapper) else one for one in pointers)
    return sorted({dotted(one) for one in inner if one})


def choose_operation(operations: Sequence[Operation], match: Match, held: bool) -> Operation | None:
    """Of those that fit the entity's being there, the one with the most query values in common with the call."""
    given = set(match.call.query)
    fitting = [operation for operation in operations if (operation.kind != "create") == held]
    return max(fitting, key=lambda one: (given >= set(one.switch), len(one.switch)), default=None)


def admit(target: Target, operation: Operation, match: Match) -> Iterator[Doubt]:
    """Raises Refused, or gives the doubts that the call raises."""
    body = match.call.body
    _check_form(target, operation, body)
    if body is not ABSENT:
        unknown = [pointer for pointer, _ in leaves(body) if not _accepts(operation.accepted, pointer, target)]
        if unknown:
            names, known = (", ".join(member_names(target, one)) for one in (unknown, operation.accepted))
            message = f"No recording shows {names} being stored. The members accepted are: {known or 'none'}."
            raise Refused("unknown-member", message)
    if omitted := [pointer for pointer in operation.required if resolve(body, pointer) is ABSENT]:
        names = ", ".join(member_names(target, omitted))
        raise Refused("missing-member", f"Every recorded call sent {names}, and none shows what happens without.")
    for pointer, recorded in sorted(operation.unstored.items(), key=lambda pair: pair[0]):
        if (value := resolve(body, pointer)) is not ABSENT and not same(value, recorded):
            yield Doubt(DoubtCode.UNSEEN_VALUE, f"No read shows what the application does with {dotted(pointer)}.")
    if operation.parameters is not None:
        for name in sorted({name for name, _ in match.call.query} - set(operation.parameters)):
            yield Doubt(DoubtCode.UNKNOWN_PARAMETER, f"No recorded call to this route named {name}, so it was ignored.")
        for name, value in sorted(set(operation.switch) - set(match.call.query)):
            yield Doubt(DoubtCode.UNKNOWN_PARAMETER, f"The recorded calls named {name}={value}, and this one does not.")


def _check_form(target: Target, operation: Operation, body: Json) -> None:
    sent = ABSENT if body is ABSENT else resolve(body, target.wrapper)
    if operation.takes_object and type(sent) is not dict:
        place = f"in {dotted(target.wrapper)}" if target.wrapper else "as its body"
        given = "nothing" if sent is ABSENT else f"a JSON {kind_of(sent)}"
        raise Refused("invalid-body", f"This route takes a JSON object {place}, and was given {given}.")


def _accepts(accepted: Sequence[Pointer], pointer: Pointer, target: Target) -> bool:
    """An empty object, or a null, on the way to an accepted member is accepted too."""
    return within(target.wrapper, pointer) or any(within(pointer, one) or within(one, pointer) for one in accepted)
