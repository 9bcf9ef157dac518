"""The command line. Each command imports what it needs when it runs, so that all of them start quickly."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence

import click

from stateview.basis.errors import InputError
from stateview.basis.limits import refusing_what_does_not_fit
from stateview_tui.cli.commands import stateview
from stateview_tui.cli.output import warn

REFUSED = 2
INTERRUPTED = 130
_OBJECTS_PER_COLLECTION = 200_000


def run(arguments: Sequence[str]) -> int:
    """Runs one command and returns its exit status."""
    try:
        with refusing_what_does_not_fit():
            return int(stateview.main(list(arguments), "stateview", standalone_mode=False) or 0)
    except InputError as error:
        warn(str(error))
        return REFUSED
    except click.ClickException as error:
        warn(f"{error.format_message()} See stateview --help.")
        return REFUSED
    except click.Abort:
        return INTERRUPTED


def main() -> None:
    # Imports and parsed JSON make many objects and no garbage, so the usual frequent collections find nothing.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        sys.exit(run(sys.argv[1:]))
    except BrokenPipeError:
        # The reader has gone, as in `| head`. Python would complain again as it flushed at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        # Python would search a large capture for cycles on its way out.
        gc.freeze()
