"""What a write does in cases that no recording shows. Each guess carries a doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.basis.profile import Tier
from stateview.learning.field_rules import format_candidates
from stateview.learning.field_rules.examples import ExampleSet, FieldSolution
from stateview.learning.field_rules.generated import is_now, stamp_like
from stateview.learning.field_rules.name_hints import names_a_modification
from stateview.learning.field_rules.shapes import is_empty
from stateview.model.expressions import Constant, Doubted, Drop, Expression, First, Read, Rivalled
from stateview.serving.rules import Rule
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, dotted, join, resolve, within


def with_omissions(example_set: ExampleSet, findings: Sequence[FieldSolution]) -> Sequence[FieldSolution]:
    for rule in example_set.model.profile.pick(_GUESSES):
        findings = rule.apply(example_set, findings)
    return findings


def _held(example_set: ExampleSet, pointer: Pointer) -> list[Json]:
    return [resolve(row.want, pointer) for row in (*example_set.population, *example_set.rows, *example_set.shared)]


def _empty_value(example_set: ExampleSet, pointer: Pointer) -> Expression:
    """The empty value that the type's entities have most often, or that suits the field."""
    held = _held(example_set, pointer)
    empty = [value for value in held if is_empty(value)]
    if example_set.schemaless and [] not in held:
        return Drop()
    if not empty:
        return Constant(type(held[0])() if held and type(held[0]) in (list, dict, bool) else None)
    usual = max(empty, key=lambda value: sum(same(value, other) for other in empty))
    return Drop() if usual is ABSENT else Constant(usual)


def _unseen_default(pointer: Pointer) -> Doubt:
    return Doubt(
        DoubtCode.UNSEEN_VALUE, f"No recording shows what {dotted(pointer)} becomes when a call leaves it out."
    )


def _defaults(example_set: ExampleSet, findings: Sequence[FieldSolution]) -> Sequence[FieldSolution]:
    """Every recorded create sent the member."""
    if example_set.mode != "create":
        return findings
    return [
        replace(one, otherwise=Doubted(_empty_value(example_set, one.pointer), _unseen_default(one.pointer)))
        if one.given and not one.otherwise and not one.open_rows and one.pointer not in example_set.key
        else one
        for one in findings
    ]


def _replacements(example_set: ExampleSet, findings: Sequence[FieldSolution]) -> Sequence[FieldSolution]:
    """A PUT that resets one field which it does not send resets the others. One that keeps one keeps them."""
    if not (example_set.replaces and example_set.mode == "update"):
        return findings
    resets = next((one.otherwise for one in findings if "reset" in one.rules), None)
    keeps = any(
        one.given and not one.otherwise and not is_empty(resolve(row.base, one.pointer))
        for one in findings
        for row in one.open_rows
    )
    if keeps and not resets:
        return findings
    guessed = []
    for one in findings:
        if one.given and not one.otherwise and one.pointer not in example_set.key:
            kept = Read("before", one.pointer)
            reset = resets if isinstance(resets, Drop) else _empty_value(example_set, one.pointer)
            likely, rival = (reset, kept) if (resets or example_set.schemaless) and not keeps else (kept, reset)
            sure = isinstance(resets, Drop) and not keeps
            one = replace(one, otherwise=reset if sure else Rivalled(likely, (rival,), _unseen_default(one.pointer)))
        guessed.append(one)
    return guessed


def _unsent_members(example_set: ExampleSet, findings: Sequence[FieldSolution]) -> Sequence[FieldSolution]:
    """Where calls send fields under their own names, one that none sent is probably stored as sent too."""
    plain = [one for one in findings if one.given and Read("sent", one.pointer) in one.given.reads("sent")]
    if example_set.sets_constants or not plain:
        return findings
    known = {one.pointer: one for one in findings}
    for holder in {one.pointer.rpartition("/")[0] for one in plain}:
        objects = [value for value in _held(example_set, holder) if type(value) is dict]
        for pointer in sorted({join(holder, name) for value in objects for name in value}):
            finding = known.get(pointer) or FieldSolution(pointer)
            if _may_be_sent(example_set, finding, findings):
                doubt = Doubt(
                    DoubtCode.BORROWED_CONVENTION, f"No recorded call sent {dotted(pointer)}; it is stored as sent."
                )
                sent = format_candidates.as_the_type_spells(Read("sent", pointer), _held(example_set, pointer))
                given = Rivalled(sent, (finding.otherwise or Read("before", pointer),), doubt)
                known[pointer] = replace(finding, given=given, rules=[*finding.rules, "unsent"])
    return list(known.values())


def _may_be_sent(example_set: ExampleSet, finding: FieldSolution, findings: Sequence[FieldSolution]) -> bool:
    if finding.given or finding.pointer in example_set.key:
        return False
    if any(resolve(row.scope.sent, finding.pointer) is not ABSENT for row in (*example_set.rows, *example_set.shared)):
        return False
    if any(one.pointer != finding.pointer and within(one.pointer, finding.pointer) for one in findings):
        return False
    if names_a_modification(finding.pointer) and any(map(stamp_like, _held(example_set, finding.pointer))):
        return False
    return finding.otherwise is None or isinstance(finding.otherwise, Constant | Drop)


def _echoed_clocks(example_set: ExampleSet, findings: Sequence[FieldSolution]) -> Sequence[FieldSolution]:
    """A form sends the whole entity back, with the clock that the create stamped. That is not the caller's to set."""
    creates = [row for row in example_set.shared if row.scope.before is ABSENT] if example_set.mode == "update" else []

    def is_echoed(pointer: Pointer) -> bool:
        stamped = (
            resolve(row.scope.sent, pointer) is ABSENT and is_now(resolve(row.want, pointer), row) for row in creates
        )
        return bool(creates) and all(stamped) and not any(row.changes(pointer) for row in example_set.rows)

    return [
        replace(one, given=First((Read("before", one.pointer), one.given)))
        if one.given and is_echoed(one.pointer)
        else one
        for one in findings
    ]


_GUESSES: Final = (
    Rule(Tier.EXTENDED, _echoed_clocks),
    Rule(Tier.EXTENDED, _defaults),
    Rule(Tier.EXTENDED, _replacements),
    Rule(Tier.EXTENDED, _unsent_members),
)
