"""The `stateview` command, which opens the UI unless its first word names another."""

from __future__ import annotations

from difflib import get_close_matches
from pathlib import Path

import click

from stateview import __version__
from stateview_tui.cli import gathering, handing_on, headless, interactive, servers

_OWN_FLAGS = ("--help", "-h", "--version")


class _OpensByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and (args[0] in self.commands or args[0] in _OWN_FLAGS):
            return super().parse_args(ctx, args)
        if args and args[0].isalpha() and not Path(args[0]).exists():
            for meant in get_close_matches(args[0], self.commands, n=1):
                raise click.UsageError(f"{args[0]!r} is neither a command nor a file. Did you mean {meant!r}?")
        return super().parse_args(ctx, [str(interactive.open_capture.name), *args])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_OpensByDefault,
    options_metavar="",
    subcommand_metavar="[COMMAND] [CAPTURE] [OPTIONS]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    commands=[
        interactive.open_capture,
        interactive.demo,
        gathering.record,
        gathering.explore,
        headless.extract,
        headless.call,
        servers.serve,
        servers.mcp,
        headless.compare,
        headless.report,
        handing_on.export,
        handing_on.openapi,
        handing_on.bundle,
        headless.schema,
    ],
)
@click.version_option(__version__, message="stateview %(version)s")
def stateview() -> None:
    """Work out the data behind a recorded web application, review it, and answer new calls offline.

    Without a command, CAPTURE opens in the review UI. Try `stateview demo` first.
    """
