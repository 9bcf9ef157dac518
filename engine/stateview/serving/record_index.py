"""A tool's records and lines, indexed for serving."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Final

from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import Line, Plan
from stateview.model.timeline import Part
from stateview.serving.nearest_call import Ranking, named_values, path_values, query_values, sent_names, sent_values

# These tell of the session or the moment, not of what was asked.
MISHAPS: Final = frozenset({401, 408, 429, 500, 502, 503, 504})


class Recordings:
    """Each index is built when it is first needed, and lives as long as the plan."""

    def __init__(self, model: Model, plan: Plan) -> None:
        self._model = model
        self._plan = plan

    @staticmethod
    def of(model: Model, plan: Plan) -> Recordings:
        found: Recordings | None = plan.cache.get(Recordings)
        if found is None:
            found = plan.cache[Recordings] = Recordings(model, plan)
        return found

    @cached_property
    def records(self) -> list[Record]:
        """Those that were answered, earliest first. A page beside JSON answers is left out."""
        every = (self._model.capture.records[ordinal] for ordinal in self.ordinals)
        answered = sorted((record for record in every if record.status), key=lambda record: record.ordinal)
        if not any(record.response.json_like for record in answered):
            return answered
        return [record for record in answered if record.response.json_like or not record.response.size]

    @cached_property
    def ordinals(self) -> frozenset[int]:
        return frozenset(self._model.manifest.tools[self._plan.tool].ordinals)

    @cached_property
    def replays(self) -> Sequence[Ranking[Record]]:
        """To be asked in turn: all but the last for the same request line, the last for the nearest."""
        rank = _best_of_the_closest if self._model.profile.guesses else _earliest_of_the_closest
        return rank(self)

    @cached_property
    def rejections(self) -> Ranking[Record]:
        """The failures that are not owed to a recorded write."""
        entries = self._model.timeline.entries
        late = (Part.LATER, Part.CHECKED)
        failed = [one for one in self.records if not one.succeeded and entries[one.ordinal].part not in late]
        return Ranking(self.matched(failed))

    @cached_property
    def replayed(self) -> Ranking[Record]:
        return Ranking(self.matched(self._model.capture.records[ordinal] for ordinal in self._plan.replayed))

    @cached_property
    def lines(self) -> Ranking[Line]:
        return self._ranked(self._plan.lines)

    def own_line(self, match: Match) -> Line | None:
        """The line that recorded this very call. Its own match lacks the parameters that reshape the answer."""
        return self._by_call.get(id(match.call)) or self._reshaping.exact(match) or self.lines.exact(match)

    @cached_property
    def _by_call(self) -> dict[int, Line]:
        """A check passes the recorded call itself, which is found without building its request line."""
        return {id(line.record.call): line for line in self._plan.lines}

    @cached_property
    def _reshaping(self) -> Ranking[Line]:
        lines = [line for line in self._plan.lines if line.match.call is not line.record.call]
        return Ranking([(self._model.manifest.matches[line.record.ordinal], line) for line in lines])

    @cached_property
    def parameter_names(self) -> frozenset[str]:
        return frozenset(name for line in self._plan.lines for name, _ in named_values(line.match.call))

    @cached_property
    def parameter_values(self) -> dict[str, set[str]]:
        values: dict[str, set[str]] = {}
        for line in self._plan.lines:
            for name, value in named_values(line.match.call):
                values.setdefault(name, set()).add(value)
        return values

    @cached_property
    def whole_lines(self) -> dict[str | None, Line]:
        """By collection, the first line that lists all of it."""
        return {line.collection: line for line in reversed(self._plan.lines) if line.membership == "all"}

    def lines_of(self, collection: str | None) -> Ranking[Line]:
        return self._by_collection[0].get(collection) or Ranking(())

    def envelopes_of(self, collection: str | None) -> Ranking[Line]:
        """The collection's lines that a query or the whole collection explains."""
        return self._by_collection[1].get(collection) or Ranking(())

    def matched(self, records: Iterable[Record]) -> list[tuple[Match, Record]]:
        return [(self._model.manifest.matches[record.ordinal], record) for record in records]

    @cached_property
    def _by_collection(self) -> tuple[dict[str | None, Ranking[Line]], dict[str | None, Ranking[Line]]]:
        groups: dict[str | None, list[Line]] = {}
        for line in self._plan.lines:
            groups.setdefault(line.collection, []).append(line)
        explained = {path: [one for one in lines if one.membership != "recorded"] for path, lines in groups.items()}
        return (
            {path: self._ranked(lines) for path, lines in groups.items()},
            {path: self._ranked(lines) for path, lines in explained.items()},
        )

    def _ranked(self, lines: Sequence[Line]) -> Ranking[Line]:
        order = _plainest_lines_first if self._model.profile.guesses else _lines_as_replay_ranks
        return order(lines)


def _earliest_of_the_closest(recordings: Recordings) -> Sequence[Ranking[Record]]:
    return [Ranking(recordings.matched(recordings.records), (path_values, query_values))]


def _best_of_the_closest(recordings: Recordings) -> Sequence[Ranking[Record]]:
    """A 401 before the login is passed over, and a failure answers only the very call that got it."""
    telling = [one for one in recordings.records if one.status not in MISHAPS and not one.response.problem]
    telling = telling or recordings.records
    fine = [record for record in telling if record.succeeded] or telling
    return [Ranking(recordings.matched(telling)), Ranking(recordings.matched(fine), (path_values, sent_values))]


def _lines_as_replay_ranks(lines: Sequence[Line]) -> Ranking[Line]:
    ordered = sorted(lines, key=lambda line: line.record.ordinal)
    return Ranking([(line.match, line) for line in ordered], (path_values, query_values))


def _plainest_lines_first(lines: Sequence[Line]) -> Ranking[Line]:
    """Which parameters are named decides an envelope's form more than their values do."""
    ordered = sorted(lines, key=lambda line: (line.shaped, len(named_values(line.match.call)), line.record.ordinal))
    return Ranking([(line.match, line) for line in ordered], (path_values, sent_names, sent_values))
