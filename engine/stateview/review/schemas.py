"""The JSON Schema of each document that stateview reads or writes."""

from __future__ import annotations

from typing import Final

from stateview.review.formats.answer import AnswerDocument
from stateview.review.formats.comparison import ComparisonDocument
from stateview.review.formats.extraction import ExtractionDocument
from stateview.review.formats.reading import Closed
from stateview.review.formats.review_file import ReviewDocument
from stateview.review.formats.state import StateDocument
from stateview.values.exact import JsonObject

_DIALECT: Final = "https://json-schema.org/draft/2020-12/schema"
_DOCUMENTS: Final[dict[str, type[Closed]]] = {
    "extraction": ExtractionDocument,
    "answer": AnswerDocument,
    "state": StateDocument,
    "review": ReviewDocument,
    "comparison": ComparisonDocument,
}


def schemas() -> dict[str, JsonObject]:
    return {name: {"$schema": _DIALECT, **shape.model_json_schema()} for name, shape in _DOCUMENTS.items()}
