"""The commands that write something for other people and programs."""

from __future__ import annotations

from pathlib import Path

import click

from stateview.values.text import counted
from stateview.workspace.options import Options
from stateview_tui.cli.capture_options import FILE, STANDARD_INPUT, capture_options, open_workspace
from stateview_tui.cli.output import say, say_json


@click.command()
@click.argument("capture", type=FILE)
@click.option("-o", "--output", type=FILE, metavar="FILE", required=True, help="The HAR to write.")
@click.option("--assets", is_flag=True, help="Keep the pages, scripts, images and downloads too.")
@click.option("--replace-emails", is_flag=True, help="Replace each email address by an invented one.")
@capture_options
def export(capture: Path, output: Path, assets: bool, replace_emails: bool, options: Options) -> int:
    """Write a small HAR without secrets, and its review file."""
    exported = open_workspace(capture, options).export(output, assets=assets, replace_emails=replace_emails)
    say(f"Wrote {exported.har} and {exported.review}")
    if replace_emails:
        say(f"Replaced {counted(exported.emails, 'email address', 'email addresses')}.")
    names = ", ".join(f"{name} ({count})" for name, count in exported.masked.items())
    say(f"Masked {counted(sum(exported.masked.values()), 'secret')}{': ' if names else ''}{names}.")
    return 0


@click.command()
@click.argument("capture", type=FILE)
@capture_options
def openapi(capture: Path, options: Options) -> int:
    """Print an OpenAPI 3.1 document, as JSON."""
    from stateview.review.interfaces.openapi import openapi_document
    from stateview.values.exact import dumps

    say_json(dumps(openapi_document(open_workspace(capture, options).model), indent=True))
    return 0


@click.command()
@click.argument("capture", type=FILE)
@click.option("-o", "--output", type=FILE, metavar="FOLDER", required=True, help="The folder to make.")
@click.option(
    "--task", "tasks", type=FILE, metavar="FILE", multiple=True, help="A task, beside those in CAPTURE.tasks."
)
@capture_options
def bundle(capture: Path, output: Path, tasks: tuple[Path, ...], options: Options) -> int:
    """Write an AgentEnv bundle."""
    from stateview.transports.agentenv.bundle import write_bundle
    from stateview.workspace.tasks import read_task, tasks_folder

    saved = [] if capture == STANDARD_INPUT else sorted(tasks_folder(capture).glob("*.json"))
    by_name = {path.stem: read_task(path) for path in (*saved, *tasks)}
    write_bundle(open_workspace(capture, options), output, by_name)
    say(f"Wrote {output}, with a smoke task and {counted(len(by_name), 'task')} for an agent.")
    say(f"Run it with: agent-env run {output.absolute()}")
    return 0
