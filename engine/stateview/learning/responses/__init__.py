"""Envelopes, headers, projections and expansions."""

from stateview.learning.responses.envelopes import learn_envelopes
from stateview.learning.responses.shaping import learn_shaping

__all__ = ["learn_envelopes", "learn_shaping"]
