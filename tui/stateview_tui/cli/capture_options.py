"""The options of every command that takes a capture, and opening it."""

from __future__ import annotations

import gc
import re
import sys
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stateview.basis.errors import InputError
from stateview.basis.limits import GIB, KIB, MIB
from stateview.workspace.options import Options
from stateview_tui.cli.output import progress_line, warn

if TYPE_CHECKING:
    from stateview.workspace import Workspace

STANDARD_INPUT = Path("-")
FILE = click.Path(path_type=Path, readable=False)

_SIZE = re.compile(r"(\d{1,18}(?:\.\d{1,9})?) ?(kib|mib|gib|b)?", re.IGNORECASE | re.ASCII)
_UNITS = {"b": 1, "kib": KIB, "mib": MIB, "gib": GIB}


def _size(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    found = _SIZE.fullmatch(text.strip())
    size = int(Decimal(found[1]) * _UNITS[(found[2] or "b").lower()]) if found else 0
    if not size:
        raise click.BadParameter(f"{text!r} is not a size. Give bytes, or a number with KiB, MiB or GiB.")
    return size


_OPTIONS = (
    click.option("--strict", is_flag=True, help="Infer by the conservative rules and limits alone."),
    click.option("--origin", metavar="URL", help="The API's origin, if not the one with the most JSON."),
    click.option("--template-rule", "template_rules", metavar="RULE", multiple=True, help="Use only these path rules."),
    click.option("--also", metavar="CAPTURE", type=FILE, multiple=True, help="A further recording on the same data."),
    click.option("--review", metavar="FILE", type=FILE, help="The review file.  [default: CAPTURE.review.json]"),
    click.option("--max-body", metavar="SIZE", callback=_size, help="The largest body to read.  [default: 16MiB]"),
    click.option("--budget", metavar="SIZE", callback=_size, help="The most data to hold.  [default: 2GiB]"),
    click.option("--show-secrets", is_flag=True, help="Keep passwords and tokens in bodies and queries unmasked."),
    click.option("--no-forecast", is_flag=True, help="Skip the estimate of how many new calls will be right."),
    click.option("--no-cache", is_flag=True, help="Learn afresh, and keep nothing in the cache folder."),
)


def capture_options(command: Callable[..., int]) -> Callable[..., int]:
    """Adds the shared options, and passes them on as one `options`."""

    @wraps(command)
    def gathered(**given: Any) -> int:
        shared = {name: given.pop(name) for name in Options.__dataclass_fields__}
        shared["template_rules"] = shared["template_rules"] or None
        return command(options=Options(**shared), **given)

    for option in reversed(_OPTIONS):
        option(gathered)
    return gathered


def source_of(path: Path) -> Path | bytes:
    if path != STANDARD_INPUT:
        return path
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("`-` reads a capture from standard input, but nothing is piped in.")
    return sys.stdin.buffer.read()


def open_workspace(capture: Path, options: Options) -> Workspace:
    from stateview.capture.garbage_collection import collector_paused
    from stateview.workspace import Workspace

    with progress_line() as progress, collector_paused():
        workspace = Workspace.open(source_of(capture), options, progress)
        # It lives as long as the command does, so no collection needs to look at it.
        gc.freeze()
    for warning in workspace.warnings:
        warn(warning)
    return workspace
