"""What is printed when the UI fails."""

from __future__ import annotations

import traceback


def crash_report(error: BaseException | None) -> str:
    """Where it failed, and no more: a variable or an exception's message could hold a credential."""
    if error is None:
        return "stateview stopped on an internal error. Your review is saved.\n"
    frames = "".join(traceback.format_tb(error.__traceback__))
    return (
        f"stateview stopped on an internal error ({type(error).__name__}). Your review is saved.\n"
        "Please report it with these lines, which hold nothing from your capture.\n\n" + frames
    )
