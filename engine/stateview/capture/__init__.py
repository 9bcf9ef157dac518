"""Files become records."""

from stateview.capture.reader import read_capture

__all__ = ["read_capture"]
