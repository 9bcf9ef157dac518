"""Prints a Markdown table of ratios measured in one run. Exits 1 if one misses its target."""

import argparse
import os
import platform
import sys

from tests.benchmarks import corpus, extraction, growth, interface, serving
from tests.benchmarks.measuring import HEADING, Settings

BENCHMARKS = {
    "trivial": corpus.trivial,
    "corpus": corpus.openings,
    "self-test": corpus.self_tests,
    "growth": growth.extractions,
    "creates": growth.creates,
    "api": extraction.api_traffic,
    "browser": extraction.browser_traffic,
    "scaling": extraction.scaling,
    "memory": extraction.memory_cap,
    "launch": interface.launch,
    "keys": interface.keys,
    "stall": interface.stall,
    "http": serving.filtered_pages,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="shrinks the inputs; the targets are set for 1")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each measurement, of which the best counts")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}")
    # An installed program has its bytecode, so the first run may write it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("STATEVIEW_NO_CACHE", None)
    settings = Settings(arguments.scale, arguments.repeat)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}; best of {settings.repeat}, scale {settings.scale:g}.\n\n{HEADING}", flush=True)
    missed = False
    for name in arguments.names or BENCHMARKS:
        for row in BENCHMARKS[name](settings):
            print(row.markdown(), flush=True)
            missed |= row.holds is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
