"""Runs the stages in order. Each is a pure function, so re-extracting is calling again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Final

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.faults import describe_fault
from stateview.basis.progress import Cancelled
from stateview.capture.garbage_collection import collector_paused
from stateview.capture.records import Capture
from stateview.learning.derived_views import learn_derived_views
from stateview.learning.etags import learn_etags
from stateview.learning.findings import findings_of
from stateview.learning.overrides.constraints import with_marked_fields
from stateview.learning.overrides.member_rules import with_member_rules
from stateview.learning.overrides.types import with_type_overrides
from stateview.learning.plans import check_plans, draft_plans
from stateview.learning.queries import learn_queries
from stateview.learning.responses import learn_envelopes, learn_shaping
from stateview.learning.sessions import learn_sessions
from stateview.learning.state import learn_structure
from stateview.learning.structure import Findings, Structure
from stateview.learning.writes import learn_writes
from stateview.model.model import Model

UNKNOWNS = (
    "Authorization: the capture shows what one signed-in user saw, not who else may call a route.",
    "Response semantics: fields are known by their recorded values, not by what they mean.",
    "Write effects: a write may change things that no recorded read shows.",
)
_Stage = Callable[[Model, Structure, Context], Model]


def _optional(stage: _Stage, subject: str) -> _Stage:
    """A fault of ours on one odd capture costs what this stage would have learned, and no more."""

    def run(model: Model, structure: Structure, context: Context) -> Model:
        try:
            return stage(model, structure, context)
        except (Cancelled, InputError, MemoryError):
            raise
        except Exception as error:
            sentence = f"stateview failed while learning {subject} ({describe_fault(error)}), and went on without them."
            return replace(model, limitations=(*model.limitations, sentence))

    return run


_STAGES: Final = (
    draft_plans,
    _optional(learn_shaping, "the parameters that pick or expand fields"),
    _optional(learn_queries, "list queries"),
    _optional(learn_envelopes, "envelopes"),
    with_member_rules,
    check_plans,
    _optional(learn_derived_views, "how routes differ in showing an entity"),
    _optional(learn_etags, "ETags"),
    _optional(learn_sessions, "sign-ins"),
    _optional(learn_writes, "writes"),
    with_marked_fields,
)


@collector_paused()
def learn(capture: Capture, context: Context) -> Model:
    """Once more if later stages found what the state stage had guessed otherwise."""
    charged = context.budget.used
    model, structure = _learn_once(capture, context, Findings())
    if not context.profile.goes_by_values or (findings := findings_of(model, structure)) == Findings():
        return model
    context.budget.release(context.budget.used - charged)
    return _learn_once(capture, context, findings)[0]


def _learn_once(capture: Capture, context: Context, findings: Findings) -> tuple[Model, Structure]:
    model, structure = learn_types(capture, context, findings)
    for stage in _STAGES:
        model = stage(model, structure, context)
    return model, structure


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
