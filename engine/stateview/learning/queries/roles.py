"""A binding as it is published."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.queries.role_overrides import RoleOverride
from stateview.model.bindings import Binding, Cursor, Filter, Paging
from stateview.model.queries import Role
from stateview.model.query_tree import pointer_to
from stateview.values.exact import Json

_MOST_VALUES: Final = 50


def role_of(
    key: str,
    binding: Binding,
    sentence: str,
    ordinals: tuple[int, ...],
    values: Sequence[str],
    role_override: RoleOverride | None,
) -> Role:
    evidence = (
        role_override.override.evidence(sentence, ordinals)
        if role_override
        else Evidence(binding.role, sentence, ordinals)
    )
    fields = tuple(dict.fromkeys(map(pointer_to, binding.fields))) if isinstance(binding, Filter) else ()
    return Role(key, binding.role, evidence, fields, tuple(values[:_MOST_VALUES]), _details(binding))


def _details(binding: Binding) -> dict[str, Json]:
    if isinstance(binding, Filter) and not binding.search and (binding.operator != "eq" or binding.negated):
        return {"operator": f"not {binding.operator}" if binding.negated else binding.operator}
    if isinstance(binding, Paging) and binding.meaning == "page":
        return {"first_page": binding.base}
    return {"holds": binding.meaning, "encoding": binding.encoding} if isinstance(binding, Cursor) else {}
