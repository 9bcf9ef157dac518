"""Citations of records, tools, types and entities, and the sentences that carry them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Final

from stateview.basis.evidence import OVERRIDE_RULE, Evidence
from stateview.model.model import Model
from stateview.model.plans import Reason
from stateview.model.state import Entity
from stateview.review.wording import readable
from stateview_tui.display import Link, Part, Span, accent, bad, good, joined, linked, muted, warn
from stateview_tui.widgets.rows import Cell, Row, Topic, bullet, each, fact

_CITED_INLINE: Final = 5
_NAME = re.compile(r"`([^`]+)`")
_ORDINAL = re.compile(r"(?<![\w&/])#(\d{1,9})\b")


def cite_record(ordinal: int) -> Span:
    return linked(f"#{ordinal}", Link("record", ordinal))


def cite_records(ordinals: Sequence[int]) -> list[Part]:
    named = ordinals if len(ordinals) <= _CITED_INLINE else ordinals[: _CITED_INLINE - 2]
    more = len(ordinals) - len(named)
    return joined([*map(cite_record, named), muted(f"+{more:,}" if more else "")], " ")


def link_to_tool(model: Model, name: str) -> Link:
    return Link("write" if name in model.writes else "plan", name)


def cite_tool(model: Model, name: str) -> Part:
    tool = model.manifest.tools.get(name)
    return linked(tool.label, link_to_tool(model, name)) if tool else name


def cite_type(model: Model, type_id: str) -> Part:
    held = model.types.get(type_id)
    return linked(held.name, Link("type", type_id)) if held else type_id


def cite_entity(entity: Entity) -> Span:
    return linked(entity.id, Link("entity", (entity.collection, entity.id)))


def cite_call(text: str) -> Span:
    return linked(text, Link("call", text))


def sentence(model: Model, text: str, ordinals: Sequence[int] = ()) -> list[Part]:
    """The records that the text names become citations, and the other ordinals follow it."""
    parts: list[Part] = []
    named = set()
    for position, piece in enumerate(_ORDINAL.split(readable(text, model))):
        if position % 2 and int(piece) in model.capture.records:
            named.add(int(piece))
            parts.append(cite_record(int(piece)))
        else:
            parts += [f"#{piece}"] if position % 2 else _with_names(piece)
    return joined([parts, cite_records([ordinal for ordinal in ordinals if ordinal not in named])], " ")


def _with_names(text: str) -> list[Part]:
    """What a sentence puts in backticks is coloured instead."""
    return [Span(piece, "name") if position % 2 else piece for position, piece in enumerate(_NAME.split(text))]


def status_of(status: int) -> Span:
    return (good if 200 <= status < 300 else warn if status < 500 else bad)(str(status or "---"))


def record_topic(model: Model, ordinal: int) -> Topic:
    record = model.capture.records[ordinal]
    return Topic(ordinal=ordinal, call=record.call, body=record.selected, value=record.selected)


def record_row(model: Model, ordinal: int, mark: Part = muted("·"), *note: Part) -> Row:  # noqa: B008
    method, target = model.capture.records[ordinal].heading
    parts = [cite_record(ordinal), " ", *note, muted(f"{method} "), target]
    return Row([Cell(parts, [mark, " "])], topic=record_topic(model, ordinal))


def record_rows(model: Model, ordinals: Sequence[int], mark: Part = muted("·")) -> Sequence[Row]:  # noqa: B008
    return each(ordinals, lambda ordinal: record_row(model, ordinal, mark))


def unfolding(row: Row, model: Model, ordinals: Sequence[int]) -> Row:
    """A row that cites more records than it can name unfolds to all of them."""
    if len(ordinals) > _CITED_INLINE:
        row.children, row.starts_open = record_rows(model, ordinals, "   "), False
    return row


def override_mark(overridden: bool) -> Span:
    return accent("◆ " if overridden else "")


def evidence_parts(model: Model, evidence: Evidence) -> list[Part]:
    return [override_mark(evidence.rule == OVERRIDE_RULE), *sentence(model, evidence.sentence, evidence.ordinals)]


def evidence_rows(model: Model, entries: Iterable[Evidence]) -> list[Row]:
    rows = []
    for evidence in entries:
        topic = Topic(pointer=evidence.pointer) if evidence.pointer else None
        rows.append(unfolding(bullet(*evidence_parts(model, evidence), topic=topic), model, evidence.ordinals))
    return rows


def reason_rows(model: Model, reason: Reason) -> list[Row]:
    why = fact("Why", *sentence(model, reason.sentence, reason.ordinals), muted(f" ({reason.code})"))
    remedy = [fact("To mend it", *sentence(model, reason.remedy))] if reason.remedy else []
    return [unfolding(why, model, reason.ordinals), *remedy]
