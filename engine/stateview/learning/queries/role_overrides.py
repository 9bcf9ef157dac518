"""Role overrides, and the text that names a choice in one.

The text is `ROLE [DETAIL…][:POINTER,…]`: `sort`, `filter:/author/name`, `filter gte by-day:/created`, `page from-0`.
Details left out are learned. A default or a convention is named in parentheses and takes one of its rivals' texts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from stateview.basis.context import Context
from stateview.basis.overrides import GiveRole, SetDefaultOrder, SetOperator
from stateview.learning.queries.sentences import describe_choice
from stateview.model.bindings import (
    DEFAULT_ORDER,
    Binding,
    Cursor,
    Direction,
    Filter,
    Inert,
    Joiner,
    Paging,
    Slot,
    Sort,
)
from stateview.model.model import Model
from stateview.model.query_tree import Field, SortKey, pointer_to
from stateview.serving.queries.field_names import Fields
from stateview.serving.queries.matching import OPERATORS
from stateview.values.pointers import split

NO_ROLE: Final = "none"

_ORDER: Final = "order"
_SEPARATORS: Final = {"": "whole", ",": "commas", " ": "words", "|": "bars", ";": "semicolons"}
_FIELDLESS: Final[tuple[Binding, ...]] = (
    *(Sort(), Sort(True), Direction(), Direction(True), Inert(), Joiner(), Paging("limit")),
    *(Paging("page", 1), Paging("page"), Paging("offset"), Paging("offset", 1), Paging("end"), Paging("end", 1)),
    *(Paging("range", 1), Paging("range"), Paging("limit", 1)),
)


class RoleOverride(NamedTuple):
    override: GiveRole
    role: str
    details: frozenset[str]
    pointers: tuple[str, ...]

    def allows(self, binding: Binding) -> bool:
        if binding.role != (Inert.role if self.role == NO_ROLE else self.role):
            return False
        names_operator = isinstance(binding, Filter) and binding.operator in self.details
        if names_operator and ("not" in _details(binding)) != ("not" in self.details):
            return False
        held = {pointer_to(it) for it in binding.fields} if isinstance(binding, Filter) else set(self.pointers)
        return self.details.issubset(_details(binding)) and (not self.pointers or held == set(self.pointers))

    def fields_in(self, fields: Fields) -> tuple[Field, ...]:
        known = {pointer_to(field): field for field in reversed(fields.all)}
        return tuple(known.get(pointer, split(pointer)) for pointer in self.pointers)

    def bindings(self, fields: Fields) -> Iterator[Binding]:
        """The plainest ones that it may mean, for when learning would propose none."""
        yield from filter(self.allows, _FIELDLESS)
        if self.pointers and self.role in ("filter", "search"):
            yield self.as_filter(self.fields_in(fields))

    def order(self, fields: Fields) -> tuple[SortKey, ...]:
        """The default order that it sets by a field, if it sets one."""
        keys = self.fields_in(fields) if self.role == _ORDER else ()
        return tuple(SortKey(field, "descending" in self.details) for field in keys)

    def as_filter(self, fields: tuple[Field, ...]) -> Filter:
        search, said = self.role == "search", self.details
        operator = next((it for it in OPERATORS if it in said), "contains" if search else "eq")
        separator = next((it for it, name in _SEPARATORS.items() if name in said), " " if search else "")
        ignore_case = "any-case" in said or (search and "same-case" not in said)
        every = "each" in said or (search and "any" not in said)
        return Filter(
            fields, operator, "not" in said, ignore_case, separator, every, "by-day" in said, search, "ranked" in said
        )


def read_role(override: GiveRole) -> RoleOverride:
    head, _, pointers = override.role.partition(":")
    role, *details = head.split() or [NO_ROLE]
    return RoleOverride(override, role, frozenset(details), tuple(filter(None, pointers.split(","))))


def role_overrides_for(model: Model, context: Context) -> dict[str, dict[str, RoleOverride]]:
    """By tool and target. A later override replaces an earlier one."""
    overrides: dict[str, dict[str, RoleOverride]] = {}
    operators = (override.as_role for override in context.overrides_of(SetOperator))
    for override in (*context.overrides_of(GiveRole), *operators):
        if tool := model.manifest.tool_for(override):
            overrides.setdefault(tool.name, {})[override.parameter] = read_role(override)
    for order in context.overrides_of(SetDefaultOrder):
        if tool := model.manifest.tool_for(order):
            as_role = GiveRole(order.method, order.path, target_of(DEFAULT_ORDER), _ORDER)
            role_override = RoleOverride(as_role, _ORDER, frozenset([order.direction]), (order.field,))
            overrides.setdefault(tool.name, {})[as_role.parameter] = role_override
    return overrides


def target_of(slot: Slot[Any]) -> str:
    if slot.kind == "parameter":
        return slot.name
    return f"(order {slot.name})" if slot.kind == "word" else f"({slot.name})"


def spell_choice(slot: Slot[Any], value: Any) -> str:
    if slot.kind != "parameter":
        return value if slot.kind == "convention" else describe_choice(slot, value)
    head = " ".join((value.role, *_details(value)))
    return f"{head}:{','.join(map(pointer_to, value.fields))}" if isinstance(value, Filter) else head


def _details(binding: Binding) -> list[str]:
    if isinstance(binding, Filter):
        flags = {"not": binding.negated, "by-day": binding.by_day, "ranked": binding.ranked}
        case = "any-case" if binding.ignore_case else "same-case"
        joint = [_SEPARATORS[binding.separator], "each" if binding.every else "any"]
        return [binding.operator, case, *joint, *(name for name, is_set in flags.items() if is_set)]
    if isinstance(binding, Paging) and binding.meaning in ("end", "range"):
        return ["inclusive" if binding.base else "exclusive"]
    if isinstance(binding, Paging):
        return [f"from-{binding.base}"] if binding.meaning != "limit" else ["from-the-end"] * binding.base
    if isinstance(binding, Sort):
        return ["descending" if binding.descending else "ascending"]
    if isinstance(binding, Direction):
        return ["inverted" if binding.inverted else "plain"]
    return [binding.meaning, binding.encoding] if isinstance(binding, Cursor) else []
