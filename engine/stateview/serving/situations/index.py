"""The capture's calls, each with the writes that had been made before it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from stateview.capture.records import Record
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.state import Situation
from stateview.model.timeline import Part
from stateview.serving.record_index import MISHAPS

# These send the client on, or back to its own copy, and say nothing of what was asked.
_NO_ANSWERS: Final = frozenset({304, 307, 308})


class Moment(NamedTuple):
    """A place in one recording, by the writes before it."""

    recording: int = 0
    changes: int = 0
    """Those that changed something, or may have."""
    writes: int = 0
    """These and the harmless ones, which a client may leave out or send in another order."""


class Placed(NamedTuple):
    record: Record
    moment: Moment
    after: Moment
    """It differs from `moment` for a write that took effect, and for a read that had one."""

    @property
    def writes(self) -> bool:
        return self.after != self.moment


class Situations:
    """The indexes are built when they are first needed."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._by_tool: dict[str, dict[Hashable, list[Placed]]] = {}

    def recorded(self, match: Match) -> Sequence[Placed]:
        """The records of this very call, in order of time. A caller who is unknown may be any of the users."""
        by_user = match.tool.chosen_by is not None and match.tool.chosen_by.is_user
        if match.tool.name not in self._by_tool:
            by_line = defaultdict(list)
            own = set(match.tool.ordinals)
            for ordinal in filter(own.__contains__, self._placed):
                recorded = self.model.manifest.matches[ordinal]
                by_line[recorded.line].append(self._placed[ordinal])
                if by_user:
                    by_line[recorded.call.line].append(self._placed[ordinal])
            self._by_tool[match.tool.name] = by_line
        return self._by_tool[match.tool.name].get(
            match.call.line if by_user and not match.call.user else match.line, ()
        )

    def in_situation(self, match: Match, situation: Situation) -> list[Placed]:
        """Those made after the same writes, or failing that, after the same ones but for harmless writes."""
        recorded = () if situation.departed else self.recorded(match)
        if not recorded:
            return []
        last = self._placed.get(-1 if situation.last_write is None else situation.last_write)
        now = last.after if last else Moment()
        alike = [one for one in recorded if one.moment.changes == now.changes and self._tells(one)]
        alike = [one for one in alike if one.moment.recording == now.recording] or ([] if now.changes else alike)
        passed = [one for one in alike if one.moment.writes <= now.writes and not one.writes]
        ahead = [one for one in alike if one.moment.writes >= now.writes]
        is_read = match.tool.name in self.model.plans
        nearest = passed[-1:] or ahead[:1] if is_read else ahead[:1] or passed[-1:]
        return [one for one in alike if one.moment == nearest[0].moment] if nearest else []

    def _tells(self, placed: Placed) -> bool:
        """Otherwise its answer is owed to the session or the connection, or was not kept."""
        record = placed.record
        # A write is a step whatever it answered, and `ok` under a JSON media type is a whole answer.
        is_lost = bool(record.response.problem) and not placed.writes
        if record.status in MISHAPS or record.status in _NO_ANSWERS or is_lost:
            return False
        if record.call.user and record.ordinal in self.model.sessions.accepted:
            # It tells whose recordings come next, for a client that sends no credential.
            return True
        return placed.after.changes > placed.moment.changes or record.ordinal not in self.model.sessions.signed_out

    @cached_property
    def _placed(self) -> dict[int, Placed]:
        model, placed = self.model, {}
        moments: dict[int, Moment] = {}
        for ordinal, entry in model.timeline.entries.items():
            record, match = model.capture.records[ordinal], model.manifest.matches.get(ordinal)
            if match is None or not record.status:
                continue
            after = moment = moments.get(record.recording) or Moment(record.recording)
            plan, effect = model.writes.get(match.tool.name), model.read_effects.get(match.tool.name)
            is_write, succeeded = entry.part is Part.WRITE, record.status < 400 and record.status not in _NO_ANSWERS
            if plan and succeeded and ordinal not in plan.rejected_ordinals:
                changes = is_write and bool(plan.reaches or (plan.served and plan.operations))
                after = Moment(record.recording, moment.changes + changes, moment.writes + 1)
            elif (is_write and plan is None) or (effect and ordinal in effect.ordinals):
                after = Moment(record.recording, moment.changes + 1, moment.writes + 1)
            moments[record.recording] = after
            placed[ordinal] = Placed(record, moment, after)
        return placed
