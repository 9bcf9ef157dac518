import gc
import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from stateview_tui.cli import run

# Snapshots are drawn in colour, whatever the terminal that runs the tests prefers.
os.environ.pop("NO_COLOR", None)
# Every test learns for itself, and leaves the user's cache alone.
os.environ["STATEVIEW_NO_CACHE"] = "1"
# Learning and drawing make many small objects, and collecting them at the usual rate is much of the tests' time.
gc.set_threshold(200_000)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def documents(self):
        """The JSON on stdout, one document a line."""
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def document(self):
        return json.loads(self.out)


@pytest.fixture
def command(capsys):
    """Runs the command line in this process."""

    def finish(*arguments):
        status = run([str(argument) for argument in arguments])
        return Finished(status, *capsys.readouterr())

    return finish


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    """Console history and the demo's review never reach the user's own folder."""
    monkeypatch.setenv("STATEVIEW_DATA_DIR", str(tmp_path_factory.mktemp("data")))
