"""The one table of keys. The bindings, the footer, the help and the command palette are all made from it."""

from __future__ import annotations

import enum
from typing import Final, NamedTuple

from textual.binding import Binding, BindingType


class Scope(enum.Enum):
    """Where a key acts. The value heads its part of the help."""

    MOVE = "Moving"
    GO = "Going places"
    READ = "Reading"
    REVIEW = "Reviewing"
    ENTITIES = "In Entities"
    CONSOLE = "In the console"
    PROMPT = "While typing a call"
    SEARCH = "While searching"
    CORRECTING = "While picking a correction"
    PICKER = "In the file picker"
    OPENING = "While a capture opens"
    EXPLORING = "While asking the application"
    DIALOG = "In a dialog"
    APP = "Anywhere"


class Key(NamedTuple):
    scope: Scope
    keys: str
    label: str
    action: str
    help: str
    hint: str = ""
    """Its word in the footer, if it has a place there."""
    rank: int = 0
    """A narrow footer drops the highest rank first."""

    @property
    def first(self) -> str:
        return self.keys.partition(",")[0]


KEYS: Final = (
    Key(Scope.MOVE, "down,j", "↓ j", "move(1)", "Next row"),
    Key(Scope.MOVE, "up,k", "↑ k", "move(-1)", "Previous row"),
    Key(Scope.MOVE, "pagedown", "PgDn", "page(1)", "Next page"),
    Key(Scope.MOVE, "pageup", "PgUp", "page(-1)", "Previous page"),
    Key(Scope.MOVE, "g,home", "g", "first", "First row"),
    Key(Scope.MOVE, "G,end", "G", "last", "Last row"),
    Key(Scope.MOVE, "right,l", "→ l", "across(1)", "Next citation or column; unfold"),
    Key(Scope.MOVE, "left,h", "← h", "across(-1)", "Previous citation or column; fold"),
    Key(Scope.MOVE, "space", "Space", "fold", "Fold or unfold the row"),
    Key(Scope.GO, "slash", "/", "search", "Search the list or the detail", "search", 3),
    Key(Scope.GO, "colon", ":", "console", "Enter the console", "console", 1),
    Key(Scope.MOVE, "enter", "⏎", "follow", "Open the row, or follow its citation", "open", 2),
    Key(Scope.GO, "backspace", "⌫", "back", "Return from a citation", "back", 1),
    Key(Scope.GO, "tab,shift+tab", "Tab", "switch", "Switch between the list and its detail"),
    Key(Scope.GO, "escape", "Esc", "leave", "Leave the search, the detail or the console"),
    Key(Scope.GO, "t", "t", "send", "Try the row's call in the console", "try", 6),
    Key(Scope.GO, "e", "e", "explore", "Ask the live application what the capture leaves open", "explore", 6),
    Key(Scope.GO, "b", "b", "browse", "Open the recorded front end in a browser, on this state", "browser", 9),
    Key(Scope.ENTITIES, "right_square_bracket", "]", "collection(1)", "Next type", "next type", 2),
    Key(Scope.ENTITIES, "left_square_bracket", "[", "collection(-1)", "Previous type"),
    Key(Scope.ENTITIES, "s", "s", "sort", "Sort by the chosen column: up, down, state order", "sort", 2),
    Key(Scope.READ, "n", "n", "step(1)", "Next difference or match", "next", 2),
    Key(Scope.READ, "N", "N", "step(-1)", "Previous difference or match"),
    Key(Scope.READ, "d", "d", "toggle_diff", "Show differences side by side or unified"),
    Key(Scope.READ, "w", "w", "toggle_wrap", "Wrap long values, or cut them"),
    Key(Scope.READ, "m", "m", "maximise", "Maximise the focused part, or restore it"),
    Key(Scope.READ, "p", "p", "pager", "Open the body in $PAGER"),
    Key(Scope.REVIEW, "a", "a", "mark('accepted')", "Accept the inference, or take that back", "accept", 4),
    Key(Scope.REVIEW, "A", "A", "accept_proved", "Accept what is well proved, or take that back", "accept proved", 2),
    Key(Scope.REVIEW, "x", "x", "mark('flagged')", "Flag the inference, or take that back", "flag", 4),
    Key(Scope.REVIEW, "c", "c", "comment", "Comment on the inference", "comment", 8),
    Key(Scope.REVIEW, "u", "u", "next_unreviewed", "Go to the next unreviewed inference", "unreviewed", 7),
    Key(Scope.REVIEW, "o", "o", "override", "Correct what is selected, with an override", "correct", 1),
    Key(Scope.REVIEW, "z", "z", "undo_override", "Undo the last override", "undo", 3),
    Key(Scope.READ, "y", "y", "copy", "Copy the value, its pointer or a curl command", "copy", 5),
    Key(Scope.PROMPT, "enter", "⏎", "submit", "Run a write or a command; keep a read in the history", "run", 1),
    Key(
        Scope.PROMPT, "tab", "Tab", "complete(1)", "Complete; with nothing to complete, enter the answer", "complete", 1
    ),
    Key(Scope.PROMPT, "shift+tab", "⇧Tab", "complete(-1)", "Previous completion"),
    Key(Scope.PROMPT, "up", "↑", "recall(-1)", "Earlier call in the history", "history", 4),
    Key(Scope.PROMPT, "down", "↓", "recall(1)", "Later call; past the last, enter the answer", "answer", 5),
    Key(Scope.CONSOLE, "ctrl+t", "^t", "toggle_table", "Show the answer as a table or as JSON", "table/JSON", 2),
    Key(Scope.CONSOLE, "ctrl+r", "^r", "toggle_compare", "Compare with the nearest recording", "compare", 3),
    Key(Scope.CONSOLE, "ctrl+o", "^o", "screen.maximise", "Maximise the console, or restore it", "maximise", 3),
    Key(Scope.CONSOLE, "escape", "Esc", "screen.leave", "Leave the console", "leave"),
    Key(Scope.SEARCH, "enter,down,tab", "⏎", "submit", "Keep the search, and go to what it found"),
    Key(Scope.SEARCH, "escape", "Esc", "abandon", "Abandon the search"),
    Key(Scope.CORRECTING, "down,tab", "↓", "move(1)", "Next correction, and what it would change"),
    Key(Scope.CORRECTING, "up,shift+tab", "↑", "move(-1)", "Previous correction"),
    Key(Scope.CORRECTING, "pagedown", "PgDn", "move(8)", "Further down"),
    Key(Scope.CORRECTING, "pageup", "PgUp", "move(-8)", "Further up"),
    Key(Scope.PICKER, "slash", "/", "type_path", "Type a path", "type a path"),
    Key(Scope.PICKER, "backspace", "⌫", "parent", "Go to the parent folder", "parent folder"),
    Key(Scope.OPENING, "o", "o", "pick", "Open another capture, if this one was refused", "open another"),
    Key(Scope.OPENING, "ctrl+o", "^o", "abandon", "Abandon this capture, and open another", "open another"),
    Key(Scope.EXPLORING, "y", "y", "begin", "Send the calls", "send the calls"),
    Key(Scope.EXPLORING, "enter", "⏎", "open_result", "Review the capture with its new records", "review it"),
    Key(Scope.EXPLORING, "h", "h", "give_header", "Send a header too, such as a fresh session", "add a header", 2),
    Key(Scope.EXPLORING, "down,pagedown", "↓", "scroll(1)", "Next page", "more", 3),
    Key(Scope.EXPLORING, "up,pageup", "↑", "scroll(-1)", "Previous page"),
    Key(Scope.EXPLORING, "escape", "Esc", "cancel", "Stop, and keep what was gathered", "stop"),
    Key(Scope.EXPLORING, "escape", "Esc", "close", "Go back to the review", "back"),
    Key(Scope.DIALOG, "escape", "Esc", "close", "Close it"),
    Key(Scope.APP, "ctrl+p", "^p", "command_palette", "Command palette, with the themes"),
    Key(Scope.APP, "question_mark", "?", "help", "Help", "help"),
    Key(Scope.APP, "q,ctrl+q,ctrl+c", "q", "quit", "Quit", "quit"),
)
PANE_KEYS: Final = "12345678"
"""Each picks the pane at its place."""


def bindings(*scopes: Scope) -> list[BindingType]:
    return [Binding(key.keys, key.action, key.help) for key in KEYS if key.scope in scopes]
