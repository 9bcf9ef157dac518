import pytest

from stateview_tui import desktop


@pytest.fixture(autouse=True)
def _no_clipboard_program(monkeypatch):
    """A test never overwrites the clipboard of whoever runs it."""
    monkeypatch.setattr(desktop, "clipboard_commands", list)
