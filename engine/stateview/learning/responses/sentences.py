"""Says what an envelope's expressions mean."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, assert_never

from stateview.basis.evidence import Evidence
from stateview.model import envelope_expressions as x
from stateview.model.responses import Envelope, EnvelopePart
from stateview.serving.responses.page_measures import QUANTITIES, SITUATIONS
from stateview.serving.responses.parts import BODY, Placeholder, label
from stateview.values.exact import ABSENT, dumps
from stateview.values.pointers import dotted, join

_MOST_CITED: Final = 8
_LONGEST_VALUE: Final = 60
_PLACES: Final = {"path": "the path", "query": "the query string", "noun": "the type's name"}
_LINK_ORDERS: Final = {"kept": "in the call's order", "sorted": "sorted", "last": "first", "first": "last"}
_SIDE_ORDERS: Final = {
    "mention": "as they are first mentioned",
    "relation": "relation by relation",
    "text": "by type and by id as text",
    "number": "by type and id",
}


def evidence_for(envelope: Envelope, special_answer: str = "") -> Iterator[Evidence]:
    """One entry for each part that is not a constant. `special_answer` opens the sentences."""
    for slot in sorted(envelope.slots, key=lambda slot: slot.address):
        if not isinstance(slot.expression, x.Constant):
            sentence = f"{special_answer}{label(slot.address)} is {describe(slot.expression)}.{_weak_points(slot)}"
            pointer = join("", *slot.address[1:]) if slot.address[:1] == BODY else None
            opening = sentence[0].upper() if sentence.startswith("the ") else sentence[0]
            yield Evidence(_rule(slot), opening + sentence[1:], envelope.ordinals[:_MOST_CITED], pointer)


def _rule(slot: EnvelopePart) -> str:
    main = slot.expression.then if isinstance(slot.expression, x.Choice) else slot.expression
    if isinstance(main, x.Recorded):
        return "volatile-member" if main.volatile else "unexplained-member"
    return "borrowed-expression" if slot.lender else "response-expression"


def _weak_points(slot: EnvelopePart) -> str:
    lent = f" The rule is taken from {slot.lender}." if slot.lender else ""
    best = describe(slot.expression)
    rival = next((text for text in map(describe, slot.rivals) if text != best), None)
    return lent + (f" It could as well be {rival}." if rival else "")


def describe(expression: x.Expression) -> str:
    match expression:
        case x.Constant():
            return _constant(expression)
        case x.Recorded():
            return "served as recorded, since " + (
                "it changes by itself" if expression.volatile else "it varies and no rule explains it"
            )
        case x.Quantity():
            omission = "" if expression.omitted is None else f" (left out when {expression.omitted})"
            return QUANTITIES[expression.name].phrase + omission
        case x.Flag():
            return f"true when {_condition(expression.condition)}"
        case x.Echo():
            usual = isinstance(expression.default, x.Constant) and expression.default.value is not ABSENT
            return f"the call's {expression.parameter}" + (f", by default {describe(expression.default)}" * usual)
        case x.Place():
            return _PLACES[expression.part]
        case x.Field():
            return f"the {'last' if expression.last else 'first'} entity's {dotted(expression.pointer)}"
        case x.Aggregate(function="each"):
            return f"the {dotted(expression.pointer)} of each entity listed"
        case x.Aggregate():
            return f"the {expression.function} of {dotted(expression.pointer)} over all matches"
        case x.Cursor():
            return "the cursor of the next page"
        case x.SideLoaded():
            return f"the related entities, {_SIDE_ORDERS[expression.order]}"
        case x.Text():
            return _text(expression)
        case x.Link():
            return _link(expression)
        case x.PageMenu():
            return "a menu with a link to each page"
        case x.Choice():
            when = _condition(expression.condition)
            return f"{describe(expression.then)} when {when}, otherwise {describe(expression.otherwise)}"
        case x.Guess():
            return f"perhaps {describe(expression.expression)}"
    assert_never(expression)


def _constant(constant: x.Constant) -> str:
    if constant.value is ABSENT or type(constant.value) is Placeholder:
        return "left out" if constant.value is ABSENT else "present"
    text = dumps(constant.value).decode()
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


def _text(text: x.Text) -> str:
    pieces = [part if isinstance(part, str) else f"‹{describe(part)}›" for part in text.parts]
    return pieces[0].strip("‹›") if len(pieces) == 1 else f"the text “{''.join(pieces)}”"


def _link(link: x.Link) -> str:
    settings = " and ".join(f"{name} as {describe(value)}" for name, value in link.sets)
    others = f"the call's parameters {_LINK_ORDERS[link.order]}" if link.carries else "none of the call's parameters"
    return f"a link with {settings} ({others})" if settings else f"a link with {others}"


def _condition(condition: x.Condition) -> str:
    return (" or " if condition.either else " and ").join(map(_atom, condition.atoms))


def _atom(atom: x.Atom) -> str:
    if not atom.parameter:
        return "it is not so that " * atom.negated + SITUATIONS[atom.name].phrase
    name = f"the header {atom.parameter[:-1]}" if atom.parameter.endswith(":") else atom.parameter
    if atom.word:
        return f"{name} {'does not name' if atom.negated else 'names'} {atom.word}"
    return f"{name} is {'not ' * atom.negated}given"
