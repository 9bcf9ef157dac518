"""A server that the benchmark starts on loopback, and stops."""

import socket
import subprocess
import time

from tests.benchmarks.measuring import cost_at_exit

HOST = "127.0.0.1"
_PATIENCE_SECONDS = 120


class Server:
    """Once it has stopped, `cost` is that of its whole life."""

    def __init__(self, *command):
        with socket.create_server((HOST, 0)) as free:
            self.port = free.getsockname()[1]
        self.cost = None
        self._command = [*command, "--host", HOST, "--port", str(self.port)]

    def __enter__(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, self.port)) == 0:
                    return self
            time.sleep(0.1)
        self._process.kill()
        raise RuntimeError(f"{self._command[0]} did not start")

    def __exit__(self, *_):
        self._process.terminate()
        self.cost = cost_at_exit(self._process)
