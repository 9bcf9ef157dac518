"""The two themes of our own, and the tones that any theme gives to text."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from stateview.review.files import data_folder
from stateview_tui.display import Palette

DARK: Final = Theme(
    "stateview-dark",
    primary="#5b9cf5",
    secondary="#4cc2c0",
    accent="#b78af7",
    success="#58c27d",
    warning="#e3b04b",
    error="#f2637a",
    foreground="#d5dae5",
    background="#12151c",
    surface="#181c25",
    panel="#212736",
)
LIGHT: Final = Theme(
    "stateview-light",
    primary="#1f6feb",
    secondary="#0e8a8a",
    accent="#8a4be0",
    success="#1f9a4b",
    warning="#b97a00",
    error="#e0304a",
    foreground="#232833",
    background="#fbfbfd",
    surface="#f3f4f8",
    panel="#e5e9f1",
    dark=False,
)
TERMINAL_THEME: Final = "ansi-dark"
"""Keeps the terminal's own colours, for NO_COLOR."""

_PALETTES: Final[dict[str, Palette]] = {}


def palette_of(app: App[Any]) -> Palette:
    theme = app.current_theme
    if theme.name not in _PALETTES:
        colours = theme.to_color_system().generate()
        _PALETTES[theme.name] = _inks(colours) | (_terminal_shades() if theme.ansi else _blended_shades(colours))
    return _PALETTES[theme.name]


def _inks(colours: dict[str, str]) -> dict[str, Style]:
    def ink(name: str, *, bold: bool | None = None, underline: bool | None = None) -> Style:
        return Style(color=Color.parse(colours[f"text-{name}"]).rich_color, bold=bold, underline=underline)

    return {
        "plain": Style(),
        "strong": Style(bold=True),
        "good": ink("success"),
        "bad": ink("error"),
        "warn": ink("warning"),
        "accent": ink("accent"),
        "heading": ink("primary", bold=True),
        "keycap": ink("primary", bold=True),
        "link": ink("secondary", underline=True),
        "chosen": ink("secondary", bold=True) + Style(reverse=True),
        "tab": ink("primary", bold=True) + Style(reverse=True),
        "name": ink("primary"),
        "string": ink("success"),
        "number": ink("warning"),
        "constant": ink("accent"),
    }


def _blended_shades(colours: dict[str, str]) -> dict[str, Style]:
    background = Color.parse(colours["background"])

    def wash(name: str, strength: float) -> Any:
        return background.blend(Color.parse(colours[name]), strength, alpha=1).rich_color

    return {
        "muted": Style(color=wash("foreground", 0.66)),
        "faint": Style(color=wash("foreground", 0.3)),
        "cursor": Style(bgcolor=wash("primary", 0.24)),
        "resting": Style(bgcolor=wash("foreground", 0.09)),
        "removed": Style(bgcolor=wash("error", 0.16)),
        "added": Style(bgcolor=wash("success", 0.16)),
    }


def _terminal_shades() -> dict[str, Style]:
    """The terminal's own colours cannot be blended."""
    dim, bold, none = Style(dim=True), Style(bold=True), Style()
    return {"muted": dim, "faint": dim, "cursor": bold, "resting": none, "removed": none, "added": none}


def remembered_theme() -> str:
    try:
        return _theme_file().read_text("utf-8").strip()
    except (OSError, ValueError):
        return DARK.name


def remember_theme(name: str) -> None:
    with suppress(OSError):
        _theme_file().parent.mkdir(parents=True, exist_ok=True)
        _theme_file().write_text(name + "\n", "utf-8")


def _theme_file() -> Path:
    return data_folder() / "theme"
