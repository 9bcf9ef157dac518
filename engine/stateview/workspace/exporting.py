"""A small capture and its review, to hand on."""

from __future__ import annotations

import gzip
import os
from collections.abc import Iterable
from pathlib import Path

from stateview.basis.errors import InputError
from stateview.basis.overrides import LeaveOut, OutOfScope
from stateview.capture.export import export_har
from stateview.model.model import Model
from stateview.model.timeline import Part
from stateview.review.files import describe_failure, write_atomically
from stateview.review.marks import Review, merge
from stateview.review.storage import read_review, review_path_for, write_review

# What these leave out is not exported, so they would match nothing there.
_REMOVALS = (LeaveOut, OutOfScope)


def export(path: Path, model: Model, review: Review, inputs: Iterable[Path]) -> tuple[Path, Path]:
    """Never writes over one of `inputs`. Marks that were made on an earlier export stay in its review file."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the file to write, such as {path / 'api.har'}.")
    review_path = review_path_for(path)
    for own in inputs:
        if os.path.realpath(own) in map(os.path.realpath, (path, review_path)):
            raise InputError(f"The export would overwrite {own}, which it is made from. Choose another name.")
    try:
        earlier = read_review(review_path) or Review()
    except InputError as error:
        raise InputError(f"{error} It will not be overwritten: move it, or export under another name.") from None
    ours = Review.of(review.marks, (override for override in review.overrides if not isinstance(override, _REMOVALS)))
    har = export_har(model.capture, _api_ordinals(model))
    try:
        write_atomically(path, gzip.compress(har, mtime=0) if path.suffix == ".gz" else har)
        write_review(review_path, merge(Review(), ours, Review(earlier.marks)))
    except OSError as error:
        raise InputError(f"The export cannot be written to {path}: {describe_failure(error)}.") from None
    return path, review_path


def _api_ordinals(model: Model) -> list[int]:
    """The tools' records, and any other write that the timeline counts, such as a form's."""
    writes = (entry.ordinal for entry in model.timeline.entries.values() if entry.part is Part.WRITE)
    return sorted({*model.manifest.matches, *writes})
