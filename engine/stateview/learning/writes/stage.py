"""Targets, then examples, then operations, then the gate."""

from __future__ import annotations

from dataclasses import replace

from stateview.basis.context import Context
from stateview.learning.structure import Structure
from stateview.learning.writes.drafting import draft_writes
from stateview.learning.writes.gate.playing import play
from stateview.learning.writes.gate.verdicts import with_verdicts
from stateview.learning.writes.history import History
from stateview.learning.writes.links import learn_links
from stateview.learning.writes.observing.world import gather_examples
from stateview.learning.writes.operations.deletions import with_deletions
from stateview.learning.writes.operations.ripples import with_ripples
from stateview.learning.writes.targets.finding import find_targets
from stateview.model.model import Model


def learn_writes(model: Model, structure: Structure, context: Context) -> Model:
    history = History(model, structure)
    targets = find_targets(history, context.progress)
    links = learn_links(history, {target.route.type_id for target in targets.values() if target.route})
    examples = gather_examples(history, targets, links, context.progress)
    links = with_deletions(history, links, examples)
    model = replace(model, writes=draft_writes(history, targets, links, examples, context.progress))
    outcome = play(model, history, examples, context.progress)
    if rippled := with_ripples(model, examples, outcome.stirrings):
        outcome = play(replace(model, writes=rippled), history, examples, context.progress)
    return with_verdicts(outcome)
