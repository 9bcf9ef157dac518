"""The extraction document. It is built from plain values for speed; `formats.extraction` describes it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.dialects.captures import unlowered
from stateview.learning.plans.coverage import Coverage, coverage_of
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.plans import EntityPlan, ListPlan, Plan, Reason, query_of, response_of
from stateview.model.queries import QueryPlan, Role
from stateview.model.types import EntityType
from stateview.model.writes import WritePlan
from stateview.review.forecast import Forecast
from stateview.review.summary import waivers
from stateview.values.exact import JsonObject, dumps
from stateview.values.pointers import dotted

FORMAT: Final = 1


def extraction_json(model: Model, forecast: Forecast | None = None) -> bytes:
    """One line. Members are sorted, so that their order in the capture leaves no trace."""
    return dumps(extraction_document(model, forecast), sort_keys=True)


def extraction_document(model: Model, forecast: Forecast | None = None) -> JsonObject:
    """It shares the model's values, which must not be changed."""
    return {
        **manifest_document(model),
        "kind": "environment-state",
        "timeline": model.timeline.basis,
        "forecast": forecast.to_json() if forecast else None,
        "limitations": list(model.limitations),
        "unknowns": list(model.unknowns),
        "overrides": [override.entry() for override in model.overrides],
        "types": [_type(entity_type) for entity_type in model.types.values()],
        "entities": _entities(model),
        "documents": [
            {"tool": document.tool, "path": document.path, "value": document.value}
            for document in model.initial.documents.values()
        ],
        "views": [_view(plan, model) for plan in model.plans.values()],
        "checks": {tool: _coverage(coverage_of(model, plan)) for tool, plan in model.plans.items()},
        "writes": [_write(write, model) for write in model.writes.values()],
    }


def manifest_document(model: Model) -> JsonObject:
    return {
        "kind": "environment-manifest",
        "format": FORMAT,
        "confidence": "inferred",
        "origin": model.manifest.origin,
        "records": len(unlowered(model.capture).records),
        "tools": [_tool(tool) for tool in model.manifest.tools.values()],
        "excluded": [
            {
                "reason": route.reason,
                "method": route.method,
                "origin": route.origin,
                "path": route.path,
                "record_ordinals": list(route.ordinals),
            }
            for route in model.manifest.excluded
        ],
    }


def _tool(tool: Tool) -> JsonObject:
    return {
        "name": tool.name,
        "method": tool.method,
        "path_template": str(tool.template),
        "record_ordinals": list(tool.ordinals),
        "evidence": _evidence(tool.evidence),
    }


def _type(entity_type: EntityType) -> JsonObject:
    references = [relation.evidence for relation in entity_type.references]
    return {
        "collection_template": entity_type.collection_template,
        "id_field": entity_type.id_field,
        "id_basis": entity_type.id_basis,
        "volatile_fields": [dotted(pointer) for pointer in entity_type.volatile_fields],
        "evidence": _evidence([entity_type.identity, entity_type.bound, *entity_type.evidence, *references]),
    }


def _entities(model: Model) -> list[JsonObject]:
    templates = {type_id: entity_type.collection_template for type_id, entity_type in model.types.items()}
    no_views: JsonObject = {}
    return [
        {
            "type": templates[entity.type_id],
            "collection": entity.collection,
            "id": entity.id,
            "fields": entity.fields,
            "view_fields": dict(entity.view_fields) if entity.view_fields else no_views,
            "record_ordinals": list(entity.ordinals),
        }
        for entity in model.initial.entities()
    ]


def _view(plan: Plan, model: Model) -> JsonObject:
    route, response, query = plan.route, response_of(plan), query_of(plan)
    view = plan if isinstance(plan, EntityPlan) else None
    listing = plan if isinstance(plan, ListPlan) else None
    served = plan.shape != "recorded"
    return {
        "tool": plan.tool,
        "shape": plan.shape,
        "result": plan.result,
        **_reason(plan.reason),
        "type": _template(model, route.type_id if route else None),
        "pointer": route.pointer if route else None,
        "fields": list(view.fields) if view else [],
        "required_fields": list(view.required_fields) if view else [],
        "membership": listing.membership if listing else None,
        "counters": list(listing.counters) if listing else [],
        "checked_record_ordinals": [check.ordinal for check in plan.checks],
        "failed_record_ordinals": [check.ordinal for check in plan.checks if not check.passed],
        "waivers": list(waivers(plan)),
        "projected_record_ordinals": list(view.projected_ordinals) if view else [],
        "projected_query_keys": list(view.projected_query_keys) if view else [],
        "per_response_members": list(plan.per_response_members),
        "clock_formats": {name: spelling.describe() for name, spelling in view.clock_formats.items()} if view else {},
        "sorted_arrays": list(view.sorted_arrays) if view else [],
        "query": _query(query) if query and query.ordinals and served else None,
        "shaping": {name: _role(role) for name, role in response.shaping.items()} if response else {},
        "evidence": _evidence(
            [*(route.evidence if route else ()), *plan.evidence, *(response.evidence if response else ())]
        ),
    }


def _coverage(coverage: Coverage) -> JsonObject:
    return {
        "grade": coverage.grade,
        "calls": coverage.calls,
        "computed": coverage.computed,
        "failed_record_ordinals": [check.ordinal for check in coverage.failed],
        "replayed_record_ordinals": list(coverage.replayed),
        "left_out_record_ordinals": list(coverage.left_out),
    }


def _query(query: QueryPlan) -> JsonObject:
    return {
        "parameters": {name: _role(role) for name, role in query.roles.items()},
        "record_ordinals": list(query.ordinals),
        "totals": list(query.totals),
        "dropped": {name: _role(role) for name, role in query.dropped.items()},
        "unexplained_record_ordinals": [line.ordinal for line in query.unexplained],
        "rivals": [rival.sentence for rival in query.rivals],
        "evidence": _evidence(query.evidence),
    }


def _role(role: Role) -> JsonObject:
    return {
        "fields": [dotted(pointer) for pointer in role.fields],
        "values": list(role.values),
        **role.details,
        **({"guess": role.guess} if role.guess else {}),
        "role": role.role,
        "rivals": [rival.sentence for rival in role.rivals],
        "evidence": _evidence([role.evidence]),
    }


def _write(write: WritePlan, model: Model) -> JsonObject:
    return {
        "tool": write.tool,
        "effect": write.effect,
        "type": _template(model, write.type_id),
        "served": write.served,
        **_reason(write.reason),
        "contradicted_by": write.contradiction.ordinal if write.contradiction else None,
        "checked_record_ordinals": list(write.checked_ordinals),
        "accepted_members": list(write.accepted_members),
        "evidence": _evidence(write.evidence),
    }


def _template(model: Model, type_id: str | None) -> str | None:
    return model.types[type_id].collection_template if type_id else None


def _reason(reason: Reason | None) -> JsonObject:
    if reason is None:
        return {"reason": None, "explanation": None}
    explanation = {"sentence": reason.sentence, "record_ordinals": list(reason.ordinals), "remedy": reason.remedy}
    return {"reason": reason.code, "explanation": explanation}


def _evidence(entries: Iterable[Evidence | None]) -> list[JsonObject]:
    return [
        {"rule": one.rule, "sentence": one.sentence, "record_ordinals": list(one.ordinals), "pointer": one.pointer}
        for one in entries
        if one is not None
    ]
