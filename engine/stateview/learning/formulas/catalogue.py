"""The rules for fields that the call does not give, in the order in which they are tried."""

from __future__ import annotations

from typing import Final

from stateview.basis.profile import Tier
from stateview.learning.formulas import cases, choices, constants, derived, generated, references
from stateview.learning.formulas.derived import by_example, by_invariant
from stateview.learning.formulas.study import Proposer

_CLOCKS: Final = (
    Proposer("conditional-clock", Tier.EXTENDED, choices.conditional_stamps),
    Proposer("deadline", Tier.EXTENDED, generated.deadlines),
    Proposer("clock", Tier.CORE, generated.stamps),
)
_INVARIANTS: Final = (
    Proposer("composed", Tier.CORE, by_invariant(derived.repeats)),
    Proposer("slug", Tier.CORE, by_invariant(derived.slugs)),
    Proposer("reference", Tier.CORE, by_invariant(derived.borrowed)),
    Proposer("reformatted", Tier.EXTENDED, by_invariant(derived.reformatted)),
    Proposer("composed", Tier.CORE, by_invariant(derived.composed)),
    Proposer("arithmetic", Tier.EXTENDED, by_invariant(derived.arithmetic)),
)
_EXAMPLES: Final = (
    Proposer("composed", Tier.CORE, by_example(derived.repeats)),
    Proposer("slug", Tier.CORE, by_example(derived.slugs)),
    Proposer("reformatted", Tier.EXTENDED, by_example(derived.reformatted)),
)
_GENERATED: Final = (
    Proposer("increment", Tier.CORE, constants.increments),
    Proposer("numbered-per-parent", Tier.EXTENDED, generated.serials_per_parent),
    Proposer("next-in-sequence", Tier.CORE, generated.serials),
)
_LOOSE: Final = (
    Proposer("composed", Tier.EXTENDED, by_invariant(derived.composed_of_rewritten)),
    Proposer("composed", Tier.EXTENDED, by_invariant(derived.composed_of_borrowed)),
    Proposer("table", Tier.EXTENDED, choices.tables),
    Proposer("by-cases", Tier.EXTENDED, cases.by_cases),
    Proposer("composed", Tier.EXTENDED, by_example(derived.composed_of_borrowed)),
    Proposer("composed", Tier.CORE, by_example(derived.composed)),
    Proposer("reference", Tier.EXTENDED, by_example(derived.borrowed)),
    Proposer("composed", Tier.EXTENDED, by_example(derived.composed_of_rewritten)),
)
_TOKENS: Final = (Proposer("token", Tier.CORE, generated.tokens),)
_CONSTANTS: Final = (
    Proposer("toggle", Tier.EXTENDED, constants.toggles),
    Proposer("composed", Tier.EXTENDED, constants.suffixes),
    Proposer("reset", Tier.EXTENDED, constants.resets),
    Proposer("reference", Tier.EXTENDED, references.standing_copies),
    Proposer("constant", Tier.EXTENDED, constants.lone_constants),
    Proposer("constant", Tier.CORE, constants.constants),
    Proposer("table", Tier.EXTENDED, choices.tables_by_example),
)

FOR_THE_KEY: Final = (*_EXAMPLES, *_GENERATED, *_TOKENS)
"""The identity comes first, since so much is made from it."""
STAGES: Final = (_CLOCKS, _INVARIANTS, _EXAMPLES, _GENERATED, _LOOSE, _TOKENS)
"""What a stage explains becomes a source, and the earlier stages try again with it."""
LAST: Final = _CONSTANTS
ONE_AT_A_TIME: Final = (_GENERATED, _TOKENS)
"""Two fields may hold one made-up value, so the second must get the chance to repeat the first."""
