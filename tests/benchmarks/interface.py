"""The UI: its first frame, its keys on long lists, and its longest stall while it loads."""

from functools import partial
from statistics import median

from tests.benchmarks.inputs import api_capture, full_shape, rows_capture
from tests.benchmarks.measuring import STATEVIEW, Row, best_of, compared, output_of, peer, seconds
from tests.benchmarks.terminal import launched

_FEW_ROWS = 100
_MOVES = 9
_ENTITIES, _TIMELINE = "2", "7"


def launch(settings):
    ours = partial(_first_frame, "opening", STATEVIEW, "--no-cache", api_capture(full_shape(settings)))
    rival = peer("posting") and partial(_first_frame, "Posting", "posting")
    took, theirs = best_of(settings, ours, rival)
    yield compared("Launch to the first frame", took, "posting", theirs, seconds, most=0.5)


def _first_frame(text, *command):
    with launched(*command) as terminal:
        return terminal.wait_for(text)


def keys(settings):
    rows = settings.scaled(100_000)
    few, many = ([_time_keys(rows_capture(count)) for _ in range(settings.repeat)] for count in (_FEW_ROWS, rows))
    for action in few[0]:
        short, long = (min(run[action] for run in runs) for runs in (few, many))
        yield compared(f"{action}, at {rows:,} rows", long, f"at {_FEW_ROWS}", short, seconds, most=2)


def _time_keys(path):
    """A pane and a body are timed on their first visit, before anything is cached."""
    with launched(STATEVIEW, "--no-cache", path) as terminal:
        terminal.wait_for("Timeline")
        terminal.settle()
        took = {"A switch to Entities": terminal.press(_ENTITIES)}
        took["A cursor move"] = median(terminal.press("j") for _ in range(_MOVES))
        took["A switch to Timeline"] = terminal.press(_TIMELINE)
        took["Opening a body"] = terminal.press("G")
        return took


def stall(settings):
    shape = full_shape(settings)
    [[longest, loading]] = best_of(settings, partial(output_of, "stall_once", api_capture(shape)))
    yield Row(
        f"The UI's longest stall while it loads {shape.records:,} records", f"{seconds(longest)} in {seconds(loading)}"
    )
