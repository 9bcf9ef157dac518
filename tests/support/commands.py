"""The command line, in this process or in its own."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from tests.support.har import FIXTURES

DEMO = Path(str(files("stateview") / "demo.har"))
DEMO_PROBE = FIXTURES / "demo" / "probe.har"
STATEVIEW = [sys.executable, "-m", "stateview_tui"]


def demo_copy(folder):
    return Path(shutil.copy(DEMO, folder))


@contextmanager
def serving(capture, *flags, log=subprocess.DEVNULL):
    """A real server on a free port: its process and its address."""
    command = [*STATEVIEW, "serve", str(capture), "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.kill()
