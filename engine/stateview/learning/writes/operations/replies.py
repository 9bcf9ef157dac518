"""Learns the answer to a write."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.field_rules.examples import ExampleSet, Row
from stateview.learning.field_rules.recalling import solved
from stateview.learning.field_rules.shapes import distinct, identity_member, is_telling
from stateview.learning.field_rules.solver import as_rules
from stateview.learning.writes.events import History
from stateview.learning.writes.observing.examples import Example
from stateview.learning.writes.targets.wrappers import objects_in
from stateview.model.expressions import Combined, Doubted, Each, FieldRule, Formatted, Read
from stateview.model.model import Model
from stateview.model.writes import Reply
from stateview.serving.responses import served_headers
from stateview.serving.writes.replies import enclosing_array, plain_body
from stateview.serving.writes.state_draft import changed_members
from stateview.serving.writes.targets import keys_of
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import Pointer, join, replaced, resolve, within


def learn_reply(history: History, examples: Sequence[Example]) -> Reply:
    """From the examples that were answered as most were."""
    forms = [(one.event.record.status, one.answer is ABSENT, one.answer_pointer) for one in examples]
    usual = max(forms, key=forms.count)
    examples = [example for example, form in zip(examples, forms, strict=True) if form == usual]
    reply = _with_members(history, Reply(examples[0].event.ordinal, usual[2]), examples)
    if history.model.profile.guesses:
        reply = replace(reply, expected=_always_shown(history, reply, examples))
    headers = [Row(one.scope(), served_headers(one.event.record), {}) for one in examples]
    reply = replace(reply, header_rules=overlay_rules(history.model, headers))
    if examples[0].answer is ABSENT:
        return reply
    rows = [
        Row(one.scope(), one.answer, plain_body(reply, _blank(one.answer, reply.pointer), one.scope().own))
        for one in examples
    ]
    array = enclosing_array(examples[0].answer, reply.pointer) if history.model.profile.guesses else None
    child = _written_child(examples) if history.model.profile.models_write_idioms and reply.pointer is None else None
    if child:
        rows = [replace(row, base=replaced(row.base, child.pointer, resolve(row.want, child.pointer))) for row in rows]
    rules = (*filter(None, [child]), *overlay_rules(history.model, rows, array))
    if history.model.profile.guesses:
        # What the answers showed as it was stored needs no rule of its own.
        rules = tuple(rule for rule in rules if rule is child or any(row.changes(rule.pointer) for row in rows))
        rules = tuple(_of_all_keys(reply, rule, examples) or _guessed(reply, rule, examples) for rule in rules)
    return replace(reply, rules=rules)


def _written_child(examples: Sequence[Example]) -> FieldRule | None:
    """The answer shows the nested child that the call added or changed."""
    first = examples[0]
    if type(first.before) is not dict or type(first.after) is not dict:
        return None
    rows = [Row(one.scope(), one.answer) for one in examples]
    for field in (join("", name) for name in changed_members(first.before, first.after)):
        gained = Combined("gained", Read("own", field), Read("before", field))
        if type(resolve(first.after, field)) is not list or not identity_member(child := rows[0].compute(gained)):
            continue
        key = join("", identity_member(child) or "")
        named = (
            Combined("element", Read("own", field), Read("path", join("", name)), key)
            for name in first.match.path_values
        )
        for pointer, _ in objects_in(first.answer):
            for option in (*reversed(list(named)), gained) if same(resolve(first.answer, pointer), child) else ():
                if all(same(row.compute(option), resolve(row.want, pointer)) for row in rows):
                    return FieldRule(pointer, option, "nested")
    return None


def _always_shown(history: History, reply: Reply, examples: Sequence[Example]) -> tuple[str, ...]:
    """Apart from those that some read leaves out."""
    if reply.pointer is None or examples[0].kind == "create":
        return ()
    plans = history.model.views_of(examples[0].target.type_id)
    optional = {name for plan in plans for name in plan.fields if name not in plan.required_fields}
    shown = [resolve(example.answer, reply.pointer) for example in examples]
    return tuple(sorted(set(reply.members).intersection(*shown) - optional))


def overlay_rules(model: Model, rows: Sequence[Row], entities_at: Pointer | None = None) -> tuple[FieldRule, ...]:
    return as_rules(solved(ExampleSet(model, "overlay", rows, sets_constants=True, entities_at=entities_at)))


def _blank(body: Json, pointer: Pointer | None) -> Json:
    """The body with nothing in it but the array that holds the entity."""
    empty: Json = {} if type(body) is dict else [] if type(body) is list else ABSENT
    array = enclosing_array(body, pointer)
    return empty if array is None else replaced(empty, array, [])


def _of_all_keys(reply: Reply, rule: FieldRule, examples: Sequence[Example]) -> FieldRule | None:
    """`{"deleted": 2}` or `{"deleted": [1, 3]}`, in the answer to a call that names several entities."""
    if reply.pointer is not None and within(rule.pointer, reply.pointer):
        return None
    keys = Read("keys", "")
    rows = [Row(replace(one.scope(), keys=keys_of(one.target, one.singles)), one.answer) for one in examples]
    if not any(len(row.scope.keys) > 1 for row in rows):
        return None
    options = (Formatted(keys, "length"), keys, Each(keys, Formatted(Read("item", ""), "number")))
    fitting = (option for option in options if all(row.fits(option, rule.pointer) for row in rows))
    return next((FieldRule(rule.pointer, option, "all-keys") for option in fitting), None)


def _guessed(reply: Reply, rule: FieldRule, examples: Sequence[Example]) -> FieldRule:
    """One example does not tell how an answer shows a member of an old entity that no read has."""
    inside = reply.pointer is not None and within(rule.pointer, reply.pointer)
    values = distinct(resolve(example.answer, rule.pointer) for example in examples)
    if not inside or examples[0].kind == "create" or len(values) > 1 or not is_telling(values[0]):
        return rule
    if rule.value.reads("sent") and isinstance(rule.value, Read):
        return rule
    doubt = Doubt(
        DoubtCode.UNEXPLAINED_RESPONSE, "The answer has members that no read shows, and few recordings explain them."
    )
    return replace(rule, value=Doubted(rule.value, doubt))


def _with_members(history: History, reply: Reply, examples: Sequence[Example]) -> Reply:
    """An answer that shows most of the entity is taken to show all that it was not seen to hide."""
    if reply.pointer is None:
        return reply
    shown = dict.fromkeys(name for one in examples for name in resolve(one.answer, reply.pointer))
    held = {name for one in examples for name in one.scope().own}
    plans = history.model.views_of(examples[0].target.type_id)
    required = {name for plan in plans for name in plan.required_fields}
    if history.model.profile.guesses:
        # Where a read left a member out too, the entity did not have it, and the answer hides nothing.
        read = [(history.model.view(tool), fields) for one in examples for tool, fields in one.views.items()]
        required -= {name for view, fields in read if view for name in view.required_fields if name not in fields}
    hidden = (held | required) - shown.keys()
    return replace(
        reply, members=tuple(shown), open=len(held - shown.keys()) * 3 < len(held), hidden=tuple(sorted(hidden))
    )
