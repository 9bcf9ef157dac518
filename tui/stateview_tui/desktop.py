"""Handing text to other programs: the clipboard and the browser."""

from __future__ import annotations

import os
import sys
import webbrowser
from contextlib import suppress

import pyperclip

from stateview.review.files import data_folder, describe_failure, write_atomically
from stateview.values.exact import Json, dumps
from stateview.values.text import inert


def harmless_text(value: Json) -> str:
    """A string bare and anything else as JSON, with nothing in it that a terminal would obey."""
    text = value if type(value) is str else dumps(value, indent=True).decode()
    return "\n".join(map(inert, text.split("\n")))


def copy_without_terminal(text: str) -> str:
    """For terminals that ignore OSC 52: a clipboard program, or else a file. Gives a sentence if it was the file."""
    with suppress(pyperclip.PyperclipException, OSError):
        pyperclip.copy(text)
        return ""
    path = data_folder() / "copied.txt"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text.encode())
    except OSError as error:
        return f"Your terminal may have ignored it, and {path} could not be written: {describe_failure(error)}."
    return f"If your terminal ignored that, it is also in {path}"


def browse(url: str) -> bool:
    """Without a display, Python would start a text browser over the UI."""
    has_display = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return has_display and webbrowser.open(url)
