"""The real applications in `fixtures/`, and how the stand-in's answers agree with theirs."""

from dataclasses import dataclass
from pathlib import Path

from stateview.review.compare import Comparison, compare
from stateview.workspace import Options, Workspace
from stateview.workspace.probes import read_probes
from tests.support.har import FIXTURES


@dataclass
class Agreement:
    reads: Comparison
    writes: Comparison


@dataclass(frozen=True)
class Application:
    folder: Path

    @property
    def name(self):
        return self.folder.name

    @property
    def kind(self):
        """How it was recorded: `sweeps`, `casual` or `dialects`."""
        return self.folder.parent.name

    @property
    def capture(self):
        return self.folder / "capture.har.gz"

    def open(self, **options):
        return Workspace.open(self.capture, Options(no_cache=True, **options))

    @property
    def ignored(self):
        unjudged = self.folder / "ignore.txt"
        return unjudged.read_text().split() if unjudged.exists() else []

    def agreement(self, workspace):
        files = [self.folder / "probe-reads.har.gz", self.folder / "probe-writes.har.gz"]
        reads, writes = (
            compare(workspace.model, [probe], ignored=self.ignored, evaluator=workspace.evaluate)
            for probe in read_probes(files, workspace.options)
        )
        return Agreement(reads, writes)


APPLICATIONS = {path.parent.name: Application(path.parent) for path in sorted(FIXTURES.glob("*/*/capture.har.gz"))}
