import socket
import subprocess
import sys
import threading
from contextlib import chdir
from unittest.mock import Mock

import pytest

from stateview.basis.errors import InputError
from stateview.basis.progress import Cancelled
from stateview.workspace import Options, Workspace
from stateview_tui import app
from stateview_tui.panes.types import TypesPane
from stateview_tui.screens.workbench import Workbench
from tests.support.commands import DEMO, demo_copy
from tests.tui.driving import Ui, opened


def run_headless(monkeypatch, capture, act):
    """As the command line runs the UI. It is quit once `act` has had it."""

    async def act_and_quit(pilot):
        ui = Ui(pilot)
        await ui.settle()
        if not pilot.app.return_code:
            await act(ui)
        if not pilot.app.return_code:
            pilot.app.exit()

    run = app.StateviewApp.run
    monkeypatch.setattr(app.StateviewApp, "run", lambda self: run(self, headless=True, auto_pilot=act_and_quit))
    monkeypatch.setattr(app, "gc", Mock())
    monkeypatch.setattr(sys, "setswitchinterval", Mock())
    return app.run(capture, Options(no_forecast=True))


def test_the_first_frame_needs_no_stage_of_the_engine():
    script = "import sys, stateview_tui.app; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    heavy = ("pydantic", "starlette", "uvicorn", "mcp", "stateview.learning", "stateview.capture", "stateview.serving")
    assert [name for name in modules if name.startswith(heavy)] == []


async def test_loading_shows_its_stages_and_quitting_cancels_it(monkeypatch):
    reported, release, cancelled = threading.Event(), threading.Event(), threading.Event()

    def slowly(source, options, progress, **_):
        progress.report("reading the file")
        progress.report("merging entities", 1, 4)
        reported.set()
        release.wait()
        with pytest.raises(Cancelled):
            progress.check()
        cancelled.set()
        raise Cancelled

    monkeypatch.setattr(Workspace, "open", slowly)
    async with opened(wait=False) as ui:
        assert reported.wait(60)
        ui.app.screen.show_stages()
        await ui.drain()
        assert "✓ Reading the file" in ui.text and "Merging entities" in ui.text and "25%" in ui.text
        await ui.press("q", wait=False)
    release.set()
    assert cancelled.wait(60)


def test_a_refused_capture_shows_the_engines_message_and_gives_status_2(monkeypatch, tmp_path, capsys):
    capture, seen = tmp_path / "empty.har", []
    capture.touch()
    with pytest.raises(InputError) as refusal:
        Workspace.open(capture, Options())

    async def read(ui):
        seen.append(ui.read("#card"))

    assert run_headless(monkeypatch, capture, read) == 2
    assert str(refusal.value).replace(" ", "") in seen[0].replace(" ", "")
    assert capsys.readouterr().err == f"{refusal.value}\n"


async def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        async with opened(port=taken.getsockname()[1]) as ui:
            assert "is in use" in ui.read("#card")


async def test_the_picker_offers_the_demo_first(tmp_path):
    with chdir(tmp_path):
        async with opened(demo=False) as ui:
            await ui.press("enter")
            assert "demo.har" in ui.read("#header")


async def test_after_a_refusal_another_capture_can_be_picked_from_a_folder(tmp_path):
    (tmp_path / "inner").mkdir()
    demo_copy(tmp_path).rename(tmp_path / "inner" / "[b]shop.har")
    with chdir(tmp_path):
        async with opened(tmp_path / "missing.har") as ui:
            await ui.press("o", "G", "enter", "backspace", "/")
            await ui.type("inner")
            await ui.press("enter", "G", "enter")
            assert "[b]shop.har" in ui.read("#header") and not ui.app.refusal


class Drawable(Exception):
    def __rich__(self):
        return str(self)


@pytest.mark.parametrize(
    ("owner", "name", "kind"),
    [(Workspace, "open", KeyError), (Workbench, "action_pane", KeyError), (TypesPane, "row", Drawable)],
    ids=["in a job", "in a key's action", "while drawing"],
)
def test_a_crash_prints_neither_variables_nor_the_message(monkeypatch, capfd, owner, name, kind):
    def crash(*_, **__):
        token = "Bearer " + "s3cr3t"[::-1]
        raise kind(token)

    monkeypatch.setattr(owner, name, crash)
    assert run_headless(monkeypatch, DEMO, lambda ui: ui.press("1", wait=False)) == 1
    printed = "".join(capfd.readouterr())
    assert f"internal error ({kind.__name__})" in printed and "in crash" in printed
    assert "t3rc3s" not in printed
