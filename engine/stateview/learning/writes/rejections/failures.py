"""One rejected write, with what its answer says of each member."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Final

from stateview.capture.records import Record
from stateview.learning.field_rules.name_hints import member_name, stem
from stateview.learning.writes.events import History
from stateview.learning.writes.observing.examples import Example
from stateview.manifest.tools import Match
from stateview.model.state import Entity, State
from stateview.model.writes import Target
from stateview.serving.expressions.scope import Refused
from stateview.serving.writes.patches import as_plain_update
from stateview.serving.writes.targets import home_collection, named_entity
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import Pointer, join, leaves, resolve, split, walk
from stateview.values.words import singular, words

_MOST_ENTITIES: Final = 500
_MOST_COMPLAINTS: Final = 20
_DEEPEST: Final = 3
_ENVELOPE: Final = frozenset({"title", "type", "status", "code", "detail", "message", "name", "description", "id"})


@dataclass(frozen=True)
class Failure:
    history: History
    target: Target
    record: Record
    match: Match
    """The call, cut to its first entity."""
    state: State
    """As the recordings had shown it up to the call."""
    examples: Sequence[Example]
    """The tool's calls that succeeded."""

    @cached_property
    def sent(self) -> Json:
        body = self.match.call.body
        with suppress(Refused):
            body = as_plain_update(self.target, self.match, self.held and self.held.fields)[0].call.body
        return ABSENT if body is ABSENT else resolve(body, self.target.wrapper)

    @cached_property
    def held(self) -> Entity | None:
        return named_entity(self.target, self.match, self.state)

    @property
    def collection(self) -> str:
        return self.held.collection if self.held else home_collection(self.history.model, self.target, self.match)

    @cached_property
    def members(self) -> list[Pointer]:
        """Those that this call or a successful one sent, and the type's own."""
        bodies = [self.sent, *(example.scope().sent for example in self.examples)]
        sent = {pointer for body in bodies if type(body) is dict for pointer, _ in leaves(body) if pointer}
        own = self.history.members(self.target.type_id) if self.target.type_id and not self.target.action else ()
        named = {stem(pointer) for pointer in sent}
        return sorted(sent | {join("", name) for name in own if stem(name) not in named})

    def stored(self, field: Pointer) -> list[Json]:
        """The field's values in the type's entities."""
        entities = self.state.entities(self.target.type_id) if self.target.type_id else ()
        values = (resolve(entity.fields, field) for entity in islice(entities, _MOST_ENTITIES))
        return [value for value in values if value is not ABSENT and value is not None]

    def accepted(self, member: Pointer) -> list[Json]:
        """The values that the application is known to take."""
        sent = (resolve(example.scope().sent, member) for example in self.examples)
        taken = [value for value in sent if value is not ABSENT]
        return taken if self.target.action else [*taken, *self.stored(member)]

    @cached_property
    def _texts(self) -> list[tuple[Pointer, str]]:
        answer = self.record.response
        if not answer.usable:
            return [("", answer.text or "")]
        found = walk(answer.value, elements=_MOST_COMPLAINTS)
        return [(pointer, as_text(value)) for pointer, value in found if type(value) in (str, int, float)]

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self._texts)

    def names(self, member: Pointer) -> bool:
        return next(self._mentions(member), None) is not None

    def complaint(self, member: Pointer) -> Pointer:
        """The member under its name, or the element of an array that mentions it. Else the whole answer."""
        for pointer in self._mentions(member):
            steps = split(pointer)
            for depth, step in enumerate(steps[:_DEEPEST], 1):
                if step.isdigit() or _holds(step, member):
                    return join("", *steps[:depth])
        return ""

    def words_about(self, member: Pointer) -> str:
        """Without the codes and statuses beside a message, whose numbers are no limits."""
        place = self.complaint(member)
        own = [(pointer, text) for pointer, text in self._texts if f"{pointer}/".startswith(f"{place}/")]
        return " ".join(text for pointer, text in own if " " in text or not {"code", "status"} & set(words(pointer)))

    def _mentions(self, member: Pointer) -> Iterator[Pointer]:
        for pointer, text in self._texts:
            # The envelope's own `status` or `title` does not speak of the entity's.
            steps = split(pointer)
            keys = steps if len(steps) > 1 or (steps and " " in text and steps[0] not in _ENVELOPE) else ()
            if _holds(text, member) or any(_holds(key, member) for key in keys if not _is_envelope(key, steps)):
                yield pointer


def _is_envelope(key: str, steps: Sequence[str]) -> bool:
    """In `/errors/0/title`, `title` is a member of the complaint. In `/errors/title` it is what is complained of."""
    return key in _ENVELOPE and key == steps[-1] and (len(steps) > 2 or steps[0] == "error")


def _holds(text: str, member: Pointer) -> bool:
    wanted = stem(member_name(member)) or stem(member)
    said = [singular(word) for word in words(text)]
    return bool(wanted) and any(tuple(said[at : at + len(wanted)]) == wanted for at in range(len(said)))
