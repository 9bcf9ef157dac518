"""What later stages found that the state stage had to guess. A second pass starts from it.

To feed the second pass more, add a field to `Findings`, fill it here, and read it in `state/stage.py`.
Fill it only with what differs from the guess, so that most captures are learned once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Final

from stateview.learning.structure import Findings, Structure
from stateview.model.model import Model
from stateview.model.plans import Plan, query_of, roles_of
from stateview.model.writes import WritePlan
from stateview.serving.queries.vocabulary import hints

_ARRANGING: Final = frozenset({"limit", "offset", "page", "end", "cursor", "sort", "direction"})
_NARROWING: Final = frozenset({"filter", "search"})


def findings_of(model: Model, structure: Structure) -> Findings:
    """Empty when a second pass would start from the same input."""
    effects = {
        plan.tool: plan.type_id
        for plan in model.writes.values()
        if plan.type_id and _was_missed_as_a_bound(plan, model, structure)
    }
    return Findings(found_roles(model), effects)


def found_roles(model: Model) -> dict[str, dict[str, str]]:
    """By read tool and parameter. Empty when every role is one that its name suggests."""
    roles = {tool: own for tool, plan in model.plans.items() if (own := _unexpected_roles(plan))}
    return _shared(model, roles) if roles else {}


def _shared(model: Model, unexpected: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, str]]:
    """What the best-recorded list found of a name is the first guess for every list, as its spelling would be."""
    votes: dict[str, Counter[str]] = {}
    for plan in model.plans.values():
        for name, found in roles_of(plan).items():
            if name in unexpected.get(plan.tool, ()) or (found.role == "search" and not hints(name)):
                votes.setdefault(name, Counter())[found.role] += len(found.evidence.ordinals)
    best = {name: own.most_common(1)[0][0] for name, own in votes.items()}
    common = {name: role for name, role in best.items() if not hints(name)}
    return {tool: {**unexpected.get(tool, {}), **common} for tool in model.plans}


def _unexpected_roles(plan: Plan) -> dict[str, str]:
    """`seite` pages though its name does not say so, and `size` filters though its name says that it pages."""
    query = query_of(plan)
    unexpected = {}
    for name, found in query.roles.items() if query else ():
        if set(found.values) == {"0", "1"}:
            # Two pages fit a switch such as `archived` just as well, so this is no finding to build on.
            continue
        guessed = _ARRANGING.intersection(hints(name))
        if (found.role in _ARRANGING and found.role not in guessed) or (found.role in _NARROWING and guessed):
            unexpected[name] = found.role
    return unexpected


def _was_missed_as_a_bound(plan: WritePlan, model: Model, structure: Structure) -> bool:
    """Its path does not name the type that it writes, and reads of that type after it were taken as initial."""
    if not (plan.served and plan.operations) or plan.tool in structure.writers[plan.type_id or ""]:
        return False
    places = model.timeline.places()
    first = min((one for operation in plan.operations for one in operation.ordinals), key=places.__getitem__)
    recording = model.capture.records[first].recording
    return any(
        reading.record.recording == recording and places[reading.record.ordinal] > places[first]
        for reads in structure.reads.values()
        if reads.route and reads.route.type_id == plan.type_id
        for reading in reads.initial
    )
