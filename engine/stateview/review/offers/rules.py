"""Offers of a rule for an envelope's member or a written field, ranked by the recorded calls that each fits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Final

from stateview.basis.overrides import Override, SetFieldRule, SetMemberRule
from stateview.basis.overrides.answers import json_text
from stateview.learning.overrides.member_rules import address_of_member, can_set
from stateview.learning.overrides.rule_texts import FORMAT_NAMES, field_expression, member_expression
from stateview.learning.responses.examples import observe_lines
from stateview.manifest.words import format_of
from stateview.model.model import Model
from stateview.model.plans import EntityPlan
from stateview.model.state import State
from stateview.model.writes import WritePlan
from stateview.review.offers.offer import Proposal, TypedValue, noted, on_tool, to_type
from stateview.review.overrides import meaning_of
from stateview.serving.expressions.computing import compute
from stateview.serving.expressions.page_measures import QUANTITIES, SITUATIONS
from stateview.serving.expressions.scope import Scope, Trace
from stateview.serving.responses.parts import BODY, HEADERS, LINK_HEADER, Placeholder
from stateview.values.clocks import read_clock
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, is_scalar
from stateview.values.pointers import Pointer, dotted, join, leaves, resolve, within

_CALLS_TRIED: Final = 8
_MOST_PLACES: Final = 40
_MEMBER_HELP: Final = 'constant 20 · constant "ok" · total · listed · limit · when more · parameter NAME · absent'
_FIELD_HELP: Final = 'constant "open" · sent /name · sent /size or 1 · slug of field /title · now · next number · uuid'


def member_rules(model: Model, plan: EntityPlan, only: Pointer | None = None) -> Iterator[Proposal]:
    """Each member's best rule comes before any member's second best."""
    observations = observe_lines(model, plan)[:_CALLS_TRIED] if plan.lines and not plan.reason else []
    values = {at: value for one in observations for at, value in one.outlines.items() if type(value) is not Placeholder}
    members = [join("", *at[1:]) for at in values if at[:1] == BODY and "*" not in at]
    members += [at[1] for at in values if at[:-1] == HEADERS and at != LINK_HEADER and at[1] != "content-type"]
    parameters = dict.fromkeys(name for one in observations for name in one.facts.arguments)
    ranked = []
    for member in [one for one in members if can_set(plan, one) and only in (None, one)][:_MOST_PLACES]:
        address, make = address_of_member(member), partial(on_tool, model, plan.tool, SetMemberRule, member)
        constant = f"constant {json_text(values[address])}"
        situations = (f"{word} {name}" for name in SITUATIONS for word in ("when", "unless"))
        computing = situations if type(values[address]) is bool else QUANTITIES
        rules = [*computing, constant, *(f"parameter {name}" for name in parameters), "absent"]
        fits = {rule: sum(one.bears_out(address, member_expression(rule)) for one in observations) for rule in rules}
        label = dotted(member) if member.startswith("/") else f"the header {member}"
        ranked.append(_ranked(make, fits, len(observations), label, TypedValue(_MEMBER_HELP, constant, _checked(make))))
    return _in_turn(ranked)


def field_rules(model: Model, plan: WritePlan, only: Pointer | None = None) -> Iterator[Proposal]:
    """Fields whose rule is a guess come first."""
    scopes = list(_recorded_scopes(model, plan))
    guessed = [one.pointer for one in plan.evidence if one.pointer and "unexplained" in one.rule]
    ruled = [rule.pointer for operation in plan.operations for rule in operation.rules]
    held = next(model.initial.entities(plan.type_id), None) if plan.type_id else None
    others = [join("", name) for name in (held.fields if held else ())]
    if not any(operation.kind != "delete" for operation in plan.operations):
        return iter(())
    ranked = []
    for field in [only] if only else list(filter(None, dict.fromkeys([*guessed, *ruled, *others])))[:_MOST_PLACES]:
        make = partial(on_tool, model, plan.tool, SetFieldRule, field)
        recorded = [value for scope in scopes if (value := resolve(scope.own, field)) is not ABSENT]
        constant = f"constant {json_text(recorded[-1] if recorded else None)}"
        fits = {
            rule: sum(_fits(rule, field, scope) for scope in scopes) for rule in _rules_for(field, scopes, constant)
        }
        ranked.append(
            _ranked(make, fits, len(scopes), dotted(field), TypedValue(_FIELD_HELP, constant, _checked(make)))
        )
    return _in_turn(ranked)


def _recorded_scopes(model: Model, plan: WritePlan) -> Iterator[Scope]:
    """What each recorded call sent, and the entity that its answer showed."""
    own_type = State({path: one for path, one in model.initial.collections.items() if one.type_id == plan.type_id})
    for operation in plan.operations:
        for record in (model.capture.records[ordinal] for ordinal in operation.ordinals[:_CALLS_TRIED]):
            sent = resolve(record.call.body, plan.target.wrapper if plan.target else "")
            shown_at = operation.reply.pointer
            yield Scope(
                own_type, sent=sent, own=ABSENT if shown_at is None else resolve(record.response.value, shown_at)
            )


def _rules_for(field: Pointer, scopes: Sequence[Scope], constant: str) -> list[str]:
    sent = dict.fromkeys(at for scope in scopes for at, _ in leaves(scope.sent) if at)
    own = dict.fromkeys(at for scope in scopes for at, value in leaves(scope.own) if is_scalar(value))
    sources = [f"sent {at}" for at in (field, *sent)][:_MOST_PLACES]
    formatted = [f"{name} of {source}" for source in sources for name in FORMAT_NAMES]
    copies = [f"field {at}" for at in own if not within(at, field)][:_MOST_PLACES]
    fitting = [rule for rule in (*copies, *formatted) if any(_fits(rule, field, scope) for scope in scopes)]
    made = ["now", "today", "next number", "uuid", "one more", "unchanged", "absent"]
    default = f"sent {field} or {constant.removeprefix('constant ')}"
    return list(dict.fromkeys([*sources, *made, default, constant, *fitting]))


def _fits(rule: str, field: Pointer, scope: Scope) -> bool:
    recorded = resolve(scope.own, field)
    if rule in _LOOKS_MADE:
        return _LOOKS_MADE[rule](recorded)
    if rule == "next number":
        held = (resolve(entity.fields, field) for entity in scope.state.entities())
        return type(recorded) is int and all(type(value) is not int or value < recorded for value in held)
    own = replace(scope, trace=Trace())
    try:
        value = compute(field_expression(rule, field), own)
    except ValueError:  # A member's name may hold the word that starts a default.
        return False
    return recorded is not ABSENT and same(value, recorded) and not own.trace.doubts


def _ranked(
    make: Callable[[str], Override], fits: dict[str, int], calls: int, label: str, typed: TypedValue
) -> list[Proposal]:
    best_first = [rule for rule in sorted(fits, key=lambda rule: -fits[rule]) if _is_rule(make(rule))]
    offers: list[Proposal] = [
        noted(make(rule), f"fits {fits[rule]} of {calls}" if calls else "") for rule in best_first
    ]
    offers.insert(2, to_type(f"Type a rule for {label}…", typed))
    return offers


def _is_rule(override: Override) -> bool:
    try:
        return bool(meaning_of(override))
    except ValueError:
        return False


def _checked(make: Callable[[str], Override]) -> Callable[[str], Override]:
    def checked(text: str) -> Override:
        override = make(text.strip())
        meaning_of(override)
        return override

    return checked


def _in_turn(lists: Sequence[Sequence[Proposal]]) -> Iterator[Proposal]:
    for place in range(max(map(len, lists), default=0)):
        yield from (offers[place] for offers in lists if place < len(offers))


_LOOKS_MADE: Final[dict[str, Callable[[Json], bool]]] = {
    "now": lambda value: read_clock(value) is not None,
    "today": lambda value: type(value) is str and format_of(value) == "date",
    "uuid": lambda value: type(value) is str and format_of(value) == "uuid",
}
