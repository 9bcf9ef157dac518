"""One extraction of a capture, with the costly extras that are worked out on demand."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from stateview.basis.context import Context
from stateview.basis.limits import Budget
from stateview.basis.overrides import Override
from stateview.basis.progress import Progress
from stateview.capture.body_files import BodyFiles
from stateview.capture.records import Capture
from stateview.learning.driver import learn
from stateview.learning.settled_doubts import settled_doubts
from stateview.model.model import Model
from stateview.model.plans import SelfTest
from stateview.review.forecast import Forecast, forecast, self_test
from stateview.review.suggestions import Suggestion, suggest
from stateview.serving.situations import Situations
from stateview.workspace.model_cache import CacheEntry, Part
from stateview.workspace.pages import Pages

Extra = TypeVar("Extra")


class Learned:
    def __init__(self, capture: Capture, context: Context, bodies: BodyFiles, *, cached: bool = False) -> None:
        self._entry = CacheEntry(capture, context) if cached and CacheEntry.admits(capture) else None
        self.model = self._stored("model", Model, lambda: learn(capture, context))
        self.pages = Pages(self.model, bodies)
        self.situations = Situations(self.model)
        self._bodies = bodies
        self._context = context
        self._extras: dict[Hashable, Any] = {}

    def again(self, overrides: tuple[Override, ...], progress: Progress | None) -> Learned:
        """The capture is not parsed again."""
        return Learned(self.model.capture, replace(self._fresh_context(progress), overrides=overrides), self._bodies)

    def self_test(self, tool: str, progress: Progress | None = None) -> SelfTest | None:
        def work() -> SelfTest | None:
            return self_test(self.model, tool, self._fresh_context(progress))

        return self._once(("self-test", tool), lambda: self._stored(f"self-test {tool}", SelfTest, work))

    def known_self_test(self, tool: str) -> SelfTest | None:
        return self._extras.get(("self-test", tool))

    def forecast(self, progress: Progress | None = None) -> Forecast:
        def work() -> Forecast:
            return forecast(self.model, self._fresh_context(progress))

        return self._once("forecast", lambda: self._stored("forecast", Forecast, work))

    def suggestions(self, tool: str, progress: Progress | None) -> tuple[Suggestion, ...]:
        return self._once(
            ("suggestions", tool), lambda: suggest(self.model, tool, lambda tried: self.again(tried, progress).model)
        )

    def settled_doubts(self, progress: Progress | None) -> tuple[str, ...]:
        settled = self._once("settled", lambda: settled_doubts(self.model, self._fresh_context(progress)))
        return tuple(one.sentence for one in settled)

    def _fresh_context(self, progress: Progress | None) -> Context:
        budget = Budget(self._context.budget.limit)
        budget.charge(self.model.capture.charged, "holding the capture")
        return replace(self._context, progress=progress or Progress(), budget=budget)

    def _stored(self, part: str, kind: type[Part], work: Callable[[], Extra]) -> Part | Extra:
        """From the cache, or else worked out and put there."""
        if self._entry and (known := self._entry.load(part, kind)):
            return known
        found = work()
        if self._entry and found:
            self._entry.save(part, found)
        return found

    def _once(self, key: Hashable, work: Callable[[], Extra]) -> Extra:
        """Two threads may both do the work, which is pure; neither waits for the other."""
        if key not in self._extras:
            self._extras[key] = work()
        extra: Extra = self._extras[key]
        return extra
