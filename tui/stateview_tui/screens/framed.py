"""What all screens share: a footer, help and palette commands, each made from the table of keys."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from textual.dom import DOMNode
from textual.screen import Screen

from stateview_tui.display import Link, Part, Parts, Span, joined
from stateview_tui.keys import KEYS, Key, Scope
from stateview_tui.widgets.bar import Bar, width_of
from stateview_tui.widgets.rows import Row
from stateview_tui.widgets.sheet import Sheet


class Command(NamedTuple):
    title: str
    keys: str
    action: str
    node: DOMNode


class Framed(Screen[None]):
    def footer(self) -> Bar:
        return Bar(self._hints, id="footer")

    def worth_a_hint(self, action: str) -> bool:
        return True

    def holds_back_quitting(self) -> bool:
        """A screen that does so says why."""
        return False

    def text_in_view(self) -> str:
        """The selected row, then the focused part, then all the others but the footer."""
        selected = [self.focused.row.text] if isinstance(self.focused, Sheet) and self.focused.row else []
        parts = sorted(self.query("Sheet, #header, #tabs"), key=lambda part: part is not self.focused)
        lines = (part.render_line(y).text for part in parts for y in range(part.size.height))
        return " ".join(" ".join([*selected, *map(str, (part.border_title or "" for part in parts)), *lines]).split())

    def help_rows(self) -> list[Row]:
        """What the help says before the keys."""
        return []

    def commands(self) -> Iterator[Command]:
        for key, node in self._active_keys():
            if key.scope not in (Scope.MOVE, Scope.PROMPT) and key.action != "command_palette":
                yield Command(key.help, key.label, key.action, node)

    def on_descendant_focus(self) -> None:
        self.query_one("#footer").refresh()

    def on_sheet_followed(self, followed: Sheet.Followed) -> None:
        if followed.link.kind == "key":
            # Sent from here, the key would stop bubbling at this screen and never reach the bindings.
            self.app.call_later(self.app.simulate_key, followed.link.target)

    def _active_keys(self) -> list[tuple[Key, DOMNode]]:
        nodes = {(name, active.binding.action): active.node for name, active in self.active_bindings.items()}
        return [(key, nodes[key.first, key.action]) for key in KEYS if (key.first, key.action) in nodes]

    def _hints(self, width: int) -> Parts:
        keys = [key for key, _ in self._active_keys() if key.hint and self.worth_a_hint(key.action)]
        while width_of(parts := joined(map(_hint, keys), "  ")) > width and keys:
            keys.remove(max(reversed(keys), key=lambda key: key.rank))
        return parts


class Card(Framed):
    """A screen that centres one box."""


def _hint(key: Key) -> list[Part]:
    link = Link("key", key.first)
    return [Span(key.label, "keycap", link), Span(f" {key.hint}", "plain", link)]
