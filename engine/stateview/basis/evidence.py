"""Why a conclusion was drawn, and why an answer may be wrong."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import Any, Final

from stateview.basis.calls import Call
from stateview.values.pointers import Pointer

OVERRIDE_RULE: Final = "override"


@dataclass(frozen=True, slots=True)
class Evidence:
    rule: str
    """The catalogue entry's name, or OVERRIDE_RULE where the analyst decided."""
    sentence: str
    ordinals: tuple[int, ...] = ()
    pointer: Pointer | None = None


@dataclass(frozen=True, slots=True)
class Rival:
    """Another hypothesis that fits the recordings as well."""

    sentence: str
    settling_call: Call | None = None
    """A call that the two answer differently: what to record next."""
    override_value: str | None = None
    """The value of the role override that would choose it."""
    override_target: str | None = None
    """That override's target: the parameter, or a name in parentheses for a default or a convention."""
    choice: Any = None
    """What it would put in its slot. Serving tries it, to tell whether an answer depends on the difference."""


class DoubtCode(enum.StrEnum):
    """The values are published, in answers and in saved states."""

    RIVAL = "rival"
    BORROWED_CONVENTION = "borrowed-convention"
    UNKNOWN_PARAMETER = "unknown-parameter"
    UNTESTED_ROLE = "untested-role"
    UNSEEN_VALUE = "unseen-value"
    INCOMPLETE_STATE = "incomplete-state"
    UNEXPLAINED_LINE = "unexplained-line"
    SEARCH_EXHAUSTED = "search-exhausted"
    UNEXPLAINED_RESPONSE = "unexplained-response"
    MISSING_FIELD = "missing-field"
    OTHER_VIEW = "other-view"
    VARIANT = "variant"
    VOLATILE = "volatile"
    FAILED_CHECK = "failed-check"
    SELF_TEST = "self-test"
    OTHER_REQUEST = "other-request"
    OUTDATED = "outdated"
    BODY_NOT_KEPT = "body-not-kept"
    UNMODELLED_EFFECT = "unmodelled-effect"
    UNKNOWN_PLACE = "unknown-place"
    NOT_APPLIED = "not-applied"
    MAY_BE_REJECTED = "may-be-rejected"
    FLAGGED = "flagged"

    @classmethod
    def _missing_(cls, value: object) -> DoubtCode:
        """A state that was edited by hand may hold a code of its own."""
        code = str.__new__(cls, value)
        code._name_ = code._value_ = str(value)
        return code


@dataclass(frozen=True, slots=True)
class Doubt:
    code: DoubtCode
    message: str
