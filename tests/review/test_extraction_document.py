import json

import pytest

from stateview.basis.overrides import VolatileField
from stateview.review.compare import compare
from stateview.review.extraction_document import extraction_json, manifest_document
from stateview.review.formats.answer import AnswerDocument
from stateview.review.formats.comparison import ComparisonDocument
from stateview.review.formats.extraction import ExtractionDocument
from stateview.review.schemas import schemas
from stateview.values.exact import dumps
from stateview.workspace import Options
from stateview.workspace.probes import read_probes
from tests.support.commands import DEMO, DEMO_PROBE
from tests.support.har import FIXTURES, Har
from tests.support.learning import learned
from tests.support.reviewing import NEW_BOOK, ask, library, library_model, opened


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("capture", [DEMO, FIXTURES / "sweeps/drf/capture.har.gz"], ids=["demo", "drf"])
def test_the_document_fits_its_model(capture, strict):
    document = ExtractionDocument.model_validate_json(extraction_json(learned(capture, strict=strict)))
    assert document.entities and document.views and document.writes


def test_the_document_says_what_was_learned():
    document = json.loads(extraction_json(learned(library(), strict=True)))
    views = {view["tool"]: view for view in document["views"]}
    assert (document["kind"], document["format"], document["records"]) == ("environment-state", 1, 18)
    assert [(one["collection_template"], one["id_basis"]) for one in document["types"]] == [
        ("/api/books", "path-parameter"),
        ("/api/loans", "field-name"),
    ]
    assert [entity["id"] for entity in document["entities"] if entity["type"] == "/api/books"] == list("123456")
    assert views["get_books"]["query"]["parameters"]["genre"]["role"] == "filter"
    assert (views["get_loans"]["shape"], views["get_loans"]["reason"]) == ("recorded", "fields-differ")
    assert [(write["effect"], write["served"], write["contradicted_by"]) for write in document["writes"]] == [
        ("create", True, None)
    ]


def test_an_override_is_listed_and_marked_where_it_takes_effect():
    override = VolatileField("GET", "/api/loans", "/days_left")
    document = ExtractionDocument.model_validate_json(extraction_json(learned(library(), overrides=[override])))
    loans = next(one for one in document.types if one.collection_template == "/api/loans")
    assert [entry.target for entry in document.overrides] == ["/days_left"]
    assert loans.volatile_fields == ["days_left"] and "override" in [entry.rule for entry in loans.evidence]
    assert [view.waivers for view in document.views if view.result == "waived"] == [["/*/days_left"]]


def test_numbers_stay_exact():
    har = Har()
    har.get("/api/sums", text='[{"id": 123456789012345678901234567890, "rate": 0.12345678901234567890123}]')
    assert b'{"id":123456789012345678901234567890,"rate":0.12345678901234567890123}' in extraction_json(learned(har))


def test_the_manifest_holds_the_tools_and_no_entities():
    manifest = manifest_document(library_model())
    assert manifest["tools"][1]["path_template"] == "/api/books/{id}"
    assert "entities" not in manifest


def test_answers_fit_their_model():
    workspace = opened(library(), strict=True)
    texts = ("/api/books?genre=history", NEW_BOOK, "/api/loans", "/nowhere")
    answers = [AnswerDocument.model_validate_json(dumps(ask(workspace, text).to_json())) for text in texts]
    assert [answer.state.source for answer in answers] == ["state", "state", "recording", "none"]


def test_a_comparison_fits_its_model():
    comparison = compare(learned(DEMO, strict=True), read_probes([DEMO_PROBE], Options()))
    assert ComparisonDocument.model_validate_json(dumps(comparison.to_json())).disagreements


def test_each_document_has_a_described_schema():
    assert list(schemas()) == ["extraction", "answer", "state", "review", "comparison"]
    assert all(schema["description"] and schema["required"] for schema in json.loads(dumps(schemas())).values())
