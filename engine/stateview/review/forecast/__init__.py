"""Hides recorded calls, learns without them and asks them: for the whole capture, or as one tool's self-test."""

from stateview.review.forecast.estimating import forecast
from stateview.review.forecast.results import Forecast, Prediction, ToolForecast
from stateview.review.forecast.self_test import self_test

__all__ = ["Forecast", "Prediction", "ToolForecast", "forecast", "self_test"]
