"""How an inference stands: its result, the analyst's verdict, and the overrides that bear on it."""

from __future__ import annotations

from typing import Final

from stateview.model.model import Model
from stateview.model.plans import Plan
from stateview.review.overrides import describe_override, overrides_on
from stateview.review.subjects import Subject
from stateview.review.summary import glyph
from stateview.review.wording import plain_conclusion
from stateview_tui.display import Link, Part, Span, accent, bad, good, joined, muted, warn
from stateview_tui.panes.citing import override_mark
from stateview_tui.session import Browsable, Session
from stateview_tui.widgets.rows import Cell, Column, Row, fact

REVIEW_COLUMN: Final = Column("review", 6)
_TONES: Final = {"✓": "good", "✗": "bad", "!": "bad", "○": "muted"}
_MARKS: Final = {"unreviewed": muted("·"), "accepted": good("ok"), "flagged": bad("flag"), "stale": warn("stale")}


def toned(sign: str) -> Span:
    return Span(sign, _TONES.get(sign, "warn"))


def glyph_of(model: Model, plan: Plan) -> Span:
    return toned(glyph(model, plan))


def link_to(subject: Subject) -> Link:
    return Link(subject.kind, (subject.key, subject.parameter) if subject.kind == "role" else subject.key)


def tool_cell(session: Session, name: str, glyph: Part) -> Cell:
    """The method stays when a long template loses its start."""
    tool = session.model.manifest.tools[name]
    mark = override_mark(bool(overrides_on(session.model, session.model.overrides, name)))
    method, template = tool.heading
    return Cell([template], [glyph, " ", mark, muted(f"{method} ")], peers=() if tool.plain else session.paths)


def review_cell(session: Browsable, subject: Subject | None) -> Cell:
    if subject is None:
        return Cell(())
    standing = session.verdicts.standing(subject)
    return Cell([_MARKS[standing.status], accent("*" if standing.comment else "")])


def review_rows(session: Browsable, subject: Subject | None) -> list[Row]:
    if subject is None:
        return []
    standing = session.verdicts.standing(subject)
    verdict = Span(standing.status if standing.status != "unreviewed" else "", _MARKS[standing.status].tone)
    was, now = (plain_conclusion(one or "", session.model) for one in (standing.was, subject.conclusion))
    changed = f"It was judged as “{was}”, and is now “{now}”." if standing.was else ""
    words = joined([verdict, changed, accent(f"“{standing.comment}”" if standing.comment else "")])
    return [fact("Review", *words)] if words else []


def override_rows(session: Session, tool: str) -> list[Row]:
    overrides = overrides_on(session.model, session.model.overrides, tool)
    return [fact("Override", override_mark(True), describe_override(one, session.model)) for one in overrides]
