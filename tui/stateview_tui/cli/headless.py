"""The commands that print a result and end."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from stateview.values.text import counted
from stateview.workspace.options import Options
from stateview_tui.cli.capture_options import FILE, capture_options, open_workspace, source_of
from stateview_tui.cli.output import progress_line, say, say_json, warn

if TYPE_CHECKING:
    from stateview.review.forecast import Forecast
    from stateview.workspace import Workspace

THRESHOLD_MISSED = 1


def _forecast(workspace: Workspace) -> Forecast | None:
    with progress_line() as progress:
        return workspace.forecast(progress)


@click.command()
@click.argument("capture", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the extraction document.")
@capture_options
def extract(capture: Path, as_json: bool, options: Options) -> int:
    """Summarise what a capture shows."""
    from stateview.review.extraction_document import extraction_json
    from stateview_tui.cli.summaries import extraction_summary

    workspace = open_workspace(capture, options)
    forecast = _forecast(workspace)
    if as_json:
        say_json(extraction_json(workspace.model, forecast))
    else:
        say(*extraction_summary(workspace, forecast))
    return 0


@click.command()
@click.argument("capture", type=FILE)
@click.argument("calls", metavar="CALL...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print each answer as one line of JSON.")
@capture_options
def call(capture: Path, calls: tuple[str, ...], as_json: bool, options: Options) -> int:
    """Answer calls in order, on one state.

    A CALL is '[METHOD] /path?query [JSON body]' or 'tool_name name=value ...', in quotes.
    """
    from stateview.values.exact import dumps
    from stateview.workspace.call_parsing import parse_call
    from stateview_tui.cli.summaries import answer_summary

    workspace = open_workspace(capture, options)
    for parsed in [parse_call(text, workspace.model) for text in calls]:
        answer = workspace.call(parsed)
        if as_json:
            say_json(dumps(answer.to_json()))
        else:
            say(*answer_summary(answer))
    return 0


@click.command()
@click.argument("capture", type=FILE)
@click.argument("probes", metavar="PROBE...", type=FILE, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the comparison as JSON.")
@click.option("--min", "least", type=click.FloatRange(0, 100), metavar="PERCENT", help="Exit 1 below this agreement.")
@click.option("--ignore", "ignored", metavar="MEMBER", multiple=True, help="A member name or pointer not to judge.")
@capture_options
def compare(
    capture: Path,
    probes: tuple[Path, ...],
    as_json: bool,
    least: float | None,
    ignored: tuple[str, ...],
    options: Options,
) -> int:
    """Play other recordings against the state and report agreement."""
    from stateview.review.compare import compare
    from stateview.values.exact import dumps
    from stateview.workspace.probes import read_probes
    from stateview_tui.cli.summaries import comparison_summary

    workspace = open_workspace(capture, options)
    with progress_line() as progress:
        recordings = read_probes([source_of(probe) for probe in probes], options, progress)
        found = compare(workspace.model, recordings, ignored=ignored, progress=progress, evaluator=workspace.evaluate)
    if as_json:
        say_json(dumps(found.to_json(), indent=True))
    else:
        say(*comparison_summary(found))
    if least is not None and found.percent < least:
        warn(f"Agreement is {found.percent:.1f}%, below --min {least:g}.")
        return THRESHOLD_MISSED
    return 0


@click.command()
@click.argument("capture", type=FILE)
@click.option("--check", is_flag=True, help="Exit 1 while anything is flagged, stale or unreviewed.")
@capture_options
def report(capture: Path, check: bool, options: Options) -> int:
    """Print the review as Markdown."""
    from stateview.review.report import render_report

    workspace = open_workspace(capture, options)
    say(*render_report(workspace.model, workspace.verdicts, _forecast(workspace)).rstrip("\n").split("\n"))
    if check and (outstanding := workspace.verdicts.outstanding):
        warn(f"{counted(len(outstanding), 'conclusion')} flagged, stale or unreviewed.")
        return THRESHOLD_MISSED
    return 0


@click.command()
@click.argument("document", required=False)
def schema(document: str | None) -> int:
    """Print the JSON Schema of the documents.

    DOCUMENT is extraction, answer, state, review or comparison. Without it, all are printed by name.
    """
    from stateview.review.schemas import schemas
    from stateview.values.exact import dumps

    known = schemas()
    if document is not None and document not in known:
        raise click.UsageError(f"There is no document {document!r}. Choose from {', '.join(known)}.")
    say_json(dumps(known[document] if document else known, indent=True))
    return 0
