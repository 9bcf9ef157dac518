"""Finds the condition under which a member is there, or a flag is set."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Final, NamedTuple

from stateview.model.expressions import Atom, Condition
from stateview.serving.expressions.envelope_values import holds, listed_words
from stateview.serving.expressions.facts import Facts
from stateview.serving.expressions.page_measures import SITUATIONS
from stateview.values.words import letters

_MOST_PARAMETERS: Final = 32
_MOST_WORDS: Final = 6
_MOST_TO_PAIR: Final = 24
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
    """Every atom that the observations could depend on, as a mask with one bit for each observation."""

    def __init__(self, observed: Sequence[Facts]) -> None:
        self._observed = observed
        self._ranked: dict[tuple[str, ...], list[ConditionCandidate]] = {}

    def separating(
        self, wanted: int, among: int, names: tuple[str, ...], *, pairs: bool = True
    ) -> list[ConditionCandidate]:
        """The best conditions that hold for exactly the wanted observations."""
        singles = self.singles(names)
        found = [split for split in singles if split.mask & among == wanted]
        if not found and pairs:
            found = sorted(_pairs(singles, wanted, among), key=lambda split: split.rank)
        return [split for split in found if split.rank == found[0].rank]

    def singles(self, names: tuple[str, ...]) -> list[ConditionCandidate]:
        """Best first, for a member of these names."""
        if names not in self._ranked:
            splits = (
                ConditionCandidate(_rank(atom, names), Condition((atom,)), mask) for atom, mask in self._masks.items()
            )
            usable = (split for split in splits if split.named or not _rests_on_one_call(split))
            self._ranked[names] = sorted(usable, key=lambda split: split.rank)
        return self._ranked[names]

    @cached_property
    def _masks(self) -> dict[Atom, int]:
        every = (1 << len(self._observed)) - 1
        masks = {
            atom: sum(1 << at for at, facts in enumerate(self._observed) if holds(Condition((atom,)), facts))
            for atom in self._atoms()
        }
        return masks | {Atom(atom.name, atom.parameter, atom.word, True): every ^ mask for atom, mask in masks.items()}

    def _atoms(self) -> Iterator[Atom]:
        yield from map(Atom, SITUATIONS)
        words: dict[str, dict[str, None]] = {}
        for facts in self._observed:
            for name, argument in facts.arguments.items():
                if not name.startswith("{"):
                    words.setdefault(name, {}).update(dict.fromkeys(listed_words(argument.text)))
        for name in sorted(words)[:_MOST_PARAMETERS]:
            yield Atom("given", name)
            if len(words[name]) <= _MOST_WORDS:
                yield from (Atom("asks", name, word) for word in sorted(words[name]) if letters(word))


def _rank(atom: Atom, names: tuple[str, ...]) -> int:
    if not atom.parameter:
        situation = SITUATIONS[atom.name]
        pattern = situation.opposite_names if atom.negated else situation.names
        if any(re.fullmatch(pattern, name) for name in names if name):
            return _NAMED
        return _RARE if situation.rare else _PLAIN
    own = letters(atom.word or atom.parameter)
    if not atom.negated and any(name and len(own) > 2 and (own in name or name in own) for name in names[:1]):
        return _NAMED
    return _RARE if atom.negated or atom.word else _PLAIN


def _rests_on_one_call(split: ConditionCandidate) -> bool:
    """One recorded value of a parameter can tell any single response from the others."""
    atom = split.condition.atoms[0]
    return bool(atom.word) and (atom.negated or split.mask.bit_count() < 2)


def _pairs(singles: Sequence[ConditionCandidate], wanted: int, among: int) -> Iterator[ConditionCandidate]:
    wider = [split for split in singles if split.mask & wanted == wanted and split.mask & among != among]
    narrower = [split for split in singles if split.mask & among & ~wanted == 0 and split.mask & wanted]
    for either, useful in ((False, wider), (True, narrower)):
        for one, other in combinations(useful[:_MOST_TO_PAIR], 2):
            mask = one.mask | other.mask if either else one.mask & other.mask
            if mask & among == wanted:
                atoms = one.condition.atoms + other.condition.atoms
                yield ConditionCandidate(_RARE + 1 + one.rank + other.rank, Condition(atoms, either), mask)
