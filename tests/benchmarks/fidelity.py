"""Agreement with real applications on calls that their captures never made: `make fidelity`."""

import argparse
from itertools import groupby
from statistics import mean

from tests.support.applications import APPLICATIONS


def row(name, agreements):
    """Means over applications, except that the last figure is pooled."""
    sure = [comparison.sure for found in agreements for comparison in (found.reads, found.writes)]
    figures = (
        mean(found.reads.percent for found in agreements),
        mean(found.writes.percent for found in agreements),
        mean(100 * found.reads.sure.total / found.reads.total for found in agreements),
        100 * sum(share.agreed for share in sure) / max(1, sum(share.total for share in sure)),
    )
    return f"| {name} | " + " | ".join(f"{figure:.1f}%" for figure in figures) + " |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="APPLICATION")
    parser.add_argument("--strict", action="store_true")
    parser.add_argument("--show-secrets", action="store_true")
    asked = parser.parse_args()
    print("| Application | Reads | Writes | Sure | Right |\n|---|--:|--:|--:|--:|")
    chosen = [APPLICATIONS[name] for name in asked.names or APPLICATIONS]
    for kind, applications in groupby(chosen, key=lambda application: application.kind):
        agreements = []
        for application in applications:
            workspace = application.open(strict=asked.strict, show_secrets=asked.show_secrets)
            agreements.append(application.agreement(workspace))
            print(row(application.name, agreements[-1:]), flush=True)
        print(row(f"**{kind}**", agreements))


if __name__ == "__main__":
    main()
