"""What the UI was asked to open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stateview.workspace.options import Options


@dataclass(frozen=True, slots=True)
class Request:
    """With neither a capture nor the demo, the user is asked to pick one."""

    capture: Path | None = None
    options: Options = field(default_factory=Options)
    port: int | None = None
    probes: Sequence[Path] = ()
    demo: bool = False
