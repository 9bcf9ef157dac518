"""The one reader of bodies, recorded or live."""

from stateview.capture.bodies.reading import parse_sent

__all__ = ["parse_sent"]
