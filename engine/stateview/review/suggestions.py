"""Tries the plausible overrides on a failing or partly computed tool, and suggests those that mend it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Final, NamedTuple, TypeAlias

from stateview.basis.overrides import GiveRole, Harmless, Override
from stateview.learning.plans.coverage import coverage_of
from stateview.model.model import Model
from stateview.model.plans import Plan, query_of
from stateview.review import override_offers
from stateview.review.diagnosis import failed_checks
from stateview.review.model_changes import compare_models, successor
from stateview.review.overrides import describe_override, with_overrides
from stateview.review.summary import passes

Candidate: TypeAlias = tuple[Override, ...]

_MOST_TRIALS: Final = 8
_MOST_SUGGESTIONS: Final = 3
# Waiving more than this would hide a wrong plan rather than mend it.
_MOST_WAIVERS: Final = 5
_MOST_LEFT_OUT: Final = 2


class Suggestion(NamedTuple):
    overrides: tuple[Override, ...]
    """They mend it together."""
    label: str
    outcome: str
    """What applying them would change."""


def suggest(model: Model, tool: str, relearn: Callable[[tuple[Override, ...]], Model]) -> tuple[Suggestion, ...]:
    """Each trial learns again. One that mends this tool and breaks another is not suggested."""
    if _is_sound(model, tool):
        return ()
    proposed = (candidate for source in _SOURCES for candidate in source(model, tool))
    fresh = dict.fromkeys(one for one in proposed if one and not set(one) <= set(model.overrides))
    tried = (_trial(model, tool, candidate, relearn) for candidate in islice(fresh, _MOST_TRIALS))
    return tuple(islice(filter(None, tried), _MOST_SUGGESTIONS))


def _trial(
    model: Model, tool: str, candidate: Candidate, relearn: Callable[[tuple[Override, ...]], Model]
) -> Suggestion | None:
    after = relearn(with_overrides(model, model.overrides, candidate))
    heir = successor(model, tool, after)
    if heir is None or not _is_mended(model, tool, after, heir):
        return None
    outcome = compare_models(model, after)
    if outcome.harms:
        return None
    label = "; ".join(describe_override(override, model) for override in candidate)
    return Suggestion(candidate, label, outcome.sentence)


def _is_sound(model: Model, tool: str) -> bool:
    if write := model.writes.get(tool):
        return write.served
    return coverage_of(model, model.plans[tool]).grade == "whole" or _is_kept_document(model.plans[tool])


def _is_kept_document(plan: Plan) -> bool:
    return plan.shape == "document" and passes(plan)


def _is_mended(model: Model, tool: str, after: Model, heir: str) -> bool:
    """A plan that was served has to compute more calls. For any other it is enough to be served now."""
    if tool in model.writes or heir in after.writes:
        return _is_sound(after, heir)
    old, new = model.plans[tool], after.plans[heir]
    if old.reason:
        return passes(new)
    return not new.reason and coverage_of(after, new).computed > coverage_of(model, old).computed


def _waive_what_differs(model: Model, tool: str) -> Iterator[Candidate]:
    """Values that differ are made volatile, all at once, since one that is left would still fail the plan."""
    places = dict.fromkeys(
        (model.manifest.matches[check.ordinal].tool.name, difference.pattern)
        for check in failed_checks(model, tool)
        for difference in check.differences
    )
    waivers = dict.fromkeys(override_offers.volatile_at(model, reader, pattern) for reader, pattern in places)
    if None not in waivers and len(waivers) <= _MOST_WAIVERS:
        yield tuple(filter(None, waivers))


def _disarm_the_bound(model: Model, tool: str) -> Iterator[Candidate]:
    """The write that ended the initial reads may have written nothing. One with a modelled effect plainly did."""
    plan = model.plans.get(tool)
    bound = model.types[plan.route.type_id].bound if plan and plan.route else None
    cited = (*(bound.ordinals[:1] if bound else ()), *(plan.reason.ordinals if plan and plan.reason else ()))
    for name in dict.fromkeys(model.manifest.matches[at].tool.name for at in cited if at in model.manifest.matches):
        if name in model.writes and model.writes[name].effect == "none":
            yield (override_offers.on_tool(model, name, Harmless),)


def _choose_a_rival_role(model: Model, tool: str) -> Iterator[Candidate]:
    query = query_of(model.plans.get(tool))
    for name, role in {**query.dropped, **query.roles}.items() if query else ():
        for rival in role.rivals:
            if rival.override_value:
                yield (override_offers.on_tool(model, tool, GiveRole, name, rival.override_value),)


def _choose_another_identity(model: Model, tool: str) -> Iterator[Candidate]:
    plan = model.plans.get(tool)
    if plan and not passes(plan):
        yield from ((override,) for override in override_offers.identities(model, tool)[:2])


def _make_a_parameter_literal(model: Model, tool: str) -> Iterator[Candidate]:
    """Two routes that were taken for one often show as a missing identity or a varying envelope."""
    plan = model.plans.get(tool)
    if plan and plan.reason and plan.reason.code in ("no-identity", "envelope-varies", "path-varies"):
        for ordinal in plan.reason.ordinals[-2:]:
            for override in override_offers.segments(model, ordinal):
                if override.becomes == "literal" and not (override.segment or "").isdecimal():
                    yield (override,)


def _leave_out_the_odd_ones(model: Model, tool: str) -> Iterator[Candidate]:
    """The last resort, and only for a small minority of the lines."""
    plan = model.plans.get(tool)
    odd = [check.ordinal for check in failed_checks(model, tool)]
    if plan and len(odd) <= _MOST_LEFT_OUT and len(odd) * 3 <= len(plan.checks):
        yield tuple(override_offers.leave_out(model, ordinal) for ordinal in odd)


_SOURCES: Final = (
    _waive_what_differs,
    _disarm_the_bound,
    _choose_a_rival_role,
    _choose_another_identity,
    _make_a_parameter_literal,
    _leave_out_the_odd_ones,
)
