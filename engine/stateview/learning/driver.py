"""Runs the stages in order. Each is a pure function, so re-extracting is calling again."""

from __future__ import annotations

from stateview.basis.context import Context
from stateview.capture.collector import collector_paused
from stateview.capture.records import Capture
from stateview.learning.derivations import learn_derivations
from stateview.learning.plans import check_plans, draft_plans
from stateview.learning.queries import learn_queries
from stateview.learning.responses import learn_envelopes, learn_shaping
from stateview.learning.state import learn_structure
from stateview.learning.writes import learn_writes
from stateview.model.model import Model

UNKNOWNS = (
    "Authorization: the capture shows what one signed-in user saw, not who else may call a tool.",
    "Response semantics: fields are known by their recorded values, not by what they mean.",
    "Write effects: a write may change things that no recorded read shows.",
)
_STAGES = (draft_plans, learn_shaping, learn_queries, learn_envelopes, check_plans, learn_derivations, learn_writes)


@collector_paused()
def learn(capture: Capture, context: Context) -> Model:
    structure = learn_structure(capture, context)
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
    for stage in _STAGES:
        model = stage(model, structure, context)
    return model
