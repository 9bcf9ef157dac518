"""The Plans pane: how each read tool is answered, and whether that reproduces its recordings."""

from __future__ import annotations

from functools import partial

from stateview.basis.evidence import Evidence
from stateview.model.plans import EntityPlan, ListPlan, Plan, missing_ordinal_of, response_of
from stateview.review.diagnosis import diagnose
from stateview.review.subjects import parameters_of
from stateview.review.summary import result_text, waivers
from stateview.values.text import counted
from stateview.workspace.console.examples import call_for_plan
from stateview_tui.display import Link, Part, Parts, Span, bad, joined, linked, muted, strong
from stateview_tui.panes import citing
from stateview_tui.panes.confidence import rival_rows, self_test_row
from stateview_tui.panes.failures import check_row, group_rows, suggestion_row
from stateview_tui.panes.pane import Detail, Group, Listing, Pane
from stateview_tui.panes.queries import rivals_of
from stateview_tui.panes.standing import REVIEW_COLUMN, glyph_of, override_rows, review_cell, review_rows, tool_cell
from stateview_tui.widgets.rows import Cell, Column, Columns, Row, Topic, bullet, each, fact, prose, section

_SHAPES = {"item": "item", "list": "list", "document": "doc", "recorded": ""}
_MEMBERSHIPS = {
    "all": "The whole collection.",
    "recorded": "The entities that the same request listed when it was recorded.",
    "query": "The entities that the call's parameters pick.",
}


class PlansPane(Pane[Plan]):
    title = "Plans"
    about = (
        "How each read is answered from the state, checked against its recordings. "
        "✓ passes, ≈ passes with waivers, ? nothing to test, ✗ fails, ○ stays a recording, ◆ overridden."
    )
    empty = "The capture holds no read of the API. The Reasons pane lists what was excluded."
    kinds = ("plan",)
    columns = Columns([Column("read tool", keeps_end=True), Column("", 4), Column("lines", 5, True), REVIEW_COLUMN])

    def listing(self) -> Listing[Plan]:
        main, noise = ([self.model.plans[key] for key in keys] for keys in self.ranked("plan"))
        about = "One-line documents and translation files. They give back what was recorded, and need no review."
        return Listing(main, [Group("Minor plans", about, noise, starts_open=not main)])

    def badge(self) -> Parts:
        return [bad(f"✗{self.session.shown.model_counts.failing}")] if self.session.shown.model_counts.failing else []

    def link(self, item: Plan) -> Link:
        return Link("plan", item.tool)

    def row(self, item: Plan) -> Row:
        subject = self.subject("plan", item.tool)
        passed = sum(check.passed for check in item.checks)
        lines = Span(
            f"{passed}/{len(item.checks)}" if item.checks else "", "bad" if item.result == "fails" else "muted"
        )
        shape = muted(_SHAPES[item.kind])
        cells = [tool_cell(self.session, item.tool, glyph_of(item)), Cell([shape]), Cell([lines])]
        topic = Topic(tool=item.tool, subject=subject)
        if call := call_for_plan(self.model, item.tool):
            topic["call"] = call
        return Row([*cells, review_cell(self.session, subject)], self.columns, topic=topic)

    def searched_text(self, item: Plan) -> str:
        return f"{self.model.manifest.tools[item.tool].label} {item.tool} {item.shape} {result_text(item)}"

    def detail(self, item: Plan) -> Detail:
        session, model, tool = self.session, self.model, self.model.manifest.tools[item.tool]
        diagnosis = diagnose(model, item.tool) if item.result == "fails" else None
        opening = [prose(*citing.sentence(model, diagnosis.sentence))] if diagnosis else self._summary(item)
        rows = [
            *opening,
            *([suggestion_row(session, item.tool)] if diagnosis else []),
            *review_rows(session, self.subject("plan", item.tool)),
            *override_rows(session, item.tool),
            *([*group_rows(model, diagnosis), *self._checks(item)] if diagnosis else []),
            *section("Plan", self._facts(item, failed=diagnosis is not None)),
            *rival_rows(session, item.tool, rivals_of(item)),
            *([] if diagnosis else self._checks(item)),
            *section("Replayed lines", self._replayed(item), muted("answered with their recording")),
            *section(
                "Response", citing.evidence_rows(model, response.evidence if (response := response_of(item)) else ())
            ),
            *section(
                "Evidence", citing.evidence_rows(model, (*item.evidence, *self._route_evidence(item), *tool.evidence))
            ),
        ]
        glyph = glyph_of(item)
        result = Span(f"{glyph.text} {item.reason.code if item.reason else result_text(item)}", glyph.tone)
        return Detail(joined([strong(tool.label), result]), rows)

    @staticmethod
    def _route_evidence(plan: Plan) -> tuple[Evidence, ...]:
        return plan.route.evidence if plan.route else ()

    def _summary(self, plan: Plan) -> list[Row]:
        if plan.reason:
            return citing.reason_rows(self.model, plan.reason)
        lines = counted(len(plan.checks), "recorded line")
        if plan.result == "untested":
            return [prose("Nothing to test: every recording lists nothing, so the plan proves little.")]
        excused = ", ".join(waivers(plan))
        return [prose(f"The state reproduces {lines}" + (f", apart from the volatile {excused}." if excused else "."))]

    def _facts(self, plan: Plan, *, failed: bool) -> list[Row]:
        model, route = self.model, plan.route
        roles: list[Part] = [linked(name, Link("role", (plan.tool, name))) for name in parameters_of(plan)]
        view = plan if isinstance(plan, EntityPlan) else None
        listing = plan if isinstance(plan, ListPlan) else None
        missing = missing_ordinal_of(plan)
        facts: dict[str, Parts] = {
            "Tool": [plan.tool],
            "Shows": self._shows(plan),
            "Lists": [_MEMBERSHIPS["query" if roles else listing.membership]] if listing else (),
            "Parameters": joined(roles, " "),
            "Required": [", ".join(view.required_fields)] if view else (),
            "Counters": [", ".join(listing.counters)] if listing else (),
            "Minted": [", ".join(plan.per_response_members)],
            "Clocks": [", ".join(view.clock_formats)] if view else (),
            "Sorted": [", ".join(view.sorted_arrays)] if view else (),
            "If missing": [] if missing is None else ["as ", citing.cite_record(missing)],
        }
        return [
            *(citing.reason_rows(model, plan.reason) if failed and plan.reason else []),
            *([self_test_row(self.session, plan.tool)] if route and not plan.reason else []),
            *(fact(label, *parts) for label, parts in facts.items() if any(parts)),
        ]

    def _shows(self, plan: Plan) -> Parts:
        if not (route := plan.route):
            held = plan.tool in self.session.state.documents
            return [linked("a document", Link("document", plan.tool))] if held else ()
        what = "a list of " if route.kind == "list" else "one entity of "
        return [what, citing.cite_type(self.model, route.type_id), f", at {route.pointer}" if route.pointer else ""]

    def _checks(self, plan: Plan) -> list[Row]:
        checks = sorted(plan.checks, key=lambda check: (check.passed, not check.waived))
        failing = sum(not check.passed for check in checks)
        note = f"{failing} of {len(checks)} differ · n steps through the differences" if failing else f"{len(checks)}"
        rows = each(checks, partial(check_row, self.session))
        return section("Checked lines", rows, muted(note), holds_stops=plan.result in ("fails", "waived"))

    def _replayed(self, plan: Plan) -> list[Row]:
        if not isinstance(plan, EntityPlan):
            return []
        keys = ", ".join(plan.projected_query_keys)
        other_form = f"They show the entities in another form{f', told by {keys}' if keys else ''}."
        sentences = [(reason.sentence, [ordinal]) for ordinal, reason in plan.replayed.items()]
        sentences += [(other_form, list(plan.projected_ordinals))] if plan.projected_ordinals else []
        return [bullet(*citing.sentence(self.model, *entry), mark=muted("○")) for entry in sentences]
