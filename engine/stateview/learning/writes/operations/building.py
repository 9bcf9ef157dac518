"""Groups a tool's examples by what they did, and learns one operation from each group."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from stateview.basis.evidence import Doubt, Evidence
from stateview.basis.profile import Tier
from stateview.learning.formulas.populations import population
from stateview.learning.formulas.solving import as_rules, solve
from stateview.learning.formulas.study import Row, Study
from stateview.learning.writes.history import History
from stateview.learning.writes.observing.examples import Example
from stateview.learning.writes.operations.describing import describe_placing, describe_rules
from stateview.learning.writes.operations.members import with_members
from stateview.learning.writes.operations.omissions import with_omissions
from stateview.learning.writes.operations.positions import learn_position, leaves_the_lists
from stateview.learning.writes.operations.receipts import learn_receipt
from stateview.learning.writes.operations.replies import learn_reply, overlay_rules
from stateview.model.writes import UNKNOWN_PLACE, Operation
from stateview.serving.rules import Rule
from stateview.serving.writes.drafts import changed_members
from stateview.values.pointers import Pointer

_MOST_ROWS: Final = 12


@dataclass(frozen=True, slots=True)
class Lesson:
    operation: Operation
    evidence: tuple[Evidence, ...] = ()
    unexplained: tuple[Pointer, ...] = ()


@dataclass(frozen=True, slots=True)
class _Material:
    history: History
    examples: Sequence[Example]
    others: Sequence[Example]
    """The tool's examples that did something else."""
    kin: Sequence[Example]
    """The other writes to the type."""


def learn_operations(history: History, examples: Sequence[Example], kin: Sequence[Example]) -> list[Lesson]:
    for rule in history.model.profile.pick(_KINDS):
        examples = rule.apply(history, examples)
    lessons = []
    for kind in dict.fromkeys(example.kind for example in examples):
        own = _varied([example for example in examples if example.kind == kind])
        others = [example for example in examples if example.kind != kind]
        related = [one for one in kin if (one.event.tool, one.kind) != (own[0].event.tool, kind)]
        material = _Material(history, own, others, related)
        ordinals = tuple(dict.fromkeys(example.event.ordinal for example in own))
        lesson = Lesson(Operation(kind, ordinals, learn_reply(history, own)))
        for step in history.model.profile.pick(_STEPS):
            lesson = step.apply(lesson, material)
        lessons.append(lesson)
    return lessons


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


def _field_rules(lesson: Lesson, material: _Material) -> Lesson:
    first, model = material.examples[0], material.history.model
    if first.kind == "delete":
        return lesson
    target, tool = first.target, first.match.tool
    type_id, route = target.type_id, target.route
    plain = not target.action and target.effect != "delete"
    kin = [one for one in material.kin if plain and one.kind in ("create", "update") and not one.target.action]
    # `POST /books.archive {"id": 7}` is as much a verb as `POST /books/7/archive`.
    verb = target.effect == "update" and tool.method == "POST" and bool(route and route.key[0].place != "path")
    study = Study(
        model,
        "create" if first.kind == "create" else "update",
        [example.row() for example in material.examples],
        type_id,
        [one.row() for rule in model.profile.pick(_SHARING) for one in rule.apply(kin)],
        population(model, type_id, route.collection if route else None),
        sets_constants=not plain or verb,
        replaces=tool.method == "PUT" and plain,
        schemaless=material.history.leaves_unsent_out,
        verb=str(tool.template.segments[-1:]),
    )
    findings = with_omissions(study, solve(study))
    rules = as_rules(findings)
    layout = tuple(first.after) if first.kind == "create" else ()
    return Lesson(
        replace(lesson.operation, rules=rules, layout=layout),
        describe_rules(rules, lesson.operation.ordinals),
        tuple(finding.pointer for finding in findings if finding.unexplained),
    )


def _members(lesson: Lesson, material: _Material) -> Lesson:
    return replace(lesson, operation=with_members(material.history, lesson.operation, material.examples, material.kin))


def _position(lesson: Lesson, material: _Material) -> Lesson:
    first = material.examples[0]
    if first.written is None or first.kind == "unlist":
        return lesson
    placing = learn_position(material.history.model, material.examples)
    operation = replace(lesson.operation, position=placing.position)
    if placing.open:
        doubt = Doubt(
            UNKNOWN_PLACE, f"The recordings do not show where {first.match.tool.label} puts its entity in a list."
        )
        operation = replace(operation, later_doubts=((first.written.type_id, doubt),))
    return replace(lesson, operation=operation, evidence=(*lesson.evidence, *describe_placing(placing, first.kind)))


def _query_values(lesson: Lesson, material: _Material) -> Lesson:
    """`?force=true` chooses between two operations. With one operation, a call without it is in doubt."""
    target = material.examples[0].target
    queries = [example.match.call.query for example in material.examples]
    data = {read.pointer[1:] for rule in lesson.operation.rules for read in rule.reads("query")}
    data |= {part.name for part in (target.route.key if target.route else ()) if part.place == "query"}
    always = set(queries[0]).intersection(*queries).difference(*(one.match.call.query for one in material.others))
    switch = tuple(sorted(pair for pair in always if pair[0] not in data))
    names = {name for one in (*material.examples, *material.others) for name, _ in one.match.call.query}
    return replace(lesson, operation=replace(lesson.operation, switch=switch, parameters=tuple(sorted(names))))


def _other_views(lesson: Lesson, material: _Material) -> Lesson:
    """The list gives the new entity's `author` in brief, where the item gives it in full."""
    views = {}
    for tool in sorted({tool for example in material.examples for tool in example.views}):
        showing = [example for example in material.examples if tool in example.views]
        plan = material.history.model.plans[tool]
        differing = {name for one in showing for name in changed_members(one.after, one.views[tool])}
        names = (differing & set(plan.divergent_fields)) - plan.clock_formats.keys()
        rows = [
            Row(one.scope(), {name: one.views[tool][name] for name in names & one.views[tool].keys()}, {})
            for one in showing
        ]
        if names and (rules := overlay_rules(material.history.model, rows)):
            views[tool] = tuple(replace(rule, rule=f"view of {tool}") for rule in rules)
    return replace(lesson, operation=replace(lesson.operation, views=views))


def _receipt(lesson: Lesson, material: _Material) -> Lesson:
    receipt = learn_receipt(material.history, material.examples)
    if receipt is None:
        return lesson
    sentence = f"It leaves a receipt in {receipt.collection}, which its answer names."
    evidence = Evidence("receipt", sentence, lesson.operation.ordinals)
    return replace(lesson, operation=replace(lesson.operation, receipt=receipt), evidence=(*lesson.evidence, evidence))


_KINDS: Final = (Rule(Tier.EXTENDED, _unlisting),)
_SHARING: Final = (Rule(Tier.EXTENDED, _varied),)
"""How a field is stored is also learned from the type's other write tools."""
_STEPS: Final = (
    Rule(Tier.CORE, _field_rules),
    Rule(Tier.CORE, _members),
    Rule(Tier.CORE, _position),
    Rule(Tier.EXTENDED, _query_values),
    Rule(Tier.EXTENDED, _other_views),
    Rule(Tier.EXTENDED, _receipt),
)
