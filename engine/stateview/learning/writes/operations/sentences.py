"""What was learned about a write, in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.learning.expression_sentences import describe
from stateview.learning.writes.operations.positions import Placing
from stateview.manifest.tools import Tool
from stateview.model import expressions as x
from stateview.model.model import Model
from stateview.model.writes import Target
from stateview.values.pointers import dotted

_CITED: Final = 3
_PATCHES: Final = {
    "": "",
    "json": " Its body is a JSON Patch.",
    "merge": " Its body is a merge patch, in which null removes a member.",
}


def describe_target(model: Model, tool: Tool, target: Target) -> Evidence:
    route = target.route
    if route is None:
        subject = f"the document that {model.manifest.tools[target.document or ''].label} reads"
    elif target.every:
        holding = target.holding
        which = f" whose {dotted(holding.field)} holds the value in the {holding.place}" if holding else ""
        subject = f"every entity of {route.type_id}{which}"
    elif route.kind == "item":
        keys = " and ".join(f"{dotted(one.field)} is in the {one.place}" for one in route.key)
        subject = f"the entity of {route.type_id} whose {keys}"
    else:
        subject = f"a new entity of {route.type_id}"
    subject += ", made from the one that the path names" * bool(target.original)
    wrapped = f" Its members are sent in {dotted(target.wrapper)}." if target.wrapper else ""
    many = " Each element of the array is written on its own." if target.many else ""
    if target.listed is not None:
        many = f" It does so for each element of {dotted(target.listed) or 'the body'}."
    elif target.separator:
        many = f' It does so for each of several keys, which "{target.separator}" sets apart.'
    return Evidence("target", f"It writes {subject}.{wrapped}{many}{_PATCHES[target.patch]}", tool.ordinals[:_CITED])


def describe_placing(placing: Placing, kind: str) -> list[Evidence]:
    position = placing.position
    if position.kind == "same":
        return []
    way = "falling" if position.descending else "rising"
    where = f"in order of {way} {dotted(position.field)}" if position.kind == "sorted" else position.kind
    sentence = f"The {'new' if kind == 'create' else 'changed'} entity stands {where} in its collection."
    return [Evidence("position", sentence + " No read settles this." * placing.open, placing.ordinals[:_CITED])]


def describe_rules(rules: Sequence[x.FieldRule], ordinals: tuple[int, ...]) -> tuple[Evidence, ...]:
    phrases = ((rule, describe(rule.value)) for rule in sorted(rules, key=lambda rule: rule.pointer))
    return tuple(
        Evidence(rule.rule, f"{phrase[:1].upper()}{phrase[1:]}.", ordinals[:_CITED], rule.pointer)
        for rule, phrase in phrases
    )
