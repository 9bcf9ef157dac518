"""The results of costly searches, kept so that learning again repeats only those whose inputs changed."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Final, TypeAlias, TypeVar

Result = TypeVar("Result")
Memory: TypeAlias = dict[Hashable, list[tuple[object, Any]]]
"""By a search's name, its latest inputs and their results."""

_KEPT_PER_NAME: Final = 4


def recalled(memory: Memory | None, name: Hashable, inputs: object, search: Callable[[], Result]) -> Result:
    """`inputs` must be equal only where the search gives the same. The result is shared, so it must not be changed."""
    if memory is None:
        return search()
    earlier = memory.get(name, [])
    result: Result
    for known, result in earlier:
        if known == inputs:
            return result
    result = search()
    memory[name] = [(inputs, result), *earlier][:_KEPT_PER_NAME]
    return result
