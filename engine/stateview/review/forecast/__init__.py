"""Hides recorded calls, learns without them and asks them: for the whole capture, or as one tool's self-test."""

from stateview.review.forecast.results import Forecast, Prediction, ToolForecast

__all__ = ["Forecast", "Prediction", "ToolForecast"]
