import pytest

from stateview.learning import driver
from stateview.learning.driver import Learner
from stateview.review.forecast import estimating
from stateview.review.forecast.estimating import forecast
from stateview_tui import desktop

_SHARED = ("demo.har", "pocketbase.har.gz")
_DEMO_MODELS = {}
_FORECASTS = {}


@pytest.fixture(autouse=True)
def _demo_learned_once(monkeypatch):
    """A model is frozen, so the many tests that open the demo can share it."""

    class Remembering(Learner):
        def learn(self, context, on_types=None):
            capture = self._capture
            if capture.name not in _SHARED:
                return super().learn(context, on_types)
            key = capture.name, tuple(capture.records), context.profile, context.overrides
            if key not in _DEMO_MODELS:
                _DEMO_MODELS[key] = super().learn(context)
            return _DEMO_MODELS[key]

    def remembered_forecast(model, context):
        if model.capture.name not in _SHARED:
            return forecast(model, context)
        if id(model) not in _FORECASTS:
            _FORECASTS[id(model)] = forecast(model, context)
        return _FORECASTS[id(model)]

    monkeypatch.setattr(driver, "Learner", Remembering)
    monkeypatch.setattr(estimating, "forecast", remembered_forecast)


@pytest.fixture(autouse=True)
def _no_clipboard_program(monkeypatch):
    """A test never overwrites the clipboard of whoever runs it."""

    def refuse(_):
        raise desktop.pyperclip.PyperclipException

    monkeypatch.setattr(desktop.pyperclip, "copy", refuse)
