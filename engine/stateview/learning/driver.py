"""Runs the stages in order. Each is a pure function, so learning again starts at the first whose input changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Final, NamedTuple, TypeAlias

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.faults import describe_fault
from stateview.basis.overrides import (
    FixAnswer,
    GiveRole,
    Override,
    RequiredField,
    SetDefaultOrder,
    SetFieldRule,
    SetMemberRule,
    SetMissingAnswer,
    SetOperator,
    UniqueField,
    VolatileMember,
)
from stateview.basis.progress import Cancelled
from stateview.capture.garbage_collection import collector_paused
from stateview.capture.records import Capture
from stateview.learning.derived_views import learn_derived_views
from stateview.learning.etags import learn_etags
from stateview.learning.findings import findings_of
from stateview.learning.overrides.constraints import with_marked_fields
from stateview.learning.overrides.member_rules import with_member_rules
from stateview.learning.overrides.types import with_type_overrides
from stateview.learning.plans.checking import check_plans
from stateview.learning.plans.drafting import draft_plans
from stateview.learning.queries.stage import learn_queries
from stateview.learning.responses.envelopes import learn_envelopes
from stateview.learning.responses.shaping import learn_shaping
from stateview.learning.sessions import learn_sessions
from stateview.learning.state.stage import learn_structure
from stateview.learning.structure import Findings, Structure
from stateview.learning.writes import learn_writes
from stateview.model.model import Model

UNKNOWNS = (
    "Authorization: the capture shows what the recorded users saw, not who else may call a route.",
    "Response semantics: fields are known by their recorded values, not by what they mean.",
    "Write effects: a write may change things that no recorded read shows.",
)
OnTypes: TypeAlias = Callable[[Model], object]
"""Is given a model without plans, as soon as the types and their entities are known."""
_Step: TypeAlias = Callable[[Model, Structure, Context], Model]
_LEARNINGS_KEPT: Final = 2


class _Stage(NamedTuple):
    run: _Step
    obeys: tuple[type[Override], ...] = ()
    """The kinds of override that no earlier stage is shown. The state stage is shown every kind that none names."""


def _optional(step: _Step, subject: str) -> _Step:
    """A fault of ours on one odd capture costs what this stage would have learned, and no more."""

    def run(model: Model, structure: Structure, context: Context) -> Model:
        try:
            return step(model, structure, context)
        except (Cancelled, InputError, MemoryError):
            raise
        except Exception as error:
            sentence = f"stateview failed while learning {subject} ({describe_fault(error)}), and went on without them."
            return replace(model, limitations=(*model.limitations, sentence))

    return run


_STAGES: Final = (
    _Stage(draft_plans, (VolatileMember,)),
    _Stage(_optional(learn_shaping, "the parameters that pick or expand fields")),
    _Stage(_optional(learn_queries, "list queries"), (GiveRole, SetOperator, SetDefaultOrder)),
    _Stage(_optional(learn_envelopes, "envelopes")),
    _Stage(with_member_rules, (SetMemberRule,)),
    _Stage(check_plans, (SetMissingAnswer,)),
    _Stage(_optional(learn_derived_views, "how routes differ in showing an entity")),
    _Stage(_optional(learn_etags, "ETags")),
    _Stage(_optional(learn_sessions, "sign-ins")),
    _Stage(_optional(learn_writes, "writes"), (SetFieldRule,)),
    _Stage(with_marked_fields, (RequiredField, UniqueField, FixAnswer)),
)


@dataclass(frozen=True, slots=True)
class _Pass:
    """One run through the stages."""

    findings: Findings
    structure: Structure
    charged: int
    """What the structure took of the budget."""
    models: tuple[Model, ...]
    """After the state stage, and after each later one. Each holds the overrides that its stage was shown."""


class Learner:
    """Learns one capture under one set of options, as often as its overrides change. Threads may share it."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._learnings: Sequence[Sequence[_Pass]] = ()

    @collector_paused()
    def learn(self, context: Context, on_types: OnTypes | None = None) -> Model:
        earlier = [one for learning in self._learnings for one in learning]
        begun = self._begun(context, Findings(), earlier)
        if on_types:
            on_types(replace(begun.models[0], memory=None))
        passes = [first := _finished(begun, context)]
        findings = findings_of(first.models[-1], first.structure) if context.profile.goes_by_values else Findings()
        # Later stages found what the state stage had guessed otherwise.
        if findings != Findings():
            context.budget.release(first.charged)
            passes.append(_finished(self._begun(context, findings, [first, *earlier]), context))
        self._learnings = (passes, *self._learnings)[:_LEARNINGS_KEPT]
        return replace(_unindexed(passes[-1].models[-1]), memory=None)

    def _begun(self, context: Context, findings: Findings, earlier: Sequence[_Pass]) -> _Pass:
        """As much of an earlier pass as these overrides leave standing, or else a state stage of its own."""
        standing = (_as_far_as_it_stands(one, context) for one in earlier if one.findings == findings)
        if (best := max(standing, key=lambda one: len(one.models), default=None)) and best.models:
            context.budget.charge(best.charged, "keeping the entities")
            return best
        used = context.budget.used
        model, structure = learn_types(self._capture, _shown_after(0, context), findings)
        # Equal entities become the same objects, so that a search's inputs are compared at a glance.
        befores = [one.models[0] for one in earlier]
        model = replace(
            model,
            types=next((one.types for one in befores if one.types == model.types), model.types),
            initial=next((one.initial for one in befores if one.initial == model.initial), model.initial),
            memory=befores[0].memory if befores else {},
        )
        return _Pass(findings, structure, context.budget.used - used, (model,))


def learn(capture: Capture, context: Context) -> Model:
    return Learner(capture).learn(context)


def learn_types(capture: Capture, context: Context, findings: Findings) -> tuple[Model, Structure]:
    """The state stage: a model with tools, types and entities, and no plans yet."""
    structure = with_type_overrides(learn_structure(capture, context, findings), context)
    model = Model(
        context.profile,
        capture,
        structure.manifest,
        structure.timeline,
        structure.types,
        structure.state,
        limitations=(*capture.limitations, *structure.manifest.limitations, *structure.limitations),
        unknowns=UNKNOWNS,
        overrides=context.overrides,
    )
    return model, structure


def _shown_after(stages: int, context: Context) -> Context:
    """A stage cannot obey an override that it is not shown, so what it learned holds whatever those are."""
    hidden = tuple(kind for stage in _STAGES[stages:] for kind in stage.obeys)
    return replace(context, overrides=tuple(one for one in context.overrides if not isinstance(one, hidden)))


def _as_far_as_it_stands(earlier: _Pass, context: Context) -> _Pass:
    standing = (one for at, one in enumerate(earlier.models) if one.overrides == _shown_after(at, context).overrides)
    return replace(earlier, models=tuple(standing))


def _finished(begun: _Pass, context: Context) -> _Pass:
    models, model = list(begun.models), _unindexed(begun.models[-1])
    for stage in _STAGES[len(models) - 1 :]:
        shown = _shown_after(len(models), context)
        model = stage.run(replace(model, overrides=shown.overrides), begun.structure, shown)
        models.append(model)
    return replace(begun, models=tuple(models))


def _unindexed(model: Model) -> Model:
    """A plan's indexes may rest on the rest of the model that they were built in."""
    return replace(model, plans={tool: replace(plan) for tool, plan in model.plans.items()})
