"""What later reads teach about the views: fields that may be left out, and arrays that are kept sorted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from stateview.basis.evidence import Evidence
from stateview.learning.writes.events import Event
from stateview.learning.writes.gate.read_check import ReadCheck
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, Plan
from stateview.model.state import State
from stateview.serving.entity_lookup import reach
from stateview.serving.evaluator import evaluate
from stateview.serving.variants import names_projection
from stateview.values.exact import Json, is_strings
from stateview.values.pointers import join


def _revised(model: Model, type_id: str, revise: Callable[[EntityPlan], Plan]) -> Model:
    own = {plan.tool: revise(plan) for plan in model.views_of(type_id)}
    return replace(model, plans={**model.plans, **own})


def left_out(plan: Plan, event: Event, state: State) -> set[str]:
    """The required fields that the read shows a held entity without."""
    required = frozenset(plan.required_fields if isinstance(plan, EntityPlan) else ())
    reached = event.route and reach(event.route, event.match, state)
    lacking = [(entity_id, required - shown.keys()) for entity_id, shown in event.shown()]
    return {name for entity_id, names in lacking if reached and entity_id in reached.entities for name in names}


def with_relaxed_fields(model: Model, event: Event, state: State) -> Model:
    """An API that omits empty members shows it only once an entity has one."""
    optional = left_out(model.plans[event.tool], event, state)
    if not optional or event.route is None or names_projection(event.record.call):
        return model

    def relax(plan: EntityPlan) -> Plan:
        dropped = sorted(optional.intersection(plan.required_fields))
        if not dropped:
            return plan
        sentence = f"A later read shows an entity without {', '.join(dropped)}, so that is not required."
        return replace(
            plan,
            required_fields=tuple(name for name in plan.required_fields if name not in optional),
            evidence=(*plan.evidence, Evidence("optional-field", sentence, (event.ordinal,))),
        )

    return _revised(model, event.route.type_id, relax)


class SortedArrays:
    """Finds the fields that reads list in code-point order, whatever order they were written in."""

    def __init__(self) -> None:
        self._unsorted: set[tuple[str, str]] = set()

    def forget(self, model: Model, event: Event) -> Model:
        """A view that lists a field unsorted does not sort it."""
        plan = model.view(event.tool)
        names = {name for _, shown in event.shown() for name, value in shown.items() if _is_unsorted(value)}
        self._unsorted |= {(event.tool, name) for name in names}
        if plan is None or names.isdisjoint(plan.sorted_arrays):
            return model
        plan = replace(plan, sorted_arrays=tuple(name for name in plan.sorted_arrays if name not in names))
        return model.with_plan(plan)

    def learn(self, read_check: ReadCheck) -> ReadCheck:
        """The same read under views that sort what it shows sorted, if it then passes."""
        names = set() if read_check.check.passed else set(self._telling(read_check))
        if not names:
            return read_check

        def sort(plan: EntityPlan) -> Plan:
            own = sorted(name for name in names if self._is_candidate(read_check.model, plan, name))
            evidence = [
                Evidence("sorted-array", f"It lists {name} sorted.", (read_check.event.ordinal,), join("", name))
                for name in own
            ]
            arrays = tuple(sorted({*plan.sorted_arrays, *own}))
            return replace(plan, sorted_arrays=arrays, evidence=(*plan.evidence, *evidence)) if own else plan

        model = _revised(read_check.model, read_check.subject, sort)
        retried = replace(
            read_check, model=model, answer=evaluate(model, read_check.state, read_check.event.record.call)[0]
        )
        return retried if retried.check.passed else read_check

    def _telling(self, read_check: ReadCheck) -> Iterator[str]:
        """An order by tag id or by age also puts known values first and new ones as written, so that tells nothing."""
        for entity_id, shown in read_check.event.shown():
            address = read_check.address(entity_id)
            entity = read_check.state.get(*address) if address in read_check.applied_changes else None
            for name, written in entity.fields.items() if entity else ():
                if not (_is_unsorted(written) and shown.get(name) == sorted(written)):
                    continue
                held = (one.fields.get(name) for one in read_check.model.initial.entities(read_check.subject))
                known = {value for array in held if type(array) is list and is_strings(array) for value in array}
                new = [value for value in written if value not in known]
                by_age = [*sorted(value for value in written if value in known), *new]
                if shown[name] != by_age and self._is_candidate(read_check.model, read_check.plan, name):
                    yield name

    def _is_candidate(self, model: Model, plan: Plan, name: str) -> bool:
        if not isinstance(plan, EntityPlan) or name not in plan.fields or (plan.tool, name) in self._unsorted:
            return False
        shown = (entity.shown_by(plan.tool) for entity in model.initial.entities(plan.route.type_id))
        arrays = [value for fields in shown if (value := fields.get(name)) is not None]
        in_order = all(is_strings(array) and not _is_unsorted(array) for array in arrays)
        return in_order and any(len(set(array)) > 1 for array in arrays)


def _is_unsorted(value: Json) -> bool:
    return is_strings(value) and value != sorted(value)
