"""Catalogue entries that are plain functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, ParamSpec, TypeVar

from stateview.basis.profile import Profile, Tier

Given = ParamSpec("Given")
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Rule(Generic[Given, Result]):
    tier: Tier
    apply: Callable[Given, Result]


def first_result(
    profile: Profile, catalogue: Iterable[Rule[Given, Result | None]], *args: Given.args, **kwargs: Given.kwargs
) -> Result | None:
    """What the first of the profile's rules that has an answer gives."""
    for rule in catalogue:
        if rule.tier in profile.tiers and (result := rule.apply(*args, **kwargs)) is not None:
            return result
    return None
