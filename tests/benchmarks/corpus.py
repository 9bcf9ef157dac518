"""The real captures against a trivial one, and the trivial one against the first release."""

import os
import subprocess
import tarfile
import tempfile
from dataclasses import replace
from functools import partial
from io import BytesIO
from statistics import median_low

from tests.benchmarks.inputs import FOLDER, trivial_capture
from tests.benchmarks.measuring import best_of, compared, first_answer, first_extraction, output_of, seconds
from tests.support.applications import APPLICATIONS

_RELEASE = "7b246de"
_TRIVIAL_RUNS = 5
"""The two are close, and one lucky run would decide between them, so the median of more runs counts."""


def trivial(settings):
    path, release = trivial_capture(), _released_code()
    earlier = release and partial(first_answer, path, PYTHONPATH=release)
    often = replace(settings, repeat=settings.repeat * _TRIVIAL_RUNS)
    ours, theirs = best_of(often, _trivial_cost, earlier, pick=median_low)
    yield compared("A trivial capture", ours.seconds, "the first release", theirs and theirs.seconds, seconds, most=1)


def _released_code():
    """Its import path, or None outside a clone with the history."""
    folder = FOLDER / _RELEASE
    if not folder.exists():
        archive = subprocess.run(["git", "archive", _RELEASE, "engine", "tui"], cwd=FOLDER.parent, capture_output=True)
        if archive.returncode:
            return None
        with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
    return os.pathsep.join(str(folder / part) for part in ("engine", "tui"))


def openings(settings):
    first, again = {}, {}
    for name, application in APPLICATIONS.items():
        with tempfile.TemporaryDirectory() as folder:
            cached = partial(first_answer, application.capture, XDG_CACHE_HOME=folder)
            cached()
            least, fresh, kept = best_of(
                settings, _trivial_cost, partial(first_extraction, application.capture), cached
            )
        first[name], again[name] = (fresh.seconds, least.seconds), (kept.seconds, least.seconds)
    yield from _rows("A first extraction", first, most=3)
    yield from _rows("Opening again, from the cache", again, most=1.3)


def self_tests(settings):
    waits = {}
    for name, application in APPLICATIONS.items():
        least, [longest] = best_of(settings, _trivial_cost, partial(output_of, "self_test_once", application.capture))
        waits[name] = longest, least.seconds
    yield from _rows("The longest wait of a first call for its self-test", waits, most=1)


def _trivial_cost():
    return first_extraction(trivial_capture())


def _rows(work, costs, most):
    """By application, a cost and that of the trivial capture beside it. Each that misses the target gets a row."""
    rising = sorted(costs, key=lambda name: costs[name][0] / costs[name][1])
    middle = rising[len(rising) // 2]
    missing = [name for name in rising[:-1] if costs[name][0] > most * costs[name][1]]
    shown = {middle: f"the median of {len(costs)} captures"} | {name: name for name in missing}
    for name, which in (shown | {rising[-1]: f"{rising[-1]}, the costliest"}).items():
        yield compared(f"{work}: {which}", costs[name][0], "trivial", costs[name][1], seconds, most=most)
