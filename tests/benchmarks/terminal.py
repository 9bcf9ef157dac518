"""A program on a pseudo-terminal, timed as its user would feel it."""

import os
import pty
import select
import subprocess
import tempfile
import termios
import time
from contextlib import contextmanager

_SIZE = (36, 120)
_QUIET_SECONDS = 0.25
_PATIENCE_SECONDS = 300
_FOLDERS = ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "STATEVIEW_DATA_DIR")


class Terminal:
    def __init__(self, descriptor, started):
        self._descriptor = descriptor
        self._started = started

    def wait_for(self, text):
        """The seconds from launch until the text is drawn."""
        seen = b""
        while text.encode() not in seen:
            seen = seen[-100:] + self._read_or_fail()
        return time.perf_counter() - self._started

    def settle(self):
        """When the last output came, before a quiet spell."""
        last = time.perf_counter()
        while self._read(_QUIET_SECONDS):
            last = time.perf_counter()
        return last

    def press(self, key):
        """The seconds from the key to the end of the drawing that it causes."""
        pressed = time.perf_counter()
        os.write(self._descriptor, key.encode())
        self._read_or_fail()
        return self.settle() - pressed

    def _read_or_fail(self):
        if data := self._read(_PATIENCE_SECONDS):
            return data
        raise TimeoutError("the program drew nothing")

    def _read(self, timeout):
        ready, _, _ = select.select([self._descriptor], [], [], timeout)
        return os.read(self._descriptor, 1 << 16) if ready else b""


@contextmanager
def launched(*command):
    """With empty home and data folders, so that it neither reads nor changes the user's own."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, _SIZE)
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "TERM": "xterm-256color", **dict.fromkeys(_FOLDERS, home)}
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, cwd=home)
        os.close(theirs)
        try:
            yield Terminal(ours, started)
        finally:
            process.kill()
            process.wait()
            os.close(ours)
