"""The sequences and the habits that an application's write tools share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.basis.profile import Profile
from stateview.model.expressions import Expression, FieldRule, Read, Serial
from stateview.model.writes import Operation, Position, WritePlan

_Plans = Mapping[str, WritePlan]


def in_agreement(profile: Profile, plans: _Plans) -> _Plans:
    return _one_start(
        _moving_alike(_side_entity_numbers(_one_numbering(plans))) if profile.models_write_idioms else plans
    )


def _each_operation(plans: _Plans, change: Callable[[Operation], Operation]) -> _Plans:
    return {tool: replace(plan, operations=tuple(map(change, plan.operations))) for tool, plan in plans.items()}


def _operations(plans: _Plans) -> list[Operation]:
    return sorted((one for plan in plans.values() for one in plan.operations), key=lambda one: one.ordinals)


def _serials(operation: Operation) -> Iterator[Serial]:
    rules = (*operation.rules, *operation.reply.rules, *(operation.side_entity.rules if operation.side_entity else ()))
    return (part for rule in rules for part in rule.walk() if isinstance(part, Serial))


def _remade(operation: Operation, change: Callable[[Expression], Expression]) -> Operation:
    def remade(rules: tuple[FieldRule, ...]) -> tuple[FieldRule, ...]:
        return tuple(replace(rule, value=rule.value.remade(change)) for rule in rules)

    side_entity = operation.side_entity and replace(operation.side_entity, rules=remade(operation.side_entity.rules))
    reply = replace(operation.reply, rules=remade(operation.reply.rules))
    return replace(operation, rules=remade(operation.rules), reply=reply, side_entity=side_entity)


def _one_numbering(plans: _Plans) -> _Plans:
    """Where one write numbers its tasks, another's task that happens to have its entity's id is numbered too."""
    sides = [one.side_entity for one in _operations(plans) if one.side_entity]
    numbered = {
        (side.type_id, rule.pointer): rule for side in sides for rule in side.rules if isinstance(rule.value, Serial)
    }

    def alike(operation: Operation) -> Operation:
        if not (side := operation.side_entity):
            return operation
        rules = tuple(
            numbered.get((side.type_id, rule.pointer), rule) if rule.reads("item", "path") else rule
            for rule in side.rules
        )
        return replace(operation, side_entity=replace(side, rules=rules))

    return _each_operation(plans, alike)


def _side_entity_numbers(plans: _Plans) -> _Plans:
    """Every answer has a task number, though the client looked up only some of the tasks."""
    numbered: dict[str, Serial] = {}
    for operation in _operations(plans):
        drawn = {rule.pointer: rule.value for rule in operation.side_entity.rules} if operation.side_entity else {}
        for rule in operation.reply.rules:
            for read in rule.reads("side_entity"):
                if isinstance(serial := drawn.get(read.pointer), Serial):
                    numbered.setdefault(rule.pointer, serial)

    def drawn_alike(rule: FieldRule, operation: Operation) -> FieldRule:
        serial = numbered.get(rule.pointer)
        if serial is None or (operation.side_entity and not isinstance(rule.value, Serial)):
            return rule
        if operation.side_entity:
            return replace(rule, value=Read("side_entity", serial.field))
        # Its own answers tell how far the numbers had got at its time.
        return replace(
            rule, value=replace(serial, floor=rule.value.floor) if isinstance(rule.value, Serial) else serial
        )

    def shared(operation: Operation) -> Operation:
        rules = tuple(drawn_alike(rule, operation) for rule in operation.reply.rules)
        return replace(operation, reply=replace(operation.reply, rules=rules))

    return _each_operation(plans, lambda one: one if one.reply.pointer is not None else shared(one))


def _moving_alike(plans: _Plans) -> _Plans:
    """Where every update that a read could judge moved its entity to the end, the others probably do too."""
    updates = [one for one in _operations(plans) if one.kind == "update"]
    proved = {one.position.kind for one in updates if one.position.proved}
    if proved not in ({"last"}, {"first"}):
        return plans
    position, moving = Position(proved.pop()), dict(plans)
    doubt = Doubt(DoubtCode.UNKNOWN_PLACE, "An updated entity is put where other routes were seen to put theirs.")
    for plan in (plan for plan in plans.values() if plan.type_id):
        operations = [
            replace(one, position=position, later_doubts=(*one.later_doubts, (plan.type_id or "", doubt)))
            if one.kind == "update" and one.position == Position("same")
            else one
            for one in plan.operations
        ]
        moving[plan.tool] = replace(plan, operations=tuple(operations))
    return moving


def _one_start(plans: _Plans) -> _Plans:
    """Only the capture's first draw tells where the sequence stood at the start."""
    first: dict[tuple[str | None, str], Serial] = {}
    for serial in (one for operation in _operations(plans) for one in _serials(operation)):
        known = first.setdefault((serial.type_id, serial.field), serial)
        first[serial.type_id, serial.field] = replace(known, step=min(known.step, serial.step))

    # A number that only answers show seems to leap when another tool drew the ones between.
    unseen = {None, *(one.side_entity.type_id for one in _operations(plans) if one.side_entity)}

    def aligned(part: Expression) -> Expression:
        if not isinstance(part, Serial) or part.per_collection or part.per_field:
            return part
        known = first[part.type_id, part.field]
        if part.type_id in unseen:
            return replace(part, floor=known.floor, step=known.step, reuses=False)
        return replace(part, floor=known.floor)

    return _each_operation(plans, lambda operation: _remade(operation, aligned))
