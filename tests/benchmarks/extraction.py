"""Large captures: against the floor, against a peer, against a tenth of themselves, and past the memory."""

import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from tests.benchmarks.inputs import api_capture, browser_capture, full_shape, repeated_capture
from tests.benchmarks.measuring import (
    STATEVIEW,
    Row,
    best_of,
    compared,
    cost_of,
    first_extraction,
    megabytes,
    output_of,
    peer,
    seconds,
)
from tests.benchmarks.traffic import ORIGIN, Shape

_FLOOR = Path(__file__).with_name("floor.py")
_COPIES_NEAR_THE_BUDGET = 30


def api_traffic(settings):
    shape = full_shape(settings)
    path = api_capture(shape)
    rival = peer("mitmproxy2swagger") and partial(_first_pass, path)
    floor, ours, theirs = _costs(settings, path, rival)
    work = f"{megabytes(path.stat().st_size)} of API traffic"
    size = f"({shape.records:,} records, {shape.entities:,} entities)"
    yield compared(f"{work} {size}: time", ours.seconds, "floor", floor.seconds, seconds, most=6)
    yield compared(f"{work}: memory", ours.memory, "floor", floor.memory, megabytes, most=1.5)
    yield compared(f"{work}: time", ours.seconds, "mitmproxy2swagger", theirs and theirs.seconds, seconds, most=0.7)


def browser_traffic(settings):
    path = browser_capture(settings.scaled(500))
    floor, ours = _costs(settings, path)
    work = f"{megabytes(path.stat().st_size)}, mostly images and scripts"
    yield compared(f"{work}: time", ours.seconds, "floor", floor.seconds, seconds, most=2)
    yield compared(f"{work}: memory", ours.memory, "floor", floor.memory, megabytes, most=0.5)


def scaling(settings):
    """Timed inside the process, because the fixed cost of starting one would flatter the ratio."""
    base = Shape(records=settings.scaled(1500), entities=settings.scaled(6000), types=3)
    tenfold = {
        "records": replace(base, records=base.records * 10),
        "entities": replace(base, entities=base.entities * 10, page_size=base.page_size * 10),
        "routes": replace(base, records=base.records * 10, entities=base.entities * 10, types=base.types * 10),
        "distinct values of a parameter": replace(base, values=base.values * 10),
    }
    timers = [partial(output_of, "extract_once", api_capture(shape)) for shape in (base, *tenfold.values())]
    [small], *larger = best_of(settings, *timers)
    for what, [large] in zip(tenfold, larger, strict=True):
        yield compared(f"Ten times the {what}", large, "a tenth", small, seconds, most=12)


def memory_cap(settings):
    """Only Linux enforces the cap."""
    cap, path = settings.scaled(3_000_000_000), repeated_capture(full_shape(settings), _COPIES_NEAR_THE_BUDGET)
    capped = partial(resource.setrlimit, resource.RLIMIT_AS, (cap, cap))
    finished = subprocess.run([STATEVIEW, "call", path, "GET /"], capture_output=True, text=True, preexec_fn=capped)
    refused = finished.returncode == 2 and "--budget" in finished.stderr and "Traceback" not in finished.stderr
    outcome = "a refusal that names `--budget`" if refused else f"exit status {finished.returncode}"
    yield Row(f"Input near the default budget, in {megabytes(cap)} of memory", outcome, passed=refused)


def _costs(settings, path, *others):
    floor, ours = partial(cost_of, sys.executable, _FLOOR, path), partial(first_extraction, path)
    return best_of(settings, floor, ours, *others)


def _first_pass(path):
    with tempfile.TemporaryDirectory() as folder:
        return cost_of("mitmproxy2swagger", "-i", path, "-o", Path(folder, "api.yaml"), "-p", ORIGIN, "-f", "har")
