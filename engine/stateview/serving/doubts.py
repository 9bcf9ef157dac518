"""The doubts that come from the plan and the state, whichever part computed the answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.basis.profile import Tier
from stateview.dialects.captures import schema_in
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import DocumentPlan, EntityPlan, Plan
from stateview.model.state import Entity, State
from stateview.serving.answers import Answer
from stateview.serving.audiences import audiences_of
from stateview.serving.entity_lookup import find, key_value, reach
from stateview.serving.hidden_entities import in_a_gap, in_a_new_state
from stateview.serving.nearest_call import named_values
from stateview.serving.queries.terms import open_arguments
from stateview.serving.record_index import Recordings
from stateview.serving.rendering import view_rules_for
from stateview.serving.responses import unshaped
from stateview.serving.rules import Rule
from stateview.serving.variants import EVERY_FIELD, LEFT_OUT, matching_keys, projections
from stateview.values.pointers import dotted, resolve
from stateview.values.text import counted

_NONCE_VALUES: Final = 3
"""A parameter that was recorded with so many values, and changed nothing, may have any."""


@dataclass(frozen=True, slots=True)
class _Answered:
    model: Model
    plan: Plan
    match: Match
    state: State
    answer: Answer

    @property
    def entities(self) -> Sequence[Entity]:
        if self.answer.selection:
            return self.answer.selection.entities
        return [self.answer.entity] if self.answer.entity else []

    @property
    def view(self) -> EntityPlan | None:
        return self.plan if isinstance(self.plan, EntityPlan) else None

    @property
    def plain(self) -> Call:
        """The call without the parameters that reshape its answer."""
        return ((self.view and unshaped(self.view, self.match)) or self.match).call

    def entities_changed(self) -> bool:
        """Whether a served write has touched the type that the tool reads, or any type if it reads none."""
        now, before = self.state.collections, self.model.initial.collections
        if now is before:
            return False
        wanted = self.plan.route.type_id if self.plan.route else None
        changed = (one for path, one in {**before, **now}.items() if now.get(path) is not before.get(path))
        return any(wanted in (None, collection.type_id) for collection in changed)


def with_doubts(model: Model, plan: Plan, match: Match, state: State, answer: Answer) -> Answer:
    case = _Answered(model, plan, match, state, answer)
    rules = model.profile.pick(_BY_SOURCE.get(answer.source, ()))
    selected = answer.selection.find_doubts() if answer.selection else ()
    found = (doubt for rule in rules for doubt in rule.apply(case))
    doubts = tuple(dict.fromkeys((*selected, *answer.doubts, *found)))
    unchanged = doubts == answer.doubts and answer.tool == plan.tool
    return answer if unchanged else replace(answer, doubts=doubts, tool=plan.tool)


def _another_request(case: _Answered) -> list[Doubt]:
    if case.answer.exact_match:
        return []
    return [Doubt(DoubtCode.OTHER_REQUEST, f"This is the answer to another call, #{case.answer.record_ordinal}.")]


def _body_not_kept(case: _Answered) -> list[Doubt]:
    body = case.model.capture.records[case.answer.record_ordinal or 0].response
    if body.usable or not (body.problem or (body.size and body.text is None)):
        return []
    return [
        Doubt(DoubtCode.BODY_NOT_KEPT, "The recorded body was not usable JSON, so it may be missing here or cut short.")
    ]


def _outdated_replay(case: _Answered) -> list[Doubt]:
    if not case.entities_changed():
        return []
    return [Doubt(DoubtCode.OUTDATED, "This recording does not show the writes that were served since.")]


def _left_by_writes(case: _Answered) -> list[Doubt]:
    counts = case.plan.counts if isinstance(case.plan, DocumentPlan) else ()
    plans = [case.plan, *(case.model.plans[count.tool] for count in counts)]
    subjects = [plan.subject for plan in plans]
    left = (doubt for subject in subjects for doubt in case.state.doubts.get(subject, ()))
    return [doubt for doubt in left if doubt.code != DoubtCode.UNKNOWN_PLACE or _shows_places(case.answer)]


def _shows_places(answer: Answer) -> bool:
    """Where a write put its entity shows only in a list, and not in one that the call sorts without ties."""
    selection = answer.selection
    if selection is None or not any(step.kind == "order" and step.parameter for step in selection.steps):
        return selection is not None
    near = selection.matches[max(selection.offset - 1, 0) : selection.offset + len(selection.entities) + 1]
    keys = {tuple(str(resolve(one.fields, field)).lower() for field, _ in selection.sort_fields) for one in near}
    return len(keys) < len(near)


def _outdated_members(case: _Answered) -> list[Doubt]:
    if case.answer.membership != "recorded" or not case.entities_changed():
        return []
    message = "No rule explains this call, so it lists the entities that it did then, and none that a write added."
    return [Doubt(DoubtCode.OUTDATED, message)]


def _borrowed_envelope(case: _Answered) -> list[Doubt]:
    """`?pick=mine&fields=id` lists the members of `?pick=mine`, whose links do not name `fields`."""
    if case.answer.membership != "recorded" or case.answer.exact_match:
        return []
    return [
        Doubt(
            DoubtCode.OTHER_REQUEST,
            f"The entities listed, and all around them, are those of #{case.answer.record_ordinal}.",
        )
    ]


def _outdated_document(case: _Answered) -> list[Doubt]:
    if not isinstance(case.plan, DocumentPlan) or not case.plan.follows_writes:
        return []
    if not case.entities_changed():
        return []
    return [Doubt(DoubtCode.OUTDATED, "This document may depend on entities that served writes have changed.")]


def _of_dialects(case: _Answered) -> list[Doubt]:
    if (schema := schema_in(case.model.capture)) is None:
        return []
    from stateview.serving.dialect_doubts import unselected_members, written_in_another_dialect

    doubts = written_in_another_dialect(case.model, schema, case.match.tool, case.entities, case.state)
    if case.match.tool.plain and (case.state.writes or not case.answer.exact_match):
        doubts += unselected_members(case.model, case.plan, case.match, case.answer, case.state)
    return doubts


def _absent_from_a_part(case: _Answered) -> list[Doubt]:
    """A 404 is firm when the collection is complete, when it was recorded, or when a served write caused it."""
    route = case.plan.route
    if route is None or case.answer.view != "missing" or case.answer.exact_match:
        return []
    collection = reach(route, case.match, case.state)
    if (collection and collection.complete) or find(route, case.match, case.model.initial):
        return []
    message = "The capture did not list this whole collection, so the application may hold such an entity."
    return [Doubt(DoubtCode.INCOMPLETE_STATE, message)]


def _may_be_hidden(case: _Answered) -> list[Doubt]:
    route = case.plan.route
    initial = reach(route, case.match, case.model.initial) if route else None
    if route is None or initial is None:
        return []
    if case.answer.view == "list":
        return in_a_new_state(initial, case.entities) if case.state.writes else []
    if case.answer.view != "missing" or case.answer.exact_match or find(route, case.match, case.model.initial):
        return []
    return in_a_gap(initial, key_value(route.key[-1], case.match) or "") if initial.complete else []


def _chosen_by_more_than_the_call(case: _Answered) -> list[Doubt]:
    """A viewer's own documents are certain, and so are their lists where a field says whose each entity is."""
    chooser, viewer = case.match.tool.chosen_by, case.match.viewer
    if chooser is None or (case.answer.exact_match and not case.entities_changed()):
        return []
    route = case.plan.route
    audience = route.audience if route else None
    if audience and viewer in audience.owners:
        return []
    if route and audience and viewer in audience.hidden and chooser.is_user:
        others = (entity for entity in case.state.entities(route.type_id) if entity.maker not in ("", viewer))
        if not any(others):
            return []
    elif chooser.is_user and case.answer.source == "state" and not audience:
        return []
    what = "Who is signed in" if chooser.is_user else f"The header {chooser.header}"
    message = f"{what} chooses the answer, and only recordings tell what {chooser.phrase(viewer)} sees."
    return [Doubt(DoubtCode.OTHER_REQUEST, message)]


def _only_others_called(case: _Answered) -> list[Doubt]:
    """Where some routes answer each user apart, one that this user never called may do so too."""
    user, model = case.match.call.user, case.model
    if not user or not model.manifest.has_choosers or (case.plan.route and case.plan.route.audience):
        return []
    if any(model.capture.records[ordinal].call.user in ("", user) for ordinal in case.match.tool.ordinals):
        return []
    if case.answer.entity and any(audiences_of(model, case.answer.entity.type_id)):
        return []
    return [Doubt(DoubtCode.OTHER_REQUEST, f"Only other users than {user} called this route in the capture.")]


def _unseen_value(case: _Answered) -> list[Doubt]:
    """Every recorded item read said `?workspace=a`, and this one names another."""
    if case.answer.view != "item" or case.answer.exact_match or not case.plan.route:
        return []
    recorded = Recordings.of(case.model, case.plan).parameter_values
    given = open_arguments(case.plan.route, replace(case.match, call=case.plain))
    for argument in (one for one in given if 0 < len(recorded.get(one.name, ())) < _NONCE_VALUES):
        if argument.text not in recorded[argument.name]:
            message = f"{argument.name}={argument.text} was never recorded here, so it is ignored."
            return [Doubt(DoubtCode.UNSEEN_VALUE, message)]
    return []


def _unknown_parameter(case: _Answered) -> list[Doubt]:
    """A list's query speaks for its own parameters."""
    if case.answer.view != "item" or case.answer.exact_match or not case.plan.route:
        return []
    known = Recordings.of(case.model, case.plan).parameter_names
    unknown = [name for name, _ in named_values(case.plain) if name not in known]
    if not unknown:
        return []
    return [
        Doubt(DoubtCode.UNKNOWN_PARAMETER, f"No recording shows what {', '.join(unknown)} does here, so it is ignored.")
    ]


def _unshaped_variant(case: _Answered) -> list[Doubt]:
    if not (case.view and case.view.projected_query_keys) or case.answer.exact_match or not case.entities:
        return []
    keys = matching_keys(case.view.projected_query_keys, case.plain)
    shaping = case.view.response.shaping if case.view.response else {}
    unexplained = [key for key in keys if key.removeprefix(LEFT_OUT) not in shaping]
    if not unexplained:
        return []
    return [
        Doubt(DoubtCode.VARIANT, f"Recordings with {unexplained[0]} show the entities in a form that no rule explains.")
    ]


def _unlearned_projection(case: _Answered) -> list[Doubt]:
    if not (case.view and case.view.projected_ordinals and case.entities) or case.answer.exact_match:
        return []
    plain = {pair for line in case.view.lines if not line.shaped for pair in projections(line.match.call)}
    asked = [name for name, value in projections(case.plain) if (name, value) not in plain and value != EVERY_FIELD]
    return [Doubt(DoubtCode.VARIANT, f"No rule explains which members {name} selects.") for name in asked[:1]]


def _other_view(case: _Answered) -> list[Doubt]:
    """The list gives `author` in brief and the item in full, and only the other tool has shown this entity."""
    if not (case.view and case.view.divergent_fields):
        return []
    own = Recordings.of(case.model, case.plan).ordinals
    for entity in (one for one in case.entities if own.isdisjoint(one.ordinals)):
        shown_by = {case.model.manifest.matches[ordinal].tool.name for ordinal in entity.ordinals}
        if shown_by and shown_by <= case.view.agrees_with:
            continue
        derived = view_rules_for(case.model, case.view, entity, entity.fields)
        if fields := ", ".join(name for name in case.view.divergent_fields if name not in derived):
            message = f"Routes differ in how they show {fields}, and this one never showed {entity.id}."
            return [Doubt(DoubtCode.OTHER_VIEW, message)]
    return []


def _odd_identity(case: _Answered) -> list[Doubt]:
    """`/books/count` fits `/books/{id}`, but where ids are numbers it is likelier to be a route of its own."""
    if case.answer.view != "missing" or case.answer.exact_match or not case.match.tool.template.ends_in_parameter:
        return []
    name = case.match.tool.template.parameters[-1]
    recorded = (case.model.manifest.matches[ordinal].path_values[name] for ordinal in case.match.tool.ordinals)
    if not case.match.path_values[name].isalpha() or not all(map(str.isdigit, recorded)):
        return []
    return [Doubt(DoubtCode.UNKNOWN_PARAMETER, "Every recorded id is a number, so this may be another route.")]


def _volatile_values(case: _Answered) -> list[Doubt]:
    if not (case.view and case.view.volatile_fields and case.entities):
        return []
    fields = ", ".join(map(dotted, case.view.volatile_fields))
    return [Doubt(DoubtCode.VOLATILE, f"The application changes {fields} by itself. This is the last value recorded.")]


def _failed_checks(case: _Answered) -> list[Doubt]:
    if not case.plan.replayed or case.answer.exact_match or case.answer.view == "missing":
        return []
    odd = [ordinal for ordinal, reason in case.plan.replayed.items() if reason.code not in ("projection", "variant")]
    if not odd:
        return []
    return [
        Doubt(DoubtCode.FAILED_CHECK, f"The plan does not reproduce {counted(len(odd), 'call')}, such as #{odd[0]}.")
    ]


_BY_SOURCE: Final = {
    "recording": tuple(
        Rule(Tier.EXTENDED, rule)
        for rule in (
            _another_request,
            _body_not_kept,
            _outdated_replay,
            _chosen_by_more_than_the_call,
            _only_others_called,
        )
    ),
    "state": tuple(
        Rule(Tier.EXTENDED, rule)
        for rule in (
            _left_by_writes,
            _outdated_members,
            _borrowed_envelope,
            _outdated_document,
            _of_dialects,
            _absent_from_a_part,
            _chosen_by_more_than_the_call,
            _only_others_called,
            _may_be_hidden,
            _unknown_parameter,
            _unseen_value,
            _unlearned_projection,
            _unshaped_variant,
            _other_view,
            _odd_identity,
            _volatile_values,
            _failed_checks,
        )
    ),
}
