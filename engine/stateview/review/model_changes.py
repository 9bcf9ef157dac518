"""What changed from one extraction of a capture to the next."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from stateview.learning.plans.coverage import coverage_of
from stateview.model.model import Model
from stateview.review.subjects import Subject, subjects_of
from stateview.review.summary import passes
from stateview.values.text import counted

Held = TypeVar("Held")


class ModelChange(NamedTuple):
    """Tools are named as in the later extraction."""

    now_pass: tuple[str, ...]
    now_fail: tuple[str, ...]
    now_served: tuple[str, ...]
    now_withheld: tuple[str, ...]
    tools_added: int
    tools_gone: int
    conclusions_changed: int
    computed: int = 0
    """How many more recorded calls the plans that were served before compute. Negative for fewer."""

    @property
    def harms(self) -> bool:
        return bool(self.now_fail or self.now_withheld or self.computed < 0)

    @property
    def sentence(self) -> str:
        """Such as `2 plans now pass, 1 now fails`."""
        parts = [
            *_clauses(
                "plan", (len(self.now_pass), "now passes", "now pass"), (len(self.now_fail), "now fails", "now fail")
            ),
            *_clauses(
                "write",
                (len(self.now_served), "is now served", "are now served"),
                (len(self.now_withheld), "is now withheld", "are now withheld"),
            ),
            *_clauses("route", (self.tools_added, "is new", "are new"), (self.tools_gone, "is gone", "are gone")),
            *_clauses("more call", (max(self.computed, 0), "is computed", "are computed")),
            *_clauses("call", (max(-self.computed, 0), "is no longer computed", "are no longer computed")),
        ]
        if not parts and self.conclusions_changed:
            return f"{counted(self.conclusions_changed, 'conclusion')} changed"
        return ", ".join(parts) or "No conclusion changed"


def compare_models(before: Model, after: Model) -> ModelChange:
    plans = [(new.tool, passes(old), passes(new)) for old, new in _paired(before, before.plans, after, after.plans)]
    writes = [(new.tool, old.served, new.served) for old, new in _paired(before, before.writes, after, after.writes)]
    old_tools, new_tools = (_routes(model) for model in (before, after))
    return ModelChange(
        now_pass=tuple(tool for tool, old, new in plans if new and not old),
        now_fail=tuple(tool for tool, old, new in plans if old and not new),
        now_served=tuple(tool for tool, old, new in writes if new and not old),
        now_withheld=tuple(tool for tool, old, new in writes if old and not new),
        tools_added=len(new_tools - old_tools),
        tools_gone=len(old_tools - new_tools),
        conclusions_changed=_changed(subjects_of(before), subjects_of(after)),
        computed=sum(
            coverage_of(after, new).computed - coverage_of(before, old).computed
            for old, new in _paired(before, before.plans, after, after.plans)
            if passes(old) == passes(new) and not (old.reason or new.reason)
        ),
    )


def successor(before: Model, tool: str, after: Model) -> str | None:
    """The tool that now holds this one's records, whatever its name."""
    matches = after.manifest.matches
    return next((matches[at].tool.name for at in before.manifest.tools[tool].ordinals if at in matches), None)


def _paired(
    before: Model, old: Mapping[str, Held], after: Model, new: Mapping[str, Held]
) -> Iterator[tuple[Held, Held]]:
    successors = {successor(before, tool, after): held for tool, held in old.items()}
    return ((successors[tool], held) for tool, held in new.items() if tool in successors)


def _routes(model: Model) -> set[str]:
    return {model.manifest.origin + tool.label for tool in model.manifest.tools.values()}


def _changed(before: tuple[Subject, ...], after: tuple[Subject, ...]) -> int:
    old, new = ({(one.kind, one.label): one.conclusion for one in side} for side in (before, after))
    return sum(old.get(name) != new.get(name) for name in {**old, **new})


def _clauses(noun: str, *counts: tuple[int, str, str]) -> Iterator[str]:
    """The noun is said once: `2 plans now pass`, `1 now fails`."""
    for position, (count, singular, plural) in enumerate(entry for entry in counts if entry[0]):
        yield f"{counted(count, noun) if position == 0 else count} {singular if count == 1 else plural}"
