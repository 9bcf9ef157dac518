"""The Types pane: entity types, then documents."""

from __future__ import annotations

from collections.abc import Mapping

from stateview.basis.evidence import OVERRIDE_RULE
from stateview.model.relations import Relation
from stateview.model.types import EntityType
from stateview.review.field_statistics import FieldStatistics, ValueSummary, field_statistics, field_values
from stateview.review.overrides import describe_override, overrides_on
from stateview.values.exact import Json, as_text
from stateview.values.pointers import dotted, join
from stateview.values.text import counted, shortened
from stateview_tui.display import Link, Part, Span, joined, linked, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.pane import Detail, Group, Listing, Pane
from stateview_tui.panes.standing import REVIEW_COLUMN, glyph_of, review_cell, review_rows
from stateview_tui.widgets.bar import width_of
from stateview_tui.widgets.json_rows import json_rows
from stateview_tui.widgets.rows import (
    Cell,
    Column,
    Columns,
    Row,
    Topic,
    bullet,
    chained,
    each,
    fact,
    prose,
    section,
    titles,
)

_MOST_OPEN_DOCUMENTS = 8
_WIDEST_NAME = 22
_SAMPLE_LENGTH = 32
_FIELD_LINES = 3
_WIDEST_IDENTITY = 18
_DOCUMENT_COLUMNS = Columns([Column(keeps_end=True), REVIEW_COLUMN])


def _columns(identity_width: int) -> Columns:
    identity = Column("identity", max(identity_width, len("identity")))
    return Columns([Column("type", keeps_end=True), identity, Column("count", 6, True), REVIEW_COLUMN])


class TypesPane(Pane[Link]):
    title = "Types"
    about = "The kinds of entity behind the application, and the documents: responses that are not entities."
    empty = "No entity type or document was found. The Reasons pane says why."
    kinds = ("type", "document")
    columns = _columns(0)

    def listing(self) -> Listing[Link]:
        main, noise = self.ranked("type")
        unranked = [key for key in self.model.types if not self.subject("type", key)]
        documents = [Link("document", key) for key in self.session.state.documents]
        widest = max((width_of([held.id_field]) for held in self.model.types.values()), default=0)
        self.columns = _columns(min(widest, _WIDEST_IDENTITY))
        few = len(documents) <= _MOST_OPEN_DOCUMENTS
        return Listing(
            [Link("type", key) for key in (*main, *unranked)],
            [
                Group("Documents", "Responses that are held whole, since they show no entities.", documents, few),
                Group("Minor types", "Translation files, which need no review.", [Link("type", key) for key in noise]),
            ],
        )

    def link(self, item: Link) -> Link:
        return item

    def row(self, item: Link) -> Row:
        if item.kind == "document":
            document = self.session.state.documents[item.target]
            subject = self.subject("plan", document.tool)
            topic = Topic(tool=document.tool, subject=subject, value=document.value, body=document.value)
            whose = [muted(f" for {document.viewer}")] if document.viewer else []
            cells = [
                Cell([document.path, *whose], ["  "], peers=self.session.paths),
                review_cell(self.session, subject),
            ]
            return Row(cells, _DOCUMENT_COLUMNS, topic=topic)
        held, subject = self.model.types[item.target], self.subject("type", item.target)
        overridden = bool(self._overrides(held))
        name = Cell([held.name], [citing.override_mark(overridden)])
        cells = [name, Cell([Span(held.id_field, "name")]), Cell([f"{self._count(held):,}"])]
        return Row(
            [*cells, review_cell(self.session, subject)], self.columns, topic=Topic(type_id=held.id, subject=subject)
        )

    def searched_text(self, item: Link) -> str:
        return " ".join([self.row(item).text, item.target, *(one.name for one in self._fields(item))])

    def detail(self, item: Link) -> Detail:
        if item.kind == "document":
            return self._document(item.target)
        model, held = self.model, self.model.types[item.target]
        entities = linked(counted(self._count(held), "entity", "entities"), Link("entities", held.id))
        rows = [
            *review_rows(self.session, self.subject("type", held.id)),
            fact("At", held.collection_template),
            fact("Identity", strong(held.id_field), ". ", *citing.evidence_parts(model, held.identity)),
            fact("Holds", entities, self._completeness(held)),
            *self._volatile(held),
            *(fact("Override", citing.override_mark(True), one) for one in self._overrides(held)),
            *self._field_table(self._fields(item), field_values(self.session.state, held)),
            *section("Routes", self._tools(held) or [prose(muted("Still being learned."))]),
            *section("Relations", [self._reference(reference) for reference in held.references]),
            *section("Evidence", citing.evidence_rows(model, filter(None, [held.bound, *held.evidence]))),
        ]
        return Detail(joined([strong(held.name), "type"]), rows)

    def _overrides(self, held: EntityType) -> list[str]:
        model = self.model
        about_types = [one for one in model.overrides if one.about == "type"]
        own = (one for plan in model.plans_of(held.id)[:1] for one in overrides_on(model, about_types, plan.tool))
        return [describe_override(one, model) for one in own]

    def _completeness(self, held: EntityType) -> Span:
        return muted(", complete") if self.model.initial.is_complete(held.id) else warn(", and there may be more")

    def _count(self, held: EntityType) -> int:
        return self.session.entity_counts().get(held.id, 0)

    def _fields(self, item: Link) -> list[FieldStatistics]:
        held = self.model.types.get(item.target) if item.kind == "type" else None
        return field_statistics(self.session.state, held) if held else []

    def _volatile(self, held: EntityType) -> list[Row]:
        names = ", ".join(map(dotted, held.volatile_fields))
        return [fact("Volatile", warn(names), muted(" may change with no write"))] if names else []

    def _field_table(self, fields: list[FieldStatistics], values: Mapping[str, ValueSummary]) -> list[Row]:
        widest = max((width_of([one.name]) for one in fields), default=0)
        name = Column("name", min(max(widest, len("name")), _WIDEST_NAME))
        columns = Columns([name, Column("type", 7), Column("values")])

        def row(one: FieldStatistics) -> Row:
            kind = next((kind for kind in one.kinds if kind != "null"), "null")
            notes: list[Part | list[Part]] = [
                _values(values.get(one.name, ValueSummary())),
                muted(", ".join(f"or {other}" for other in one.kinds if other != kind)),
                warn(f"in {one.present:,} of {one.total:,}" if one.present < one.total else ""),
                warn("volatile" if one.volatile else ""),
            ]
            cells = [Cell([Span(one.name, "name")]), Cell([muted(kind)]), Cell(joined(notes, "  "))]
            return Row(cells, columns, _FIELD_LINES, topic=Topic(pointer=join("", one.name), value=one.name))

        return section("Fields", chained([titles(columns)], each(fields, row))) if fields else []

    def _tools(self, held: EntityType) -> list[Row]:
        model = self.model
        plans = model.plans_of(held.id)
        writes = [write for write in model.writes.values() if write.type_id == held.id]
        marks: list[tuple[str, Span, str]] = [(plan.tool, glyph_of(self.model, plan), plan.kind) for plan in plans]
        marks += [(write.tool, muted("→"), write.effect) for write in writes]
        return [bullet(citing.cite_tool(model, tool), muted(f"  {what}"), mark=mark) for tool, mark, what in marks]

    def _reference(self, reference: Relation) -> Row:
        verb = " holds a copy from " if reference.embedded else " names "
        target = citing.cite_type(self.model, reference.parent)
        evidence = reference.evidence
        return bullet(
            citing.override_mark(evidence is not None and evidence.rule == OVERRIDE_RULE),
            *(Span(dotted(reference.field), "name"), verb, target, f" by their {dotted(reference.key)}. "),
            *citing.cite_records(evidence.ordinals if evidence else ()),
            topic=Topic(pointer=reference.field),
        )

    def _document(self, key: str) -> Detail:
        document = self.session.state.documents[key]
        rows = [
            *review_rows(self.session, self.subject("plan", document.tool)),
            fact("Read by", citing.cite_tool(self.model, document.tool)),
            *([fact("For", document.viewer)] if document.viewer else []),
            fact("Seen in", *citing.cite_records(document.ordinals)),
            *section("Value", json_rows(document.value)),
        ]
        return Detail(joined([strong(document.path), "document"]), rows)


def _values(summary: ValueSummary) -> list[Part]:
    if summary.choices:
        return joined([[_value(value), muted(f" ×{count:,}")] for value, count in summary.choices])
    if summary.range:
        return [_value(summary.range[0]), muted(" to "), _value(summary.range[1])]
    if summary.distinct == 1:
        return [muted("always "), _value(summary.samples[0])]
    if not summary.samples:
        return [muted("always empty" if summary.in_arrays else "")]
    shown = summary.samples[:2] if len(as_text(summary.samples[0])) < _SAMPLE_LENGTH // 2 else summary.samples[:1]
    more = summary.distinct - len(shown)
    return [*joined(map(_value, shown), muted(", ")), muted(f" +{more:,}" if more > 0 else "")]


def _value(value: Json) -> Span:
    if type(value) is dict and value:
        return muted(shortened(f"{{{', '.join(value)}}}", _SAMPLE_LENGTH))
    tone = "string" if type(value) is str else "plain"
    return Span(shortened(as_text(value) or '""', _SAMPLE_LENGTH), tone)
