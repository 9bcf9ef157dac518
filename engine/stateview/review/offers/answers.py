"""Offers to write an answer by hand. Each starts from what is answered now."""

from __future__ import annotations

from functools import partial

from stateview.basis.calls import Call
from stateview.basis.overrides import FixAnswer, SetMissingAnswer
from stateview.basis.overrides.answers import answer_text
from stateview.model.model import Model
from stateview.model.plans import ItemPlan
from stateview.review.offers.offer import OverrideOffer, TypedValue, on_tool, to_type
from stateview.serving.evaluator import evaluate
from stateview.serving.set_answers import fixed_answer
from stateview.values.exact import ABSENT
from stateview.values.text import shortened


def fixing(model: Model, call: Call) -> OverrideOffer:
    answer = fixed_answer(model, call) or evaluate(model, model.initial, call, doubting=False)[0]
    is_usable = answer.source != "none" and 200 <= answer.status < 600
    text = answer_text(answer.status, answer.body if answer.encoding == "json" else ABSENT) if is_usable else "200 {}"
    typed = TypedValue(
        "A status, then a JSON body if there is one.", text, lambda text: FixAnswer.of(call, text.strip())
    )
    return to_type(f"Fix the answer to {call.method} {shortened(call.target, 70)} by hand…", typed)


def missing(model: Model, plan: ItemPlan) -> OverrideOffer:
    tool, make = model.manifest.tools[plan.tool], partial(on_tool, model, plan.tool, SetMissingAnswer)
    text = '404 {"error": "not found"}'
    if plan.missing_ordinal is not None:
        record = model.capture.records[plan.missing_ordinal]
        text = answer_text(record.status, record.response.value)
    places = "".join(f" {{{name}}} in a text stands for the path's value." for name in tool.template.parameters[-1:])
    typed = TypedValue(f"A status, then a JSON body if there is one.{places}", text, lambda text: make(text.strip()))
    return to_type(f"Set the answer for a missing item in {tool.label}…", typed)
