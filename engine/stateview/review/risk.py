"""How likely each inference is to be wrong, and how many answers rest on it."""

from __future__ import annotations

from collections import Counter
from typing import Final, NamedTuple

from stateview.basis.evidence import OVERRIDE_RULE
from stateview.learning.plans.answer_comparison import STATUS
from stateview.learning.plans.coverage import Coverage, coverage_of
from stateview.model.bindings import parameter_slot
from stateview.model.model import Model
from stateview.model.plans import Plan, query_of
from stateview.model.queries import Role
from stateview.model.types import EntityType
from stateview.model.writes import WritePlan
from stateview.review.subjects import Subject, parameters_of
from stateview.values.pointers import split
from stateview.values.text import counted

# The chances only rank. They say how the evidence stands, and were not measured.
_CONTRADICTED: Final = 0.9
_UNEXPLAINED: Final = 0.7
_GUESSED: Final = 0.4
_PROVED_ONCE: Final = 0.1
_PROVED: Final = 0.03


class Risk(NamedTuple):
    chance: float
    sign: str = "✓"
    sentence: str = ""
    """What speaks against the inference, in a few words."""

    @property
    def is_proved(self) -> bool:
        return self.chance <= _PROVED_ONCE

    def stake(self, subject: Subject) -> float:
        """The recorded calls stand for the answers that rest on it. The root keeps a polled route from ruling all."""
        return float(self.chance * max(subject.weight, 1) ** 0.5)


def risk_of(model: Model, subject: Subject) -> Risk:
    if subject.kind == "type":
        return _of_type(model, model.types[subject.key])
    if subject.kind == "write":
        return _of_write(model.writes[subject.key])
    plan = model.plans[subject.key]
    return _of_plan(model, plan) if subject.kind == "plan" else _of_role(plan, parameters_of(plan)[subject.parameter])


def _of_type(model: Model, kind: EntityType) -> Risk:
    entities = model.initial.entities(kind.id)
    if kind.id_basis == "field-name" and next(entities, None) and next(entities, None) is None:
        return Risk(_GUESSED, "?", f"one entity cannot show that {kind.id_field} tells them apart")
    return Risk(_PROVED_ONCE if kind.id_basis == "field-name" else _PROVED)


def _of_plan(model: Model, plan: Plan) -> Risk:
    coverage = coverage_of(model, plan)
    of_calls = f"of {counted(coverage.calls, 'call')}"
    if coverage.grade == "failing":
        return Risk(_CONTRADICTED, "✗", f"{_what_differs(plan, coverage)} in {len(coverage.failed)} {of_calls}")
    if coverage.grade == "partly":
        rest = coverage.calls - coverage.computed
        fate = "only replayed" if coverage.failed or coverage.replayed else "not checked"
        chance = _GUESSED + (_CONTRADICTED - _GUESSED) * rest / coverage.calls
        return Risk(chance, "◐", f"{rest} {of_calls} {'is' if rest == 1 else 'are'} {fate}")
    if coverage.grade == "replayed":
        if coverage.calls <= 1 and not model.manifest.tools[plan.tool].template.parameters:
            return Risk(_PROVED_ONCE, "○")
        return Risk(_UNEXPLAINED, "○", "only replayed, so a new call gets another's answer")
    if plan.result == "untested":
        return Risk(_GUESSED, "?", "every recording lists nothing")
    return Risk(_PROVED if coverage.calls > 1 else _PROVED_ONCE)


def _what_differs(plan: Plan, coverage: Coverage) -> str:
    patterns = Counter(difference.pattern for check in coverage.failed for difference in check.differences)
    pattern = min(patterns, key=lambda one: (-patterns[one], one))
    if pattern == STATUS:
        return "the status differs"
    if plan.route and pattern in (plan.route.pointer, f"{plan.route.pointer}/*") and plan.kind == "list":
        return "other entities are listed"
    names = [name for name in split(pattern) if name != "*"]
    return f"`{names[-1]}` differs" if names else "the body differs"


def _of_role(plan: Plan, role: Role) -> Risk:
    if role.evidence.rule == OVERRIDE_RULE:
        return Risk(0.0)
    if role.role == "none":
        return Risk(_UNEXPLAINED, "✗", "no role explains it")
    query = query_of(plan)
    if query and parameter_slot(role.parameter) in query.grammar.weak_points:
        return Risk(_GUESSED, "?", "some calls that give it are not explained")
    if role.guess:
        # A front end will go on sending a switch or a page size as it did, and that value is proved.
        is_fixed = role.role in ("inert", "limit") and any(role.values)
        return Risk(_PROVED_ONCE if is_fixed else _GUESSED, "?", f"{role.guess}, so it is a guess")
    return Risk(_PROVED_ONCE if role.rivals else _PROVED)


def _of_write(write: WritePlan) -> Risk:
    if write.contradiction:
        return Risk(_CONTRADICTED, "✗", "refused: a later read disagrees with its effect")
    if write.reason:
        sentence = write.reason.sentence.removesuffix(".")
        return Risk(_UNEXPLAINED, "○", f"refused: {sentence[:1].lower()}{sentence[1:]}")
    if write.operations and not write.checked_ordinals:
        return Risk(_GUESSED, "?", "no read shows its effect")
    return Risk(_PROVED if len(write.checked_ordinals) > 1 else _PROVED_ONCE)
