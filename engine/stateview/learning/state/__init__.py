"""Types, their identities and bounds, and the merged entities."""

from stateview.basis.context import Context
from stateview.capture.records import Capture
from stateview.learning.structure import Structure


def learn_structure(capture: Capture, context: Context) -> Structure:
    raise NotImplementedError
