"""The commands that open the UI."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from stateview.basis.errors import InputError
from stateview.workspace.options import Options
from stateview_tui.cli.capture_options import FILE, STANDARD_INPUT, capture_options

_port = click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Also serve the console's state.")
_probes = click.option(
    "--probe", "probes", type=FILE, metavar="FILE", multiple=True, help="Show where another recording disagrees."
)


@click.command("open")
@click.argument("capture", type=FILE, required=False)
@_port
@_probes
@capture_options
def open_capture(capture: Path | None, port: int | None, probes: Sequence[Path], options: Options) -> int:
    """Review a capture in the UI, or pick one. This is the default."""
    if STANDARD_INPUT in (capture, *probes):
        raise InputError("The UI needs standard input for the keyboard. Save the capture to a file, or use extract.")
    if not has_terminal() and capture:
        _refuse_unusable(capture, options)
    return open_ui(capture, options, port, probes, demo=False)


@click.command()
@_port
@_probes
@capture_options
def demo(port: int | None, probes: Sequence[Path], options: Options) -> int:
    """Open the UI on a capture that ships with stateview."""
    return open_ui(None, options, port, probes, demo=True)


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _refuse_unusable(capture: Path, options: Options) -> None:
    """A script that gives a bad file is better told so than that it has no terminal."""
    from stateview.workspace import Workspace

    Workspace.open(capture, options)


def open_ui(
    capture: Path | None, options: Options, port: int | None = None, probes: Sequence[Path] = (), *, demo: bool = False
) -> int:
    if not has_terminal():
        raise InputError("The UI needs a terminal. In a script, use stateview extract, call or serve.")
    from stateview_tui.app import run

    return run(capture, options, port=port, probes=probes, demo=demo)
