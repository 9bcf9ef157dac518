"""Other recordings of the application, read as the capture was."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from stateview.basis.context import Context
from stateview.basis.limits import Budget
from stateview.basis.progress import Progress
from stateview.capture import read_capture
from stateview.capture.records import Capture
from stateview.workspace.options import Options


def read_probes(sources: Sequence[Path | bytes], options: Options, progress: Progress | None = None) -> list[Capture]:
    profile = options.profile
    context = Context(profile, progress=progress or Progress(), budget=Budget(profile.limits.budget))
    return [read_capture(source, context, show_secrets=options.show_secrets) for source in sources]
