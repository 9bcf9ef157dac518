"""From the records at a capture's endpoints to their steps and a schema."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from stateview.basis.errors import InputError
from stateview.capture.records import Record
from stateview.dialects.invocations import Endpoint, Invocation, Selected, merged_by_alias
from stateview.dialects.routes import give_home
from stateview.dialects.shapes.paging import learn_cursors
from stateview.dialects.shapes.read_methods import writing_methods
from stateview.dialects.shapes.relations import learn_relations
from stateview.dialects.shapes.roots import learn_roots
from stateview.dialects.shapes.schema import Schema
from stateview.dialects.shapes.sightings import Step, all_objects, declared_types, sight
from stateview.dialects.shapes.types import assign_known_types, learn_types
from stateview.manifest.body_shapes import has_id


def read_exchange(endpoint: Endpoint, record: Record) -> list[Invocation] | None:
    """None for a record that is not in the dialect. One that is malformed has no invocations."""
    try:
        return endpoint.read(record.call)
    except InputError:
        return []


def learn_schema(exchanges: Sequence[tuple[Record, Endpoint, Sequence[Invocation]]]) -> tuple[Schema, list[Step]]:
    """`exchanges` are in order of time."""
    schema = Schema(list({id(endpoint): endpoint for _, endpoint, _ in exchanges}.values()))
    steps = [step for exchange in exchanges for step in _steps(*exchange)]
    writing = writing_methods([step for step in steps if not step.is_declared])
    for step in (step for step in steps if not step.is_declared):
        step.writes = step.asked.name in writing
    schema.namespaces = _namespaces(steps)
    steps = _without_namespaces(schema, steps)
    introspections = (step.result.value for step in steps if step.asked.name == "__schema")
    declared = {name: given for one in introspections for name, given in declared_types(one).items()}
    for step in steps:
        step.seen = sight(step, declared)
    links = learn_types(schema, steps)
    for step in steps:
        for own in dict.fromkeys(one.type for one in all_objects(step.seen)):
            if own.key and not own.home:
                give_home(own, step.endpoint)
    learn_relations(schema, steps)
    learn_roots(schema, steps, links)
    learn_cursors(schema, steps)
    return schema, steps


def steps_under(schema: Schema, record: Record) -> list[Step]:
    """Those of a further exchange, as far as the schema knows their root fields."""
    read = ((endpoint, read_exchange(endpoint, record)) for endpoint in schema.endpoints)
    steps = [step for endpoint, invocations in read for step in _steps(record, endpoint, invocations or [])]
    known = []
    for step in _without_namespaces(schema, steps):
        if root := schema.roots.get((step.endpoint.path, step.asked.name)):
            step.writes = root.writes
            step.seen = sight(step, {})
            assign_known_types(step.seen, root.link)
            known.append(step)
    return known


def _steps(record: Record, endpoint: Endpoint, invocations: Sequence[Invocation]) -> Iterator[Step]:
    for invocation, results in zip(invocations, endpoint.results(invocations, record), strict=True):
        for asked, result in zip(invocation.fields, results, strict=True):
            if result is not None:
                yield Step(
                    record,
                    endpoint,
                    invocation.name,
                    asked,
                    result,
                    bool(invocation.writes),
                    invocation.writes is not None,
                )


def fields_within(namespace: Selected) -> Mapping[str, Selected]:
    """By alias, each as a root field."""
    return {
        one.alias: replace(one, name=f"{namespace.name}.{one.name}") for one in merged_by_alias(namespace.selection)
    }


def _namespaces(steps: Sequence[Step]) -> set[tuple[str, str]]:
    """In `shop { products(first: 5) }`, `shop` takes no arguments and is no entity."""
    groups, others = set(), set()
    for step in steps:
        value, name = step.result.value, (step.endpoint.path, step.asked.name)
        if (
            step.asked.arguments
            or step.asked.whole
            or name[1].startswith("__")
            or type(value) is list
            or (type(value) is dict and has_id(value))
        ):
            others.add(name)
        elif type(value) is dict and any(one.arguments and one.selection for one in step.asked.selection):
            groups.add(name)
    return groups - others


def _without_namespaces(schema: Schema, steps: Sequence[Step]) -> list[Step]:
    flat = []
    for step in steps:
        if (step.endpoint.path, step.asked.name) not in schema.namespaces:
            flat.append(step)
        elif type(value := step.result.value) is dict:
            within = ((alias, one) for alias, one in fields_within(step.asked).items() if alias in value)
            flat += (replace(step, asked=one, result=step.result._replace(value=value[alias])) for alias, one in within)
    return flat
