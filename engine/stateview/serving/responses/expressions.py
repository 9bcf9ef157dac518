"""The value of an expression for one call."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Final, assert_never

from stateview.manifest.templates import Parameter
from stateview.manifest.words import singular
from stateview.model import envelope_expressions as x
from stateview.serving.queries.vocabulary import letters, words
from stateview.serving.responses.call_facts import Facts, Related
from stateview.serving.responses.page_measures import QUANTITIES, SITUATIONS
from stateview.serving.responses.urls import write_link
from stateview.values.exact import ABSENT, Json, as_text, is_number, loads
from stateview.values.pointers import resolve

_WORD_BREAK: Final = re.compile(r"[,;\s]+")
_LONGEST_MENU: Final = 13
"""Longer page menus leave pages out, each in its own way."""


@dataclass(frozen=True, slots=True)
class Unsure:
    """The value of a guess."""

    value: Json


def evaluate(expression: x.Expression, facts: Facts) -> Json:
    """A JSON value, ABSENT, a mark, an `Unsure`, or a `Recorded` for the caller to look up."""
    match expression:
        case x.Constant():
            return expression.value
        case x.Quantity():
            value = QUANTITIES[expression.name].of(facts)
            return ABSENT if value is not None and value == expression.omitted else value
        case x.Choice():
            return evaluate(expression.then if holds(expression.condition, facts) else expression.otherwise, facts)
        case x.Text():
            return _text(expression, facts)
        case x.Link():
            return _link(expression, facts, {})
        case x.Flag():
            return holds(expression.condition, facts)
        case x.Echo():
            return _echo(expression, facts)
        case x.Place():
            return _place(expression, facts)
        case x.Field():
            shown = facts.entities
            return resolve(shown[-1 if expression.last else 0].fields, expression.pointer) if shown else None
        case x.Cursor():
            return Unsure(None) if facts.cursor is None else facts.cursor
        case x.Aggregate():
            return _aggregate(expression, facts)
        case x.SideLoaded():
            return [related.shown for related in _ordered(facts.related, expression)]
        case x.PageMenu():
            return _menu(expression, facts)
        case x.Guess():
            return Unsure(evaluate(expression.expression, facts))
        case x.Recorded():
            return expression
    assert_never(expression)


def holds(condition: x.Condition, facts: Facts) -> bool:
    return (any if condition.either else all)(_is_true(atom, facts) != atom.negated for atom in condition.atoms)


def _is_true(atom: x.Atom, facts: Facts) -> bool:
    if not atom.parameter:
        return SITUATIONS[atom.name].of(facts)
    argument = facts.arguments.get(atom.parameter)
    if argument is None:
        return False
    if atom.name == "given":
        return argument.text != "false"
    return any(word in (atom.word, "*") for word in listed_words(argument.text))


def listed_words(text: str) -> list[str]:
    return _WORD_BREAK.split(text)


def _echo(echo: x.Echo, facts: Facts) -> Json:
    argument = facts.arguments.get(echo.parameter)
    if argument is None:
        return evaluate(echo.default, facts)
    if echo.form == "list":
        return list(argument.values) if argument.listed else argument.text.split(",")
    if echo.form == "parsed":
        with suppress(ValueError):
            return loads(argument.text)
    return argument.text


def _text(text: x.Text, facts: Facts) -> Json:
    values = [part if type(part) is str else evaluate(part, facts) for part in text.parts]  # type: ignore[arg-type]
    if len(values) == 1 and (values[0] is None or values[0] is ABSENT):
        return values[0]
    pieces = [_piece(value) for value in values]
    written = "".join(piece or "" for piece in pieces)
    return Unsure(written) if None in pieces or Unsure in map(type, values) else written


def _piece(value: Json) -> str | None:
    if type(value) is Unsure:
        value = value.value
    return None if value is None or value is ABSENT or type(value) is x.Recorded else as_text(value)


def _link(link: x.Link, facts: Facts, fixed: dict[str, Json]) -> Json:
    values = {name: evaluate(expression, facts) for name, expression in link.sets} | fixed
    base = _piece(evaluate(link.base, facts)) or ""
    url = write_link(link, base, facts.match.call.query, {name: _piece(value) for name, value in values.items()})
    return Unsure(url) if Unsure in map(type, values.values()) else url


def _place(place: x.Place, facts: Facts) -> str:
    call = facts.match.call
    if place.part != "noun":
        return call.path.removesuffix("/") if place.part == "path" else call.target.partition("?")[2]
    segments = facts.match.tool.template.segments
    names = [segment.prefix.rstrip("(") if isinstance(segment, Parameter) else segment for segment in segments]
    names = [name.partition(".")[0] for name in names if letters(name)]
    noun = next((name for name in reversed(names) if singular(name) != name), names[-1] if names else "")
    noun = singular(noun) if place.singular else noun
    if place.joiner is not None:
        noun = place.joiner.join(word.capitalize() if place.case == "title" else word for word in words(noun))
    return noun.lower() if place.case == "lower" else noun.capitalize() if place.case == "capital" else noun


def _aggregate(aggregate: x.Aggregate, facts: Facts) -> Json:
    if aggregate.function == "each":
        return [resolve(entity.fields, aggregate.pointer) for entity in facts.entities]
    values = [resolve(entity.fields, aggregate.pointer) for entity in facts.matches]
    values = [value for value in values if value is not None and value is not ABSENT]
    if aggregate.function == "tally":
        items = (item for value in values for item in (value if type(value) is list else [value]))
        return dict(sorted(Counter(map(as_text, items)).items()))
    numbers = [Decimal(as_text(value)) for value in values if is_number(value)]
    if not numbers:
        return Unsure(None)
    total = sum(numbers, Decimal())
    figures = {"sum": total, "min": min(numbers), "max": max(numbers), "mean": total / len(numbers)}
    figure = figures[aggregate.function]
    return int(figure) if figure == figure.to_integral_value() else float(figure)


def _ordered(related: Sequence[Related], side_loaded: x.SideLoaded) -> Sequence[Related]:
    if side_loaded.order == "mention":
        return related
    if side_loaded.order == "relation":
        relations = list(dict.fromkeys(one.relation for one in related))
        return sorted(related, key=lambda one: relations.index(one.relation))
    by_length = side_loaded.order == "number"
    return sorted(related, key=lambda one: (one.entity.type_id, len(one.entity.id) * by_length, one.entity.id))


def _menu(menu: x.PageMenu, facts: Facts) -> Json:
    current, last, before, after = (
        QUANTITIES[name].of(facts) for name in ("page", "last page", "previous page", "next page")
    )

    def entry(recorded: Json, page: int | None, numbered: bool) -> Json:
        url = None if page is None else _piece(_link(menu.link, facts, {menu.parameter: page}))
        values = {"url": url, "number": page} | ({"label": str(page), "current": page == current} if numbered else {})
        return recorded | {name: values[meaning] for name, meaning in menu.members if meaning in values}

    pages = [entry(menu.entries[1], page, True) for page in range(1, min(last or 1, _LONGEST_MENU) + 1)]
    entries = [entry(menu.entries[0], before, False), *pages, entry(menu.entries[2], after, False)]
    return entries if len(pages) == last else Unsure(entries)
