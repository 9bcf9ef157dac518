"""What `inspect_analysis_view` shows: the extraction whole, a summary of it, or a page of one section."""

from __future__ import annotations

from typing import Final

from stateview.basis.errors import InputError
from stateview.model.model import Model
from stateview.review.extraction_document import extraction_document, manifest_document
from stateview.transports.mcp.long_answers import LONG, read_slice
from stateview.values.exact import Json, JsonObject, dumps

_SUMMARY: Final = "summary"
_DOCUMENTS: Final = {"environment-state": extraction_document, "environment-manifest": manifest_document}
_SECTIONS: Final = ("tools", "types", "entities", "documents", "views", "writes", "excluded", "limitations")
VIEW_DESCRIPTION: Final = (
    'What was inferred from the capture. Start with {"view": {"kind": "summary"}}, which names the types and their '
    "tools. environment-state (the extraction) and environment-manifest (the tools) may be very long: name a section "
    "to get it a page at a time."
)
VIEW_SCHEMA: Final = {
    "type": "object",
    "properties": {
        "kind": {"type": "string", "enum": [*_DOCUMENTS, _SUMMARY]},
        "section": {"type": "string", "enum": list(_SECTIONS), "description": "Gives one page of this section."},
        "offset": {"type": "integer", "minimum": 0, "description": "The `next_offset` of the page before."},
        "limit": {"type": "integer", "minimum": 1, "description": "At most so many. A long page is cut shorter."},
        "fields": {"type": "array", "items": {"type": "string"}, "description": "Only these members of each entry."},
    },
    "required": ["kind"],
}
VIEW_ADVICE: Final = 'To narrow it, ask for the kind "summary", or add a section such as "types" and page by offset.'


def view_of(model: Model, view: Json) -> JsonObject:
    asked = dict(view) if type(view) is dict else {}
    kind, section = asked.pop("kind", None), asked.pop("section", None)
    if kind == _SUMMARY:
        return _summary(model)
    if not isinstance(kind, str) or kind not in _DOCUMENTS:
        raise InputError(f"view.kind must be {', '.join(_DOCUMENTS)} or {_SUMMARY}.")
    document = _DOCUMENTS[kind](model)
    if section is None:
        return document
    sections = [name for name in _SECTIONS if name in document]
    if section not in sections:
        raise InputError(f"view.section must be one of {', '.join(sections)}.")
    part, entries = read_slice(asked, "view"), document[section]
    page: list[Json] = []
    size = 0
    for entry in part.of(entries):
        size += len(dumps(entry))
        if page and size > LONG * 3 // 4:
            break
        page.append(entry)
    end = part.offset + len(page)
    return {"kind": kind, section: page, "total": len(entries), "next_offset": end if end < len(entries) else None}


def _summary(model: Model) -> JsonObject:
    held = model.initial.sizes()
    types = [
        {
            "name": kind.name,
            "identity": kind.id_field,
            "entities": held[kind.id],
            "read_by": [plan.tool for plan in model.plans_of(kind.id)],
            "written_by": [write.tool for write in model.writes.values() if write.type_id == kind.id and write.served],
        }
        for kind in model.types.values()
    ]
    sizes = {name: len(entries) for name, entries in extraction_document(model).items() if name in _SECTIONS}
    return {"kind": _SUMMARY, "origin": model.manifest.origin, "types": types, "sections": sizes}
