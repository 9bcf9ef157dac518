"""One recorded write of one entity: what it was before, and what the answer and the next reads made of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from stateview.learning.field_rules.examples import Row
from stateview.learning.writes.events import Event
from stateview.manifest.tools import Match
from stateview.model.state import Entity, State
from stateview.model.writes import RecordedOutcome, Target
from stateview.serving.expressions.scope import Scope
from stateview.serving.writes.patches import without
from stateview.serving.writes.targets import call_scope
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.pointers import Pointer


@dataclass(slots=True)
class Example:
    event: Event
    match: Match
    """The call, cut to this one entity."""
    target: Target
    state: State
    """As the recordings had shown it up to the write."""
    collection: str
    now: float
    kind: Literal["create", "update", "delete", "unlist"] = "update"
    held: Entity | None = None
    written: Entity | None = None
    before: Json = ABSENT
    after: Json = ABSENT
    seen: frozenset[str] | None = None
    """The members of `after` that were shown again."""
    answer: Json = ABSENT
    """The answer's body, cut to this one entity."""
    answer_pointer: Pointer | None = None
    views: Mapping[str, JsonObject] = field(default_factory=dict)
    """By read tool, the entity as it was next shown."""
    listings: list[Event] = field(default_factory=list)
    """The lists of its type that were read before it was written again."""
    side_entity: Entity | None = None
    removed: tuple[str, ...] = ()
    """The members that its patch takes out."""
    singles: Sequence[Match] = ()
    """The call, once for each entity that it writes."""
    assumed: bool = False
    """Nothing showed the entity again, so it is taken to hold what was sent."""

    def scope(self) -> Scope:
        scope = call_scope(self.target, self.match, self.state, self.collection, self.now)
        scope.before = self.before
        scope.own = self.before if self.after is ABSENT else self.after
        scope.side_entity = self.side_entity.fields if self.side_entity else ABSENT
        return scope

    def outcome(self) -> RecordedOutcome:
        return RecordedOutcome(self.after, self.side_entity.fields if self.side_entity else ABSENT)

    def row(self) -> Row:
        return Row(
            self.scope(), self.after, {} if self.kind == "create" else without(self.before, self.removed), self.seen
        )


Examples: TypeAlias = Mapping[int, Sequence[Example | None]]
"""By the ordinal of a write, one for each entity that it names; None where nothing shows what became of it."""
