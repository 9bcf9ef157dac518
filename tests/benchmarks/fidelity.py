"""Agreement with real applications on calls that their captures never made: `make fidelity`."""

import argparse
from dataclasses import dataclass
from statistics import mean

from stateview.review.compare import Comparison, compare
from stateview.workspace import Options, Workspace
from stateview.workspace.probes import read_probes
from tests.support.har import FIXTURES

APPLICATIONS = FIXTURES / "apps"


@dataclass
class Agreement:
    reads: Comparison
    writes: Comparison

    @property
    def sure(self):
        return 100 * self.reads.sure.total / self.reads.total


def measure(name, options):
    folder = APPLICATIONS / name
    workspace = Workspace.open(folder / "capture.har.gz", options)
    unjudged = folder / "ignore.txt"
    ignored = unjudged.read_text().split() if unjudged.exists() else []
    probes = read_probes([folder / "probe-reads.har.gz", folder / "probe-writes.har.gz"], options)
    return Agreement(
        *(compare(workspace.model, [one], ignored=ignored, evaluator=workspace.evaluate) for one in probes)
    )


def row(name, agreements):
    """Means over applications, except that the last figure is pooled."""
    sure = [comparison.sure for found in agreements for comparison in (found.reads, found.writes)]
    figures = (
        mean(found.reads.percent for found in agreements),
        mean(found.writes.percent for found in agreements),
        mean(found.sure for found in agreements),
        100 * sum(share.agreed for share in sure) / max(1, sum(share.total for share in sure)),
    )
    return f"| {name} | " + " | ".join(f"{figure:.1f}%" for figure in figures) + " |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="APPLICATION")
    parser.add_argument("--strict", action="store_true")
    parser.add_argument("--show-secrets", action="store_true")
    asked = parser.parse_args()
    options = Options(strict=asked.strict, show_secrets=asked.show_secrets)
    print("| Application | Reads | Writes | Sure | Right |\n|---|--:|--:|--:|--:|")
    agreements = []
    for name in asked.names or sorted(folder.name for folder in APPLICATIONS.iterdir()):
        agreements.append(measure(name, options))
        print(row(name, agreements[-1:]), flush=True)
    print(row("**all**", agreements))


if __name__ == "__main__":
    main()
