"""A list call becomes conditions, an order and a window, which pick entities from the state."""

from stateview.serving.queries.selection import next_cursor, select

__all__ = ["next_cursor", "select"]
