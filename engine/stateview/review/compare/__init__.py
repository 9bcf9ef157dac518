"""Plays other recordings of the application against a fresh state."""

from stateview.review.compare.outcomes import Comparison, Outcome, Share
from stateview.review.compare.play import compare

__all__ = ["Comparison", "Outcome", "Share", "compare"]
