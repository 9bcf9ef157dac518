"""A small capture and its review, to hand on."""

from __future__ import annotations

from pathlib import Path

from stateview.model.model import Model
from stateview.review.entries import Review
from stateview.workspace.options import Options


def export(path: Path, model: Model, review: Review, source: Path | bytes, options: Options) -> tuple[Path, Path]:
    raise NotImplementedError
