"""One open capture: its model, review, live state and undo."""
