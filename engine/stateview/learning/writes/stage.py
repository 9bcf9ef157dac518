"""Targets, then examples, then operations, then the gate."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.context import Context
from stateview.basis.progress import Progress
from stateview.learning.later_lists import from_later_lists
from stateview.learning.structure import Structure
from stateview.learning.writes.events import History
from stateview.learning.writes.gate.playback import play
from stateview.learning.writes.gate.reach import with_reach
from stateview.learning.writes.gate.verdicts import with_verdicts
from stateview.learning.writes.late_item_plans import kept_if_checked, late_plans
from stateview.learning.writes.observing.examples import Examples
from stateview.learning.writes.read_effects import learn_read_effects
from stateview.model.model import Model


def learn_writes(model: Model, structure: Structure, context: Context) -> Model:
    model = learn_read_effects(model, structure)
    late = late_plans(model, structure)
    history = History(replace(model, plans={**model.plans, **late}), structure)
    drafted, examples = _drafted(history, context.progress)
    outcome = play(drafted, history, context.progress)
    if lists := from_later_lists(drafted, structure, outcome.states, context):
        late |= {tool: plan for tool, plan in lists.items() if model.plans[tool].reason}
        history.model = replace(history.model, plans={**history.model.plans, **lists})
        drafted = replace(drafted, plans=history.model.plans)
        outcome = play(drafted, history, context.progress)
    if outcome.unexplained_changes:
        from stateview.learning.writes.operations.parent_updates import with_parent_updates

        if updated_parents := with_parent_updates(drafted, examples, outcome.unexplained_changes):
            outcome = play(replace(drafted, writes=updated_parents), history, context.progress)
    return kept_if_checked(
        with_reach(with_verdicts(outcome), outcome), model, {tool: outcome.checks[tool] for tool in late}
    )


def _drafted(history: History, progress: Progress) -> tuple[Model, Examples]:
    """The learners take long to import, and a capture without writes or relations has no use for them."""
    if history.model.manifest.tools.keys() <= history.model.timeline.read_tools and not history.model.relations:
        return history.model, {}
    from stateview.learning.writes.drafting import draft_writes
    from stateview.learning.writes.observing.replay import gather_examples
    from stateview.learning.writes.operations.deletions import with_deletions
    from stateview.learning.writes.targets.by_path import find_targets
    from stateview.learning.writes.upkeep import with_upkeep

    targets = find_targets(history, progress)
    written = {target.route.type_id for target in targets.values() if target.route}
    relations = with_upkeep(history.model, written)
    examples = gather_examples(history, targets, relations, progress)
    if relations:
        history.model = history.model.with_relations(with_deletions(history, relations, written, examples))
    return replace(history.model, writes=draft_writes(history, targets, examples, progress)), examples
