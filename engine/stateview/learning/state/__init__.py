"""Types, their identities and bounds, and the merged entities."""

from stateview.learning.state.stage import learn_structure

__all__ = ["learn_structure"]
