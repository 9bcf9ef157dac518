"""The dialog in which an override is picked, typed and previewed."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Final

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Input

from stateview.basis.overrides import Override
from stateview.basis.progress import Progress
from stateview.review.offers.offer import OverrideOffer
from stateview.review.override_offers import narrowed
from stateview.values.text import inert
from stateview.workspace import Workspace
from stateview.workspace.call_parsing import format_call
from stateview.workspace.previews import Preview
from stateview_tui.display import Link, Part, Span, bad, good, muted, strong, warn
from stateview_tui.jobs import Stages, start_job
from stateview_tui.keys import Scope, bindings
from stateview_tui.screens.dialogs import Dialog
from stateview_tui.widgets.bar import entitle, field
from stateview_tui.widgets.rows import Cell, Row, bullet, each, prose
from stateview_tui.widgets.sheet import Caption, Sheet
from stateview_tui.widgets.table import Table

_PAUSE_SECONDS: Final = 0.15
"""A row that the cursor only passes over starts no extraction."""
_SHOWN_CONCLUSIONS: Final = 2
_SHOWN_ANSWERS: Final = 6
_HINT: Final = "Type to narrow: order, rule, name, relate, answer…"


@dataclass(frozen=True, slots=True)
class Correction:
    added: tuple[Override, ...] = ()
    removed: tuple[Override, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    offer: OverrideOffer
    correction: Correction
    badge: Span = Span("")  # noqa: RUF009


class Offers(Table, can_focus=False):
    """The keys stay with the line that is typed in."""

    @property
    def cursor_tone(self) -> str:
        return "cursor"


class CorrectionPicker(Dialog[Correction]):
    BINDINGS: ClassVar[list[BindingType]] = bindings(Scope.CORRECTING)

    def __init__(
        self,
        workspace: Workspace,
        about: Sequence[str],
        first: Sequence[Entry],
        find_offers: Callable[[], Sequence[OverrideOffer]],
        last: Sequence[Entry],
    ) -> None:
        """`first` and `last` are always listed, around the offers, which may take a while to find.

        `about` names the type or route, and then the part of it.
        """
        super().__init__(" · ".join(filter(None, ["Correct", *about])))
        self._subject = about[0]
        self._trying: Stages | None = None
        self._workspace, self._first, self._find_offers, self._last = workspace, first, find_offers, last
        self._offers: Sequence[OverrideOffer] | None = None
        self._entries: Sequence[Entry] = ()
        self._typing: OverrideOffer | None = None
        """The offer whose value is being typed."""
        self._narrowed_by = ""
        self._chosen_by_click: object = None
        self._previews: dict[Correction, Preview] = {}
        self._input = Input(placeholder=_HINT, select_on_focus=False)
        self._table = Offers(id="offers")
        self._preview = Caption([], id="preview", classes="box")

    def compose(self) -> ComposeResult:
        with Vertical(id="card", classes="box -correcting"):
            yield field("›", self._input)
            yield self._table
            yield self._preview

    def on_mount(self) -> None:
        entitle(self._preview, [strong("What it would change")])
        start_job(self, "offers", lambda _: self._find_offers(), self._found)
        self.set_interval(2 * Stages.TICK_SECONDS, self._show_stage)
        self._list()

    def on_input_changed(self) -> None:
        if self._typing:
            self._show_preview()
        else:
            self._list()

    def on_input_submitted(self) -> None:
        if self._typing is None and self._input.value != self._narrowed_by:
            self._list()
        offer = self._entry.offer if self._entry else None
        if self._typing is None and offer and offer.typed:
            self._typing, self._input.value = offer, inert(offer.typed.text)
            self._input.action_end()
            self._table.show([prose(strong(offer.label.replace("…", ""))), prose(muted(offer.typed.help))])
            self._entitle("^u clears · ⏎ apply · Esc back")
            self._show_preview()
        elif isinstance(correction := self._correction(), Correction):
            self.answer(correction)

    def on_sheet_moved(self) -> None:
        self._show_preview()

    def on_sheet_followed(self, followed: Sheet.Followed) -> None:
        """A click shows a row's preview, and a second one takes it."""
        followed.stop()
        if followed.link.kind == "choice" and self._chosen_by_click == followed.link.target:
            self.on_input_submitted()
        self._chosen_by_click = followed.link.target

    def action_move(self, step: int) -> None:
        if self._typing is None:
            self._table.move_to(self._table.cursor + step)

    def action_close(self) -> None:
        if self._typing is None:
            self.answer(None)
        else:
            self._typing, self._input.value = None, self._narrowed_by
            self._list()

    @property
    def _entry(self) -> Entry | None:
        return self._entries[self._table.cursor] if self._entries and not self._typing else None

    def _found(self, offers: Sequence[OverrideOffer]) -> None:
        listed = {entry.correction for entry in self._first}
        self._offers = [offer for offer in offers if offer.typed or Correction((offer.override,)) not in listed]
        if self._typing is None:
            self._list()

    def _list(self) -> None:
        text = self._narrowed_by = self._input.value
        offers = narrowed(self._offers or (), text)
        first, last = ([one for one in side if _holds(one, text)] for side in (self._first, self._last))
        self._entries = entries = [*first, *(Entry(one, Correction((one.override,))) for one in offers), *last]
        self._chosen_by_click = None
        self._table.show(each(range(len(entries)), lambda at: _row(at, entries[at], self._subject)))
        hidden = len(self._offers or ()) - len(offers)
        self._entitle(
            f"{f'{hidden:,} more: type to find them · ' if hidden and not text else ''}↑↓ · ⏎ apply · Esc cancel"
        )
        self._show_preview()

    def _entitle(self, keys: str) -> None:
        self.KEYS_LINE = keys
        entitle(self.query_one("#card"), [strong(self._heading)], [keys])

    def _correction(self) -> Correction | Part:
        """What Enter would apply, or else what to say."""
        if self._typing and self._typing.typed:
            try:
                return Correction((self._typing.typed.make(self._input.value),))
            except ValueError as error:
                return warn(f"{str(error)[:1].upper()}{str(error)[1:]}.")
        if self._entry is None:
            nothing = "No correction here holds those words. Another row offers others: a field, a parameter, a call."
            return muted("Looking for corrections…" if self._offers is None else nothing)
        return (
            muted("⏎ lets you type it, and shows here what that changes.")
            if self._entry.offer.typed
            else self._entry.correction
        )

    def _show_preview(self) -> None:
        correction = self._correction()
        self.workers.cancel_group(self, "preview")
        self._trying = None
        if not isinstance(correction, Correction):
            self._preview.say([prose(correction)])
        elif correction in self._previews:
            self._preview.say(_preview_rows(self._previews[correction]))
        else:
            self._trying = Stages()
            self._show_stage()
            work, done = partial(self._work_out, correction), partial(self._worked_out, correction)
            start_job(self, "preview", work, done, refused=self._refused, progress=Progress(self._trying.hear))

    def _show_stage(self) -> None:
        if self._trying:
            self._preview.say([prose(muted(f"Trying it on the capture… {self._trying.names[-1].lower()}"))])

    def _refused(self, reason: str) -> None:
        self._trying = None
        self._preview.say([prose(bad(reason))])

    def _work_out(self, correction: Correction, progress: Progress) -> Preview:
        time.sleep(_PAUSE_SECONDS)
        progress.check()
        return self._workspace.preview_overrides(correction.added, correction.removed, progress)

    def _worked_out(self, correction: Correction, preview: Preview) -> None:
        self._previews[correction] = preview
        self._show_preview()


def _holds(entry: Entry, text: str) -> bool:
    return all(word in f"{entry.badge.text}{entry.offer.label}".casefold() for word in text.casefold().split())


def _row(number: int, entry: Entry, subject: str) -> Row:
    """The title names the subject, so the rows need not."""
    label = entry.offer.label.removesuffix(f" in {subject}").removesuffix(",")
    spans = [entry.badge, Span(label), muted(f"  {entry.offer.note}" if entry.offer.note else "")]
    return Row([Cell([span._replace(link=Link("choice", number)) for span in spans])], lines=2)


def _preview_rows(preview: Preview) -> list[Row]:
    if not preview.takes_effect:
        return [bullet("Nothing: this capture has nothing that it could apply to.", mark=warn("○"))]
    differing = f"{len(preview.answers)} of {preview.asked} calls tried would be answered otherwise"
    summary = differing if preview.answers else f"none of {preview.asked} calls tried would be answered otherwise"
    checks = "It fits the capture as well as now" if "conclusion" in preview.sentence else preview.sentence
    rows = [bullet(strong(checks), muted(f" · {summary}"), mark=bad("✗") if preview.harms else good("✓"))]
    rows += [Row([Cell([one], [Span("◆ ", "accent")])]) for one in preview.conclusions[:_SHOWN_CONCLUSIONS]]
    for one in preview.answers[:_SHOWN_ANSWERS]:
        rows.append(Row([Cell([warn(one.how), "  ", muted(format_call(one.call))], [muted("→ ")])]))
    return rows
