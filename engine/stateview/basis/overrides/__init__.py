"""The analyst's corrections, as an input to learning. Each kind is a class, which says what it means."""

from typing import Final

from stateview.basis.overrides.answers import FixAnswer, SetAnswer, SetFieldRule, SetMemberRule, SetMissingAnswer
from stateview.basis.overrides.base import FieldOverride, Override
from stateview.basis.overrides.routes import (
    DecideSegment,
    GiveRole,
    Harmless,
    LeaveOut,
    NoEffect,
    OutOfScope,
    ReadOnly,
    SetDefaultOrder,
    SetOperator,
    UseOrigin,
    VolatileMember,
)
from stateview.basis.overrides.types import (
    Complete,
    Completeness,
    DeclareRelation,
    DenyRelation,
    IdentifyBy,
    Incomplete,
    JoinTypes,
    NameType,
    PartType,
    RequiredField,
    UniqueField,
    VolatileField,
)

__all__ = [
    "KINDS",
    "Complete",
    "Completeness",
    "DecideSegment",
    "DeclareRelation",
    "DenyRelation",
    "FieldOverride",
    "FixAnswer",
    "GiveRole",
    "Harmless",
    "IdentifyBy",
    "Incomplete",
    "JoinTypes",
    "LeaveOut",
    "NameType",
    "NoEffect",
    "OutOfScope",
    "Override",
    "PartType",
    "ReadOnly",
    "RequiredField",
    "SetAnswer",
    "SetDefaultOrder",
    "SetFieldRule",
    "SetMemberRule",
    "SetMissingAnswer",
    "SetOperator",
    "UniqueField",
    "UseOrigin",
    "VolatileField",
    "VolatileMember",
]

KINDS: Final[dict[str, type[Override]]] = {
    kind.kind: kind
    for kind in (
        IdentifyBy,
        VolatileField,
        VolatileMember,
        GiveRole,
        DecideSegment,
        ReadOnly,
        Harmless,
        LeaveOut,
        OutOfScope,
        UseOrigin,
        NameType,
        JoinTypes,
        PartType,
        DeclareRelation,
        DenyRelation,
        Complete,
        Incomplete,
        SetDefaultOrder,
        SetOperator,
        SetMemberRule,
        SetFieldRule,
        RequiredField,
        UniqueField,
        SetMissingAnswer,
        FixAnswer,
    )
}
