"""Real applications' answers to calls that their captures never made, and the files that a release saved for them."""

import json
import re

import jsonschema
import openapi_spec_validator
import pytest

import stateview
from stateview.review.extraction_document import extraction_document
from stateview.review.interfaces.endpoints import on_the_wire
from stateview.review.interfaces.openapi import openapi_document
from stateview.transports.mcp.tool_offers import offers
from stateview.values.exact import dumps
from stateview.values.sampling import spread
from stateview.workspace import Options
from stateview.workspace.model_encoding import decode_learned, encode_learned
from stateview.workspace.probes import read_probes
from tests.acceptance.pinning import (
    RESULTS,
    changed_inferences,
    probe_results,
    read_pins,
    released_file,
    strict_digests,
)
from tests.support.applications import APPLICATIONS

SCHEMAS = jsonschema.Draft202012Validator(jsonschema.Draft202012Validator.META_SCHEMA)


@pytest.fixture(
    scope="module", params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in APPLICATIONS]
)
def application(request):
    return APPLICATIONS[request.param]


@pytest.fixture(scope="module")
def workspace(application):
    return application.open()


@pytest.mark.parametrize("query", [("genre", "history"), ("search", "moon")])
def test_unrecorded_queries_list_the_books_that_the_application_listed(query):
    drf = APPLICATIONS["drf"]
    (probe,) = read_probes([drf.folder / "probe-reads.har.gz"], Options())
    real = next(record for record in probe.records.values() if record.call.query == (query,))
    answer = stateview.Environment(stateview.extract(drf.capture)).call(real.call.target)
    assert answer.source == "state"
    assert answer.body["results"] == real.response.value["results"] != []


def test_no_probe_gets_worse(application, workspace):
    results = probe_results(application, workspace)
    worse = [
        f"{probe}: was {pinned}, is {results.get(probe, 'not judged')}"
        for probe, pinned in read_pins(application, "probes").items()
        if probe not in results or RESULTS.index(results[probe]) < RESULTS.index(pinned)
    ]
    assert not worse, "\n".join(worse)


def test_the_model_comes_back_whole_from_the_cache(workspace):
    model = workspace.model
    decoded = decode_learned(encode_learned(model, model.capture), model.capture)
    assert extraction_document(decoded) == extraction_document(model)


def test_what_strict_infers_is_frozen(application):
    assert strict_digests(application) == read_pins(application, "strict")


def test_a_released_review_holds_except_where_an_inference_changed(application, workspace):
    changed, known = changed_inferences(application, workspace), read_pins(application, "changed")
    assert {subject: was for subject, was in changed.items() if subject not in known} == {}


def test_a_released_state_loads_whole(application, workspace):
    saved = released_file(application, "state")
    if saved is None:
        pytest.skip("the first release did not have this application")
    stand_in = workspace.fork()
    stand_in.load_state(saved)
    before, after = json.loads(saved), json.loads(stand_in.dump_state())
    assert _values(before) - _values(after) == set()
    assert (after["writes"], after["sequences"]) == (before["writes"], before["sequences"])


def test_every_tool_has_names_and_schemas_that_clients_accept(workspace):
    for offer in offers(workspace.model):
        for name in (offer.name, *offer.input_schema["properties"]):
            assert re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", name), offer.name
        for schema in filter(None, [offer.input_schema, offer.output_schema]):
            SCHEMAS.validate(schema)


def test_the_openapi_document_is_valid_and_admits_the_recorded_bodies(workspace):
    document, model = json.loads(dumps(openapi_document(workspace.model))), on_the_wire(workspace.model)
    openapi_spec_validator.validate(document)
    operations = {one["operationId"]: one for path in document["paths"].values() for one in path.values()}
    for ordinal in (at for tool in model.manifest.tools.values() for at in spread(tool.ordinals, 4)):
        record, operation = model.capture.records[ordinal], operations[model.manifest.matches[ordinal].tool.name]
        checked = [(operation["responses"].get(str(record.status)), record.response)]
        checked += [(operation.get("requestBody"), record.request)] if record.succeeded else []
        for described, body in checked:
            if body.usable:
                schema = described["content"][body.media_type or "application/json"]["schema"]
                validator = jsonschema.Draft202012Validator({**schema, "components": document["components"]})
                validator.validate(json.loads(dumps(body.value)))


def _values(state):
    """Every field of every entity and every document, whatever type or tool holds it."""
    entities = [one for held in state["collections"] for one in (*held["entities"], *held["unlisted"])]
    fields = {
        (entity["id"], name, dumps(value, sort_keys=True))
        for entity in entities
        for view in (entity["fields"], *entity["view_fields"].values())
        for name, value in view.items()
    }
    return fields | {(document["path"], dumps(document["value"], sort_keys=True)) for document in state["documents"]}
