"""The rules for fields that the call does not give, in the order in which they are tried."""

from __future__ import annotations

from typing import Final, NamedTuple

from stateview.basis.profile import Tier
from stateview.learning.field_rules import by_value, constants, from_fields, from_relations, generated
from stateview.learning.field_rules.examples import Propose
from stateview.learning.field_rules.from_fields import by_example, by_invariant


class FieldProposer(NamedTuple):
    name: str
    tier: Tier
    propose: Propose


_CLOCKS: Final = (
    FieldProposer("conditional-clock", Tier.EXTENDED, by_value.conditional_stamps),
    FieldProposer("deadline", Tier.EXTENDED, generated.deadlines),
    FieldProposer("clock", Tier.CORE, generated.stamps),
)
_INVARIANTS: Final = (
    FieldProposer("composed", Tier.CORE, by_invariant(from_fields.repeats)),
    FieldProposer("slug", Tier.CORE, by_invariant(from_fields.slugs)),
    FieldProposer("reference", Tier.CORE, by_invariant(from_fields.borrowed)),
    FieldProposer("reformatted", Tier.EXTENDED, by_invariant(from_fields.reformatted)),
    FieldProposer("composed", Tier.CORE, by_invariant(from_fields.composed)),
    FieldProposer("composed", Tier.EXTENDED, by_invariant(from_fields.initials)),
    FieldProposer("arithmetic", Tier.EXTENDED, by_invariant(from_fields.arithmetic)),
)
_EXAMPLES: Final = (
    FieldProposer("composed", Tier.CORE, by_example(from_fields.repeats)),
    FieldProposer("slug", Tier.CORE, by_example(from_fields.slugs)),
    FieldProposer("reformatted", Tier.EXTENDED, by_example(from_fields.reformatted)),
)
_GENERATED: Final = (
    FieldProposer("increment", Tier.CORE, constants.increments),
    FieldProposer("numbered-per-parent", Tier.EXTENDED, generated.serials_per_parent),
    FieldProposer("next-in-sequence", Tier.CORE, generated.serials),
)
_LOOSE: Final = (
    FieldProposer("composed", Tier.EXTENDED, by_invariant(from_fields.composed_of_rewritten)),
    FieldProposer("composed", Tier.EXTENDED, by_invariant(from_fields.composed_of_borrowed)),
    FieldProposer("table", Tier.EXTENDED, by_value.tables),
    FieldProposer("by-cases", Tier.EXTENDED, by_value.by_cases),
    FieldProposer("composed", Tier.EXTENDED, by_example(from_fields.composed_of_borrowed)),
    FieldProposer("composed", Tier.CORE, by_example(from_fields.composed)),
    FieldProposer("reference", Tier.EXTENDED, by_example(from_fields.borrowed)),
    FieldProposer("composed", Tier.EXTENDED, by_example(from_fields.composed_of_rewritten)),
    FieldProposer("composed", Tier.EXTENDED, from_fields.composed_alone),
)
_TOKENS: Final = (FieldProposer("token", Tier.CORE, generated.tokens),)
_CONSTANTS: Final = (
    FieldProposer("toggle", Tier.EXTENDED, constants.toggles),
    FieldProposer("composed", Tier.EXTENDED, constants.suffixes),
    FieldProposer("reset", Tier.EXTENDED, constants.resets),
    FieldProposer("reference", Tier.EXTENDED, from_relations.standing_copies),
    FieldProposer("constant", Tier.EXTENDED, constants.lone_constants),
    FieldProposer("constant", Tier.CORE, constants.constants),
    FieldProposer("table", Tier.EXTENDED, by_value.tables_by_example),
)

_FRAMED: Final = (FieldProposer("composed", Tier.EXTENDED, from_fields.framed),)

FOR_THE_KEY: Final = (*_EXAMPLES, *_GENERATED, *_FRAMED, *_TOKENS)
"""The identity comes first, since so much is made from it."""
STAGES: Final = (_CLOCKS, _INVARIANTS, _EXAMPLES, _GENERATED, _LOOSE, _TOKENS)
"""What a stage explains becomes a source, and the earlier stages try again with it."""
LAST: Final = _CONSTANTS
ONE_AT_A_TIME: Final = (_GENERATED, _TOKENS)
"""Two fields may hold one made-up value, so the second must get the chance to repeat the first."""
