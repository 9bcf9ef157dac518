"""Verdicts and overrides, as the analyst gives them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeAlias

from textual.screen import Screen

from stateview.basis.overrides import Override
from stateview.basis.progress import Progress
from stateview.review.marks import Verdict
from stateview.review.override_offers import OverrideOffer, offers_for
from stateview.review.overrides import describe_override, overrides_on
from stateview.review.subjects import Subject
from stateview.review.suggestions import Suggestion
from stateview.review.wording import readable
from stateview.values.pointers import dotted
from stateview.workspace.workspace import Reextraction
from stateview_tui.display import accent, good
from stateview_tui.jobs import Stages, start_job
from stateview_tui.screens.correcting import Correction, CorrectionPicker, Entry
from stateview_tui.screens.dialogs import Choice, Menu, TextPrompt
from stateview_tui.session import Extras, Ready, Session, Shown
from stateview_tui.widgets.rows import Topic

Edit: TypeAlias = Callable[[Progress], Reextraction]
"""Changes the overrides, and extracts again."""
_Hook: TypeAlias = Callable[[], None]

IS_BEHIND = "The new extraction is about to be shown. Give the verdict on that."
_NOTICE_SECONDS = 15
_CORRECTABLE = {"type_id", "tool", "ordinal", "exclusion", "call"}


class Reviewer:
    """It runs one learning job at a time: an extraction, or else the extra that the detail in view is waiting for."""

    def __init__(self, screen: Screen[None], session: Session, redraw: _Hook, marked: _Hook, reload: _Hook) -> None:
        self._screen, self._session = screen, session
        self._redraw, self._marked, self._reload = redraw, marked, reload
        self.extracting: Stages | None = None
        self._fetching: object = None

    def mark(self, subject: Subject | None, verdict: Verdict) -> None:
        workspace = self._session.workspace
        if subject := self._markable(subject):
            again = workspace.verdicts.standing(subject).status == verdict
            self._saved(workspace.mark(subject, None if again else verdict))

    def comment(self, subject: Subject | None) -> None:
        workspace = self._session.workspace

        def typed(about: Subject, text: str | None) -> None:
            if text is not None:
                self._saved(workspace.comment(about, text))

        if subject := self._markable(subject):
            question = TextPrompt(
                f"Comment on {readable(subject.label, workspace.model)}", workspace.verdicts.standing(subject).comment
            )
            self._screen.app.push_screen(question, partial(typed, subject))

    def offer_overrides(self, topic: Topic) -> None:
        if not topic.keys() & _CORRECTABLE and not self._session.model.overrides:
            self._screen.notify(
                "Nothing here can be corrected. Select a type, a field, a route, a parameter or a call."
            )
            return
        find_offers = partial(
            offers_for,
            self._session.model,
            type_id=topic.get("type_id"),
            tool=topic.get("tool"),
            parameter=topic.get("parameter"),
            pointer=topic.get("pointer"),
            ordinal=topic.get("ordinal"),
            exclusion=topic.get("exclusion"),
            call=topic.get("call"),
        )
        first, last = [*self._rival(topic), *self._suggested(topic)], self._removals(topic)
        picker = CorrectionPicker(self._session.workspace, self._about(topic), first, find_offers, last)
        if not self.extracting:  # The preview should not wait for work that is out of sight.
            self._screen.workers.cancel_group(self._screen, "learning")
            self._fetching = None
        self._screen.app.push_screen(picker, self._correct)

    def apply(self, overrides: Sequence[Override]) -> None:
        self.edit(partial(self._session.workspace.apply_overrides, overrides))

    def edit(self, edit: Edit | None) -> None:
        """Asks first, if that would lose writes."""
        if edit and self._session.workspace.has_writes:
            question = "Extracting again resets the state, and loses the writes that were made on it."
            choices: list[Choice[Edit | None]] = [
                Choice(["Keep the state, and change nothing"], None, "n"),
                Choice(["Reset it and extract"], edit, "y"),
            ]
            self._screen.app.push_screen(Menu[Edit | None]("Reset the state?", choices, question), self._extract)
        else:
            self._extract(edit)

    def fetch_extras(self) -> None:
        extras = self._session.extras
        key = next((key for key in extras.wanted if key not in extras.ready), None)
        if key is None or self.extracting or key == self._fetching:
            return

        def arrived(value: object) -> None:
            extras.ready[key], self._fetching = Ready(value), None
            if key in extras.wanted:
                self._redraw()

        self._fetching = key
        start_job(self._screen, "learning", extras.wanted[key], arrived, refused=lambda _: arrived(None))

    def tell(self, notices: Iterable[str]) -> None:
        for notice in notices:
            self._screen.notify(notice, severity="warning", timeout=_NOTICE_SECONDS)

    def _extract(self, edit: Edit | None) -> None:
        if edit is None:
            return
        self.extracting, self._fetching = Stages(), None

        def work(progress: Progress) -> tuple[Reextraction, Shown]:
            return edit(progress), self._session.prepare(progress)

        progress = Progress(self.extracting.hear)
        start_job(self._screen, "learning", work, self._extracted, refused=self._refused, progress=progress)

    def _extracted(self, outcome: tuple[Reextraction, Shown]) -> None:
        result, self._session.shown = outcome
        self.extracting, self._session.extras = None, Extras()
        self._reload()
        undo = " z undoes the last override." if self._session.workspace.can_undo_override else ""
        outcome_told = result.sentence.replace("No conclusion changed", "It is in effect, and no check changed")
        self._screen.notify(f"{outcome_told.removesuffix('.')}.{undo}", title="Extracted again")
        self.tell(filter(None, [*result.notices, self._session.shown.probe_problem]))

    def _refused(self, reason: str) -> None:
        self.extracting = None
        self._redraw()
        self._screen.notify(reason, title="Nothing was changed", severity="error")
        if self._session.is_behind:
            self._extract(lambda _: Reextraction("The change before it is in effect"))

    def _markable(self, subject: Subject | None) -> Subject | None:
        if subject is None:
            self._screen.notify("A verdict is given on a type, a plan, a role or a write. Select one, or press u.")
        elif self._session.is_behind:
            self._screen.notify(IS_BEHIND)
            return None
        return subject

    def _saved(self, notices: Iterable[str]) -> None:
        self._marked()
        self.tell(notices)

    def _suggestions(self, topic: Topic) -> Sequence[Suggestion]:
        tried = self._session.extras.ready.get(("suggestions", topic.get("tool")))
        return tried.value or () if tried else ()

    def _correct(self, correction: Correction | None) -> None:
        if correction and correction.removed:
            self.edit(partial(self._session.workspace.remove_override, correction.removed[0]))
        elif correction:
            self.apply(correction.added)
        self.fetch_extras()

    def _about(self, topic: Topic) -> tuple[str, str]:
        model = self._session.model
        kind, tool = model.types.get(topic.get("type_id") or ""), model.manifest.tools.get(topic.get("tool", ""))
        part = readable(topic.get("parameter") or dotted(topic.get("pointer", "")), model)
        return kind.name if kind else tool.label if tool else "", part

    def _rival(self, topic: Topic) -> list[Entry]:
        rival = topic.get("rival")
        if rival is None:
            return []
        offer = OverrideOffer(rival.override, readable(rival.label, self._session.model))
        return [Entry(offer, Correction((rival.override,)), good("This reading: "))]

    def _suggested(self, topic: Topic) -> list[Entry]:
        return [
            Entry(
                OverrideOffer(one.overrides[0], one.label, one.outcome), Correction(one.overrides), good("Suggested: ")
            )
            for one in self._suggestions(topic)
        ]

    def _removals(self, topic: Topic) -> list[Entry]:
        """A tool's own overrides; on any other row, all of them."""
        model, tool = self._session.model, topic.get("tool")
        held = overrides_on(model, model.overrides, tool) if tool else model.overrides
        offers = (OverrideOffer(one, describe_override(one, model)) for one in held)
        return [Entry(offer, Correction(removed=(offer.override,)), accent("Remove: ")) for offer in offers]
