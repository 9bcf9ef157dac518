"""How the application signs a user in and out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from stateview.basis.calls import Pairs


@dataclass(frozen=True, slots=True)
class Sessions:
    """All by ordinal, since a sign-in form need not be a tool."""

    accepted: frozenset[int] = frozenset()
    """The sign-ins that succeeded."""
    rejected: frozenset[int] = frozenset()
    sign_outs: frozenset[int] = frozenset()
    signed_out: frozenset[int] = frozenset()
    """The records that were made before the first sign-in, or after a sign-out."""
    starts_signed_out: bool = False
    handed_over: Mapping[int, Pairs] = field(default_factory=dict)
    """The cookies and tokens that an answer gives in its headers, with stand-ins for their values."""
