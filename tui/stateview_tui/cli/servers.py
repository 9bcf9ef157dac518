"""The commands that serve until they are stopped."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stateview.basis.errors import InputError
from stateview.workspace.options import Options
from stateview_tui.cli.capture_options import FILE, STANDARD_INPUT, capture_options, open_workspace
from stateview_tui.cli.output import log, say

if TYPE_CHECKING:
    from stateview.workspace import Workspace

_state = click.option("--state", type=FILE, metavar="FILE", help="Start from a saved state document.")

_ACCESS = (
    click.option("--host", metavar="H", default="127.0.0.1", show_default=True, help="The address to bind."),
    click.option("--allow-host", "hosts", metavar="NAME", multiple=True, help="Accept this Host header too."),
    click.option(
        "--allow-origin", "origins", metavar="URL", multiple=True, help="Let pages on this origin call; * is any."
    ),
)


def _access(command: Callable[..., int]) -> Callable[..., int]:
    for option in reversed(_ACCESS):
        option(command)
    return command


@click.command()
@click.argument("capture", type=FILE)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", default=8000, help="0 takes a free one.  [default: 8000]"
)
@_access
@_state
@click.option("--assets-from", metavar="URL", help="Pass whatever is not the API to this development server.")
@click.option("--quiet", is_flag=True, help="Do not log each call.")
@capture_options
def serve(
    capture: Path,
    port: int,
    host: str,
    hosts: tuple[str, ...],
    origins: tuple[str, ...],
    state: Path | None,
    assets_from: str | None,
    quiet: bool,
    options: Options,
) -> int:
    """Answer over HTTP on the application's own paths, its pages included."""
    from stateview.transports.http import Access, Application, Server

    workspace = _open_on_state(capture, state, options)
    server = Server(Application(workspace, None if quiet else log, assets_from), port, Access(host, hosts, origins))
    with suppress(KeyboardInterrupt):
        say(f"Serving {workspace.model.capture.name} at {server.url}")
        server.run()
    return 0


@click.command()
@click.argument("capture", type=FILE)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Serve over HTTP, with AgentEnv's routes.")
@_access
@click.option("--allow-data", "data", metavar="FOLDER|URL", multiple=True, help="Let data/add read files under this.")
@click.option("--name", metavar="NAME", help="The name on the environment's card.")
@_state
@capture_options
def mcp(
    capture: Path,
    port: int | None,
    host: str,
    hosts: tuple[str, ...],
    origins: tuple[str, ...],
    data: tuple[str, ...],
    name: str | None,
    state: Path | None,
    options: Options,
) -> int:
    """Offer the tools to an agent over MCP, on stdio or over HTTP."""
    if find_spec("mcp") is None or (port is not None and find_spec("agentenv_protocol") is None):
        raise InputError("The MCP server needs the extra `mcp`. In stateview's folder, run: pip install '.[mcp]'")
    if port is None and capture == STANDARD_INPUT:
        raise InputError("MCP speaks on standard input, so the capture must be a file.")
    workspace = _open_on_state(capture, state, options)
    if port is None:
        from stateview.transports.mcp.server import serve_stdio

        with suppress(KeyboardInterrupt):
            serve_stdio(workspace)
        return 0
    from stateview.transports.agentenv.application import environment
    from stateview.transports.agentenv.bundle import environment_name
    from stateview.transports.agentenv.file_parts import FileAccess
    from stateview.transports.http import Access, Server

    application = environment(workspace, name or environment_name(workspace.model.capture.name), FileAccess(data))
    server = Server(application, port, Access(host, hosts, origins), lifespan=True)
    with suppress(KeyboardInterrupt):
        say(f"Serving {workspace.model.capture.name} over MCP (/mcp) and AgentEnv at {server.url}")
        server.run()
    return 0


def _open_on_state(capture: Path, state: Path | None, options: Options) -> Workspace:
    try:
        document = state.read_bytes() if state else None
    except OSError as error:
        raise InputError(f"Cannot read the state file {state}: {error.strerror}.") from None
    workspace = open_workspace(capture, options)
    if document is not None:
        workspace.start_from(document)
    return workspace
