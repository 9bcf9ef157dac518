"""Learns each list from its lines one by one, and merges their roles."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.learning.queries.recorded_lines import RecordedLine, place
from stateview.learning.queries.role_overrides import NO_ROLE, RoleOverride, role_overrides_for
from stateview.learning.queries.roles import role_of
from stateview.learning.queries.strict_lines import MOST_PARAMETERS, LineRoles, explain, is_flag, is_named_like
from stateview.learning.state.totals import item_totals
from stateview.learning.structure import Structure
from stateview.model.bindings import Binding, Filter, Grammar, Inert, parameter_slot
from stateview.model.model import Model
from stateview.model.plans import ListPlan
from stateview.model.queries import QueryPlan, Role, UnexplainedLine
from stateview.model.query_tree import names_in
from stateview.serving.queries.execution import run
from stateview.serving.queries.sentences import describe_binding, describe_fields
from stateview.serving.queries.strict import interpret_strictly, single_values
from stateview.values.pointers import Pointer, split


def merge_lines(
    model: Model, plans: Sequence[ListPlan], structure: Structure, context: Context
) -> dict[str, QueryPlan]:
    overrides = role_overrides_for(model, context)
    queries = {}
    for plan in context.progress.each("Queries", plans):
        asking = [it for line in plan.lines if line.match.call.query and (it := place(model, plan, line))]
        if lines := [it for it in asking if it.line.membership != "all"]:
            whole = [it for it in asking if it.line.membership == "all"]
            queries[plan.tool] = _query(plan, lines, whole, overrides.get(plan.tool, {}), context)
    return queries


def _query(
    plan: ListPlan,
    lines: list[RecordedLine],
    whole: list[RecordedLine],
    overrides: Mapping[str, RoleOverride],
    context: Context,
) -> QueryPlan:
    results = [explain(line, overrides) for line in context.progress.each("Queries", lines)]
    by_name: dict[str, list[LineRoles]] = {}
    for explanation in (it for it in results if isinstance(it, LineRoles)):
        for name in explanation.bindings:
            by_name.setdefault(name, []).append(explanation)
    for name, explanation in _flags(whole, overrides) if by_name else ():
        if all(_says_nothing(it.bindings[name]) for it in by_name.setdefault(name, [])):
            by_name[name].append(explanation)
    roles, dropped, choices, recorded = {}, {}, {}, {}
    for name, found in sorted(by_name.items()):
        merged, values = _merge(name, found, overrides.get(name)), sorted({it.values[name] for it in found})
        ordinals = tuple(it.line.ordinal for it in found)
        if isinstance(merged, Evidence):
            dropped[name] = Role(name, NO_ROLE, replace(merged, ordinals=ordinals), values=tuple(values))
        else:
            sentence = f"{name} {describe_binding(merged)}."
            roles[name] = role_of(name, merged, sentence, ordinals, values, overrides.get(name))
            choices[parameter_slot(name)], recorded[name] = merged, frozenset(values)
    grammar = Grammar(choices, recorded=recorded)
    matched = {line.ordinal: count for line in lines if (count := _reproduced(line, grammar)) is not None}
    unexplained = tuple(
        result if isinstance(result, UnexplainedLine) else UnexplainedLine(line.ordinal, _lost(result, dropped))
        for line, result in zip(lines, results, strict=True)
        if line.ordinal not in matched
    )
    totals = _totals(plan, [line for line in lines if line.ordinal in matched], matched)
    return QueryPlan(roles, tuple(matched), totals, dropped, unexplained, grammar=grammar)


def _flags(whole: list[RecordedLine], overrides: Mapping[str, RoleOverride]) -> Iterator[tuple[str, LineRoles]]:
    """A whole line teaches only which values change nothing. Any role would fit it as well."""
    for line in whole:
        values = single_values(line.line.match.call.query) or {}
        flags: dict[str, Binding] = {
            name: Inert() for name, text in values.items() if name not in overrides and is_flag(line, name, text)
        }
        if len(values) <= MOST_PARAMETERS:
            yield from ((name, LineRoles(line, values, flags)) for name in flags)


def _says_nothing(binding: Binding) -> bool:
    return isinstance(binding, Inert) or (isinstance(binding, Filter) and not binding.fields)


def _merge(name: str, found: list[LineRoles], role_override: RoleOverride | None) -> Binding | Evidence:
    """The role that the lines agree on, or why there is none."""
    if role_override and role_override.role == NO_ROLE:
        return role_override.override.evidence(f"The role of {name} was cleared by the analyst.")
    decisive = [it for it in found if name not in it.open_questions]
    if not decisive and not role_override:
        return Evidence("first-page", f"No call shows whether {name} counts from 1 or from 0. Record its first page.")
    bindings = list(dict.fromkeys(it.bindings[name] for it in decisive or found))
    searches = [it for it in bindings if isinstance(it, Filter) and it.search]
    if searches and all(it in searches or _says_nothing(it) for it in bindings):
        fields = sorted({field for it in searches for field in it.fields}, key=names_in)
        return replace(searches[0], fields=tuple(fields)) if fields else Inert()
    if len(bindings) > 1:
        one, other = map(describe_binding, bindings[:2])
        return Evidence("lines-disagree", f"The calls disagree about {name}: in one, it {one}; in another, it {other}.")
    (binding,) = bindings
    settled = role_override or len({it.values[name] for it in found}) > 1
    if isinstance(binding, Filter) and not settled and not is_named_like(name, binding.fields[0]):
        field = describe_fields(binding.fields)
        sentence = f"{name} is not named like {field}, and one value may match by coincidence. Record a second."
        return Evidence("two-values", sentence)
    return binding


def _reproduced(line: RecordedLine, grammar: Grammar) -> int | None:
    """The number of matches, if the merged roles list what the line recorded."""
    found = interpret_strictly(line.line.match.call.query, grammar, line.table)
    outcome = run(line.table, found.query) if found else None
    return len(outcome.matches) if outcome and outcome.page == line.listed else None


def _lost(explanation: LineRoles, dropped: Mapping[str, Role]) -> str:
    if names := [name for name in explanation.bindings if name in dropped]:
        return f"It could be explained alone, but {names[0]} lost its role when the calls were taken together."
    return "It could be explained alone, but the merged roles list other entities."


def _totals(plan: ListPlan, lines: list[RecordedLine], matched: Mapping[int, int]) -> tuple[str, ...]:
    """The members that count every match wherever they appear. A top-level one goes by its name."""
    holds: dict[Pointer, bool] = {}
    for line in lines:
        body = line.line.record.response.value
        for pointer, count in item_totals(body, plan.route.pointer if plan.route else "").items():
            holds[pointer] = holds.get(pointer, True) and count == matched[line.ordinal]
    return tuple(it if len(split(it)) > 1 else split(it)[0] for it in sorted(holds) if holds[it])
