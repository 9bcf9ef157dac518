"""The roles that no recording put to the test. Each says that it is a guess, and so do the answers that rest on it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace

from stateview.learning.queries.hypothesis import Hypothesis
from stateview.model.bindings import Binding, Cursor, Filter, Inert, Paging, Sort, parameter_slot, value_slot
from stateview.model.queries import QueryPlan
from stateview.serving.queries.sentences import describe_field
from stateview.values.scalars import to_number


def with_guesses(queries: Mapping[str, QueryPlan], hypotheses: Mapping[str, Hypothesis]) -> dict[str, QueryPlan]:
    """A role is no guess if its convention was seen at work elsewhere in the application."""
    untested = {
        tool: {key: _why_untested(hypotheses[tool], key) for key in query.roles if key in hypotheses[tool].uses}
        for tool, query in queries.items()
    }
    proved = {_convention(hypotheses[tool], key) for tool in untested for key, why in untested[tool].items() if not why}
    proved = (proved - {None}) | _sizes_that_differ(untested, hypotheses)
    return {
        tool: _marked(
            query, {key: why for key, why in untested[tool].items() if _convention(hypotheses[tool], key) not in proved}
        )
        for tool, query in queries.items()
    }


def _sizes_that_differ(
    untested: Mapping[str, Mapping[str, str]], hypotheses: Mapping[str, Hypothesis]
) -> set[Hashable]:
    """`limit` was only ever 10 on one list and 15 on another, and cut each at just that."""
    sizes: dict[Hashable, set[str]] = {}
    for tool, key in ((tool, key) for tool, own in untested.items() for key, why in own.items() if why):
        hypothesis, binding = hypotheses[tool], _binding(hypotheses[tool], key)
        if isinstance(binding, Paging) and binding.meaning == "limit" and _made_a_difference(hypothesis, key):
            sizes.setdefault(_convention(hypothesis, key), set()).update(hypothesis.grammar.recorded[key] - {""})
    return {convention for convention, values in sizes.items() if len(values) > 1}


def _convention(hypothesis: Hypothesis, key: str) -> Hashable | None:
    """Paging and sorting hold for every list, and an operator of a filter language for every field that it names."""
    binding, term = _binding(hypothesis, key), hypothesis.uses[key][0][1]
    if not isinstance(binding, Filter):
        return key, binding
    names_its_field = list(map(describe_field, binding.fields)) == [term.subject]
    is_clause = term.parameter in hypothesis.grammar.syntax.expressions
    if not (is_clause and names_its_field) or _searches_numbers(hypothesis, key, binding):
        return None
    return term.operator, binding.operator, binding.negated


def _binding(hypothesis: Hypothesis, key: str) -> Binding:
    binding: Binding = hypothesis.value(parameter_slot(key))
    return binding


def _why_untested(hypothesis: Hypothesis, key: str) -> str:
    """Empty for a role that was tested, or that the analyst gave."""
    binding, values = _binding(hypothesis, key), sorted(hypothesis.grammar.recorded[key] - {""})
    if parameter_slot(key) in hypothesis.pins or isinstance(binding, Cursor):
        return ""
    if not values:
        return "it was only ever empty"
    if isinstance(binding, Filter) and _searches_numbers(hypothesis, key, binding):
        return "it only ever searched numbers"
    if isinstance(binding, Filter) and not _made_a_difference(hypothesis, key):
        return "it never changed which rows were listed"
    if len(values) > 1 or any(hypothesis.value(value_slot(key, text)) for text in values):
        return ""
    # One value tests a condition or an order if other calls did without it, and were answered otherwise.
    is_optional = len({sample.ordinal for sample, _ in hypothesis.uses[key]}) < len(hypothesis.samples)
    if is_optional and isinstance(binding, Filter | Sort) and _made_a_difference(hypothesis, key):
        return "" if isinstance(binding, Sort) or not binding.search else f"it was only ever {values[0]}"
    return f"it was only ever {values[0]}"


def _made_a_difference(hypothesis: Hypothesis, key: str) -> bool:
    return hypothesis.gain({parameter_slot(key): Inert()}, 0.0) is None


def _searches_numbers(hypothesis: Hypothesis, key: str, binding: Filter) -> bool:
    """Digits turn up in ids, dates and amounts alike, so a match says little about where text is looked for."""
    if not binding.search and binding.operator != "contains":
        return False
    table = hypothesis.uses[key][0][0].table
    in_numbers = bool(binding.fields) and all(table.column(field).kind == "number" for field in binding.fields)
    return in_numbers or all(to_number(text) is not None for text in hypothesis.grammar.recorded[key] if text)


def _marked(query: QueryPlan, untested: Mapping[str, str]) -> QueryPlan:
    guesses = {key: why for key, why in untested.items() if why}
    roles = dict(query.roles)
    for key, why in guesses.items():
        evidence = roles[key].evidence
        evidence = replace(evidence, sentence=f"{evidence.sentence} This is a guess: {why}.")
        roles[key] = replace(roles[key], evidence=evidence, guess=why)
    return replace(query, roles=roles, grammar=replace(query.grammar, guesses=guesses)) if guesses else query
