"""The Plans pane: how each read tool is answered, and whether that reproduces its recordings."""

from __future__ import annotations

from functools import partial

from stateview.basis.evidence import Evidence
from stateview.learning.plans.coverage import coverage_of
from stateview.model.plans import EntityPlan, ListPlan, Plan, missing_ordinal_of, response_of
from stateview.review.diagnosis import diagnose
from stateview.review.subjects import parameters_of
from stateview.review.summary import coverage_text, result_text, waivers
from stateview.values.text import counted
from stateview.workspace.console.examples import call_for_plan
from stateview_tui.display import Link, Part, Parts, Span, bad, joined, linked, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.confidence import forecast_rows, rival_rows, self_test_row
from stateview_tui.panes.failures import check_row, group_rows, suggestion_row
from stateview_tui.panes.pane import Detail, Group, Listing, SessionPane
from stateview_tui.panes.queries import rivals_of
from stateview_tui.panes.standing import REVIEW_COLUMN, glyph_of, override_rows, review_cell, review_rows, tool_cell
from stateview_tui.widgets.rows import Cell, Column, Columns, Row, Topic, bullet, each, fact, prose, section

_SHAPES = {"item": "item", "list": "list", "document": "doc", "recorded": ""}
_MEMBERSHIPS = {
    "all": "The whole collection.",
    "recorded": "The entities that the same request listed when it was recorded.",
    "query": "The entities that the call's parameters pick.",
}


class PlansPane(SessionPane[Plan]):
    title = "Plans"
    about = (
        "How each read is answered, and how many of its recorded calls the learned rules compute. ✓ all, ◐ some, "
        "✗ the rules fail, ○ only replayed, ≈ all but fields that change by themselves, ? only empty lists, "
        "◆ overridden."
    )
    empty = "The capture holds no read of the API. The Reasons pane lists what was excluded."
    kinds = ("plan",)
    columns = Columns([Column("route", keeps_end=True), Column("", 4), Column("computed", 8, True), REVIEW_COLUMN])

    def listing(self) -> Listing[Plan]:
        main, noise = ([self.model.plans[key] for key in keys] for keys in self.ranked("plan"))
        about = "Fixed documents and translation files. They give back what was recorded, and need no review."
        return Listing(main, [Group("Minor plans", about, noise, starts_open=not main)])

    def badge(self) -> Parts:
        counts = self.session.shown.model_counts
        partly, failing = warn(f"◐{counts.partly}"), bad(f"✗{counts.failing}")
        return joined([partly if counts.partly else "", failing if counts.failing else ""], " ")

    def link(self, item: Plan) -> Link:
        return Link("plan", item.tool)

    def row(self, item: Plan) -> Row:
        subject = self.subject("plan", item.tool)
        coverage, glyph = coverage_of(self.model, item), glyph_of(self.model, item)
        tone = "muted" if coverage.grade == "whole" else glyph.tone
        computed = Span(f"{coverage.computed}/{coverage.calls}" if coverage.calls else "", tone)
        shape = muted(_SHAPES[item.kind])
        cells = [tool_cell(self.session, item.tool, glyph), Cell([shape]), Cell([computed])]
        topic = Topic(tool=item.tool, subject=subject)
        if call := call_for_plan(self.model, item.tool):
            topic["call"] = call
        return Row([*cells, review_cell(self.session, subject)], self.columns, topic=topic)

    def searched_text(self, item: Plan) -> str:
        label, grade = self.model.manifest.tools[item.tool].label, coverage_of(self.model, item).grade
        return f"{label} {item.tool} {item.shape} {grade} {result_text(item)}"

    def detail(self, item: Plan) -> Detail:
        session, model, tool = self.session, self.model, self.model.manifest.tools[item.tool]
        coverage, diagnosis = coverage_of(model, item), diagnose(model, item.tool)
        opening = [prose(*citing.sentence(model, diagnosis.sentence))] if diagnosis else self._summary(item)
        rows = [
            *opening,
            *([suggestion_row(session, item.tool)] if coverage.grade in ("partly", "failing") else []),
            *review_rows(session, self.subject("plan", item.tool)),
            *override_rows(session, item.tool),
            *(group_rows(model, diagnosis) if diagnosis else []),
            *forecast_rows(session, item.tool, folded=diagnosis is not None),
            *(self._checks(item) if diagnosis else []),
            *section("Plan", self._facts(item, failed=diagnosis is not None)),
            *rival_rows(session, item.tool, rivals_of(item)),
            *([] if diagnosis else self._checks(item)),
            *section("Replayed calls", self._replayed(item), muted("answered with their recording")),
            *section(
                "Calls left out",
                citing.record_rows(model, coverage.left_out),
                muted("an override drops them, or they follow a write that is not modelled"),
            ),
            *section(
                "Response", citing.evidence_rows(model, response.evidence if (response := response_of(item)) else ())
            ),
            *section(
                "Evidence", citing.evidence_rows(model, (*item.evidence, *self._route_evidence(item), *tool.evidence))
            ),
        ]
        glyph = glyph_of(model, item)
        result = Span(f"{glyph.text} {coverage_text(model, item)}", glyph.tone)
        return Detail(joined([strong(tool.label), result]), rows)

    @staticmethod
    def _route_evidence(plan: Plan) -> tuple[Evidence, ...]:
        return plan.route.evidence if plan.route else ()

    def _summary(self, plan: Plan) -> list[Row]:
        if plan.reason:
            return citing.reason_rows(self.model, plan.reason)
        coverage = coverage_of(self.model, plan)
        if coverage.grade == "replayed":
            return [prose("No rule computes its answers. Each recorded call gets its own recording again.")]
        if plan.result == "untested":
            return [prose("Nothing to test: every recording lists nothing, so the plan proves little.")]
        excused = ", ".join(waivers(plan))
        share = "" if coverage.grade == "whole" else f"{coverage.computed:,} of "
        calls = f"The learned rules alone give {share}its {counted(coverage.calls, 'recorded call')}"
        return [prose(calls + (f", apart from the volatile {excused}." if excused else "."))]

    def _facts(self, plan: Plan, *, failed: bool) -> list[Row]:
        model, route = self.model, plan.route
        roles: list[Part] = [linked(name, Link("role", (plan.tool, name))) for name in parameters_of(plan)]
        view = plan if isinstance(plan, EntityPlan) else None
        listing = plan if isinstance(plan, ListPlan) else None
        missing, chooser = missing_ordinal_of(plan), model.manifest.tools[plan.tool].chosen_by
        share = " Of those, the viewer's own." if route and route.audience else ""
        facts: dict[str, Parts] = {
            "MCP tool": [plan.tool],
            "Shows": self._shows(plan),
            "Lists": [_MEMBERSHIPS["query" if roles else listing.membership] + share] if listing else (),
            "Chosen by": [chooser.header or "who is signed in"] if chooser else (),
            "Parameters": joined(roles, " "),
            "Required": [", ".join(view.required_fields)] if view else (),
            "Counters": [", ".join(listing.counters)] if listing else (),
            "Made anew": [", ".join(plan.per_response_members)],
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
            held = [one for one in self.session.state.documents.values() if one.tool == plan.tool and not one.line]
            names = (f"{one.viewer}'s document" if one.viewer else "a document" for one in held)
            links = [linked(name, Link("document", one.key)) for name, one in zip(names, held, strict=True)]
            return joined(links, muted(", "))
        what = "a list of " if route.kind == "list" else "one entity of "
        return [what, citing.cite_type(self.model, route.type_id), f", at {route.pointer}" if route.pointer else ""]

    def _checks(self, plan: Plan) -> list[Row]:
        checks = sorted(coverage_of(self.model, plan).checks, key=lambda check: (check.passed, not check.waived))
        failing = sum(not check.passed for check in checks)
        note = f"{failing} of {len(checks)} differ · n steps through the differences" if failing else f"{len(checks)}"
        rows = each(checks, partial(check_row, self.session))
        return section("Checked calls", rows, muted(note), holds_stops=bool(failing) or plan.result == "waived")

    def _replayed(self, plan: Plan) -> list[Row]:
        if not isinstance(plan, EntityPlan):
            return []
        keys = ", ".join(plan.projected_query_keys)
        other_form = f"They show the entities in another form{f', told by {keys}' if keys else ''}."
        sentences = [(reason.sentence, [ordinal]) for ordinal, reason in plan.replayed.items()]
        replayed = [] if plan.reason else coverage_of(self.model, plan).replayed
        projected = [ordinal for ordinal in replayed if ordinal in plan.projected_ordinals]
        unruled = [ordinal for ordinal in replayed if ordinal not in (*projected, *plan.replayed)]
        sentences += [(other_form, projected)] if projected else []
        sentences += [("No rule picks the entities that these list.", unruled)] if unruled else []
        return [bullet(*citing.sentence(self.model, *entry), mark=muted("○")) for entry in sentences]
