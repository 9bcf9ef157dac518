"""A stand-in on a port of its own, as a test sees it."""

from __future__ import annotations

from typing import Any, Self

from stateview.testing.playwright import route_context
from stateview.transports.http import BackgroundServer
from stateview.values.exact import Json, JsonObject, dumps, loads
from stateview.workspace.api import Extraction
from stateview.workspace.journal import journal_entry
from stateview.workspace.stand_in import Activity
from stateview.workspace.stubs import read_stub


class RunningStandIn:
    """It has its own state, journal and stubs, and serves from `with` until the block ends."""

    def __init__(self, extraction: Extraction) -> None:
        self._stand_in = extraction._workspace.fork()
        self._server = BackgroundServer(self._stand_in, 0)
        self._uncertain: list[JsonObject] = []

    def __enter__(self) -> Self:
        self._stand_in.listen(self._note_if_uncertain)
        self._server.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()

    @property
    def url(self) -> str:
        return self._server.url

    @property
    def origin(self) -> str:
        """The application's own address, at which `route` shows it."""
        page = self._stand_in.pages.first_page
        return page.origin if page else self._stand_in.model.manifest.origin

    @property
    def calls(self) -> list[JsonObject]:
        """The journal: the latest 1,000 calls, oldest first."""
        calls: list[JsonObject] = loads(dumps(list(self._stand_in.journal().calls)))
        return calls

    @property
    def uncertain_calls(self) -> list[JsonObject]:
        """Every call that was refused or answered with a doubt. A reset does not clear these."""
        return list(self._uncertain)

    def stub(self, method: str, path: str, **answer: Json) -> None:
        """Takes `status`, `body`, `headers`, `delay_ms` and `times`. Raises InputError."""
        self._stand_in.journal().stubs.add(read_stub({"method": method, "path": path, **answer}))

    def reset(self) -> None:
        """Restores the initial state, and clears the journal and the stubs."""
        self._stand_in.reset()

    def route(self, context: Any) -> Any:
        """Shows a Playwright context or page the stand-in at every recorded origin. Await it with the async API."""
        return route_context(context, self.url, *self._stand_in.pages.origins)

    def _note_if_uncertain(self, activity: Activity) -> None:
        if activity.answer.source == "none" or activity.answer.doubts:
            self._uncertain.append(journal_entry(activity.call, activity.answer))
