"""The forecast beside the share of each application's new reads that really agree."""

import argparse
import time
from statistics import mean

from stateview.review.compare import compare
from stateview.workspace.probes import read_probes
from tests.support.applications import APPLICATIONS


def measure(application):
    """The forecast and the real share in percent, and the forecast's time over that of opening the capture."""
    started = time.process_time()
    workspace = application.open(show_secrets=True)
    opened = time.process_time()
    forecast = workspace.forecast()
    cost = (time.process_time() - opened) / (opened - started)
    probes = read_probes([application.folder / "probe-reads.har.gz"], workspace.options)
    return 100 * (forecast.reads or 0), compare(workspace.model, probes, ignored=application.ignored).percent, cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="APPLICATION")
    errors = []
    for name in parser.parse_args().names or APPLICATIONS:
        expected, real, cost = measure(APPLICATIONS[name])
        errors.append(expected - real)
        print(f"{name:18} forecast {expected:3.0f}%  real {real:3.0f}%  {errors[-1]:+4.0f}  {cost:.1f}×", flush=True)
    print(f"mean error {mean(map(abs, errors)):.1f}, from {min(errors):+.0f} to {max(errors):+.0f}")


if __name__ == "__main__":
    main()
