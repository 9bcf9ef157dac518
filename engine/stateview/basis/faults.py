"""stateview's own faults."""

from __future__ import annotations

from pathlib import PurePath
from traceback import extract_tb


def describe_fault(error: Exception) -> str:
    """The error's own text may quote a captured value, so only its kind and place are told."""
    frame = extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {PurePath(frame.filename).name}:{frame.lineno}"
