"""What is printed when the UI fails."""

from __future__ import annotations

import traceback

from textual.worker import WorkerFailed


def crash_report(error: BaseException) -> str:
    """Where it failed, and no more: a variable or an exception's message could hold a credential."""
    cause = error.error if isinstance(error, WorkerFailed) else error
    frames = "".join(traceback.format_tb(cause.__traceback__))
    return (
        f"stateview stopped on an internal error ({type(cause).__name__}). Your review is saved.\n"
        "Please report it with these lines, which hold nothing from your capture.\n\n" + frames
    )
