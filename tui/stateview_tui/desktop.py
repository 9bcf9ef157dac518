"""Handing text to other programs: the clipboard, the pager and the browser."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import webbrowser
from collections.abc import Iterator

from stateview.review.files import data_folder, describe_failure, write_atomically
from stateview.values.exact import Json, dumps
from stateview.values.text import inert

_CLIPBOARD_SECONDS = 3


def readable(value: Json) -> str:
    """A string bare and anything else as JSON, with nothing in it that a terminal would obey."""
    text = value if type(value) is str else dumps(value, indent=True).decode()
    return "\n".join(map(inert, text.split("\n")))


def clipboard_commands() -> Iterator[list[str]]:
    if sys.platform in ("darwin", "win32"):
        yield ["pbcopy" if sys.platform == "darwin" else "clip"]
    if os.environ.get("WAYLAND_DISPLAY"):
        yield ["wl-copy"]
    if os.environ.get("DISPLAY"):
        yield ["xclip", "-selection", "clipboard"]
        yield ["xsel", "--clipboard", "--input"]
    if os.environ.get("WSL_DISTRO_NAME"):
        yield ["clip.exe"]


def copy_without_terminal(text: str) -> str:
    """For terminals that ignore OSC 52: a clipboard program, or else a file. Gives a sentence if it was the file."""
    if any(_accepts(command, text) for command in clipboard_commands()):
        return ""
    path = data_folder() / "copied.txt"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text.encode())
    except OSError as error:
        return f"Your terminal may have ignored it, and {path} could not be written: {describe_failure(error)}."
    return f"If your terminal ignored that, it is also in {path}"


def _accepts(command: list[str], text: str) -> bool:
    quiet = subprocess.DEVNULL
    try:
        subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, timeout=_CLIPBOARD_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def browse(url: str) -> bool:
    """Without a display, Python would start a text browser over the UI."""
    has_display = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return has_display and webbrowser.open(url)


def page(text: str) -> str:
    """Returns when the pager ends, with a sentence if it could not be run."""
    pager = os.environ.get("PAGER", "").strip() or ("more" if sys.platform == "win32" else "less")
    try:
        subprocess.run(shlex.split(pager), input=text.encode() + b"\n", check=False)
    except (OSError, ValueError):
        return f"Cannot run the pager {pager}. Set PAGER to a program that is installed."
    return ""
