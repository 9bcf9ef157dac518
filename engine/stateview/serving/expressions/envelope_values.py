"""The expressions that only envelopes have: conditions, counts, figures over the matches, and links."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from os.path import commonprefix
from typing import Final
from urllib.parse import quote

from stateview.basis.calls import Pairs
from stateview.manifest.templates import Parameter
from stateview.model import expressions as x
from stateview.model.state import Entity
from stateview.serving.expressions.facts import Facts, Related
from stateview.serving.expressions.page_measures import QUANTITIES, SITUATIONS
from stateview.values.equality import count_of
from stateview.values.exact import ABSENT, Json, as_text, is_number, items_of
from stateview.values.pointers import resolve_each
from stateview.values.words import letters, singular, words

_WORD_BREAK: Final = re.compile(r"[,;\s]+")


def holds(condition: x.Condition, facts: Facts) -> bool:
    return _is_true(condition, facts) != condition.negated


def _is_true(condition: x.Condition, facts: Facts) -> bool:
    if not condition.parameter:
        return SITUATIONS[condition.name].of(facts)
    argument = facts.arguments.get(condition.parameter)
    if argument is None:
        return False
    if condition.name == "given":
        return argument.text != "false"
    return any(word in (condition.word, "*") for word in listed_words(argument.text))


def listed_words(text: str) -> list[str]:
    return _WORD_BREAK.split(text)


def quantity(expression: x.Quantity, facts: Facts) -> Json:
    value = QUANTITIES[expression.name].of(facts)
    return ABSENT if value is not None and value == expression.omitted else value


@lru_cache(maxsize=4096)
def noun(expression: x.Noun, segments: tuple[str | Parameter, ...]) -> str:
    names = [segment.prefix.rstrip("(") if isinstance(segment, Parameter) else segment for segment in segments]
    names = [name.partition(".")[0] for name in names if letters(name)]
    plurals = [name for name in names if singular(name) != name]
    name = (plurals or names or [""])[-1]
    if expression.singular:
        name = singular(name)
    if expression.joiner is not None:
        name = expression.joiner.join(word.capitalize() if expression.case == "title" else word for word in words(name))
    return {"lower": name.lower(), "capital": name.capitalize()}.get(expression.case, name)


def aggregated(aggregate: x.Aggregate, facts: Facts) -> Json:
    return _figure(aggregate, facts.held(aggregate.pointer, whole=aggregate.whole))


def figure_over(aggregate: x.Aggregate, entities: Iterable[Entity]) -> Json:
    return _figure(aggregate, resolve_each((entity.fields for entity in entities), aggregate.pointer))


def _figure(aggregate: x.Aggregate, values: list[Json]) -> Json:
    """None for a figure over no numbers."""
    if aggregate.function == "count":
        return count_of(aggregate.value, values)
    values = [value for value in values if value is not None and value is not ABSENT]
    items = (item for value in values for item in items_of(value))
    if aggregate.function == "tally":
        return dict(sorted(Counter(map(as_text, items)).items()))
    if aggregate.function == "distinct":
        return sorted({item for item in items if type(item) is str and item}, key=lambda text: (text.lower(), text))
    numbers = [Decimal(value if type(value) is int else as_text(value)) for value in values if is_number(value)]
    if not numbers:
        return None
    if aggregate.function in ("min", "max"):
        figure = min(numbers) if aggregate.function == "min" else max(numbers)
    else:
        figure = sum(numbers, Decimal()) / (len(numbers) if aggregate.function == "mean" else 1)
    return int(figure) if figure == figure.to_integral_value() else float(figure)


def side_loaded(expression: x.SideLoaded, facts: Facts) -> Json:
    return [related.shown for related in _ordered(facts.related, expression.order)]


def _ordered(related: Sequence[Related], order: str) -> Sequence[Related]:
    if order == "mention":
        return related
    if order == "relation":
        relations = list(dict.fromkeys(one.relation for one in related))
        return sorted(related, key=lambda one: relations.index(one.relation))
    by_length = order == "number"
    return sorted(related, key=lambda one: (one.entity.type_id, len(one.entity.id) * by_length, one.entity.id))


def write_link(link: x.Link, base: str, query: Pairs, values: Mapping[str, str | None]) -> str:
    """`values` holds the parameters that the link sets; None drops one."""
    given = [(name, value) for name, value in values.items() if value is not None]
    carried = query if link.carries else ()
    others = [pair for pair in carried if pair[0] not in values]
    if link.order == "kept":
        unplaced, pairs = dict(given), []
        for name, value in carried:
            if name not in values or name in unplaced:
                pairs.append((name, unplaced.pop(name, value)))
        pairs += unplaced.items()
    elif link.order == "sorted":
        pairs = sorted([*others, *given], key=lambda pair: pair[0])
    elif link.order == "fixed":
        pairs = sorted([*others, *given], key=lambda pair: _place(pair[0], link.names))
    else:
        pairs = [*given, *others] if link.order == "first" else [*others, *given]
    bare, plus = link.bare, link.plus
    text = "&".join(f"{_encoded(name, bare, plus)}={_encoded(value, bare, plus)}" for name, value in pairs)
    return f"{base}?{text}" if text else base


@lru_cache(maxsize=4096)
def _place(name: str, names: tuple[str, ...]) -> tuple[int, int, str]:
    """A name that no link showed stands beside the one that begins most like it, on its alphabetical side."""
    if name in names:
        return names.index(name), 0, name
    likeness = {known: len(commonprefix([name, known])) for known in names}
    alike = [known for known in names if likeness[known] == max(likeness.values())]
    later = next((known for known in alike if known > name), None)
    return (names.index(later), -1, name) if later else (names.index(alike[-1]), 1, name)


@lru_cache(maxsize=4096)
def _encoded(text: str, bare: str, plus: bool) -> str:
    written = quote(text, safe=bare, errors="backslashreplace")
    return written.replace("%20", "+") if plus else written
