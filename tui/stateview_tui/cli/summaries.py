"""Results as lines for people."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from stateview.model.model import Model
from stateview.model.plans import Plan, Reason, query_of
from stateview.model.queries import Role
from stateview.review.forecast.results import CALL_KINDS, Forecast
from stateview.review.glossary import code_in_words
from stateview.review.overrides import describe_override
from stateview.review.summary import coverage_text, glyph, grades_text, model_counts
from stateview.review.unseen import seen_by_type
from stateview.serving.answers import Answer
from stateview.values.exact import dumps
from stateview.values.pointers import dotted
from stateview.values.text import counted
from stateview.workspace import Workspace
from stateview.workspace.console.explaining import provenance, query_steps
from stateview_tui.cli.output import columns

if TYPE_CHECKING:
    from stateview.review.compare import Comparison

_WORST_FIRST = "✗◐✓≈?○"
_BASES = {"path-parameter": "as paths name it", "field-name": "going by its name", "override": "as you said"}


def extraction_summary(workspace: Workspace, forecast: Forecast | None) -> Iterator[str]:
    model = workspace.model
    figures = model_counts(model)
    yield f"{model.capture.name} · {model.manifest.origin} · {counted(figures.records, 'record')}"
    yield f"reads: {grades_text(figures)} · writes {figures.writes_served}/{figures.writes} served"
    if forecast:
        yield from ["", f"Forecast: {forecast.sentence}", *columns(_forecast_rows(forecast))]
    plans = sorted(model.plans.values(), key=lambda plan: _WORST_FIRST.index(glyph(model, plan)))
    yield from _section("Types", columns(_type_rows(model)))
    yield from _section("Reads", columns(_plan_row(model, plan) for plan in plans))
    yield from _section("Queries", list(_query_lines(model)))
    yield from _section("Writes", columns(_write_rows(model)))
    yield from _section("Overrides", [f"  {describe_override(override, model)}" for override in workspace.overrides])
    if workspace.options.also:
        yield from _section("Settled by --also", [f"  {line}" for line in workspace.settled_doubts() or ["Nothing."]])
    yield from _section("Limitations", [f"  {sentence}" for sentence in model.limitations])


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return ["", title, *lines] if lines else []


def _forecast_rows(forecast: Forecast) -> Iterator[Sequence[str]]:
    for kind in CALL_KINDS:
        (agreed, hidden), expected = forecast.tested(kind), forecast.expected(kind)
        if expected is not None:
            yield kind, f"{expected:.0%}", f"{agreed} of {counted(hidden, 'hidden call')} agreed" if hidden else ""


def _type_rows(model: Model) -> Iterator[Sequence[str]]:
    seen = seen_by_type(model)
    for kind in model.types.values():
        known = seen[kind.id]
        held = counted(known.held, "entity", "entities") + (f" of {known.total:,}" if known.share < 1 else "")
        yield kind.name, kind.collection_template, held, f"by {kind.id_field} ({_BASES[kind.id_basis]})"


def _plan_row(model: Model, plan: Plan) -> Sequence[str]:
    why = f": {_why(plan.reason)}" if plan.reason else ""
    shape = "" if plan.kind == "recorded" else plan.kind
    return glyph(model, plan), model.manifest.tools[plan.tool].label, shape, coverage_text(model, plan) + why


def _why(reason: Reason) -> str:
    return f"{reason.sentence.removesuffix('.')} ({reason.code})"


def _query_lines(model: Model) -> Iterator[str]:
    for plan in model.plans.values():
        if (query := query_of(plan)) and query.roles:
            yield f"  {model.manifest.tools[plan.tool].label}"
            rows = [
                (name, "ignored" if role.role == "inert" else role.role, _role_note(role))
                for name, role in query.roles.items()
            ]
            yield from (f"  {line}" for line in columns(rows))


def _role_note(role: Role) -> str:
    fields = ", ".join(map(dotted, role.fields))
    return f"{fields} (a guess: {role.guess})".lstrip() if role.guess else fields


def _write_rows(model: Model) -> Iterator[Sequence[str]]:
    for write in model.writes.values():
        verdict = f"withheld: {_why(write.reason)}" if write.reason else "served"
        sign = "✓" if write.served else "✗" if write.contradiction else "○"
        yield sign, model.manifest.tools[write.tool].label, write.effect, verdict


def answer_summary(answer: Answer) -> Iterator[str]:
    yield " · ".join(filter(None, [str(answer.status), provenance(answer), query_steps(answer)]))
    yield from (f"? {doubt.code}: {doubt.message}" for doubt in answer.doubts)
    yield from (f"{change.kind} {change.collection} {change.id}".rstrip() for change in answer.changes)
    if answer.encoding != "empty":
        text = dumps(answer.body, indent=True).decode() if answer.encoding == "json" else str(answer.body)
        yield from text.split("\n")


def comparison_summary(comparison: Comparison) -> Iterator[str]:
    sure = comparison.sure
    yield f"{comparison.agreed} of {counted(comparison.total, 'call')} agree ({comparison.percent:.1f}%)"
    yield f"{sure.agreed} of the {sure.total:,} answered without a doubt agree"
    tools = [(f"{share.agreed}/{share.total}", tool) for tool, share in comparison.by_tool().items()]
    yield from _section("By route", columns(tools))
    yield from _section("By kind of difference", columns((str(n), kind) for kind, n in comparison.by_kind().items()))
    lines = []
    for outcome in comparison.disagreements:
        call, doubts = (
            outcome.record.call,
            ", ".join(f"{code_in_words(doubt.code)} ({doubt.code})" for doubt in outcome.answer.doubts),
        )
        lines.append(f"  {outcome.probe} #{outcome.record.ordinal}  {call.method} {call.target}")
        lines.append(f"    {outcome.sentence} ({provenance(outcome.answer)}{'; doubts: ' + doubts if doubts else ''})")
    yield from _section("Disagreements", lines)
