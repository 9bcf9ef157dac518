"""The pytest plugin. It is loaded in every test run, so it imports the engine only when a test asks for a stand-in."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import pytest

if TYPE_CHECKING:
    from stateview.testing.running import RunningStandIn
    from stateview.workspace.api import Extraction

_EXTRACTIONS = pytest.StashKey[dict[str, "Extraction"]]()
_WATCHED = pytest.StashKey["RunningStandIn"]()
_FAIL_ON_DOUBT = "Fail a test that met a refused or doubted answer."


class _WithoutRewriting(MetaPathFinder):
    """pytest rewrites the asserts in a plugin's whole package, which takes many seconds in a fresh installation."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path, target) if name.startswith("stateview.") else None


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("stateview_capture", "The capture that the stand_in fixture serves.", type="string")
    parser.addini("stateview_fail_on_doubt", _FAIL_ON_DOUBT, type="bool")
    parser.getgroup("stateview").addoption("--stateview-fail-on-doubt", action="store_true", help=_FAIL_ON_DOUBT)


def pytest_configure(config: pytest.Config) -> None:
    marker = (
        "stateview(capture, fail_on_doubt=…, **options): what stand_in serves. The options are stateview.extract's."
    )
    config.addinivalue_line("markers", marker)
    sys.meta_path.insert(0, finder := _WithoutRewriting())
    config.add_cleanup(lambda: sys.meta_path.remove(finder))


@pytest.fixture
def stand_in(request: pytest.FixtureRequest) -> Iterator[RunningStandIn]:
    """The recorded application, at an address and on a state of this test's own."""
    from stateview.testing.running import RunningStandIn

    config, settings = request.config, _settings(request.node)
    everywhere = config.getoption("stateview_fail_on_doubt") or config.getini("stateview_fail_on_doubt")
    fails_on_doubt = settings.pop("fail_on_doubt", everywhere)
    with RunningStandIn(_extraction(config, settings)) as running:
        if fails_on_doubt:
            request.node.stash[_WATCHED] = running
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    yield
    if (running := item.stash.get(_WATCHED, None)) and running.uncertain_calls:
        lines = dict.fromkeys(map(_describe, running.uncertain_calls))
        pytest.fail("\n".join(["The stand-in was not sure of these answers:", *lines]), pytrace=False)


def _settings(test: pytest.Item) -> dict[str, Any]:
    """A test's marker adds to its class's and its module's."""
    settings: dict[str, Any] = {"capture": test.config.getini("stateview_capture")}
    for marker in reversed(list(test.iter_markers("stateview"))):
        settings |= {"capture": marker.args[0]} if marker.args else {}
        settings |= marker.kwargs
    return settings


def _extraction(config: pytest.Config, settings: dict[str, Any]) -> Extraction:
    """Learned once in each process."""
    from stateview import InputError, extract

    if not settings["capture"]:
        how = 'Set stateview_capture in the pytest configuration, or mark the test: pytest.mark.stateview("app.har").'
        pytest.fail(f"stand_in has no capture. {how}", pytrace=False)
    extractions, key = config.stash.setdefault(_EXTRACTIONS, {}), repr(sorted(settings.items()))
    if key not in extractions:
        capture = Path(config.rootpath, settings.pop("capture"))
        try:
            extractions[key] = extract(capture, **settings)
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
    return extractions[key]


def _describe(call: dict[str, Any]) -> str:
    target = "?".join(filter(None, [call["path"], urlencode(call["query"], doseq=True)]))
    why = " ".join(f"{doubt['code']}: {doubt['message']}" for doubt in call["doubts"]) or f"refused: {call['reason']}"
    return f"  {call['method']} {target}  {why}"
