"""The review as Markdown, fit for a pull request."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Final

from stateview.capture.secrets import mask_text
from stateview.learning.plans.coverage import Grade, coverage_of
from stateview.model.model import Model
from stateview.review.diagnosis import diagnose
from stateview.review.forecast import Forecast
from stateview.review.markdown import code, prose, table
from stateview.review.overrides import describe_override, takes_effect
from stateview.review.report_overview import overview_blocks
from stateview.review.subjects import Subject
from stateview.review.summary import coverage_text, grades_text, model_counts
from stateview.review.verdicts import Verdicts
from stateview.review.wording import plain_conclusion, readable
from stateview.values.text import counted

_SECTIONS: Final = {"flagged": "Flagged", "stale": "Stale", "unreviewed": "Unreviewed", "accepted": "Accepted"}


def render_report(model: Model, verdicts: Verdicts, forecast: Forecast | None = None) -> str:
    """It holds no date or path of this machine, so the same review gives the same text."""
    return _Report(model, verdicts).render(forecast)


class _Report:
    def __init__(self, model: Model, verdicts: Verdicts) -> None:
        self._model = model
        self._verdicts = verdicts
        self._by_status: dict[str, list[Subject]] = {status: [] for status in _SECTIONS}
        for subject in verdicts.subjects:
            standing = verdicts.standing(subject)
            if not subject.noise or standing.status != "unreviewed" or standing.comment:
                self._by_status[standing.status].append(subject)

    def render(self, forecast: Forecast | None) -> str:
        model = self._model
        applied = (one for one in model.overrides if takes_effect(one, model))
        blocks = [
            [f"# Review of {self._code(model.capture.name)}"],
            [self._verdict()],
            self._figures(),
            *overview_blocks(self._verdicts, forecast),
            *self._marks("flagged"),
            *self._marks("stale"),
            *self._list("Overrides", (describe_override(override, model) for override in applied)),
            *self._unserved("Failing plans", self._failures("failing")),
            *self._unserved("Partly computed plans", self._failures("partly")),
            *self._unserved("Withheld writes", self._withheld()),
            *self._marks("unreviewed"),
            *self._marks("accepted"),
            *self._list("Entries that match nothing in this capture", self._verdicts.unmatched),
            *self._list("Limitations", model.limitations),
        ]
        return "\n\n".join(map("\n".join, blocks)) + "\n"

    def _verdict(self) -> str:
        verdicts = self._verdicts
        waiting: Counter[str] = Counter(verdicts.standing(subject).status for subject in verdicts.outstanding)
        if not waiting:
            return f"**Complete:** {counted(verdicts.total, 'inference')} accepted."
        parts = ", ".join(f"{waiting[status]} {status}" for status in _SECTIONS if status in waiting)
        return f"**Not complete:** {parts}. Reviewed: {verdicts.reviewed} of {verdicts.total}."

    def _figures(self) -> list[str]:
        model, figures = self._model, model_counts(self._model)
        noise = len(self._verdicts.subjects) - self._verdicts.total
        entities = sum(len(collection.entities) for collection in model.initial.collections.values())
        return [
            f"- Capture: {counted(figures.records, 'record')}, origin {self._code(model.manifest.origin)}, "
            f"{model.profile.name} rules",
            f"- State: {counted(entities, 'entity', 'entities')} of {counted(len(model.types), 'type')}",
            f"- Reads: {grades_text(figures)}",
            f"- Writes: {figures.writes_served} of {figures.writes} served",
            *([f"- Folded as noise, and needing no review: {noise}"] if noise else []),
        ]

    def _marks(self, status: str) -> list[list[str]]:
        rows = list(map(self._row, self._by_status[status]))
        header = ["Kind", "Subject", "Conclusion", "Comment"]
        if not any(row[-1] for row in rows):
            header, rows = header[:-1], [row[:-1] for row in rows]
        return _section(_SECTIONS[status], len(rows), table(header, rows))

    def _row(self, subject: Subject) -> list[str]:
        standing = self._verdicts.standing(subject)
        conclusion = self._prose(plain_conclusion(subject.conclusion, self._model))
        if subject.kind == "plan" and not (plan := self._model.plans[subject.key]).reason:
            conclusion += f" ({coverage_text(self._model, plan)})"
        if standing.was:
            conclusion += f" (**was:** {self._prose(plain_conclusion(standing.was, self._model))})"
        comment = " ".join(standing.comment.split())
        return [subject.kind, self._code(subject.label), conclusion, self._prose(comment)]

    def _failures(self, grade: Grade) -> list[tuple[str, str]]:
        tools = (tool for tool, plan in self._model.plans.items() if coverage_of(self._model, plan).grade == grade)
        diagnoses = ((tool, diagnose(self._model, tool)) for tool in tools)
        return [(tool, diagnosis.sentence) for tool, diagnosis in diagnoses if diagnosis]

    def _withheld(self) -> list[tuple[str, str]]:
        return [(tool, write.reason.sentence) for tool, write in self._model.writes.items() if write.reason]

    def _unserved(self, title: str, entries: Sequence[tuple[str, str]]) -> list[list[str]]:
        tools = self._model.manifest.tools
        rows = [[self._code(tools[tool].label), self._prose(why)] for tool, why in entries]
        return _section(title, len(rows), table(["Route", "Why"], rows))

    def _list(self, title: str, sentences: Iterable[str]) -> list[list[str]]:
        items = [f"- {self._prose(sentence)}" for sentence in sentences]
        return _section(title, len(items), items)

    def _code(self, text: str) -> str:
        return code(mask_text(readable(text, self._model), self._model.capture))

    def _prose(self, text: str) -> str:
        return prose(mask_text(readable(text, self._model), self._model.capture))


def _section(title: str, count: int, lines: list[str]) -> list[list[str]]:
    return [[f"## {title} ({count})"], lines] if count else []
