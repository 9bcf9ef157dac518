"""One open capture. The UI, the command line and the servers all act through it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.limits import Budget, refusing_what_does_not_fit
from stateview.basis.overrides import Override
from stateview.basis.progress import Progress
from stateview.capture import read_capture
from stateview.capture.body_files import BodyFiles
from stateview.capture.secrets import mask_text
from stateview.model.plans import SelfTest
from stateview.review.forecast import Forecast
from stateview.review.marks import Review, Verdict, merge
from stateview.review.masking import PathMask, without_secrets
from stateview.review.overrides import with_overrides
from stateview.review.storage import ReviewFile, review_path_for
from stateview.review.subjects import Subject
from stateview.review.verdicts import Verdicts
from stateview.values.text import counted
from stateview.workspace.learned import Learned
from stateview.workspace.options import Options
from stateview.workspace.stand_in import StandIn

if TYPE_CHECKING:
    from stateview.learning.driver import OnTypes
    from stateview.review.suggestions import Suggestion
    from stateview.workspace.exporting import Exported
    from stateview.workspace.previews import Preview


class Reextraction(NamedTuple):
    sentence: str
    """What changed, such as `2 plans now pass, 1 now fails`."""
    notices: tuple[str, ...] = ()
    """What happened when the review was saved, if it is worth telling."""


class Workspace(StandIn):
    """A stand-in, plus the review that corrects it. Safe to use from several threads."""

    def __init__(
        self,
        source: Path | bytes,
        options: Options,
        file: ReviewFile,
        progress: Progress | None,
        on_types: OnTypes | None = None,
    ) -> None:
        notices = file.load()
        context = _context(options, file.review.overrides, progress)
        capture = read_capture(source, context, show_secrets=options.show_secrets, also=options.also)
        self._file = file
        self._mask = PathMask(capture)
        bodies = BodyFiles(capture, [source, *options.also], context)
        corrected = replace(context, overrides=self._review.overrides)
        learned = Learned.of(capture, corrected, bodies, cached=not options.no_cache, on_types=on_types)
        super().__init__(learned, Verdicts(learned.model, self._review))
        self.options = options
        self.warnings = (*notices, *_review_warnings(options, self.verdicts))
        """Sentences for stderr or a toast."""
        self._inputs = [path for path in (source, file.path, *options.also) if isinstance(path, Path)]
        self._editing = Lock()
        self._extracting = Lock()
        self._override_history: list[tuple[Review, Review]] = []
        self._previous: Learned | None = None
        self._previewed: Learned | None = None

    @classmethod
    def open(
        cls,
        source: Path | bytes,
        options: Options,
        progress: Progress | None = None,
        *,
        review_path: Path | None = None,
        on_types: OnTypes | None = None,
    ) -> Workspace:
        """`review_path` stands in for `CAPTURE.review.json`. Raises InputError or Cancelled."""
        beside = review_path_for(source) if isinstance(source, Path) else None
        with refusing_what_does_not_fit():
            return cls(source, options, ReviewFile(options.review or review_path or beside), progress, on_types)

    @property
    def review_path(self) -> Path | None:
        return self._file.path

    @property
    def overrides(self) -> tuple[Override, ...]:
        """Those in effect."""
        return self.model.overrides

    def mark(self, subject: Subject, verdict: Verdict | None) -> tuple[str, ...]:
        """None clears the verdict. Returns notices about the save."""
        with self._editing:
            return self._save(self.verdicts.marked(subject, verdict), self._learned)

    def mark_all(self, subjects: Iterable[Subject], verdict: Verdict | None) -> tuple[str, ...]:
        """In one save. `verdicts.proved` holds those that are safe to accept so. Returns notices about the save."""
        with self._editing:
            return self._save(self.verdicts.all_marked(subjects, verdict), self._learned)

    def comment(self, subject: Subject, text: str) -> tuple[str, ...]:
        """An empty text removes the comment. Returns notices about the save."""
        with self._editing:
            return self._save(
                self.verdicts.commented(subject, mask_text(text.strip(), self.model.capture)), self._learned
            )

    def apply_override(self, override: Override, progress: Progress | None = None) -> Reextraction:
        return self.apply_overrides([override], progress)

    def apply_overrides(self, added: Iterable[Override], progress: Progress | None = None) -> Reextraction:
        """Extracts again and resets the live state. After Cancelled or InputError everything is as it was."""
        return self._edit_overrides(lambda held: self._with(held, added), progress)

    def preview_overrides(
        self, added: Iterable[Override], removed: Iterable[Override] = (), progress: Progress | None = None
    ) -> Preview:
        """Nothing changes. The extraction is kept, so that applying the same overrides next is quick."""
        from stateview.workspace.previews import preview_of

        current, gone = self._learned, set(removed)
        wanted = self._with(tuple(one for one in self._review.overrides if one not in gone), added)
        self._previewed = learned = self._learned_under(wanted, progress)
        return preview_of(current.model, learned.model, progress or Progress())

    def remove_override(self, override: Override, progress: Progress | None = None) -> Reextraction:
        return self._edit_overrides(lambda held: tuple(other for other in held if other != override), progress)

    @property
    def can_undo_override(self) -> bool:
        return bool(self._override_history)

    def undo_override(self, progress: Progress | None = None) -> Reextraction:
        """Takes back the last change to the overrides, and keeps any that another window made since."""
        with self._extracting:
            if not self._override_history:
                raise InputError("There is no override to undo.")
            before, after = self._override_history[-1]
            held = self._held_overrides()
            result = self._reextract(held, merge(after, before, held), progress)
            self._override_history.pop()
            return result

    def suggestions(self, tool: str, progress: Progress | None = None) -> tuple[Suggestion, ...]:
        """Overrides that were tried on a failing plan or write, and mended it."""
        return self._learned.suggestions(tool, progress)

    def forecast(self, progress: Progress | None = None) -> Forecast | None:
        """Slow the first time: it learns again without some calls. None under `no_forecast`. It changes no answer."""
        return None if self.options.no_forecast else self._learned.forecast(progress)

    def self_test(self, tool: str, progress: Progress | None = None) -> SelfTest | None:
        return self._learned.self_test(tool, progress)

    def known_self_test(self, tool: str) -> SelfTest | None:
        return self._learned.known_self_test(tool)

    def settled_doubts(self, progress: Progress | None = None) -> tuple[str, ...]:
        """What the further recordings settled that the first left open."""
        return self._learned.settled_doubts(progress)

    def export(self, path: Path, *, assets: bool = False, replace_emails: bool = False) -> Exported:
        """Writes a small HAR without secrets and its review file. Raises InputError."""
        from stateview.workspace.exporting import export

        review = self._mask.hide(Review(self._review.marks, self.overrides))
        return export(path, self._learned, review, self._inputs, assets=assets, replace_emails=replace_emails)

    @property
    def _review(self) -> Review:
        return self._mask.show(self._file.review)

    def _with(self, held: tuple[Override, ...], added: Iterable[Override]) -> tuple[Override, ...]:
        return with_overrides(self.model, held, (without_secrets(one, self.model.capture) for one in added))

    def _held_overrides(self) -> Review:
        return Review(overrides=self._review.overrides)

    def _edit_overrides(
        self, edit: Callable[[tuple[Override, ...]], tuple[Override, ...]], progress: Progress | None
    ) -> Reextraction:
        with self._extracting:
            before = self._held_overrides()
            after = Review(overrides=edit(before.overrides))
            result = self._reextract(before, after, progress)
            if after != before:
                self._override_history.append((before, after))
            return result

    def _learned_under(self, overrides: tuple[Override, ...], progress: Progress | None) -> Learned:
        for kept in (self._previous, self._previewed):
            if kept and kept is not self._learned and kept.model.overrides == overrides:
                return kept
        return self._learned.again(overrides, progress)

    def _reextract(self, held: Review, wanted: Review, progress: Progress | None) -> Reextraction:
        from stateview.review.model_changes import compare_models

        current, learned = self._learned, self._learned_under(wanted.overrides, progress)
        sentence = compare_models(current.model, learned.model).sentence
        if progress:
            progress.check()
        with self._editing:
            # Marks, and another window's overrides, may have arrived while the learner ran.
            notices = self._save(merge(held, wanted, self._review), learned)
        self._previous = current
        if not self.options.no_cache:
            learned.keep_in_cache()
        return Reextraction(sentence, notices)

    def _save(self, review: Review, learned: Learned) -> tuple[str, ...]:
        notices = self._file.save(self._mask.hide(review))
        self._adopt(learned, Verdicts(learned.model, self._review))
        return notices


def _context(options: Options, overrides: tuple[Override, ...], progress: Progress | None) -> Context:
    profile = options.profile
    rules = None if options.template_rules is None else frozenset(options.template_rules)
    return Context(profile, overrides, options.origin, rules, progress or Progress(), Budget(profile.limits.budget))


def _review_warnings(options: Options, verdicts: Verdicts) -> Iterator[str]:
    if options.review and not os.path.lexists(options.review):
        yield f"The review file {options.review} does not exist yet."
    if unmatched := verdicts.unmatched:
        count = counted(len(unmatched), "entry of the review matches", "entries of the review match")
        more = f"; and {len(unmatched) - 3} more, which the report lists" if len(unmatched) > 3 else ""
        yield f"{count} nothing in this capture, and will be kept: {'; '.join(unmatched[:3])}{more}."
