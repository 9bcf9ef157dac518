"""All that an expression may look at, and what computing it leaves behind."""

from __future__ import annotations

from dataclasses import dataclass, field

from stateview.basis.evidence import Doubt
from stateview.model.state import State
from stateview.serving.expressions.facts import Facts
from stateview.values.exact import ABSENT, Json

_NO_STATE = State()


class Refused(Exception):
    """The call cannot be applied."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message


@dataclass(slots=True)
class Trace:
    doubts: list[Doubt] = field(default_factory=list)
    serials: dict[str, int] = field(default_factory=dict)
    """The last number of each sequence that was drawn from."""
    guesses: int = 0
    """How many values were generated or doubted, and so cannot be expected to equal the application's."""
    generated: int = 0
    """How many of those are clocks, numbers and tokens."""


@dataclass(slots=True)
class Scope:
    """Its members from `sent` to `user` are the places that a `Read` names, and `facts` has the others."""

    state: State
    collection: str = ""
    now: float = 0
    sent: Json = ABSENT
    body: Json = ABSENT
    path: Json = ABSENT
    query: Json = ABSENT
    own: Json = ABSENT
    before: Json = ABSENT
    item: Json = ABSENT
    side_entity: Json = ABSENT
    keys: Json = ABSENT
    user: Json = ABSENT
    maker: str = ""
    """The viewer to whom a new entity belongs."""
    trace: Trace = field(default_factory=Trace, compare=False)
    removed: tuple[str, ...] = ()
    """The members that a patch takes out before any rule applies."""
    facts: Facts | None = None
    """Only an envelope has them."""

    @classmethod
    def of_read(cls, facts: Facts) -> Scope:
        return cls(_NO_STATE, facts=facts)
