"""Why a conclusion was drawn, and why an answer may be wrong."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from stateview.values.pointers import Pointer

OVERRIDE_RULE: Final = "override"


@dataclass(frozen=True, slots=True)
class Evidence:
    rule: str
    """The catalogue entry's name, or OVERRIDE_RULE where the analyst decided."""
    sentence: str
    ordinals: tuple[int, ...] = ()
    pointer: Pointer | None = None


@dataclass(frozen=True, slots=True)
class Doubt:
    code: str
    message: str
