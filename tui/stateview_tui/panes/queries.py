"""The Queries pane: what each parameter of a list does."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from stateview.basis.evidence import OVERRIDE_RULE, Rival
from stateview.model.plans import Plan, query_of
from stateview.model.queries import Refutation, Role, UnexplainedLine
from stateview.review.diagnosis import diagnose_unexplained
from stateview.review.subjects import parameters_of
from stateview.review.wording import readable
from stateview.values.pointers import dotted
from stateview.values.text import counted
from stateview.workspace.call_parsing import as_typed
from stateview.workspace.console.examples import call_for_plan, call_for_role
from stateview_tui.display import Link, Part, Span, good, joined, linked, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.confidence import rival_rows, self_test_row
from stateview_tui.panes.failures import finding_rows
from stateview_tui.panes.pane import Detail, Listing, SessionPane
from stateview_tui.panes.standing import REVIEW_COLUMN, override_rows, review_cell, review_rows, tool_cell
from stateview_tui.widgets.json_rows import bare
from stateview_tui.widgets.rows import Cell, Column, Columns, Deferred, Row, Topic, bullet, each, fact, prose, section

_SHOWN_VALUES = 12
_NAME_LINES = 3
"""A long name wraps, because names that are cut look alike."""
_WIDEST_PARAMETER = 26
_ROLE_NAMES = {"inert": "ignored", "limit": "page size", "expression": "conditions", "shape": "picks fields"}
_LIST_COLUMNS = Columns([Column(keeps_end=True)])


def _columns(widest: int) -> Columns:
    """A parameter is indented, and may bear a mark."""
    width = min(max(widest + len("  ?  "), len("parameter")), _WIDEST_PARAMETER)
    return Columns([Column("parameter", width), Column("role"), REVIEW_COLUMN])


class QueryItem(NamedTuple):
    """A parameter of a tool, or without a role the tool itself."""

    plan: Plan
    role: Role | None = None


class QueriesPane(SessionPane[QueryItem]):
    title = "Queries"
    about = "What each parameter of a list does, and the calls that taught it. ? marks a guess or another reading."
    empty = "No list was recorded with parameters. Record a filter, a search, a sort or a second page."
    kinds = ("role", "query")
    columns = _columns(0)

    def listing(self) -> Listing[QueryItem]:
        main, noise = self.ranked("plan")
        plans = [self.model.plans[key] for key in (*main, *noise)]
        listed = [plan for plan in plans if parameters_of(plan) or _unexplained(plan)]
        self.columns = _columns(
            max((len(readable(name, self.model)) for plan in listed for name in parameters_of(plan)), default=0)
        )
        return Listing([QueryItem(plan, role) for plan in listed for role in (None, *parameters_of(plan).values())])

    def link(self, item: QueryItem) -> Link:
        return Link("role", (item.plan.tool, item.role.parameter)) if item.role else Link("query", item.plan.tool)

    def row(self, item: QueryItem) -> Row:
        plan, role = item
        call = call_for_role(self.model, plan.tool, role.parameter) if role else call_for_plan(self.model, plan.tool)
        topic = Topic(tool=plan.tool, call=call) if call else Topic(tool=plan.tool)
        if role is None:
            cell = tool_cell(self.session, plan.tool, warn("?") if _unexplained(plan) else good("✓"))
            bold = [strong(part) if isinstance(part, str) else part for part in cell.parts]
            return Row([cell._replace(parts=bold)], _LIST_COLUMNS, topic=topic)
        subject = self.subject("role", plan.tool, role.parameter)
        mark = citing.override_mark(role.evidence.rule == OVERRIDE_RULE)
        cells = [
            Cell([readable(role.parameter, self.model), warn(" ?" if role.rivals else "")], ["  ", mark]),
            Cell(_meaning(role)),
            review_cell(self.session, subject),
        ]
        is_long = len(readable(role.parameter, self.model)) > _WIDEST_PARAMETER - len("  ?  ")
        return Row(
            cells,
            self.columns,
            _NAME_LINES if is_long else 1,
            topic=topic | Topic(parameter=role.parameter, subject=subject),
        )

    def searched_text(self, item: QueryItem) -> str:
        roles = [item.role] if item.role else parameters_of(item.plan).values()
        words = [word for role in roles for word in (role.parameter, role.role, *map(dotted, role.fields))]
        return " ".join([self.model.manifest.tools[item.plan.tool].label, *words])

    def detail(self, item: QueryItem) -> Detail:
        return self._role(item.plan, item.role) if item.role else self._list(item.plan)

    def _list(self, plan: Plan) -> Detail:
        model, query, unexplained = self.model, query_of(plan), _unexplained(plan)
        taught = query.ordinals if query else ()
        left = f", and leave {len(unexplained)} unexplained." if unexplained else "."
        rows = [
            prose(f"The learned roles reproduce {counted(len(taught), 'recorded call')}{left}"),
            fact("Plan", citing.cite_tool(model, plan.tool)),
            *([] if plan.reason else [self_test_row(self.session, plan.tool)]),
            *([fact("Totals", ", ".join(query.totals))] if query and query.totals else []),
            *override_rows(self.session, plan.tool),
            *section("Unexplained calls", each(unexplained, lambda line: self._unexplained_row(plan, line))),
            *section("For the whole list", citing.evidence_rows(model, query.evidence if query else ())),
            *rival_rows(self.session, plan.tool, rivals_of(plan)),
            *section("Reproduced calls", citing.record_rows(model, taught, good("✓"))),
        ]
        return Detail(joined([strong(model.manifest.tools[plan.tool].label), "query"]), rows)

    def _role(self, plan: Plan, role: Role) -> Detail:
        model, dropped = self.model, role.role == "none"
        call = call_for_role(model, plan.tool, role.parameter)
        values = joined([Span(value or "(empty)", "string") for value in role.values[:_SHOWN_VALUES]], muted(", "))
        more = muted(f" and {len(role.values) - _SHOWN_VALUES:,} more" if len(role.values) > _SHOWN_VALUES else "")
        unexplained = [line for line in _unexplained(plan) if line.ordinal in role.evidence.ordinals or dropped]
        rows = [
            prose(*citing.evidence_parts(model, replace(role.evidence, ordinals=()))),
            *review_rows(self.session, self.subject("role", plan.tool, role.parameter)),
            fact("Of", linked(model.manifest.tools[plan.tool].label, Link("query", plan.tool))),
            *([fact("Fields", Span(", ".join(map(dotted, role.fields)), "name"))] if role.fields else []),
            *([fact("Recorded", *values, more)] if values else []),
            *(fact(name.replace("_", " ").capitalize() + " ", *bare(value)) for name, value in role.details.items()),
            *([fact("Try it", citing.cite_call(as_typed(call, model)))] if call else []),
            *([] if plan.reason else [self_test_row(self.session, plan.tool)]),
            *rival_rows(self.session, plan.tool, [(role.parameter, rival) for rival in role.rivals]),
            *section(
                "Calls that name it" if dropped else "Taught by", citing.record_rows(model, role.evidence.ordinals)
            ),
            *section("Unexplained calls", each(unexplained, lambda line: self._unexplained_row(plan, line))),
        ]
        return Detail(joined([strong(readable(role.parameter, model)), _meaning(role)]), rows)

    def _unexplained_row(self, plan: Plan, line: UnexplainedLine) -> Row:
        row = citing.record_row(self.model, line.ordinal, warn("?"))
        collection = next((one.collection for one in plan.lines if one.record.ordinal == line.ordinal), None)
        row.children = Deferred(
            lambda: [
                prose(*citing.sentence(self.model, line.sentence), lead=["  "]),
                *(self._refutation_row(refutation, collection) for refutation in line.closest),
                *finding_rows(self.model, diagnose_unexplained(self.model, line.ordinal)),
            ]
        )
        return row

    def _refutation_row(self, refutation: Refutation, collection: str | None) -> Row:
        entity = self.model.initial.get(collection or "", refutation.entity_id or "")
        refuter: list[Part] = [muted(" entity "), citing.cite_entity(entity)] if entity else []
        words = citing.sentence(self.model, refutation.sentence)
        return bullet(Span(refutation.candidate, "name"), ": ", *words, *refuter, mark=muted("  not"))


def rivals_of(plan: Plan) -> list[tuple[str | None, Rival]]:
    of_roles = [(name, rival) for name, role in parameters_of(plan).items() for rival in role.rivals]
    query = query_of(plan)
    return [*of_roles, *((None, rival) for rival in (query.rivals if query else ()))]


def _unexplained(plan: Plan) -> tuple[UnexplainedLine, ...]:
    query = query_of(plan)
    return query.unexplained if query else ()


def _meaning(role: Role) -> list[Part]:
    if role.role == "none":
        return [warn("unknown")]
    fields = ", ".join(map(dotted, role.fields))
    is_evident = fields in re.split(r"[\[\]]", role.parameter)
    return joined([Span(_ROLE_NAMES.get(role.role, role.role), "name"), muted("" if is_evident else fields)], " ")
