"""`extract` against the floor, against a peer, and against itself at ten times the size."""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from tests.benchmarks.inputs import api_capture, browser_capture, full_shape
from tests.benchmarks.measuring import STATEVIEW, best_of, compared, cost_of, megabytes, output_of, peer, seconds
from tests.benchmarks.traffic import ORIGIN, Shape

_FLOOR = Path(__file__).with_name("floor.py")


def api_traffic(settings):
    shape = full_shape(settings)
    path = api_capture(shape)
    rival = peer("mitmproxy2swagger") and partial(_first_pass, path)
    floor, ours, theirs = _costs(settings, path, rival)
    work = f"`extract`, {megabytes(path.stat().st_size)} of API traffic"
    size = f"({shape.records:,} records, {shape.entities:,} entities)"
    yield compared(f"{work} {size}: time", ours.seconds, "floor", floor.seconds, seconds, most=6)
    yield compared(f"{work}: memory", ours.memory, "floor", floor.memory, megabytes, most=1.5)
    yield compared(f"{work}: time", ours.seconds, "mitmproxy2swagger", theirs and theirs.seconds, seconds, most=1)


def browser_traffic(settings):
    path = browser_capture(settings.scaled(500))
    floor, ours = _costs(settings, path)
    work = f"`extract`, {megabytes(path.stat().st_size)}, mostly images and scripts"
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


def _costs(settings, path, *others):
    floor, ours = partial(cost_of, sys.executable, _FLOOR, path), partial(cost_of, STATEVIEW, "extract", path)
    return best_of(settings, floor, ours, *others, key=attrgetter("seconds"))


def _first_pass(path):
    with tempfile.TemporaryDirectory() as folder:
        return cost_of("mitmproxy2swagger", "-i", path, "-o", Path(folder, "api.yaml"), "-p", ORIGIN, "-f", "har")
