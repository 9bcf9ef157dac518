import gc

import pytest

from stateview_tui import desktop


@pytest.fixture(autouse=True)
def _rare_collections():
    """Drawing makes many small objects, and collecting them at the usual rate is much of these tests' time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    yield
    gc.set_threshold(*usual)


@pytest.fixture(autouse=True)
def _no_clipboard_program(monkeypatch):
    """A test never overwrites the clipboard of whoever runs it."""
    monkeypatch.setattr(desktop, "clipboard_commands", list)
