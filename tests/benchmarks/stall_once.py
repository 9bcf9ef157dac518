"""Opens a capture in the UI, and prints the event loop's longest stall and the seconds that loading took."""

import asyncio
import os
import sys
import tempfile
import time
from functools import partialmethod
from pathlib import Path

from stateview.workspace.options import Options
from stateview_tui import app

_BEAT_SECONDS = 0.005
_READS_AFTER_SECONDS = 1


async def watch(pilot):
    """Goes on a little past loading, to catch the first drawing of the panes and any deferred collection."""
    started = last = loaded = time.perf_counter()
    longest = 0
    while last - loaded < _READS_AFTER_SECONDS:
        is_loading = type(pilot.app.screen).__name__ != "Workbench" and not pilot.app.refusal
        await asyncio.sleep(_BEAT_SECONDS)
        now = time.perf_counter()
        longest, last = max(longest, now - last - _BEAT_SECONDS), now
        loaded = now if is_loading else loaded
    print(longest, loaded - started, file=sys.__stdout__)
    pilot.app.exit()


if __name__ == "__main__":
    app.StateviewApp.run = partialmethod(app.StateviewApp.run, headless=True, size=(120, 36), auto_pilot=watch)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STATEVIEW_DATA_DIR"] = folder
        sys.exit(app.run(Path(sys.argv[1]), Options(no_cache=True)))
