"""Groups a tool's examples by what they did, and learns one operation from each group."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from stateview.basis.evidence import Doubt, DoubtCode, Evidence
from stateview.basis.profile import Tier
from stateview.learning.field_rules.examples import ExampleSet, Row, population
from stateview.learning.field_rules.recalling import solved
from stateview.learning.field_rules.solver import as_rules
from stateview.learning.overrides.field_rules import with_field_rules
from stateview.learning.writes.events import History
from stateview.learning.writes.observing.examples import Example
from stateview.learning.writes.operations.callers import with_callers
from stateview.learning.writes.operations.positions import learn_position, leaves_the_lists
from stateview.learning.writes.operations.progressions import learn_progression
from stateview.learning.writes.operations.replies import learn_reply, overlay_rules
from stateview.learning.writes.operations.sentences import describe_placing, describe_rules
from stateview.learning.writes.operations.side_entities import learn_side_entity
from stateview.learning.writes.operations.unrecorded_cases import with_omissions
from stateview.model.types import KeyPart
from stateview.model.writes import Operation, Target
from stateview.serving.rules import Rule
from stateview.serving.writes.state_draft import changed_members
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, holders_of, join, leaves, resolve, within

_MOST_ROWS: Final = 12


@dataclass(frozen=True, slots=True)
class LearnedOperation:
    operation: Operation
    evidence: tuple[Evidence, ...] = ()
    unexplained: tuple[Pointer, ...] = ()


class _OperationInputs(NamedTuple):
    history: History
    examples: Sequence[Example]
    others: Sequence[Example]
    """The tool's examples that did something else."""
    kin: Sequence[Example]
    """The other writes to the type."""


def learn_operations(history: History, examples: Sequence[Example], kin: Sequence[Example]) -> list[LearnedOperation]:
    if history.model.profile.models_write_idioms:
        examples = _unlisting(history, examples)
    operations = []
    for kind in dict.fromkeys(example.kind for example in examples):
        own = _varied([example for example in examples if example.kind == kind])
        others = [example for example in examples if example.kind != kind]
        related = [one for one in kin if (one.event.tool, one.kind) != (own[0].event.tool, kind)]
        inputs = _OperationInputs(history, own, others, related)
        ordinals = tuple(dict.fromkeys(example.event.ordinal for example in own))
        learned = LearnedOperation(Operation(kind, ordinals, learn_reply(history, own)))
        for step in history.model.profile.pick(_STEPS):
            learned = step.apply(learned, inputs)
        operations.append(learned)
    return operations


def _varied(examples: Sequence[Example]) -> list[Example]:
    """The first few, and any later one that sends a member which those did not."""
    kept: list[Example] = []
    sent: set[str] = set()
    for example in examples:
        body = example.scope().sent
        names = body.keys() if type(body) is dict else set()
        if len(kept) < _MOST_ROWS or not names <= sent:
            kept.append(example)
            sent |= names
    return kept


def _unlisting(history: History, examples: Sequence[Example]) -> Sequence[Example]:
    """A delete or a verb after which the entity is still read, though no list shows it."""
    target = examples[0].target
    changes = [example for example in examples if example.kind == "update"]
    if target.effect != "delete" and not target.action:
        return examples
    if not any(leaves_the_lists(history.model, example) for example in changes[:_MOST_ROWS]):
        return examples
    return [replace(example, kind="unlist") if example.kind == "update" else example for example in examples]


def _field_rules(learned: LearnedOperation, inputs: _OperationInputs) -> LearnedOperation:
    first, model = inputs.examples[0], inputs.history.model
    if first.kind == "delete":
        return learned
    target, tool = first.target, first.match.tool
    type_id, route = target.type_id, target.route
    plain = not target.action and target.effect != "delete"
    kin = [one for one in inputs.kin if plain and one.kind in ("create", "update") and not one.target.action]
    # `POST /books.archive {"id": 7}` is as much a verb as `POST /books/7/archive`.
    verb = target.effect == "update" and tool.method == "POST" and bool(route and route.key[0].place != "path")
    example_set = ExampleSet(
        model,
        "create" if first.kind == "create" else "update",
        _rows(inputs.examples) if model.profile.guesses else [example.row() for example in inputs.examples],
        type_id,
        [one.row() for one in _varied(kin)] if model.profile.guesses else [],
        population(model, type_id, route.collection if route else None),
        sets_constants=not plain or verb,
        replaces=tool.method == "PUT" and plain and target.listed is None,
        schemaless=inputs.history.leaves_unsent_out,
        verb=str(tool.template.segments[-1:]),
    )
    findings = with_field_rules(example_set, tool, with_omissions(example_set, solved(example_set)))
    rules = with_callers(model, as_rules(findings), inputs.examples)
    layout = tuple(first.after) if first.kind == "create" else ()
    return LearnedOperation(
        replace(learned.operation, rules=rules, layout=layout),
        describe_rules(rules, learned.operation.ordinals),
        tuple(finding.pointer for finding in findings if finding.unexplained),
    )


def _rows(examples: Sequence[Example]) -> list[Row]:
    """An entity tells nothing of a member that only other reads show, or that only its answer showed otherwise."""
    answered = [
        (one, resolve(one.answer, one.answer_pointer))
        for one in examples
        if one.views and one.answer_pointer is not None
    ]
    differing = {name for one, shown in answered for name in changed_members(shown, one.after) if name in shown}
    rows = []
    for example in examples:
        row = example.row()
        untold = set() if example.views else set(differing)
        if example.event.record.lowered:
            # What nobody selected is unknown, and not absent.
            untold = {name for one in examples for name in one.after}.difference(example.after)
        elif example.kind == "create":
            untold |= _left_to_other_reads(example, examples)
        members = (
            row.want.keys() | {name for one in examples for name in one.after}
            if row.seen is None and untold
            else row.seen
        )
        rows.append(replace(row, seen=frozenset(members or ()) - untold) if untold else row)
    return rows


def _left_to_other_reads(example: Example, examples: Sequence[Example]) -> set[str]:
    names: set[str] = set()
    for other in examples:
        answered = {} if other.answer_pointer is None else resolve(other.answer, other.answer_pointer)
        shown_alike = {*answered, *(name for tool in example.views for name in other.views.get(tool, ()))}
        names |= other.after.keys() - shown_alike if other.views.keys() >= example.views.keys() else set()
    return names.difference(example.after)


def _members(learned: LearnedOperation, inputs: _OperationInputs) -> LearnedOperation:
    return replace(
        learned,
        operation=with_members(inputs.history, learned.operation, inputs.examples, inputs.kin),
    )


def _position(learned: LearnedOperation, inputs: _OperationInputs) -> LearnedOperation:
    first = inputs.examples[0]
    if first.written is None or first.kind == "unlist":
        return learned
    placing = learn_position(inputs.history.model, inputs.examples)
    operation = replace(learned.operation, position=placing.position)
    if placing.open:
        doubt = Doubt(
            DoubtCode.UNKNOWN_PLACE,
            f"The recordings do not show where {first.match.tool.label} puts its entity in a list.",
        )
        operation = replace(operation, later_doubts=((first.written.type_id, doubt),))
    return replace(
        learned,
        operation=operation,
        evidence=(*learned.evidence, *describe_placing(placing, first.kind)),
    )


def _query_values(learned: LearnedOperation, inputs: _OperationInputs) -> LearnedOperation:
    """`?force=true` chooses between two operations. With one operation, a call without it is in doubt."""
    target = inputs.examples[0].target
    queries = [example.match.call.query for example in inputs.examples]
    data = {read.pointer[1:] for rule in learned.operation.rules for read in rule.reads("query")}
    data |= {part.name for part in _keys(target) if part.place == "query"}
    always = set(queries[0]).intersection(*queries).difference(*(one.match.call.query for one in inputs.others))
    switch = tuple(sorted(pair for pair in always if pair[0] not in data))
    names = {name for one in (*inputs.examples, *inputs.others) for name, _ in one.match.call.query}
    return replace(
        learned,
        operation=replace(learned.operation, switch=switch, parameters=tuple(sorted(names))),
    )


def _other_views(learned: LearnedOperation, inputs: _OperationInputs) -> LearnedOperation:
    """The list gives the new entity's `author` in brief, where the item gives it in full."""
    views = {}
    for tool in sorted({tool for example in inputs.examples for tool in example.views}):
        showing = [example for example in inputs.examples if tool in example.views]
        if (plan := inputs.history.model.view(tool)) is None:
            continue
        differing = {name for one in showing for name in changed_members(one.after, one.views[tool])}
        names = (differing & set(plan.divergent_fields)) - plan.clock_formats.keys()
        rows = [
            Row(one.scope(), {name: one.views[tool][name] for name in names & one.views[tool].keys()}, {})
            for one in showing
        ]
        if names and (rules := overlay_rules(inputs.history.model, rows)):
            views[tool] = tuple(replace(rule, rule=f"view of {tool}") for rule in rules)
    return replace(learned, operation=replace(learned.operation, rules_by_view=views))


def _side_entity(learned: LearnedOperation, inputs: _OperationInputs) -> LearnedOperation:
    side_entity = learn_side_entity(inputs.history, inputs.examples)
    if side_entity is None:
        return learned
    sentence = f"It also adds an entity to {side_entity.collection}, which its answer names."
    evidence = Evidence("receipt", sentence, learned.operation.ordinals)
    return replace(
        learned,
        operation=replace(learned.operation, side_entity=side_entity),
        evidence=(*learned.evidence, evidence),
    )


def _progression(learned: LearnedOperation, inputs: _OperationInputs) -> LearnedOperation:
    found = learn_progression(inputs.history, inputs.examples)
    if found is None:
        return learned
    operation = replace(learned.operation, progression=found[0])
    return replace(learned, operation=operation, evidence=(*learned.evidence, found[1]))


_STEPS: Final = (
    Rule(Tier.CORE, _field_rules),
    Rule(Tier.CORE, _members),
    Rule(Tier.CORE, _position),
    Rule(Tier.EXTENDED, _query_values),
    Rule(Tier.EXTENDED, _other_views),
    Rule(Tier.EXTENDED, _side_entity),
    Rule(Tier.EXTENDED, _progression),
)


def with_members(
    history: History, operation: Operation, examples: Sequence[Example], kin: Sequence[Example]
) -> Operation:
    profile = history.model.profile
    stored = set(_stored(operation, examples[0].target))
    unstored = dict(_recorded(stored, examples, kin)) if profile.guesses else {}
    accepted = stored | unstored.keys()
    required = set() if profile.guesses else set(_always_shown(history, operation, examples))
    return replace(
        operation,
        accepted=tuple(sorted(accepted)),
        unstored=unstored,
        required=tuple(sorted(required)),
        takes_object=all(type(example.scope().sent) is dict for example in examples) and bool(accepted),
    )


def _stored(operation: Operation, target: Target) -> Iterator[Pointer]:
    for rule in operation.rules:
        yield from (target.wrapper + read.pointer for read in rule.reads("sent"))
        yield from (read.pointer for read in rule.reads("body"))
    yield from (part.name for part in _keys(target) if part.place == "body")


def _keys(target: Target) -> list[KeyPart]:
    return [*(target.route.key if target.route else ()), *filter(None, [target.holding])]


def _recorded(
    stored: set[Pointer], examples: Sequence[Example], kin: Sequence[Example]
) -> Iterator[tuple[Pointer, Json]]:
    """`overwrite: true` or a password is stored nowhere that a read shows, and the application took it."""
    target = examples[0].target
    alike = [one for one in kin if one.target.wrapper == target.wrapper and not (one.target.action or target.action)]
    for example in (*(alike if examples[0].kind != "delete" else ()), *examples):
        body = example.match.call.body
        for pointer, value in leaves(body) if body is not ABSENT else ():
            if value != {} and stored.isdisjoint(holders_of(pointer)):
                yield pointer, value


def _always_shown(history: History, operation: Operation, examples: Sequence[Example]) -> Iterator[Pointer]:
    """Without it a new entity would lack a field that some read always shows."""
    route, wrapper = examples[0].target.route, examples[0].target.wrapper
    if operation.kind != "create" or route is None:
        return
    plans = history.model.views_of(route.type_id)
    shown = {join("", name) for plan in plans for name in plan.required_fields}
    for rule in operation.rules:
        for read in rule.reads("sent") if any(within(rule.pointer, one) for one in shown) else ():
            if all(resolve(example.scope().sent, read.pointer) is not ABSENT for example in examples):
                yield wrapper + read.pointer
