"""Ids that the application made up, paired with those that the state made up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from stateview.basis.calls import Call
from stateview.model.model import Model
from stateview.serving.answers import Answer
from stateview.values.exact import ABSENT, Json, dumps, is_number
from stateview.values.pointers import map_scalars

_ID_NAME = re.compile(r"(?i:^_?(id|uid|uuid|guid|pk)$)|_ids?$|Ids?$|_uuid$|Uid$")
_RANDOM = re.compile(r"[0-9a-fA-F-]{24,}")
_SHORTEST_TOKEN = 8


class IdPairs:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._tokens: dict[str, str] = {}
        self._numbers: dict[tuple[str, str], str] = {}
        """By collection and the application's number."""

    @cached_property
    def _held_text(self) -> str:
        return dumps([entity.fields for entity in self._model.initial.entities()]).decode()

    def learn(self, call: Call, real: Json, answer: Answer) -> None:
        """From the two answers to one write."""
        sent = call.target + ("" if call.body is ABSENT else dumps(call.body).decode())
        created = {change.id: change.collection for change in answer.changes if change.kind == "created"}
        for name, made, served in _side_by_side(real, answer.body, ""):
            if type(made) is type(served) is int:
                if _ID_NAME.search(name) and str(served) in created:
                    self._numbers.setdefault((created[str(served)], str(made)), str(served))
            elif self._is_made_up(name, made, served, sent):
                self._tokens.setdefault(made, served)

    def _is_made_up(self, name: str, made: Json, served: Json, sent: str) -> bool:
        if not (type(made) is type(served) is str and len(made) == len(served) >= _SHORTEST_TOKEN):
            return False
        looks_generated = _RANDOM.fullmatch(made) or _ID_NAME.search(name)
        unpaired = served not in self._tokens.values()
        return bool(looks_generated) and unpaired and made not in sent and made not in self._held_text

    def translate_text(self, text: str) -> str:
        for made, served in self._tokens.items():
            text = text.replace(made, served)
        for (collection, made), served in self._numbers.items():
            moved, count = re.subn(rf"({re.escape(collection)}[/(]){made}\b", rf"\g<1>{served}", text)
            if count:
                return moved
        return text

    def translate(self, call: Call) -> Call:
        """The call as it would be made to the state."""
        if not self._tokens and not self._numbers:
            return call
        query = tuple((name, self._translate_member(name, value)) for name, value in call.query)
        body = map_scalars(call.body, self._translate_member)
        return replace(call, path=self.translate_text(call.path), query=query, body=body)

    def _translate_member(self, name: str, value: Json) -> Json:
        """A number is an id only in a member named after its collection: `book_id` for `/books`."""
        if type(value) not in (str, int):
            return value
        for (collection, made), served in self._numbers.items():
            singular = collection.rpartition("/")[2].lower().removesuffix("s")
            if str(value) == made and singular and name.lower().startswith(singular):
                return type(value)(served)
        return self.translate_text(value) if type(value) is str else value

    def renumbered(self, name: str, real: Json, served: Json) -> bool:
        pairs = [(made, own) for (_, made), own in self._numbers.items()]
        if type(real) is str:
            return any(re.sub(rf"(?<=[/=(]){made}\b", own, real) == served for made, own in pairs)
        return is_number(real) and bool(_ID_NAME.search(name)) and (str(real), str(served)) in pairs


def _side_by_side(real: Json, served: Json, name: str) -> Iterator[tuple[str, Json, Json]]:
    if type(real) is type(served) is dict:
        for member in real:
            if member in served:
                yield from _side_by_side(real[member], served[member], member)
    elif type(real) is type(served) is list:
        for one, other in zip(real, served, strict=False):
            yield from _side_by_side(one, other, name)
    elif real != served:
        yield name, real, served
