import gc

import pytest

from stateview.learning.driver import learn
from stateview.review.forecast import forecast
from stateview.workspace import learned
from stateview_tui import desktop

_SHARED = ("demo.har", "pocketbase.har.gz")
_DEMO_MODELS = {}
_FORECASTS = {}


@pytest.fixture(autouse=True)
def _demo_learned_once(monkeypatch):
    """A model is frozen, so the many tests that open the demo can share it."""

    def remembered(capture, context):
        if capture.name not in _SHARED:
            return learn(capture, context)
        key = capture.name, len(capture.records), context.profile, context.overrides
        if key not in _DEMO_MODELS:
            _DEMO_MODELS[key] = learn(capture, context)
        return _DEMO_MODELS[key]

    def remembered_forecast(model, context):
        if model.capture.name not in _SHARED:
            return forecast(model, context)
        if id(model) not in _FORECASTS:
            _FORECASTS[id(model)] = forecast(model, context)
        return _FORECASTS[id(model)]

    monkeypatch.setattr(learned, "learn", remembered)
    monkeypatch.setattr(learned, "forecast", remembered_forecast)


@pytest.fixture(autouse=True)
def _rare_collections():
    """Drawing makes many small objects, and collecting them at the usual rate is much of these tests' time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    yield
    gc.set_threshold(*usual)


@pytest.fixture(autouse=True)
def _no_clipboard_program(monkeypatch):
    """A test never overwrites the clipboard of whoever runs it."""

    def refuse(_):
        raise desktop.pyperclip.PyperclipException

    monkeypatch.setattr(desktop.pyperclip, "copy", refuse)
