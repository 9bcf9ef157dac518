"""A real shortage of memory, which a library may meet before Python does."""

import gzip
import subprocess
import sys

import pytest

from tests.support.har import Har

CAPPED = """
import resource, sys
from stateview import InputError, extract
from stateview_tui.cli import run

held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 150_000_000,) * 2)
try:
    extract(sys.argv[1])
except InputError as error:
    print(error)
sys.exit(run(["extract", sys.argv[1]]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_capture_that_exhausts_the_memory_is_refused_by_the_api_and_by_the_command(tmp_path):
    har = Har()
    har.get("/api/rows", [{"id": number} for number in range(10_000)])
    har.entries *= 100
    path = tmp_path / "large.har.gz"
    path.write_bytes(gzip.compress(har.to_bytes(), compresslevel=1))

    finished = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True)

    assert finished.returncode == 2
    assert finished.stdout.startswith("Memory ran out") and "--budget" in finished.stdout
    assert finished.stderr.split() == ["stateview:", *finished.stdout.split()]
