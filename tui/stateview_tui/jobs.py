"""Slow work, off the UI's thread. In each group the latest job wins, and nothing waits for the one it replaced."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar, cast

from textual.dom import DOMNode
from textual.worker import WorkType

from stateview.basis.errors import InputError
from stateview.basis.limits import refusing_what_does_not_fit
from stateview.basis.progress import Cancelled, Progress

Result = TypeVar("Result")


class Stages:
    """What a job has reported so far. The job's thread writes it, and a timer on the UI's thread reads it."""

    TICK_SECONDS = 0.1

    def __init__(self) -> None:
        self.names = ["Starting"]
        self.share: float | None = None
        """How much of the last stage is done."""

    def hear(self, stage: str, done: int, total: int) -> None:
        name = stage[:1].upper() + stage[1:]
        if name != self.names[-1]:
            self.names = [*(earlier for earlier in self.names if earlier != name), name]
        self.share = done / total if total else None


def start_job(
    owner: DOMNode,
    group: str,
    work: Callable[[Progress], Result],
    done: Callable[[Result], object],
    *,
    refused: Callable[[str], object] | None = None,
    progress: Progress | None = None,
) -> None:
    """`done` and `refused` run on the UI's thread. A refusal is a notification unless `refused` takes it."""

    async def job() -> None:
        await _supervise(work, progress or Progress(), done, refused or partial(_complain, owner))

    owner.run_worker(cast("WorkType[None]", job), name=group, group=group, description=group, exclusive=True)


async def _supervise(
    work: Callable[[Progress], Result],
    progress: Progress,
    done: Callable[[Result], object],
    refused: Callable[[str], object],
) -> None:
    outcome: Future[Result] = Future()
    # Not the loop's pool: it would queue a keystroke behind abandoned work, and make quitting wait for a parse.
    threading.Thread(target=_work, args=(work, progress, outcome), daemon=True).start()
    try:
        result = await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        progress.cancel()
        raise
    except InputError as error:
        refused(str(error))
    except Cancelled:
        return
    else:
        done(result)


def _work(work: Callable[[Progress], Result], progress: Progress, outcome: Future[Result]) -> None:
    if outcome.set_running_or_notify_cancel():
        try:
            with refusing_what_does_not_fit():
                outcome.set_result(work(progress))
        except Exception as error:
            outcome.set_exception(error)


def _complain(owner: DOMNode, message: str) -> None:
    owner.app.notify(message, severity="error")
