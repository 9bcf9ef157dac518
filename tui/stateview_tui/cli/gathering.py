"""The commands that get evidence from a live application."""

from __future__ import annotations

import signal
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from stateview.basis.errors import InputError
from stateview.values.text import counted
from stateview.workspace.options import Options
from stateview_tui.cli.capture_options import FILE, STANDARD_INPUT, capture_options
from stateview_tui.cli.interactive import has_terminal, open_ui
from stateview_tui.cli.output import columns, log, say

if TYPE_CHECKING:
    from stateview.exploring.client import Settings

STOPPED_EARLY: Final = 1
_SECONDS_BETWEEN_LOOKS: Final = 2
_output = click.option("-o", "--output", type=FILE, metavar="FILE", required=True, help="The HAR to write.")


@click.command()
@click.argument("url")
@_output
@click.option("--browser", metavar="PROGRAM", help="The Chrome, Chromium or Edge to use.")
@click.option("--headless", is_flag=True, help="Show no window, and record the page until Ctrl-C.")
@capture_options
def record(url: str, output: Path, browser: str | None, headless: bool, options: Options) -> int:
    """Open a browser, and write what is done in it as a HAR."""
    if find_spec("playwright") is None:
        raise InputError("Recording needs the extra `record`. In stateview's folder, run: pip install '.[record]'")
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{url} is no web address. Give one such as https://{url.rpartition('://')[2]}.")
    count = _record(url, output, browser, headless, options)
    say(f"Wrote {output}, with {counted(count, 'record')}. It holds live credentials.")
    if not has_terminal():
        return 0
    from stateview.exploring.client import Settings
    from stateview.exploring.explorer import explored_path

    if click.confirm("See what more the application could be asked?", default=True, err=True):
        explored = explored_path(output)
        _explore(output, explored, options, Settings(), dry_run=False, yes=False)
        output = explored if explored.exists() else output
    return open_ui(output, options)


def _record(url: str, output: Path, browser: str | None, headless: bool, options: Options) -> int:
    import asyncio

    from stateview.capture.files.har_writer import HarWriter
    from stateview.exploring.recorder import Recorder
    from stateview.exploring.reports import recording_news

    async def tell_news() -> None:
        told: set[str] = set()
        looked_at = 0
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            if writer.count > looked_at:
                looked_at = writer.count
                news = await asyncio.to_thread(recording_news, output, options)
                for line in (line for line in news if line not in told):
                    log(line)
                told = set(news)

    async def run() -> None:
        telling = asyncio.create_task(tell_news())
        try:
            await recorder.record(url, browser=browser, headless=headless)
        finally:
            telling.cancel()

    with HarWriter(output) as writer:
        recorder = Recorder(writer)
        ends = (signal.SIGINT, signal.SIGTERM)
        handlers = [signal.signal(number, lambda *_: setattr(recorder, "stopping", True)) for number in ends]
        log("Use the application. Close the browser, or press Ctrl-C, when you are done.")
        try:
            asyncio.run(run())
        except InputError:
            writer.discard()
            raise
        finally:
            for number, handler in zip(ends, handlers, strict=True):
                signal.signal(number, handler)
    if writer.moved:
        log(f"The earlier {output.name} was moved to {writer.moved.name}.")
    return writer.count


@click.command()
@click.argument("capture", type=FILE)
@_output
@click.option("--base", metavar="URL", help="Where the application is.  [default: the capture's origin]")
@click.option("--header", "headers", metavar="'NAME: VALUE'", multiple=True, help="Send this with every call.")
@click.option("--max-calls", type=click.IntRange(1), metavar="N", default=500, show_default=True)
@click.option(
    "--rate", type=click.FloatRange(0, min_open=True), metavar="N", default=10, help="Calls a second.  [default: 10]"
)
@click.option("--writes", is_flag=True, help="Also write, on entities of its own. For a disposable instance.")
@click.option("--dry-run", is_flag=True, help="Show the plan, and send nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@capture_options
def explore(
    capture: Path,
    output: Path,
    base: str | None,
    headers: tuple[str, ...],
    max_calls: int,
    rate: float,
    writes: bool,
    dry_run: bool,
    yes: bool,
    options: Options,
) -> int:
    """Ask the live application what the capture leaves open."""
    from stateview.exploring.client import Settings
    from stateview.exploring.recorded_headers import read_header

    if capture == STANDARD_INPUT:
        raise InputError("Exploring reads the capture several times, so it must be a file.")
    settings = Settings(base, tuple(map(read_header, headers)), max_calls, rate, writes)
    return _explore(capture, output, options, settings, dry_run=dry_run, yes=yes)


def _explore(capture: Path, output: Path, options: Options, settings: Settings, *, dry_run: bool, yes: bool) -> int:
    from stateview.exploring import reports
    from stateview.exploring.explorer import Explorer

    explorer = Explorer(capture, options, settings)
    reads = [(label, counted(count, "call"), what) for label, count, what in reports.planned_reads(explorer)]
    say("It starts with these, and asks more as it learns:" if reads else "No read is left open.", *columns(reads))
    say(*reports.plan_sentences(explorer))
    if dry_run:
        return 0
    if not (yes or _agrees()):
        say("Nothing was sent.")
        return STOPPED_EARLY
    status = explorer.run(output, say)
    say(
        status.ending,
        f"Wrote {output}: the capture and {counted(status.added, 'new record')}, from {counted(status.sent, 'call')}.",
    )
    with suppress(KeyboardInterrupt):
        if status.added:
            explorer.learn(output)
            say(*(f"  {sentence}" for sentence in reports.settled_sentences(explorer.first, explorer.latest)))
            if not options.no_forecast:
                say(reports.forecast_sentence(explorer.first, explorer.latest))
    return STOPPED_EARLY if status.failed else 0


def _agrees() -> bool:
    print("Send them? [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not answer:
        raise InputError("Nothing was sent, since nobody can be asked. Pass --yes to go ahead.")
    return answer.strip().lower() in ("y", "yes")
