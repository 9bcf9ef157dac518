"""Finds the condition under which a member is there, or a flag is set."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Final, NamedTuple

from stateview.model.expressions import Condition
from stateview.serving.expressions.envelope_values import holds, listed_words
from stateview.serving.expressions.facts import Facts
from stateview.serving.expressions.page_measures import SITUATIONS
from stateview.values.words import letters

_MOST_PARAMETERS: Final = 32
_MOST_WORDS: Final = 6
_NAMED, _PLAIN, _RARE = range(3)


class ConditionCandidate(NamedTuple):
    rank: int
    condition: Condition
    mask: int
    """The observations in which it holds."""

    @property
    def named(self) -> bool:
        return self.rank == _NAMED


class Conditions:
    """Every condition that the observations could depend on, as a mask with one bit for each observation."""

    def __init__(self, observed: Sequence[Facts]) -> None:
        self._observed = observed
        self._ranked: dict[tuple[str, ...], list[ConditionCandidate]] = {}

    def separating(self, wanted: int, among: int, names: tuple[str, ...]) -> list[ConditionCandidate]:
        """The best conditions that hold for exactly the wanted observations."""
        found = [candidate for candidate in self.ranked(names) if candidate.mask & among == wanted]
        return [candidate for candidate in found if candidate.rank == found[0].rank]

    def ranked(self, names: tuple[str, ...]) -> list[ConditionCandidate]:
        """Best first, for a member of these names."""
        if names not in self._ranked:
            candidates = (
                ConditionCandidate(_rank(condition, names), condition, mask) for condition, mask in self._masks.items()
            )
            usable = (candidate for candidate in candidates if candidate.named or not _rests_on_one_call(candidate))
            self._ranked[names] = sorted(usable, key=lambda candidate: candidate.rank)
        return self._ranked[names]

    @cached_property
    def _masks(self) -> dict[Condition, int]:
        every = (1 << len(self._observed)) - 1
        masks = {
            condition: sum(1 << at for at, facts in enumerate(self._observed) if holds(condition, facts))
            for condition in self._conditions()
        }
        return masks | {replace(condition, negated=True): every ^ mask for condition, mask in masks.items()}

    def _conditions(self) -> Iterator[Condition]:
        yield from map(Condition, SITUATIONS)
        words: dict[str, dict[str, None]] = {}
        for facts in self._observed:
            for name, argument in facts.arguments.items():
                if not name.startswith("{"):
                    words.setdefault(name, {}).update(dict.fromkeys(listed_words(argument.text)))
        for name in sorted(words)[:_MOST_PARAMETERS]:
            yield Condition("given", name)
            if len(words[name]) <= _MOST_WORDS:
                yield from (Condition("asks", name, word) for word in sorted(words[name]) if letters(word))


def _rank(condition: Condition, names: tuple[str, ...]) -> int:
    if not condition.parameter:
        situation = SITUATIONS[condition.name]
        pattern = situation.opposite_names if condition.negated else situation.names
        if any(re.fullmatch(pattern, name) for name in names if name):
            return _NAMED
        return _RARE if situation.rare else _PLAIN
    own = letters(condition.word or condition.parameter)
    if not condition.negated and any(name and len(own) > 2 and (own in name or name in own) for name in names[:1]):
        return _NAMED
    return _RARE if condition.negated or condition.word else _PLAIN


def _rests_on_one_call(candidate: ConditionCandidate) -> bool:
    """One recorded value of a parameter can tell any single response from the others."""
    condition = candidate.condition
    return bool(condition.word) and (condition.negated or candidate.mask.bit_count() < 2)
