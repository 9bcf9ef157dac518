"""Reads a grammar's slots for one call, and remembers which of them the call depends on."""

from __future__ import annotations

from typing import Any

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.model.bindings import Choices, Grammar, Slot, Value
from stateview.serving.queries.field_names import Fields
from stateview.serving.queries.table import Table


class SlotReader:
    def __init__(self, grammar: Grammar, choices: Choices, table: Table) -> None:
        self.grammar = grammar
        self.table = table
        self.used: dict[Slot[Any], None] = {}
        self.doubts: list[Doubt] = []
        self._choices = choices

    @property
    def fields(self) -> Fields:
        return Fields.of(self.table)

    def get(self, slot: Slot[Value]) -> Value:
        self.used[slot] = None
        value: Value = self._choices.get(slot, slot.unset)
        return value

    def recorded(self, key: str, text: str) -> bool:
        return text in self.grammar.recorded.get(key, ())

    def unknown(self, message: str) -> None:
        self.doubts.append(Doubt(DoubtCode.UNKNOWN_PARAMETER, message))

    def borrowed(self, message: str) -> None:
        self.doubts.append(Doubt(DoubtCode.BORROWED_CONVENTION, message))
