"""A small capture and its review, to hand on."""

from __future__ import annotations

import gzip
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from stateview.basis.errors import InputError
from stateview.basis.overrides import LeaveOut, OutOfScope
from stateview.capture.export import export_har
from stateview.capture.records import Capture
from stateview.capture.secrets.emails import EmailReplacer
from stateview.capture.secrets.names import STAND_IN_PREFIX
from stateview.capture.secrets.parts import map_strings
from stateview.dialects.captures import unlowered
from stateview.model.model import Model
from stateview.model.timeline import Part
from stateview.review.files import describe_failure, write_atomically
from stateview.review.marks import Review, merge
from stateview.review.storage import read_review, review_path_for, write_review
from stateview.serving.files import is_asset
from stateview.workspace.learned import Learned
from stateview.workspace.pages import is_textual

# What these leave out is not exported, so they would match nothing there.
_REMOVALS = (LeaveOut, OutOfScope)
_STAND_IN = re.compile(rf"{STAND_IN_PREFIX}(?:[0-9a-f]{{12}}|\d+)".encode())


@dataclass(frozen=True, slots=True)
class Exported:
    har: Path
    review: Path
    masked: Mapping[str, int]
    """By what they were called, how many different secrets the export has stand-ins for."""
    emails: int = 0


def export(
    path: Path, learned: Learned, review: Review, inputs: Iterable[Path], *, assets: bool, replace_emails: bool
) -> Exported:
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
    capture, emails = unlowered(learned.model.capture), EmailReplacer()
    kept = learned.pages.index.records if assets else []
    files = {record.ordinal: content for record in kept if (content := learned.pages.content(record)) is not None}
    ordinals = sorted({*_api_ordinals(learned.model), *(record.ordinal for record in kept)})
    if replace_emails:
        capture, files, ours = _without_emails(capture, ordinals, files, ours, emails)
    har = export_har(capture, ordinals, files)
    try:
        write_atomically(path, gzip.compress(har, mtime=0) if path.suffix == ".gz" else har)
        write_review(review_path, merge(Review(), ours, Review(earlier.marks)))
    except OSError as error:
        raise InputError(f"The export cannot be written to {path}: {describe_failure(error)}.") from None
    stand_ins = {found.decode() for content in (har, *files.values()) for found in _STAND_IN.findall(content)}
    masked = Counter(capture.vault.names.get(stand_in, "unnamed") for stand_in in stand_ins)
    return Exported(path, review_path, dict(sorted(masked.items())), len(emails.names))


def _without_emails(
    capture: Capture, ordinals: list[int], files: dict[int, bytes], review: Review, emails: EmailReplacer
) -> tuple[Capture, dict[int, bytes], Review]:
    records = {
        ordinal: emails.record(capture.records[ordinal].masked or capture.records[ordinal]) for ordinal in ordinals
    }
    vault = replace(capture.vault, claims=map_strings(dict(capture.vault.claims), emails.text))
    pages = {
        ordinal: emails.text(content.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")
        for ordinal, content in files.items()
        if is_textual(records[ordinal].response.media_type) and not is_asset(records[ordinal])
    }
    from stateview.review.formats.review_file import decode_review, encode_review

    changed_review = decode_review(emails.text(encode_review(review).decode()).encode(), "The review")
    return replace(capture, records=records, vault=vault), files | pages, changed_review


def _api_ordinals(model: Model) -> list[int]:
    """The tools' records, and any other write that the timeline counts, such as a form's."""
    writes = (entry.ordinal for entry in model.timeline.entries.values() if entry.part is Part.WRITE)
    handshakes = (at for own in model.manifest.excluded if own.reason == "no-result" for at in own.ordinals)
    records = map(model.capture.records.__getitem__, (*model.manifest.matches, *writes, *handshakes))
    return sorted({record.lowered.exchange.ordinal if record.lowered else record.ordinal for record in records})
