"""The analyst's corrections, as an input to learning."""

from __future__ import annotations

import enum
from dataclasses import dataclass

from stateview.basis.evidence import OVERRIDE_RULE, Evidence


class OverrideKind(enum.StrEnum):
    IDENTITY = "identity"
    """The type that the tool reads is identified by the field at the pointer `target`."""
    VOLATILE = "volatile"
    """The field at the pointer `target`, in the type that the tool reads, may change by itself."""
    VOLATILE_MEMBER = "volatile-member"
    """So may the member at the pointer `target` in the tool's envelope or document."""
    ROLE = "role"
    """The parameter `target` has the role `value`: `filter:/author/name`, `search:/a,/b`, `sort`, `inert`, `none`…"""
    SEGMENT = "segment"
    """The segment of `path` at the zero-based position `target` is a `parameter` or a `literal`, by `value`."""
    READ_ONLY = "read-only"
    """The tool only reads, whatever its method."""
    HARMLESS = "harmless"
    """The tool writes nothing that the state holds."""
    LEAVE_OUT = "leave-out"
    """The record whose fingerprint is `target` is ignored."""
    OUT_OF_SCOPE = "out-of-scope"
    """Everything under the prefix `path` is ignored."""
    ORIGIN = "origin"
    """The origin `value` is the primary one."""


@dataclass(frozen=True, slots=True)
class Override:
    """`method` and an example `path` find the tool, because they survive a new recording and a new name."""

    kind: OverrideKind
    method: str = ""
    path: str = ""
    target: str = ""
    value: str = ""

    def evidence(self, sentence: str, ordinals: tuple[int, ...] = ()) -> Evidence:
        return Evidence(OVERRIDE_RULE, sentence, ordinals)
