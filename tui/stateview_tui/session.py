"""One open capture, as the panes and the console share it."""

from __future__ import annotations

import gc
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import stateview
from stateview.basis.errors import InputError
from stateview.basis.limits import MIB
from stateview.basis.progress import Progress
from stateview.capture.garbage_collection import collector_paused
from stateview.learning.driver import OnTypes
from stateview.model.model import Model
from stateview.model.state import State
from stateview.review.compare import Comparison, compare
from stateview.review.files import data_folder
from stateview.review.forecast import Forecast
from stateview.review.marks import Review
from stateview.review.next_recordings import Advice, what_to_record
from stateview.review.overview import DiagramNode, diagram
from stateview.review.summary import ModelCounts, model_counts
from stateview.review.verdicts import Verdicts
from stateview.workspace import Workspace
from stateview.workspace.console.history import CallHistory
from stateview.workspace.faults import evaluate_or_refuse
from stateview.workspace.probes import read_probes
from stateview_tui.request import Request

if TYPE_CHECKING:
    from stateview.transports.http import BackgroundServer

Result = TypeVar("Result")

DEMO = Path(stateview.__file__).with_name("demo.har")
_LARGE_CAPTURE = 8 * MIB


@dataclass(frozen=True, slots=True)
class Ready(Generic[Result]):
    value: Result


@dataclass(slots=True)
class Extras:
    """Results too slow to wait for. A detail asks, draws a placeholder, and is drawn again when they arrive."""

    ready: dict[Hashable, Ready[Any]] = field(default_factory=dict)
    wanted: dict[Hashable, Callable[[Progress], Any]] = field(default_factory=dict)

    def ask(self, key: Hashable, work: Callable[[Progress], Result]) -> Ready[Result] | None:
        if key not in self.ready:
            self.wanted[key] = work
        return self.ready.get(key)


@dataclass(slots=True)
class Shown:
    """One extraction, as the panes show it. Only the UI's thread replaces it, so no row outlives its model."""

    model: Model
    verdicts: Verdicts
    state: State
    model_counts: ModelCounts
    settled: tuple[str, ...]
    comparison: Comparison
    diagram: Mapping[str, DiagramNode]
    advice: Sequence[Advice]
    probe_problem: str = ""
    forecast: Forecast | None = None
    """It arrives later, from a worker of its own."""


class Browsable(ABC):
    """What the panes for types and entities show."""

    def __init__(self) -> None:
        self.extras = Extras()
        self._counted: tuple[State | None, Counter[str]] = None, Counter()
        self._paths: tuple[Model | None, tuple[str, ...]] = None, ()

    @property
    @abstractmethod
    def model(self) -> Model: ...

    @property
    @abstractmethod
    def verdicts(self) -> Verdicts: ...

    @property
    @abstractmethod
    def state(self) -> State: ...

    @property
    def paths(self) -> tuple[str, ...]:
        """Of every route."""
        if self._paths[0] is not self.model:
            self._paths = self.model, tuple(str(tool.template) for tool in self.model.manifest.tools.values())
        return self._paths[1]

    def entity_counts(self) -> Mapping[str, int]:
        """By type, in the live state."""
        state = self.state
        if state is not self._counted[0]:
            self._counted = state, state.sizes()
        return self._counted[1]


class EarlyModel(Browsable):
    """A model that has no plans yet. Nothing in it is final, so nothing can be judged."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._verdicts = Verdicts(replace(model, types={}), Review())

    @property
    def model(self) -> Model:
        return self._model

    @property
    def verdicts(self) -> Verdicts:
        return self._verdicts

    @property
    def state(self) -> State:
        return self._model.initial


class Session(Browsable):
    def __init__(self, request: Request, progress: Progress, on_types: OnTypes | None = None) -> None:
        """Slow: it reads and extracts. Raises InputError."""
        super().__init__()
        self.workspace = _open_for_good(request, progress, on_types)
        self.probes = read_probes(request.probes, request.options, progress)
        self.history = CallHistory(self.workspace.model)
        self.side_by_side = True
        self.shown = self.prepare(progress)
        if self.shown.probe_problem:
            raise InputError(self.shown.probe_problem)
        self.live_capture = None if request.demo else request.capture
        """The capture's file, unless its application is the invented one."""
        self.has_pages = self.workspace.pages.first_page is not None
        self.server: BackgroundServer | None = None
        if request.port is not None:
            self.serve(request.port)

    @property
    def model(self) -> Model:
        return self.shown.model

    @property
    def is_behind(self) -> bool:
        """A worker has put a new model in the workspace, and the panes still list the old one."""
        return self.workspace.model is not self.shown.model

    @property
    def verdicts(self) -> Verdicts:
        verdicts = self.workspace.verdicts
        if not self.is_behind:
            self.shown.verdicts = verdicts
        return self.shown.verdicts

    @property
    def state(self) -> State:
        state = self.workspace.state
        if not self.is_behind:
            self.shown.state = state
        return self.shown.state

    def prepare(self, progress: Progress) -> Shown:
        """The slow part of showing a new model, done before the UI's thread needs it."""
        workspace = self.workspace
        model, verdicts = workspace.model, workspace.verdicts
        _ = verdicts.reviewed, verdicts.unmatched
        settled = workspace.settled_doubts(progress) if workspace.options.also else ()
        overview = diagram(model, verdicts), what_to_record(model)
        shown = Shown(model, verdicts, workspace.state, model_counts(model), settled, Comparison(()), *overview)
        try:
            if self.probes:
                evaluator = partial(evaluate_or_refuse, model)
                shown.comparison = compare(model, self.probes, progress=progress, evaluator=evaluator)
        except InputError as error:  # An override may put every probed route out of scope.
            shown.probe_problem = str(error)
        return shown

    def serve(self, port: int = 0) -> BackgroundServer:
        from stateview.transports.http import BackgroundServer

        if self.server is None:
            server = BackgroundServer(self.workspace, port)
            server.start()
            self.server = server
        return self.server

    def close(self) -> None:
        if self.server:
            self.server.stop()


def _open_for_good(request: Request, progress: Progress, on_types: OnTypes | None) -> Workspace:
    """A large capture is kept from the garbage collector, since one look at it would stall the UI for a second."""
    if gc.get_freeze_count():
        gc.unfreeze()
        gc.collect()
    with collector_paused():
        workspace = _open(request, progress, on_types)
        if workspace.model.capture.charged > _LARGE_CAPTURE:
            gc.freeze()
    return workspace


def _open(request: Request, progress: Progress, on_types: OnTypes | None) -> Workspace:
    if request.capture and not request.demo:
        return Workspace.open(request.capture, request.options, progress, on_types=on_types)
    # The package's folder may be read-only, and is replaced by an upgrade.
    review = data_folder() / "demo.har.review.json"
    return Workspace.open(DEMO, request.options, progress, review_path=review, on_types=on_types)
