"""What a change of the overrides would do, told before it is made."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Final, NamedTuple

from stateview.basis.calls import Call
from stateview.basis.overrides import FixAnswer, Override, RequiredField
from stateview.basis.progress import Progress
from stateview.model.model import Model
from stateview.model.plans import ItemPlan, Plan
from stateview.review.glossary import code_in_words
from stateview.review.model_changes import compare_models
from stateview.review.overrides import overrides_on, takes_effect
from stateview.review.subjects import parameters_of, subjects_of
from stateview.review.wording import plain_conclusion, readable
from stateview.serving.answers import Answer
from stateview.serving.queries.arguments import arguments, with_argument
from stateview.serving.set_answers import fixed_answer
from stateview.values.diff import diff
from stateview.values.exact import ABSENT, Json, dumps
from stateview.values.pointers import dotted, leaves, replaced, resolve
from stateview.values.text import counted, shortened
from stateview.workspace.console.examples import call_for_plan, call_for_role
from stateview.workspace.console.values import values_for
from stateview.workspace.faults import evaluate_or_refuse

_MOST_CALLS: Final = 150
_RECORDED_CALLS: Final = 4
_NEW_VALUES: Final = 3
_LONGEST_VALUE: Final = 30


class ChangedAnswer(NamedTuple):
    call: Call
    how: str
    """Such as `count: 6 → 2`."""


class Preview(NamedTuple):
    sentence: str
    """What the checks against the capture would say."""
    harms: bool
    conclusions: tuple[str, ...]
    answers: tuple[ChangedAnswer, ...]
    """Those that change in more than their doubts come first."""
    asked: int
    """How many calls were tried."""
    takes_effect: bool


def preview_of(before: Model, after: Model, progress: Progress) -> Preview:
    edited = list({*before.overrides} ^ {*after.overrides})
    calls = {call.line: call for call in islice(_calls(before, edited), _MOST_CALLS)}
    changed, doubted = [], []
    for call in progress.each("Comparing answers", list(calls.values())):
        old, new = (fixed_answer(one, call) or evaluate_or_refuse(one, one.initial, call)[0] for one in (before, after))
        if how := _difference(old, new):
            changed.append(ChangedAnswer(call, how))
        elif how := _doubts(old, new):
            doubted.append(ChangedAnswer(call, how))
    change = compare_models(before, after)
    effective = all(takes_effect(one, after) for one in after.overrides if one in edited)
    conclusions = tuple(_conclusions(before, after))
    return Preview(change.sentence, change.harms, conclusions, (*changed, *doubted), len(calls), effective)


def _calls(model: Model, edited: list[Override]) -> Iterator[Call]:
    """Recorded calls, and new ones like them. The tools that the overrides bear on come first."""
    yield from (one.call for one in edited if isinstance(one, FixAnswer))
    for tool in sorted(model.manifest.tools.values(), key=lambda tool: not overrides_on(model, edited, tool.name)):
        recorded = [model.capture.records[ordinal].call for ordinal in tool.ordinals[:_RECORDED_CALLS]]
        if plan := model.plans.get(tool.name):
            yield from _new_reads(model, plan)
        elif (write := model.writes.get(tool.name)) and (call := call_for_plan(model, tool.name)):
            yield from _new_writes(model, call, write.type_id, write.target.wrapper if write.target else "", edited)
        yield from recorded


def _new_reads(model: Model, plan: Plan) -> Iterator[Call]:
    plain = call_for_plan(model, plan.tool)
    if plain and isinstance(plan, ItemPlan) and model.manifest.tools[plan.tool].template.ends_in_parameter:
        folder, _, last = plain.path.rstrip("/").rpartition("/")
        yield replace(plain, path=f"{folder}/{'987654' if last.isdigit() else 'no-such-' + last}")
    elif plain and plan.route:
        yield replace(plain, query=())
    for name, role in parameters_of(plan).items():
        if (call := call_for_role(model, plan.tool, name)) and name in arguments(call):
            numbers = ["2"] if all(value.isdigit() for value in role.values) else []
            fresh = (value for value in (*values_for(model.initial, plan, role), *numbers) if value not in role.values)
            yield from (with_argument(call, name, value) for value in islice(fresh, _NEW_VALUES))


def _new_writes(model: Model, call: Call, type_id: str | None, wrapper: str, edited: list[Override]) -> Iterator[Call]:
    """With other texts, with those of an entity that exists, and without a field that may be required."""
    sent = resolve(call.body, wrapper)
    if type(sent) is not dict:
        return
    texts = [at for at, value in leaves(sent) if type(value) is str and at.count("/") == 1]
    held = next(model.initial.entities(type_id), None) if type_id else None
    edits: list[Iterable[tuple[str, Json]]] = [
        [(at, f"{resolve(sent, at)} Two") for at in texts[:1]],
        *([(one.field, ABSENT)] for one in edited if isinstance(one, RequiredField)),
        [(at, value) for at in texts if held and type(value := resolve(held.fields, at)) is str],
    ]
    for edit in edits:
        body = call.body
        for at, value in edit:
            body = replaced(body, wrapper + at, value)
        yield replace(call, body=body)


def _difference(old: Answer, new: Answer) -> str:
    if old.status != new.status or "none" in (old.source, new.source):
        return f"{_outcome(old)} → {_outcome(new)}" if _outcome(old) != _outcome(new) else ""
    if old.selection and new.selection:
        listed, relisted = ([entity.id for entity in one.selection.entities] for one in (old, new) if one.selection)
        if len(listed) != len(relisted):
            return f"lists {len(listed)} → {len(relisted)}"
        if listed != relisted:
            return "lists them in another order" if set(listed) == set(relisted) else "lists others"
    differences = diff(old.body, new.body) or diff(dict(old.headers), dict(new.headers))
    if not differences and len(old.changes) == len(new.changes):
        pairs = zip(old.changes, new.changes, strict=True)
        differences = [found for one, other in pairs for found in diff(one.after, other.after)]
    if not differences:
        return ""
    first, more = differences[0], f", and {len(differences) - 1} more" if len(differences) > 1 else ""
    return f"{dotted(first.pointer) or 'the body'}: {_value(first.recorded)} → {_value(first.rendered)}{more}"


def _outcome(answer: Answer) -> str:
    return "no answer" if answer.source == "none" else str(answer.status)


def _value(value: Json) -> str:
    return "absent" if value is ABSENT else shortened(dumps(value).decode(), _LONGEST_VALUE)


def _doubts(old: Answer, new: Answer) -> str:
    if len(new.doubts) > len(old.doubts):
        gained = next((one for one in new.doubts if one not in old.doubts), new.doubts[0])
        return f"gains a doubt: {code_in_words(gained.code)}"
    lost = len(old.doubts) - len(new.doubts)
    return f"loses {counted(lost, 'doubt')}" if lost else ""


def _conclusions(before: Model, after: Model) -> Iterator[str]:
    old, new = (_concluded(model) for model in (before, after))
    for key in {**old, **new}:
        if key not in old or key not in new:
            yield f"{key[1]}: {new.get(key, 'gone')}"
        elif old[key] != new[key]:
            yield f"{key[1]}: {old[key]} → {new[key]}"


def _concluded(model: Model) -> dict[tuple[str, str], str]:
    """By what it is about, and its label."""
    concluded: dict[tuple[str, str], str] = {}
    for subject in subjects_of(model):
        if subject.kind != "type":
            conclusion = plain_conclusion(subject.conclusion, model)
            concluded[subject.kind, readable(subject.label, model)] = conclusion.partition(";")[0]
    sizes = model.initial.sizes()
    for kind in model.types.values():
        seen = "complete" if model.initial.is_complete(kind.id) else "there may be more"
        count = counted(sizes[kind.id], "entity", "entities")
        concluded["type", kind.id] = f"{kind.name}, {count} by {kind.id_field}, {seen}"
        for relation in kind.references:
            concluded["relation", f"{dotted(relation.field)} of {kind.id}"] = f"names {relation.parent}"
    return concluded
