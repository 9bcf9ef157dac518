"""One open capture: its model, review, live state and undo."""

from typing import TYPE_CHECKING

from stateview.workspace.options import Options

if TYPE_CHECKING:
    from stateview.workspace.workspace import Workspace
else:

    def __getattr__(name: str) -> object:
        """`Workspace` brings in the whole learner, which a command that only needs `Options` should not wait for."""
        if name != "Workspace":
            raise AttributeError(f"module 'stateview.workspace' has no attribute {name!r}")
        from stateview.workspace.workspace import Workspace

        return Workspace


__all__ = ["Options", "Workspace"]
