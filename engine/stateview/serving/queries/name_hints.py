"""What a name alone suggests: the field and operator of a filter, the field of a sort, the fields of a search."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Final, NamedTuple

from stateview.model.bindings import Filter
from stateview.model.query_tree import Field, Pick, is_joined, names_in
from stateview.serving.queries.columns import Column
from stateview.serving.queries.field_names import Fields, NameMatch
from stateview.serving.queries.matching import COMPARISONS, PRESENCE, TEXT_OPERATORS, measure_of
from stateview.serving.queries.operators import meanings
from stateview.serving.queries.terms import Term
from stateview.serving.queries.weights import TIE_BREAK, FilterCost, MisfitCost, NameCost
from stateview.values.clocks import read_clock
from stateview.values.scalars import is_truth
from stateview.values.words import words

_BARE: Final = (Filter((), separator=","),)
_LONGEST_OPERATOR: Final = 5
_LONGEST_NAME: Final = 16
_FITS_TRIED: Final = 8
_PROSE_NAMES: Final = frozenset(
    "title name description summary body content text subject label comment note notes message bio excerpt "  # noqa: SIM905
    "email login username headline blurb".split()
)


class FilterGuess(NamedTuple):
    cost: float
    filter: Filter
    idiom: tuple[str, ...]
    """What remains of the name without the field: it says how, where the field says what."""


def guess_filters(term: Term, fields: Fields, idioms: Mapping[tuple[str, ...], Filter]) -> list[FilterGuess]:
    """Best first. `year__gte`, `min_year`, `filter[year][$gte]` and `year_from` all suggest year ≥."""
    name = words(term.subject)[:_LONGEST_NAME]
    guesses = list(_by_idiom(term, name, fields, idioms))
    for cost, subject, operator, forms in _partings(term, name):
        for fit, members in _subjects(subject, fields, forms):
            column = fields.sample.column(fit.field)
            for rank, form in enumerate(forms):
                price = cost + fit.cost + FilterCost.LATER_MEANING * rank + misfit(form, column, term)
                price += FilterCost.DAY_AGAINST_TIME * (fit.rest == subject and _is_day_against_time(term, column))
                guesses.append(FilterGuess(price, replace(form, fields=members), (*fit.rest, *operator)))
    return sorted(guesses, key=lambda guess: guess.cost)


def _is_day_against_time(term: Term, column: Column) -> bool:
    is_timed = column.kind == "instant" and any(":" in text for text in islice(column.texts("exact"), 1))
    return is_timed and not any(":" in text for text in term.texts)


def idiom_of(term: Term, field: Field, fields: Fields) -> tuple[str, ...] | None:
    """None when the name does not contain the field."""
    fit = next((fit for fit in fields.fitting(words(term.subject)[:_LONGEST_NAME]) if fit.field == field), None)
    return None if fit is None else _idiom(term, fit, fields)


def _idiom(term: Term, fit: NameMatch, fields: Fields) -> tuple[str, ...]:
    rest = tuple(word for word in fit.rest if not fields.is_filler(word))
    return (*rest, term.operator.lower()) if term.operator else rest


def _by_idiom(
    term: Term, name: tuple[str, ...], fields: Fields, idioms: Mapping[tuple[str, ...], Filter]
) -> Iterator[FilterGuess]:
    for fit in fields.fitting(name)[:_FITS_TRIED] if idioms else ():
        idiom = _idiom(term, fit, fields)
        if form := idioms.get(idiom):
            bare = fields.fitting(tuple(word for word in name if word not in idiom))
            cost = next((it.cost for it in bare if it.field == fit.field), NameCost.PLAUSIBLE)
            cost += misfit(form, fields.sample.column(fit.field), term) - TIE_BREAK
            yield FilterGuess(cost, replace(form, fields=(fit.field,)), idiom)


def _partings(
    term: Term, name: tuple[str, ...]
) -> Iterator[tuple[float, tuple[str, ...], tuple[str, ...], tuple[Filter, ...]]]:
    """Each way to read some of the words as an operator: its cost, the other words, those words, their meanings."""
    if term.operator:
        known = meanings(term.operator)
        yield 0.0 if known else NameCost.PLAUSIBLE, name, (term.operator,), known or _BARE
        return
    yield 0.0, name, (), _BARE
    for start in range(len(name)):
        for end in range(start + 1, min(start + _LONGEST_OPERATOR, len(name)) + 1):
            if known := meanings("".join(name[start:end])):
                yield FilterCost.OPERATOR_WORD, name[:start] + name[end:], name[start:end], known


def _subjects(
    name: tuple[str, ...], fields: Fields, forms: tuple[Filter, ...]
) -> Iterator[tuple[NameMatch, tuple[Field, ...]]]:
    yield from ((fit, (fit.field,)) for fit in fields.fitting(name)[:_FITS_TRIED])
    if "or" in name[1:-1]:
        options = [fields.fitting(tuple(part.split()))[:1] for part in " ".join(name).split(" or ")]
        if all(options):
            yield max((it[0] for it in options), key=lambda fit: fit.cost), tuple(it[0].field for it in options)
    if forms[0].operator in COMPARISONS and all(fields.is_filler(it) or it in ("date", "time") for it in name):
        # `since` and `date_from` compare a clock without saying which.
        for field in filter(lambda field: is_clock(fields.sample.column(field)), fields.own):
            said = words(names_in(field)[-1]) or ("",)
            rank = min(FilterCost.CLOCKS.get(word, FilterCost.OTHER_CLOCK) for word in said)
            yield (
                NameMatch(FilterCost.UNNAMED_CLOCK + rank + FilterCost.CLOCK_DEPTH * len(field), field, name),
                (field,),
            )


def is_clock(column: Column) -> bool:
    return column.kind == "instant" or (column.kind == "number" and read_clock(column.scale[0][-1]) is not None)


def misfit(form: Filter, column: Column, term: Term) -> float:
    """The cost of an operator or a value that does not suit the field's values."""
    texts = [text for text in term.texts if text]
    if form.operator in PRESENCE:
        return 0.0 if all(map(is_truth, texts)) else MisfitCost.PRESENCE
    if form.operator in TEXT_OPERATORS:
        return MisfitCost.TEXT_IN_ARRAY * column.many + MisfitCost.KIND * (column.kind not in ("text", "nothing"))
    pieces = [piece for text in texts for piece in text.split(",")]
    if column.kind == "boolean":
        return 0.0 if form.operator == "eq" and all(map(is_truth, pieces)) else MisfitCost.BOOLEAN
    if column.kind in ("number", "instant"):
        measurable = any(measure_of(column, piece) is not None for piece in pieces)
        return 0.0 if measurable or not pieces else MisfitCost.KIND
    if form.operator != "eq":
        return MisfitCost.ORDERED_TEXT
    held = column.texts("unicode")
    return 0.0 if not pieces or any(piece.lower() in held for piece in pieces) else MisfitCost.UNHELD


def text_fields(fields: Fields) -> list[Field]:
    """The entity's own fields that hold words, the likeliest to be searched first."""
    found = [it for it in fields.own if not any(isinstance(step, Pick) for step in it)]
    texts = [it for it in found if fields.sample.column(it).kind == "text"]
    return sorted(texts, key=lambda field: (not is_prose(field, fields), names_in(field)[-1] not in ("title", "name")))


def is_prose(field: Field, fields: Fields) -> bool:
    """Written by people, for this entity: not a link, a code or a copy of another entity."""
    names = [name for name in names_in(field) if not all(map(fields.is_filler, words(name)))]
    if len(names) != 1 or is_joined(field):
        return False
    column = fields.sample.column(field)
    if column.many or column.kind != "text":
        return False
    spaced = sum(" " in text for text in column.texts("exact"))
    return not _PROSE_NAMES.isdisjoint(words(names[0])[-1:]) or 2 * spaced > len(column.values)


def guess_search(fields: Fields) -> Filter:
    texts = text_fields(fields)
    prose = [field for field in texts if is_prose(field, fields)]
    return Filter(tuple(prose or texts), "contains", ignore_case=True, separator=" ", every=True, search=True)
