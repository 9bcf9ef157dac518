"""One extraction of a capture, with the costly extras that are worked out on demand."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from stateview.basis.context import Context
from stateview.basis.limits import Budget
from stateview.basis.overrides import Override
from stateview.basis.progress import Progress
from stateview.capture.body_files import BodyFiles
from stateview.capture.records import Capture
from stateview.dialects.captures import lowered
from stateview.model.model import Model
from stateview.model.plans import SelfTest
from stateview.review.forecast import Forecast
from stateview.serving.situations import Situations
from stateview.workspace.model_cache import CacheEntry, Part
from stateview.workspace.pages import Pages

if TYPE_CHECKING:
    from stateview.learning.driver import Learner, OnTypes
    from stateview.review.suggestions import Suggestion

Extra = TypeVar("Extra")


class Learned:
    def __init__(
        self,
        model: Model,
        learner: Callable[[], Learner],
        context: Context,
        bodies: BodyFiles,
        entry: CacheEntry | None = None,
    ) -> None:
        self.model = model
        self.pages = Pages(model, bodies)
        self.situations = Situations(model)
        self._learner = learner
        self._context = context
        self._bodies = bodies
        self._entry = entry
        self._extras: dict[Hashable, Any] = {}

    @classmethod
    def of(
        cls, capture: Capture, context: Context, bodies: BodyFiles, *, cached: bool, on_types: OnTypes | None = None
    ) -> Learned:
        """`on_types` is not called when the cache has the model."""
        capture = lowered(capture, context)
        learner, entry = cache(partial(_learner_of, capture)), CacheEntry.of(capture, context) if cached else None
        model = _stored(entry, "model", Model, lambda: learner().learn(context, on_types))
        return cls(model, learner, context, bodies, entry)

    def again(self, overrides: tuple[Override, ...], progress: Progress | None) -> Learned:
        """Learns only what the change of overrides can affect."""
        context = replace(self._fresh_context(progress), overrides=overrides)
        return Learned(self._learner().learn(context), self._learner, context, self._bodies)

    def keep_in_cache(self) -> None:
        """For one that `again` gave and the review now asks for. Most are only tried."""
        if self._entry is None and (entry := CacheEntry.of(self.model.capture, self._context)):
            self._entry = entry
            entry.save("model", self.model)

    def self_test(self, tool: str, progress: Progress | None = None) -> SelfTest | None:
        def work() -> SelfTest | None:
            from stateview.review.forecast.self_test import self_test

            return self_test(self.model, tool, self._fresh_context(progress))

        return self._once(("self-test", tool), lambda: _stored(self._entry, f"self-test {tool}", SelfTest, work))

    def known_self_test(self, tool: str) -> SelfTest | None:
        return self._extras.get(("self-test", tool))

    def forecast(self, progress: Progress | None = None) -> Forecast:
        def work() -> Forecast:
            from stateview.review.forecast.estimating import forecast

            return forecast(self.model, self._fresh_context(progress))

        return self._once("forecast", lambda: _stored(self._entry, "forecast", Forecast, work))

    def suggestions(self, tool: str, progress: Progress | None) -> tuple[Suggestion, ...]:
        from stateview.review.suggestions import suggest

        return self._once(
            ("suggestions", tool), lambda: suggest(self.model, tool, lambda tried: self.again(tried, progress).model)
        )

    def settled_doubts(self, progress: Progress | None) -> tuple[str, ...]:
        from stateview.learning.settled_doubts import settled_doubts

        settled = self._once("settled", lambda: settled_doubts(self.model, self._fresh_context(progress)))
        return tuple(one.sentence for one in settled)

    def _fresh_context(self, progress: Progress | None) -> Context:
        budget = Budget(self._context.budget.limit)
        budget.charge(self.model.capture.charged, "holding the capture")
        return replace(self._context, progress=progress or Progress(), budget=budget)

    def _once(self, key: Hashable, work: Callable[[], Extra]) -> Extra:
        """Two threads may both do the work, which is pure; neither waits for the other."""
        if key not in self._extras:
            self._extras[key] = work()
        extra: Extra = self._extras[key]
        return extra


def _learner_of(capture: Capture) -> Learner:
    """A capture that is opened from the cache need not wait for the learner's import."""
    from stateview.learning.driver import Learner

    return Learner(capture)


def _stored(entry: CacheEntry | None, part: str, kind: type[Part], work: Callable[[], Extra]) -> Part | Extra:
    """From the cache, or else worked out and put there."""
    if entry and (known := entry.load(part, kind)):
        return known
    found = work()
    if entry and found:
        entry.save(part, found)
    return found
